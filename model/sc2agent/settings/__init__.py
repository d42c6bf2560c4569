"""Everything that a stage's server and actors need to know. Imports without TensorFlow."""

from sc2agent.settings.defaults import with_defaults
from sc2agent.settings.learner import (
    AlgorithmSpec,
    GameSpec,
    Hyperparameters,
    NetworkSpec,
    PpoSpec,
    RolloutSpec,
    SupervisionSpec,
)
from sc2agent.settings.server import EvaluationSpec, OptimizerSpec, SavingSpec, ScheduleSpec
from sc2agent.settings.stage import PRETRAINED, SCRATCH, StageSettings, names_a_stage
from sc2sim.reading.values import Frozen

__all__ = [
    "PRETRAINED",
    "SCRATCH",
    "AlgorithmSpec",
    "EvaluationSpec",
    "Frozen",
    "GameSpec",
    "Hyperparameters",
    "NetworkSpec",
    "OptimizerSpec",
    "PpoSpec",
    "RolloutSpec",
    "SavingSpec",
    "ScheduleSpec",
    "StageSettings",
    "SupervisionSpec",
    "names_a_stage",
    "with_defaults",
]
