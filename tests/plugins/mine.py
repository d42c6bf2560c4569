"""A user's module, with code that works and code that doesn't."""

import keras
import numpy as np
import tensorflow as tf
from pysc2.agents.base_agent import BaseAgent
from pysc2.lib import actions

from sc2agent.networks import Body

CALLS = []


class Pixels(Body):
    screen_layers = ("player_relative",)

    def __init__(self, channels=4):
        super().__init__()
        self.convolve = keras.layers.Conv2D(channels, 3, strides=2, padding="same")

    def call(self, seen):
        features = self.convolve(tf.one_hot(tf.cast(seen["screen"]["player_relative"], "int32"), 5))
        return {"context": tf.reduce_mean(features, axis=(1, 2)), "screen": features}


class Pointer(Body):
    max_units = 4

    def call(self, seen):
        return {"context": seen["player"] / 10, "units": seen["units"][..., 1:4] / 64}


class Shapeless(Body):
    def call(self, seen):
        return seen["player"]


class Witness(BaseAgent):
    def step(self, obs):
        CALLS.append((obs.step_type.name, self.episodes, obs.observation.last_actions.tolist()))
        return actions.FUNCTIONS.select_army("select")


class Raw(BaseAgent):
    def step(self, obs):
        return actions.RAW_FUNCTIONS.no_op()


def time_passed(before, after):
    return after.game_loop - before.game_loop


def one_number(before, after):
    return np.float32(1)
