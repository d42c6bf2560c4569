"""On which maps a stage's or a checkpoint's weights had a teacher.

Statuses and manifests record that. For older ones, which don't, it follows from the run's plan.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cache

from sc2agent.checkpoints import Checkpoint, open_checkpoint
from sc2agent.checkpoints.pretrained import is_pretrained
from sc2agent.errors import AcademyError
from sc2agent.runs.run import Run
from sc2agent.runs.status import Status
from sc2agent.settings import SCRATCH, StageSettings

#: The maps on which some weights or their ancestors had a teacher. None if that is not known.
TaughtOn = tuple[str, ...] | None


def taught_by_stage(
    stages: Sequence[StageSettings], statuses: Mapping[str, Status]
) -> dict[str, TaughtOn]:
    """For each stage of a plan: what its status records, or else what the plan implies."""
    taught: dict[str, TaughtOn] = {}
    for stage in stages:
        status = statuses.get(stage.name)
        if status and status.taught_on is not None:
            taught[stage.name] = status.taught_on
        else:
            taught[stage.name] = with_own_teacher(_inherited(stage.init_from, taught), stage)
    return taught


def with_own_teacher(inherited: TaughtOn, stage: StageSettings) -> TaughtOn:
    """What holds for weights once they have trained in `stage`."""
    if not stage.is_taught:
        return inherited
    return tuple(dict.fromkeys([*(inherited or ()), stage.map]))


def taught_on(checkpoint: Checkpoint) -> TaughtOn:
    """What its manifest records, or else what the plan of the run that it lies in implies."""
    manifest, parts = checkpoint.manifest, checkpoint.location.split("/")
    if manifest.taught_on is not None:
        return manifest.taught_on
    for depth in (3, 4):  # RUN/STAGE/checkpoints/NAME, or the same under a population's slot.
        if len(parts) > depth and parts[-depth] == manifest.stage:
            with suppress(AcademyError):
                if plan := Run("/".join(parts[:-depth]) or "/").find_plan():
                    return taught_by_stage(plan.stages, {}).get(manifest.stage)
    return None


def _inherited(parent: str, earlier: Mapping[str, TaughtOn]) -> TaughtOn:
    if parent == SCRATCH:
        return ()
    return _of_pretrained(parent) if is_pretrained(parent) else earlier.get(parent)


@cache
def _of_pretrained(agent: str) -> TaughtOn:
    with suppress(AcademyError):
        return open_checkpoint(agent).manifest.taught_on
    return None
