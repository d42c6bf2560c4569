"""What `train` shows while it runs."""

import os
import pty
import re
import sys

from sc2academy.curriculum import load_curriculum
from sc2academy.progress import Progress
from sc2agent.checkpoints import Counters, Score
from sc2agent.runs import Evaluated, Status

PLAN = load_curriculum("quick")
STAGE = PLAN.stages[0].model_copy(update={"steps": 400_000, "actors": 2, "functions": ("no_op",)})
FIGURES = "5,000 steps/s, simulator score 21.5 ± 0.4"


def show_a_collapse():
    score = Score(mean=25, std=2, min=21, max=31, episodes=32)
    best = Evaluated(checkpoint="0001-000001", steps=50_000, score=score)
    fresh = score.model_copy(update={"mean": 24})
    status = Status(
        state="running",
        counters=Counters(steps=100_000, rollbacks=1),
        steps_per_second=5000,
        training_score=21.5,
        latest=best,
        best=best.model_copy(update={"score": fresh, "confirmed": True}),
        recent={"score_error": 0.4},
    )
    with Progress(PLAN) as progress:
        progress.stage_starts(STAGE, Status())
        for _ in range(3):
            progress.stage_goes_on(status)


def test_a_log_gets_plain_lines_and_each_event_once(capsys):
    show_a_collapse()
    out, err = capsys.readouterr()
    _, evaluation, best, rollback, figures = err.splitlines()
    assert (out, "\x1b" in err) == ("", False)
    assert evaluation.endswith(
        "over 32 episodes, simulator, no teacher, held to the functions no_op"
    )
    assert best.startswith("beacon: best at step 50,000, confirmed on fresh episodes: mean 24.0 ±")
    assert rollback.endswith("rolled back to the weights of step 50,000")
    assert figures == f"beacon: 100,000/400,000 steps, {FIGURES}, no teacher, 1:00 left"


def test_a_terminal_of_80_columns_gets_a_whole_live_line(monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("COLUMNS", "80")
    screen, terminal = pty.openpty()
    with os.fdopen(screen, "rb"), os.fdopen(terminal, "w", encoding="utf-8") as stderr:
        with monkeypatch.context() as patch:
            patch.setattr(sys, "stderr", stderr)
            show_a_collapse()
        print("THE END", file=stderr, flush=True)
        shown = b""
        while b"THE END" not in shown:
            shown += os.read(screen, 4096)
    assert re.search(f"beacon .*━.* 25% {FIGURES}, 1:00 left", shown.decode())
