"""Where the commands print."""

import sys
from typing import Literal

from rich.console import Console
from rich.table import Table

#: A line of `doctor`.
Finding = tuple[Literal["ok", "note", "problem"], str]


def console(*, stderr: bool = False) -> Console:
    """Prints users' text as it is, and wraps no line that goes to a file or pipe."""
    is_terminal = (sys.stderr if stderr else sys.stdout).isatty()
    return Console(
        stderr=stderr,
        force_terminal=is_terminal,
        width=None if is_terminal else 10_000,
        markup=False,
        emoji=False,
        highlight=False,
    )


def print_whole(table: Table) -> None:
    """Cut or folded, its figures would be unreadable. A pager can scroll."""
    out = console()
    out.width = max(out.width, out.measure(table, options=out.options.update_width(1000)).maximum)
    out.print(table)
