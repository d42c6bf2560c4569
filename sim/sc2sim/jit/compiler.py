"""numba, set up for a program of many small functions."""

import functools
import inspect
from collections.abc import Callable
from enum import EnumMeta
from types import FunctionType, ModuleType
from typing import Any, TypeVar, cast

from numba.core import codegen, compiler, types
from numba.core.registry import cpu_target
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin

from sc2sim.jit.cache import CachedDispatcher

F = TypeVar("F", bound=Callable[..., Any])

# Without numba's runtime there is no reference counting, and no allocation either.
_OPTIONS = {"nopython": True, "_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


def kernel(function: F) -> F:
    """Compiles a function at its first call, from Python or from another kernel.

    A kernel fills arrays that it is given and can't allocate any. Its parameters have no
    defaults. Members of the enums in its module's namespace are plain constants in it.
    """

    @functools.cache
    def entry_point() -> CachedDispatcher:
        return CachedDispatcher(_with_plain_enums(function), targetoptions=dict(_OPTIONS))

    @functools.wraps(function)
    def call(*arguments: Any, **keywords: Any) -> Any:
        return entry_point()(*arguments, **keywords)

    _offer_to_kernels(call, function)
    return cast(F, call)


def _offer_to_kernels(handle: Callable[..., Any], function: Callable[..., Any]) -> None:
    """Teaches numba that a call to `handle` in compiled code is a call to `function`."""
    parameters = inspect.signature(function)

    class Template(AbstractTemplate):
        key = staticmethod(handle)

        def generic(self, arguments: Any, keywords: Any) -> Any:
            given = parameters.bind(*arguments, **keywords).args
            callee = _compile_callee(function, tuple(map(_widened, given)))
            return callee.signature.replace(pysig=parameters)

    infer_global(handle, types.Function(Template))

    @lower_builtin(handle, types.VarArg(types.Any))
    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        callee = _compile_callee(function, signature.args)
        context.add_linking_libs([callee.library])
        return context.call_internal(builder, callee.fndesc, signature, values)


def _widened(given: Any) -> Any:
    """One type per kind of number, so that a function compiles once and not per literal."""
    if isinstance(given, types.Module):  # The cache's key couldn't tell what is read from it.
        raise TypeError("A kernel can't be given a module or an enum's class. Pass the value.")
    given = types.unliteral(given)
    if isinstance(given, types.Integer) and given != types.uint64:
        return types.int64
    return types.float64 if isinstance(given, types.Float) else given


class _Unoptimised(codegen.JITCodeLibrary):
    """Code that is only ever linked into an entry point, which optimises it all at once.

    numba would optimise and assemble each function together with all that it calls, at every
    level of the call tree.
    """

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


@functools.cache
def _compile_callee(function: Callable[..., Any], argument_types: tuple[Any, ...]) -> Any:
    flags = compiler.Flags()
    cpu_target.options.parse_as_flags(flags, _OPTIONS)
    flags.no_compile = flags.no_cpython_wrapper = True
    return compiler.compile_extra(
        cpu_target.typing_context,
        cpu_target.target_context,
        _with_plain_enums(function),
        argument_types,
        return_type=None,
        flags=flags,
        locals={},
        library=_Unoptimised(cpu_target.target_context.codegen(), function.__qualname__),
    )


def _with_plain_enums(function: Callable[..., Any]) -> Callable[..., Any]:
    """A copy that sees each enum as a module of constants: numba can't index with a member."""
    namespace = {
        name: _as_module(value) if isinstance(value, EnumMeta) else value
        for name, value in function.__globals__.items()
    }
    copy = FunctionType(function.__code__, namespace, closure=function.__closure__)
    copy.__qualname__ = function.__qualname__
    return copy


def _as_module(enum: Any) -> ModuleType:
    module = ModuleType(enum.__name__)
    vars(module).update({name: member.value for name, member in enum.__members__.items()})
    return module
