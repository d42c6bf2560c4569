"""Arrays that TensorFlow can use in place, without a copy."""

import math
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

_ALIGNMENT = 64  # Bytes.


def aligned_empty(shape: tuple[int, ...], dtype: DTypeLike) -> NDArray[Any]:
    memory = np.empty(math.prod(shape) * np.dtype(dtype).itemsize + _ALIGNMENT, np.uint8)
    return np.ndarray(shape, dtype, memory, offset=-memory.ctypes.data % _ALIGNMENT)


def is_aligned(array: NDArray[Any]) -> bool:
    return array.flags.carray and array.ctypes.data % _ALIGNMENT == 0
