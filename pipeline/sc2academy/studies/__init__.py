"""One curriculum over seeds and variations, compared."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from sc2academy.curriculum import Curriculum
from sc2academy.curriculum.overrides import variation
from sc2academy.training import TrainingOptions
from sc2agent.errors import BadInputError
from sc2agent.storage import Location

if TYPE_CHECKING:
    from sc2academy.studies.results import Results


def study(
    curriculum: Curriculum,
    out: Location,
    *,
    seeds: int = 3,
    vary: Mapping[str, Sequence[Any]] | None = None,
    goal: float | Mapping[str, float] | None = None,
    jobs: int | None = None,
    **options: Any,
) -> "Results":
    """Does what `sc2academy study` does. `options` are as for `train`."""
    from sc2academy.studies.running import run_study  # Loads matplotlib.

    axes = []
    for target, values in (vary or {}).items():
        if not isinstance(values, list | tuple | range):
            raise BadInputError(f"vary: {target} should have a list of values.")
        axes.append(variation(target, values))
    goals = [] if goal is None else [str(goal)]
    if isinstance(goal, Mapping):
        goals = [f"{stage}={score}" for stage, score in goal.items()]
    chosen = TrainingOptions.from_keywords(options)
    results = run_study(curriculum, out, chosen, seeds, axes, goals, jobs)
    results.check_complete()
    return results
