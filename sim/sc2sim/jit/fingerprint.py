"""A digest of all that the compiler reads for a kernel: its code, its callees' and their constants.

It is taken from the objects in memory and not from files. So it doesn't matter how a value was
imported or computed, nor whether its source has been edited since.
"""

import hashlib
from collections.abc import Iterator
from contextlib import suppress
from enum import Enum, EnumMeta
from types import CodeType, FunctionType, ModuleType
from typing import Any, NamedTuple

import numpy as np
from numba import types

#: What these hold changes only with their version, which the cache's key has.
_LIBRARIES = {"numpy", "numba"}
_PLAIN = (type(None), int, float, complex, str, bytes, slice, range, np.dtype, types.Type)


class Reading(NamedTuple):
    """One function by itself."""

    digest: str
    callees: list[FunctionType]


def fingerprint(function: FunctionType, known: dict[FunctionType, Reading]) -> str:
    """`known` has the functions that were read before, and gains the new ones."""
    reached, digest = [function], hashlib.sha256()
    for each in reached:  # It grows as we go.
        if each not in known:
            known[each] = _read(each)
        own, callees = known[each]
        reached += [callee for callee in dict.fromkeys(callees) if callee not in reached]
        digest.update(repr((own, [reached.index(callee) for callee in callees])).encode())
    return digest.hexdigest()


def field_names(argument_types: Any) -> list[Any]:
    """Those of named tuples, at any depth. numba takes a class for the same if only they change."""
    tuples = (each for each in argument_types if isinstance(each, types.BaseTuple))
    return [(getattr(each, "fields", ()), field_names(each)) for each in tuples]


def _read(function: FunctionType) -> Reading:
    names, namespace = frozenset(_names(function.__code__)), function.__globals__
    parts = (
        function.__module__,
        function.__qualname__,
        function.__code__,
        function.__defaults__,
        tuple(_closed_over(function)),
        tuple((name, namespace[name]) for name in sorted(names) if name in namespace),
    )
    callees: list[FunctionType] = []
    description = repr(_describe(parts, names, callees))
    return Reading(hashlib.sha256(description.encode()).hexdigest(), callees)


def _names(code: CodeType) -> Iterator[str]:
    """Each name that the code may look up, as a global or as a module's attribute."""
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)
        elif isinstance(constant, str) and constant.isidentifier():  # For `getattr`.
            yield constant


def _closed_over(function: FunctionType) -> Iterator[Any]:
    for cell in function.__closure__ or ():
        with suppress(ValueError):  # It is empty.
            yield cell.cell_contents


def _describe(value: Any, names: frozenset[str], callees: list[FunctionType]) -> Any:
    """Plain data that is the same in each process. Adds any function to `callees`.

    Of a module, only `names` are looked at.
    """

    def each(*values: Any) -> list[Any]:
        return [_describe(value, names, callees) for value in values]

    match value:
        case Enum():
            return each(type(value), value.name)
        case np.ndarray() | np.generic():
            content = b"" if value.dtype.hasobject else value.tobytes()
            return repr(value.dtype), value.shape, hashlib.sha256(content).hexdigest()
        case _ if isinstance(value, _PLAIN):
            return repr(value)
        case tuple():
            return getattr(value, "_fields", ()), each(*value)
        case frozenset():
            return sorted(each(*value), key=repr)
        case CodeType():
            variables = value.co_varnames, value.co_freevars, value.co_argcount
            bytecode = value.co_code, value.co_exceptiontable
            return bytecode, value.co_names, variables, each(*value.co_consts)
        case EnumMeta():
            members: Any = value.__members__
            return [(name, each(member.value)) for name, member in members.items()]
        case type() if fields := getattr(value, "_fields", None):  # A named tuple's class.
            return _name(value), each(fields, *getattr(value, "_field_defaults", {}).items())
        case ModuleType() if value.__name__.partition(".")[0] not in _LIBRARIES:
            found = (name for name in sorted(names) if hasattr(value, name))
            return [(n, _describe(getattr(value, n), names - {n}, callees)) for n in found]
        case _ if _name(value).partition(".")[0] in _LIBRARIES:
            return _name(value)
        case _ if hasattr(value, "__wrapped__"):  # A kernel, or a function under numba's `njit`.
            return each(value.__wrapped__, *sorted(getattr(value, "targetoptions", {}).items()))
        case FunctionType():
            callees.append(value)
    return _name(value)  # Anything else is built in, or numba can't make a constant of it.


def _name(value: Any) -> str:
    if isinstance(value, ModuleType):
        return value.__name__
    named = value if hasattr(value, "__name__") else type(value)
    return f"{getattr(named, '__module__', '')}.{named.__name__}"
