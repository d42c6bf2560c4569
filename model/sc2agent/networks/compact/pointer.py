"""Chooses a point in two steps: a unit or a ground cell, then a spot within the cell."""

import keras
import numpy as np
import tensorflow as tf

from sc2agent.networks.choices import Chooser, masked
from sc2agent.networks.compact.grid import CELL_X, CELL_Y, CELLS, GRID, SIDE, SPOTS, SUBGRID
from sc2agent.networks.compact.minimap import Landmark, MinimapCell
from sc2agent.networks.compact.room import SIZES
from sc2agent.networks.compact.screen import ScreenCell
from sc2agent.networks.compact.units import Feature, Floats, Ints
from sc2agent.networks.heads import logits_layer
from sc2agent.networks.network import Inputs, Tensors

# Small queries can still tell cells apart sharply by their few features, each about 1 in size.
_FEATURE_GAIN = 2.0
_DISTANCE_GAIN = 6.0


class GroundPointer(keras.layers.Layer):
    """Scores each cell by where it is and by what it holds."""

    def __init__(self, size: tuple[int, int], cells: str, cell_features: int, name: str) -> None:
        """`cells` names the input that describes them."""
        super().__init__(name=name)
        self._size, self._cells = size, cells
        self._parts = {"cells": CELLS, "cell_query": cell_features, "spots": SPOTS}
        self.spots_by_cell = self.add_weight(
            shape=(CELLS, SPOTS), initializer="zeros", name="spots_by_cell"
        )

    def build(self, context_shape: tuple[int, ...]) -> None:
        self.dense = logits_layer(sum(self._parts.values()), "queries")
        self.dense.build(context_shape)

    def call(self, context: tf.Tensor) -> Tensors:
        parts = tf.split(self.dense(context), list(self._parts.values()), axis=-1)
        return dict(zip(self._parts, parts, strict=True))

    def choose(
        self, context: tf.Tensor, scene: Tensors, used: tf.Tensor, chooser: Chooser
    ) -> tf.Tensor:
        queries = self(context)
        cell = chooser.one(self.name, self._cell_logits(queries, scene), used)
        spot = chooser.one(f"{self.name}_spot", self._spot_logits(queries, scene, cell), used)
        return self._pixel(cell, spot)

    def choices_for(self, pixels: Ints, inputs: Inputs) -> Ints:
        """[B, (cell, spot)]: what `choose` must choose to come nearest to these pixels."""
        x, y = np.round(pixels * (SIDE - 1) / np.subtract(self._size, 1)).astype(np.int32).T
        cell, spot = y // SUBGRID * GRID + x // SUBGRID, y % SUBGRID * SUBGRID + x % SUBGRID
        return np.stack([cell, spot], axis=1)

    def probs_by_pixel(self, probs: Floats, inputs: Inputs) -> Floats:
        """Spreads each cell's share evenly, since only the chosen cell's spots are ever scored."""
        columns, rows = (np.arange(side) * GRID // side for side in self._size)
        cells = rows[:, None] * GRID + columns
        return probs[:, cells] / np.bincount(cells.ravel())[cells].astype(np.float32)

    def _cell_logits(self, queries: Tensors, scene: Tensors) -> tf.Tensor:
        by_content = tf.reduce_sum(scene[self._cells] * queries["cell_query"][:, :, None], axis=1)
        return queries["cells"] + _FEATURE_GAIN * by_content

    def _spot_logits(self, queries: Tensors, scene: Tensors, cell: tf.Tensor) -> tf.Tensor:
        return queries["spots"] + tf.one_hot(cell, CELLS) @ self.spots_by_cell

    def _pixel(self, cell: tf.Tensor, spot: tf.Tensor) -> tf.Tensor:
        """The outermost spots are the outermost pixels, so every corner can be reached."""
        last_pixel = tf.constant(self._size, tf.float32) - 1
        return tf.cast(tf.round(_lattice(cell, spot) / (SIDE - 1) * last_pixel), tf.int32)


class MinimapPointer(GroundPointer):
    """Scores cells and spots by how far they are from each landmark, too."""

    def __init__(self, size: tuple[int, int], name: str) -> None:
        super().__init__(size, "minimap_cells", len(MinimapCell), name)
        self._parts |= {"landmark_query": len(Landmark)}

    def _cell_logits(self, queries: Tensors, scene: Tensors) -> tf.Tensor:
        pull = _pull(queries["landmark_query"], scene["landmarks"], CELL_X, CELL_Y)
        return super()._cell_logits(queries, scene) + pull

    def _spot_logits(self, queries: Tensors, scene: Tensors, cell: tf.Tensor) -> tf.Tensor:
        x, y = tf.unstack(_spots(cell)[:, None], axis=-1)
        pull = _pull(queries["landmark_query"], scene["landmarks"], x, y)
        return super()._spot_logits(queries, scene, cell) + pull


class UnitPointer(GroundPointer):
    """Scores the units on screen too, in one softmax with the cells, which come first."""

    def __init__(self, size: tuple[int, int], unit_width: int, name: str) -> None:
        super().__init__(size, "screen_cells", len(ScreenCell), name)
        self._parts |= {"unit_query": unit_width, "room_query": len(SIZES)}

    def choose(
        self, context: tf.Tensor, scene: Tensors, used: tf.Tensor, chooser: Chooser
    ) -> tf.Tensor:
        queries = self(context)
        log_prior = _log_prior(scene["own"], scene["other"])
        unit_logits = tf.reduce_sum(scene["keys"] * queries["unit_query"][:, None], axis=-1)
        logits = tf.concat([self._cell_logits(queries, scene), unit_logits], 1)
        # Starting from the prior, a new policy clicks a lone beacon as often as all the ground.
        target = chooser.one(self.name, logits + log_prior, used, log_prior)

        on_ground = target < CELLS
        room = _room_logits(queries["room_query"], scene["room"], target)
        spot_logits = self._spot_logits(queries, scene, target) + room
        spot = chooser.one(f"{self.name}_spot", spot_logits, used & on_ground)
        unit_pixel = tf.gather(scene["pixels"], tf.maximum(target - CELLS, 0), batch_dims=1)
        return tf.where(on_ground[:, None], self._pixel(target, spot), unit_pixel)

    def choices_for(self, pixels: Ints, inputs: Inputs) -> Ints:
        choices = super().choices_for(pixels, inputs)
        is_present = inputs["units"][..., Feature.radius] > 0
        hit = is_present & (inputs["pixels"] == pixels[:, None]).all(axis=-1)
        choices[:, 0] = np.where(hit.any(axis=1), CELLS + hit.argmax(axis=1), choices[:, 0])
        return choices

    def probs_by_pixel(self, probs: Floats, inputs: Inputs) -> Floats:
        by_pixel = super().probs_by_pixel(probs, inputs)
        x, y = np.moveaxis(inputs["pixels"], -1, 0)
        np.add.at(by_pixel, (np.arange(len(probs))[:, None], y, x), probs[:, CELLS:])
        return by_pixel


def _lattice(cell: tf.Tensor, spot: tf.Tensor) -> tf.Tensor:
    """[..., (x, y)], each from 0 to SIDE - 1."""
    x = cell % GRID * SUBGRID + spot % SUBGRID
    y = cell // GRID * SUBGRID + spot // SUBGRID
    return tf.cast(tf.stack([x, y], axis=-1), tf.float32)


def _spots(cell: tf.Tensor) -> tf.Tensor:
    """[B, SPOTS, (x, y)], from -1 to 1."""
    return _lattice(cell[:, None], tf.range(SPOTS)) * 2 / (SIDE - 1) - 1


def _pull(query: tf.Tensor, landmarks: tf.Tensor, x: tf.Tensor, y: tf.Tensor) -> tf.Tensor:
    """[B, points]: a logit that falls with the distance from each landmark, as fast as asked."""
    landmark_x, landmark_y, exists = tf.unstack(landmarks[..., None], axis=2)
    distances = tf.sqrt((x - landmark_x) ** 2 + (y - landmark_y) ** 2) * exists
    return -_DISTANCE_GAIN * tf.reduce_sum(query[..., None] * distances, axis=1)


def _log_prior(own: tf.Tensor, other: tf.Tensor) -> tf.Tensor:
    """Equal mass for the ground, our units and the others; none for empty slots.

    Pulled toward uniform instead, attacks settle on the ground, which has most of the options.
    """
    ground = tf.fill((tf.shape(own)[0], CELLS), 1 / CELLS)
    mass = tf.concat([ground, own + other], axis=1)
    mass /= tf.reduce_sum(mass, axis=1, keepdims=True)
    return masked(tf.math.log(tf.maximum(mass, 1e-9)), mass > 0)


def _room_logits(query: tf.Tensor, room: tf.Tensor, cell: tf.Tensor) -> tf.Tensor:
    """[B, SPOTS]: each size's logit, at the spots of the cell that are too tight for that size."""
    fit = tf.gather(room, tf.minimum(cell, CELLS - 1), batch_dims=1)
    too_tight = tf.cast(fit, tf.int32)[:, None] <= tf.range(len(SIZES))[:, None]
    return _FEATURE_GAIN * tf.reduce_sum(tf.where(too_tight, query[..., None], 0.0), axis=1)
