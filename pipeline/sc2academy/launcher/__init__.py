"""Taking a run through its stages. The launcher decides what runs; a fleet runs it."""

from sc2academy.launcher.checks import check
from sc2academy.launcher.stages import (
    Listener,
    StoppedError,
    adopt,
    close_redo,
    hold,
    preview,
    run_stage,
    train,
)
from sc2academy.launcher.summary import RunSummary, StageSummary, summarize

__all__ = [
    "Listener",
    "RunSummary",
    "StageSummary",
    "StoppedError",
    "adopt",
    "check",
    "close_redo",
    "hold",
    "preview",
    "run_stage",
    "summarize",
    "train",
]
