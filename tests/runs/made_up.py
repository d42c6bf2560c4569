"""Checkpoints of a few made-up weights, stored as a server stores them."""

from datetime import UTC, datetime

import numpy as np

from sc2agent.checkpoints import Counters, Manifest, Score, Transfer
from sc2agent.runs import Evaluated
from sc2agent.settings import GameSpec, Hyperparameters, NetworkSpec


def add_checkpoint(stage, writer, settings, steps, mean=None, parent=None):
    """With a `mean` it is evaluated and confirmed. At step 0 it has the `parent`'s arrays."""
    weights = {"w": np.random.default_rng().random(4, np.float32)}
    transfer = parent and Transfer(
        parent=parent.location,
        parent_sha256=parent.sha256,
        copied=("w",),
        reset={},
        unused=(),
        copied_weights=4,
        total_weights=8,
    )
    if parent and not steps:
        weights = {"fresh": weights["w"], "w": parent.weights["w"]}
    score = None if mean is None else Score(mean=mean, std=1, min=0, max=mean, episodes=8)
    manifest = Manifest(
        stage=settings.name,
        created=datetime.now(UTC),
        network=settings.part(NetworkSpec),
        game=settings.part(GameSpec),
        hyperparameters=settings.part(Hyperparameters),
        optimizer=settings.optimizer,
        counters=Counters(steps=steps),
        transfer=transfer,
        taught_on=(),
        score=score,
        confirmed=score,
    )
    return stage.checkpoints.add(writer, manifest, weights, {})


def evaluated(checkpoint):
    steps, score = checkpoint.manifest.counters.steps, checkpoint.manifest.confirmed
    return Evaluated(checkpoint=checkpoint.name, steps=steps, score=score, confirmed=True)
