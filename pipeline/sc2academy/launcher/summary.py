"""The state of a whole run, derived from its stages. This is what `status --json` prints."""

from pydantic import BaseModel

from sc2academy.launcher.revision import redo_options
from sc2agent.checkpoints.store import CHECKPOINTS
from sc2agent.errors import AcademyError
from sc2agent.games.starcraft.versions import Played, game_played
from sc2agent.runs import Run, State, Status
from sc2agent.runs.population import Population
from sc2agent.runs.teaching import TaughtOn, taught_by_stage
from sc2agent.settings import StageSettings


class StageSummary(BaseModel):
    name: str
    map: str
    game: str
    game_played: Played  # `sim` also where the simulator stood in for StarCraft II.
    game_version: str | None  # Through pysc2, that of the score.
    state: State
    reason: str
    steps: int
    budget: int
    score: float | None  # The best checkpoint's mean.
    score_error: float | None  # One standard error.
    score_episodes: int | None
    confirmed: bool  # Whether those episodes are other than the ones that chose the checkpoint.
    win_rate: float | None
    win_rate_error: float | None
    opponent: str | None
    race: str | None  # On a two-player map, as is the next.
    opponent_race: str | None
    taught_on: TaughtOn
    functions: tuple[str, ...] | None
    checkpoint: str | None  # The location of the best.
    init_from: str
    episodes: int
    updates: int
    rollbacks: int
    game_restarts: int
    seconds: float
    actors: int
    steps_per_second: float
    population: Population | None


class RunSummary(BaseModel):
    name: str
    location: str
    state: State
    stages: list[StageSummary]

    def failures(self) -> list[str]:
        return [f"Stage {s.name!r} failed: {s.reason}" for s in self.stages if s.state == "failed"]

    def check_succeeded(self) -> None:
        if self.state != "succeeded":
            remedies = [
                f"Stage {stage.name!r} is stale: {stage.reason}. {redo_options([stage.name])} "
                "trains it again, and the stages that descend from it."
                for stage in self.stages
                if stage.state == "stale"
            ]
            raise AcademyError("\n".join(self.failures() + remedies))


def summarize(run: Run) -> RunSummary:
    plan, is_attended = run.plan(), run.lock.is_held()
    statuses = run.statuses()
    taught = taught_by_stage(plan.stages, statuses)
    stages = [_summarize_stage(run, s, statuses[s.name], taught[s.name]) for s in plan.stages]
    states = {stage.state for stage in stages}
    state: State = "interrupted"
    if states == {"succeeded"}:
        state = "succeeded"
    elif is_attended or "running" in states:
        state = "running"
    elif "failed" in states:
        state = "failed"
    elif "stale" in states:
        state = "stale"
    elif states == {"pending"}:
        state = "pending"
    return RunSummary(name=plan.name, location=run.location, state=state, stages=stages)


def _summarize_stage(
    run: Run, settings: StageSettings, status: Status, taught_on: TaughtOn
) -> StageSummary:
    stage = run.stage(settings.name)
    best, counters = status.best, status.counters
    version = best.score.game_version if best else status.game_version
    return StageSummary(
        name=settings.name,
        map=settings.map,
        game=settings.game,
        game_played=game_played(settings.game, version),
        game_version=version,
        state=status.state,
        reason=status.reason,
        steps=counters.steps,
        budget=settings.steps,
        score=best.score.mean if best else None,
        score_error=best.score.error if best else None,
        score_episodes=best.score.episodes if best else None,
        confirmed=best.confirmed if best else False,
        win_rate=best.score.win_rate if best else None,
        win_rate_error=best.score.win_rate_error if best else None,
        opponent=best.opponent(settings) if best else None,
        race=settings.race if settings.map_info.players > 1 else None,
        opponent_race=settings.opponent_race if settings.map_info.players > 1 else None,
        taught_on=taught_on,
        functions=settings.functions,
        checkpoint=f"{stage.storage.location}/{CHECKPOINTS}/{best.checkpoint}" if best else None,
        init_from=settings.init_from,
        episodes=counters.episodes,
        updates=counters.updates,
        rollbacks=counters.rollbacks,
        game_restarts=counters.game_restarts,
        seconds=counters.seconds,
        actors=status.actors,
        steps_per_second=status.steps_per_second,
        population=None if status.state in ("pending", "stale") else stage.population(),
    )
