"""Tunes glibc's allocator for a process whose work is large, short-lived buffers."""

import ctypes
import platform

_GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None

# From malloc.h.
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8


def reuse_freed_memory() -> None:
    """Keeps each update's buffers for the next one, in one pool. Call before any thread starts.

    By default they go back to the kernel, and faulting them in again costs more than the
    optimiser's step. A pool per thread would make a process's size grow with the machine's.
    """
    if _GLIBC:
        _GLIBC.mallopt(_M_TRIM_THRESHOLD, 128 * 2**20)
        _GLIBC.mallopt(_M_MMAP_THRESHOLD, 32 * 2**20)
        _GLIBC.mallopt(_M_ARENA_MAX, 1)
