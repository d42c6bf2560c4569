"""Checkpoints: safetensors files, and the manifest that commits them. Imports no TensorFlow."""

from sc2agent.checkpoints.checkpoint import Checkpoint
from sc2agent.checkpoints.layout import Layout, Vector
from sc2agent.checkpoints.manifest import Counters, Manifest, Score, Transfer, TurnMark
from sc2agent.checkpoints.resolve import open_checkpoint
from sc2agent.checkpoints.store import CheckpointStore
from sc2agent.checkpoints.transfer import inherit

__all__ = [
    "Checkpoint",
    "CheckpointStore",
    "Counters",
    "Layout",
    "Manifest",
    "Score",
    "Transfer",
    "TurnMark",
    "Vector",
    "inherit",
    "open_checkpoint",
]
