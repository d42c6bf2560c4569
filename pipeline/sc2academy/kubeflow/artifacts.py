"""What a stage's step shows in Kubeflow's UI, and hands to the steps after it."""

import re
import shlex
from pathlib import Path

from kfp import dsl

from sc2academy import wording
from sc2academy.pulling import pull_stage
from sc2agent.checkpoints import Checkpoint, open_checkpoint
from sc2agent.checkpoints.checkpoint import WEIGHTS
from sc2agent.errors import AcademyError
from sc2agent.games.starcraft.versions import game_played
from sc2agent.runs import Run, Stage, Status
from sc2agent.runs.teaching import taught_by_stage
from sc2agent.settings import StageSettings

MOST_ROWS = 30


def publish_checkpoint(stage: Stage, artifact: dsl.Model) -> None:
    """The artifact is a folder like the one that `pull` writes, and so an AGENT."""
    best = pull_stage(stage, Path(artifact.path))
    assert best, "A stage that has succeeded has a checkpoint."
    score = best.manifest.score
    artifact.metadata.update(
        location=best.location,
        sha256=_fingerprint(best),
        network=best.manifest.network.network,
        map=best.manifest.game.map,
        game=best.manifest.game.game,
        game_played=game_played(best.manifest.game.game, score.game_version if score else None),
        steps=best.manifest.counters.steps,
    )


def check_parent(artifact: dsl.Model, parent: Stage) -> None:
    """Pods can't see a step's artifacts, so they read the parent from the run. It must be this."""
    best = open_checkpoint(parent.storage.location) if parent.checkpoints.all() else None
    if best is None or _fingerprint(best) != artifact.metadata["sha256"]:
        raise AcademyError(
            f"{parent.storage.location} has changed since its step ended. Submit the run again."
        )


def publish_metrics(settings: StageSettings, status: Status, artifact: dsl.Metrics) -> None:
    """A metric is a bare number, so its name has the game, and the summary says the rest."""
    if best := status.best:
        game = game_played(settings.game, best.score.game_version)
        figures = {
            "score": best.score.mean,
            "score_error": best.score.error,
            "win_rate": best.score.win_rate,
            "win_rate_error": best.score.win_rate_error,
        }
        for name, value in figures.items():
            if value is not None:
                artifact.log_metric(f"{game}_{name}", value)
        artifact.log_metric("confirmed", int(best.confirmed))
    for name in ("steps", "episodes", "updates", "seconds", "rollbacks"):
        artifact.log_metric(name, round(getattr(status.counters, name)))


def publish_summary(
    run: Run, settings: StageSettings, status: Status, artifact: dsl.Markdown
) -> None:
    counters, game = status.counters, wording.game_name(settings.game, status.game_version)
    facts = [
        f"{settings.map} ({game}): {status.reason} after {counters.steps:,} steps "
        f"in {wording.duration(counters.seconds)}"
    ]
    if status.best:
        taught = taught_by_stage(run.plan().stages, {settings.name: status})[settings.name]
        facts.append(f"Best {wording.best(status.best, settings, settings.functions, taught)}")
    start = wording.transfer(status.transfer)[0] if status.transfer else "fresh weights"
    facts.append(f"Start: {start}")
    evaluations = [e for e in run.stage(settings.name).history() if e.kind == "evaluation"]
    latest = evaluations[-MOST_ROWS:]
    pull = ["sc2academy", "pull", run.location, "--stage", settings.name, "--to", "checkpoints"]
    lines = [
        f"# {_text(settings.name)}\n",
        *(f"- {_text(fact)}" for fact in facts),
        "\nThe evaluations that chose it, each ± one standard error:",
        f"\n| step | mean score ({game}) |\n|--:|--:|",
        *(
            f"| {e.steps:,} | {wording.estimate(e.values['mean'], e.values.get('error'))} |"
            for e in latest
        ),
        f"\nTo fetch the checkpoint:\n\n    {shlex.join(pull)}\n",
    ]
    path = Path(artifact.path)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("\n".join(lines), encoding="utf-8")


def _fingerprint(checkpoint: Checkpoint) -> str:
    return checkpoint.manifest.files[WEIGHTS].sha256


def _text(text: str) -> str:
    """Keeps Markdown from reading users' text as markup."""
    return re.sub(r"([\\`*_\[\]<>&|#~])", r"\\\1", wording.printable(text))
