"""Users' own code, named as `module:Name`.

Only `import_modules` imports, and it is given only what a user has typed. `find` serves names from
anywhere, such as a checkpoint, and looks no further than the modules that are loaded already.
"""

import inspect
import os
import re
import sys
import textwrap
import traceback
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from importlib import import_module, invalidate_caches
from pathlib import Path
from typing import Any

from sc2agent.errors import AcademyError, BadInputError

#: A launcher's `sys.path`, for the processes that it starts.
PATH_VARIABLE = "SC2ACADEMY_PATH"
DOTTED = r"[^\W\d]\w*(\.[^\W\d]\w*)*"
_OUR_PACKAGES = {"sc2academy", "sc2agent", "sc2sim"}

_users_packages: set[str] = set()
_importing: list[str] = []


class PluginError(BadInputError):
    """A user's code has raised. The message has its traceback."""


def is_plugin(name: str) -> bool:
    return bool(re.fullmatch(f"(?i:(?!pretrained:|scripted:)){DOTTED}:{DOTTED}", name))


def module_of(name: str) -> str:
    return name.partition(":")[0]


def import_modules(modules: Iterable[str]) -> None:
    """Looks on Python's path, then on the launcher's, and last in the current folder."""
    for module in modules:
        places = [*os.environ.get(PATH_VARIABLE, "").split(os.pathsep), str(Path.cwd())]
        sys.path += [place for place in dict.fromkeys(places) if place and place not in sys.path]
        invalidate_caches()  # A notebook may have written the file just now.
        _users_packages.update({module.partition(".")[0]} - _OUR_PACKAGES)
        _importing.append(module)
        try:
            import_module(module)
        except Exception as error:
            if isinstance(error, ModuleNotFoundError) and f"{module}.".startswith(f"{error.name}."):
                raise BadInputError(
                    f"There is no module {module!r} on Python's path, or in {Path.cwd()}."
                ) from None
            raise PluginError(f"Importing {module} failed:\n{_traceback(error)}") from None
        finally:
            _importing.remove(module)


def being_imported() -> str | None:
    return _importing[-1] if _importing else None


def find(name: str) -> Any:
    module, _, attributes = name.partition(":")
    found = sys.modules.get(module)
    if found is None:
        raise BadInputError(
            f"This needs {name}, and a checkpoint never imports code by itself. If you trust that "
            f"module, name it: `--import {module}` in a command, `imports: [{module}]` in a "
            f"curriculum, or `import {module}` in Python."
        )
    for attribute in attributes.split("."):
        if attribute not in getattr(found, "__dict__", ()):  # A module's __getattr__ may import.
            raise BadInputError(f"The module {module} has no {attributes}.")
        found = vars(found)[attribute]
    return found


def find_class(name: str, base: type, base_name: str) -> Any:
    found = find(name)
    if not (isinstance(found, type) and issubclass(found, base)):
        raise BadInputError(f"{name} should be a subclass of {base_name}.")
    return found


def check_call(
    name: str, function: Callable[..., Any], arguments: list[str], options: Mapping[str, Any]
) -> None:
    """Whether it can be called with arguments of these names, in order, and these options."""
    try:
        inspect.signature(function).bind(*arguments, **options)
    except TypeError as error:
        call = ", ".join([*arguments, *(f"{key}={value!r}" for key, value in options.items())])
        raise BadInputError(f"{name} can't be called with ({call}): {error}.") from None


@contextmanager
def blaming_users_code() -> Iterator[None]:
    """Turns an exception that has passed through a user's module into a PluginError."""
    try:
        yield
    except AcademyError:
        raise
    except Exception as error:
        if not any(_is_users(frame) for frame, _ in traceback.walk_tb(error.__traceback__)):
            raise
        raise PluginError(f"Your code failed:\n{_traceback(error)}") from None


def _is_users(frame: Any) -> bool:
    return frame.f_globals.get("__name__", "").partition(".")[0] in _users_packages


def _traceback(error: BaseException) -> str:
    """From the user's first frame on. Indented, a launcher takes it for one message."""
    trace = error.__traceback__
    while trace and not _is_users(trace.tb_frame):
        trace = trace.tb_next
    text = "".join(traceback.format_exception(type(error), error, trace))
    return textwrap.indent(re.sub(r"\x1b\[\d+m", "", text).rstrip(), "  ")  # Keras writes in bold.
