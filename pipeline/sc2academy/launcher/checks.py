"""Finding what would fail later, before anything is written."""

from sc2academy.fleets import Fleet
from sc2academy.launcher.revision import unfinished_stages
from sc2agent.checkpoints import open_checkpoint
from sc2agent.errors import BadInputError
from sc2agent.runs import Plan, Run
from sc2agent.runs.run import REPORT
from sc2agent.settings import NetworkSpec, StageSettings, names_a_stage
from sc2agent.storage import DamagedError


def check(plan: Plan, run: Run, fleet: Fleet) -> None:
    if in_the_way := _users_own(plan, run):
        raise BadInputError(
            f"{run.location}/{in_the_way[0]} is not part of a run. Choose another --out."
        )
    unfinished = unfinished_stages(plan, run)
    fleet.check(run, unfinished)
    for stage in unfinished:
        for key, source in stage.sources.items():
            if key == "teacher" or not run.stage(stage.name).checkpoints.all():
                try:
                    _check_source(plan, stage, source, must_play=key == "teacher")
                except (BadInputError, DamagedError) as error:
                    raise BadInputError(f"Stage {stage.name!r}: {key}: {error}") from None


def _users_own(plan: Plan, run: Run) -> list[str]:
    """What the run would write over or into, though no run has made it."""
    old, present = run.find_plan(), set(run.storage.names())
    ours = {REPORT, *(stage.name for stage in old.stages)} if old else set()
    wanted = {REPORT, *(stage.name for stage in plan.stages)}
    return sorted(n for n in (wanted & present) - ours if "lease" not in run.storage.names(n))


def _check_source(plan: Plan, stage: StageSettings, source: str, *, must_play: bool) -> None:
    network: NetworkSpec
    if names_a_stage(source):
        network = next(each for each in plan.stages if each.name == source)
    else:
        network = open_checkpoint(source).manifest.network.spec()
    if must_play:
        network.at(stage.screen, stage.minimap)
