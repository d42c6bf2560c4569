"""Runs with made-up histories, stored as a server stores them."""

from tests.runs.made_up import add_checkpoint

from sc2agent.checkpoints import Counters, Score
from sc2agent.runs import Evaluated, Event, Plan, Run, Status
from sc2agent.settings import with_defaults
from sc2sim.catalog import MAPS

STAGES = (
    {"name": "beacon", "map": "MoveToBeacon"},
    {"name": "shards", "map": "CollectMineralShards", "init_from": "beacon"},
    {"name": "banelings", "map": "DefeatZerglingsAndBanelings", "init_from": "beacon"},
)
DIAGNOSTICS = {
    "entropy_loss": 2.5,
    "entropy_function": 1.25,
    "entropy_screen": 3.5,
    "entropy_minimap": 2.75,
    "entropy_screen2": 0.75,
    "entropy_arguments": 0.375,
    "approx_kl": 0.015625,
    "clip_fraction": 0.125,
    "explained_variance": 0.625,
    "gradient_norm": 4.0,
    "critic_gradient_norm": 1.5,
    "staleness": 3.0,
    "anchor_loss": 0.0625,
    "learning_rate": 0.001,
    "score_error": 0.5,
}


def made_up_run(
    location,
    name="test",
    begun=3,
    ending=("succeeded", "spent its budget"),
    stages=STAGES,
    version=None,
    recent=None,
    **keys,
):
    """Each begun stage's score climbs to 20 plus the seed, with a rollback half-way.

    Its best is then confirmed at 1 less, ± 2, and wins 15 of 26 games on a two-player map.
    """
    run = Run(str(location))
    stages = tuple(with_defaults({"steps": 10_000} | stage | keys) for stage in stages)
    run.write_plan(Plan(name=name, stages=stages, given={each.name: () for each in stages}))
    for settings in stages[:begun]:
        stage, top = run.stage(settings.name), 20 + settings.seed
        score = Score(mean=top, std=10, min=0, max=30, episodes=26, game_version=version)
        if MAPS[settings.map].players > 1:
            score = score.model_copy(update={"win_rate": 15 / 26, "opponent": settings.opponent})
        confirmed = score.model_copy(update={"mean": top - 1})
        with stage.writer.acquire() as writer:
            history = stage.history_writer(writer, settings.game)
            for steps in range(1000, 10_001, 1000):
                values = {"score": top * steps / 10_000, "steps_per_second": 900} | (recent or {})
                history.add(Event(kind="progress", time=steps, steps=steps, values=values))
            history.add(Event(kind="rollback", time=1, steps=5000, values={}, checkpoint="0001-01"))
            history.add(Event(kind="evaluation", time=2, steps=10_000, values=score.figures))
            history.add(Event(kind="confirmation", time=3, steps=10_000, values=confirmed.figures))
            history.flush()
            best = add_checkpoint(stage, writer, settings, 10_000, top).name
            status = Status(
                state=ending[0],
                reason=ending[1],
                counters=Counters(steps=10_000, seconds=11),
                saved_at=1,
                training_score=top,
                recent=values,
                totals={"game_seconds": 1, "network_seconds": 2, "waiting_seconds": 7},
                latest=Evaluated(checkpoint=best, steps=10_000, score=score),
                best=Evaluated(checkpoint=best, steps=10_000, score=confirmed, confirmed=True),
            )
            stage.report(writer, status)
    return run
