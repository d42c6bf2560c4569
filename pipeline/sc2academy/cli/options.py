"""What several commands take."""

from collections.abc import Callable, Collection
from typing import Annotated, Any

import typer
from pydantic import TypeAdapter, ValidationError

from sc2academy.curriculum import shipped_names
from sc2sim.reading.mistakes import explain
from sc2sim.reading.values import Count


def completing(names: Collection[str]) -> Callable[[str], list[str]]:
    """For the shell. Where no name fits, it offers files."""

    def complete(incomplete: str) -> list[str]:
        return [name for name in names if name.startswith(incomplete)]

    return complete


LOCATIONS = "A folder, gs://BUCKET/PREFIX or s3://BUCKET/PREFIX."
CurriculumArgument = Annotated[
    str,
    typer.Argument(
        metavar="CURRICULUM",
        help=f"A YAML file, or one of: {', '.join(shipped_names())}.",
        autocompletion=completing(shipped_names()),
    ),
]
RunArgument = Annotated[str, typer.Argument(metavar="RUN", help=LOCATIONS)]
ImportOption = Annotated[
    list[str] | None,
    typer.Option(
        "--import", metavar="MODULE", help="Import it first. A checkpoint's own network needs that."
    ),
]
ForceOption = Annotated[
    bool,
    typer.Option("--force", help="Replace what is there, even if it is not an earlier output."),
]


def count_option(least: int, most: int, help: str) -> Any:
    """An option whose number may be written as in a curriculum: 2000, 2_000, 2e3 or 2k."""

    def read(typed: str | int) -> int:
        try:
            count = TypeAdapter(Count).validate_python(typed)
        except ValidationError as error:
            raise typer.BadParameter(explain(error.errors()[0])) from None
        if not least <= count <= most:
            raise typer.BadParameter(f"{typed} is not in the range from {least:,} to {most:,}.")
        return count

    return typer.Option(metavar="N", parser=read, help=f"{help} From {least:,} to {most:,}.")
