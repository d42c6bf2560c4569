"""Finding what would fail later, before anything is written."""

from collections.abc import Collection, Sequence

from sc2academy.fleets import Fleet
from sc2agent.checkpoints import open_checkpoint
from sc2agent.checkpoints.pretrained import location_of
from sc2agent.errors import BadInputError
from sc2agent.plugins import is_plugin, module_of
from sc2agent.runs import Plan, Run, Stage
from sc2agent.runs.lineage import lost_weights
from sc2agent.runs.run import REPORT
from sc2agent.settings import NetworkSpec, StageSettings, names_a_stage
from sc2agent.storage import DamagedError, open_storage


def check(plan: Plan, run: Run, fleet: Fleet) -> None:
    """To be called before the run is held. `adopt` checks the stages of a run that exists."""
    old, present = run.find_plan(), set(run.storage.names())
    ours = {REPORT, *(stage.name for stage in old.stages)} if old else set()
    wanted = {REPORT, *(stage.name for stage in plan.stages)}
    for name in sorted((wanted & present) - ours):
        if "lease" not in run.storage.names(name):
            raise BadInputError(
                f"{run.location}/{name} is not part of a run. Choose another --out."
            )
    if old is None:
        check_stages(plan, run, fleet, plan.stages)


def check_stages(
    plan: Plan,
    run: Run,
    fleet: Fleet,
    stages: Sequence[StageSettings],
    starting_over: Collection[str] = (),
) -> None:
    """`stages` are those of the plan that are to train."""
    fleet.check(run, [staffed(stage, fleet) for stage in stages])
    for stage in stages:
        has_weights = stage.name not in starting_over and run.stage(stage.name).first_checkpoint()
        for key, source in stage.sources.items():
            if key == "teacher" or not has_weights:
                try:
                    _check_source(plan, stage, source, must_play=key == "teacher")
                except (BadInputError, DamagedError) as error:
                    raise BadInputError(f"Stage {stage.name!r}: {key}: {error}") from None


def staffed(settings: StageSettings, fleet: Fleet) -> StageSettings:
    """The settings with the numbers of actors and slots that they leave to the fleet."""
    slots = min(settings.slots or fleet.default_slots(settings), settings.members)
    actors = settings.actors or max(1, fleet.default_actors(settings) // slots)
    return settings.model_copy(update={"actors": actors, "slots": slots})


def _check_source(plan: Plan, stage: StageSettings, source: str, *, must_play: bool) -> None:
    network: NetworkSpec
    if names_a_stage(source):
        network = next(each for each in plan.stages if each.name == source)
    else:
        theirs = Stage(open_storage(location_of(source)))
        status = theirs.status()
        if status.state != "interrupted" and (loss := lost_weights(theirs, status)):
            raise BadInputError(
                f"{source} is stale: {loss}. Train it again, or name one of its other checkpoints."
            )
        network = open_checkpoint(source).manifest.network.spec()
    if must_play:
        network.at(stage.screen, stage.minimap)
        if (
            is_plugin(network.network)
            and (module := module_of(network.network)) not in stage.modules
        ):
            raise BadInputError(
                f"its network is {network.network}. If you trust that module, add it to the "
                f"stage's `imports: [{module}]`."
            )
