"""Runs a function of tensors on numpy arrays, in one graph for batches of any size."""

from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from typing import Any

import keras
import numpy as np
import tensorflow as tf
from numpy.typing import NDArray

from sc2agent.alignment import is_aligned
from sc2agent.networks.traces import Trace, TraceCache

_LEAST_SHARED_BYTES = 2**15


def as_tensor(array: NDArray[Any]) -> tf.Tensor:
    """Shares the array's memory where TensorFlow allows it, so the array must not change."""
    if array.nbytes > _LEAST_SHARED_BYTES and is_aligned(array):
        return tf.experimental.dlpack.from_dlpack(array.__dlpack__())
    return tf.constant(array)


class Compiled:
    """Takes nests of arrays, and returns arrays by name. None stays None in the function.

    An array's first axis may vary from call to call, and so may the second if its name is among
    the `padded`. Under `tf.config.run_functions_eagerly(True)` it makes no graph, so a debugger
    sees values.
    """

    def __init__(
        self,
        function: Callable[..., dict[str, tf.Tensor]],
        variables: Sequence[tf.Variable],
        padded: Collection[str] = (),
        cache: TraceCache | None = None,
    ) -> None:
        """`variables` has all that the function reads. More may be added to it later."""
        self._function, self._variables = function, variables
        self._padded, self._cache = padded, cache
        self._graphs: dict[Hashable, Callable[..., dict[str, tf.Tensor]]] = {}

    def __call__(self, *arguments: Any) -> dict[str, NDArray[Any]]:
        arrays = tf.nest.flatten(arguments)
        tensors = [as_tensor(array) for array in arrays if array is not None]
        if tf.config.functions_run_eagerly():
            outputs = self._function(*_filled(arguments, tensors))
        else:
            given = tuple(array is not None for array in arrays)
            if given not in self._graphs:
                self._graphs[given] = self._trace(arguments).bound_to(self._variables)
            outputs = self._graphs[given](*tensors)
        # `numpy()` would copy, and the paper's gradient has 270 MB.
        return {name: np.asarray(memoryview(tensor)) for name, tensor in outputs.items()}

    def _trace(self, arguments: Any) -> Trace:
        specs = []
        for path, array in keras.tree.flatten_with_path(arguments):
            if array is not None:
                varying = min(2 if path[-1] in self._padded else 1, array.ndim)
                specs.append(tf.TensorSpec((None,) * varying + array.shape[varying:], array.dtype))
        signature = _filled(arguments, specs)

        def trace() -> Trace:
            return Trace.of(
                lambda *flat: self._function(*_filled(signature, flat)), specs, self._variables
            )

        key = repr(keras.tree.flatten_with_path(signature))
        return self._cache.get(key, trace) if self._cache else trace()


def _filled(nest: Any, leaves: Iterable[Any]) -> Any:
    """The nest, with these leaves in place of those that are not None."""
    left = iter(leaves)
    return tf.nest.map_structure(lambda old: None if old is None else next(left), nest)
