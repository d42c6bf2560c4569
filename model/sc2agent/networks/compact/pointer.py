"""Chooses a point in two steps: a unit or a ground cell, then a spot within the cell."""

import keras
import numpy as np
import tensorflow as tf

from sc2agent.encoding.compact.grid import CELL_X, CELL_Y, CELLS, GRID, SIDE, SPOTS, SUBGRID
from sc2agent.encoding.compact.queries import DISTANCE_GAIN, FEATURE_GAIN, QUERY_PARTS
from sc2agent.encoding.compact.room import SIZES
from sc2agent.networks.choices import Chooser, indices_where, masked, take_rows
from sc2agent.networks.heads import logits_layer
from sc2agent.networks.network import Tensors

_CELL, _SPOT = np.ogrid[:CELLS, :SPOTS]
#: [CELLS, SPOTS, (x, y)], each from 0 to SIDE - 1.
_LATTICE = np.dstack(
    [_CELL % GRID * SUBGRID + _SPOT % SUBGRID, _CELL // GRID * SUBGRID + _SPOT // SUBGRID]
).astype(np.float32)


class GroundPointer(keras.layers.Layer):
    """Scores each cell by where it is and by what it holds."""

    cells = "screen_cells"  # The input that describes them.

    def __init__(self, size: tuple[int, int], name: str) -> None:
        super().__init__(name=name)
        self._size, self._parts = size, QUERY_PARTS[name]
        self.dense = logits_layer(sum(self._parts.values()), "queries")
        self.spots_by_cell = self.add_weight(
            shape=(CELLS, SPOTS), initializer="zeros", name="spots_by_cell"
        )

    def build(self, context_shape: tuple[int, ...]) -> None:
        self.dense.build(context_shape)

    def call(self, context: tf.Tensor) -> Tensors:
        parts = tf.split(self.dense(context), list(self._parts.values()), axis=-1)
        return dict(zip(self._parts, parts, strict=True))

    def choose(
        self, context: tf.Tensor, scene: Tensors, rows: tf.Tensor, chooser: Chooser
    ) -> tf.Tensor:
        """[R, (x, y)], for the states `rows` of the scene. `context` has just those."""
        queries = self(context)
        cell = chooser.one(self.name, self._cell_logits(queries, scene, rows), rows)
        return self._choose_spot(self._spot_logits(queries, scene, rows, cell), rows, cell, chooser)

    def _cell_logits(self, queries: Tensors, scene: Tensors, rows: tf.Tensor) -> tf.Tensor:
        by_content = _weighted_sum(queries["content"], tf.gather(scene[self.cells], rows))
        return queries["cells"] + FEATURE_GAIN * by_content

    def _spot_logits(
        self, queries: Tensors, scene: Tensors, rows: tf.Tensor, cell: tf.Tensor
    ) -> tf.Tensor:
        return queries["spots"] + tf.gather(self.spots_by_cell, cell)

    def _choose_spot(
        self, logits: tf.Tensor, rows: tf.Tensor, cell: tf.Tensor, chooser: Chooser
    ) -> tf.Tensor:
        """Its pixel. The outermost spots are the outermost pixels, so every corner is in reach."""
        spot = chooser.one(f"{self.name}_spot", logits, rows)
        pixels = np.round(_LATTICE / (SIDE - 1) * (np.array(self._size, "f4") - 1)).astype(np.int32)
        return tf.gather_nd(pixels, tf.stack([cell, spot], axis=1))


class MinimapPointer(GroundPointer):
    """Scores cells and spots by how far they are from each landmark, too."""

    cells = "minimap_cells"

    def _cell_logits(self, queries: Tensors, scene: Tensors, rows: tf.Tensor) -> tf.Tensor:
        pull = _pull(queries["landmarks"], tf.gather(scene["landmarks"], rows), CELL_X, CELL_Y)
        return super()._cell_logits(queries, scene, rows) + pull

    def _spot_logits(
        self, queries: Tensors, scene: Tensors, rows: tf.Tensor, cell: tf.Tensor
    ) -> tf.Tensor:
        x, y = tf.unstack(tf.gather(_LATTICE * 2 / (SIDE - 1) - 1, cell)[:, None], axis=-1)
        pull = _pull(queries["landmarks"], tf.gather(scene["landmarks"], rows), x, y)
        return super()._spot_logits(queries, scene, rows, cell) + pull


class UnitPointer(GroundPointer):
    """Scores the units on screen too, in one softmax with the cells, which come first."""

    def choose(
        self, context: tf.Tensor, scene: Tensors, rows: tf.Tensor, chooser: Chooser
    ) -> tf.Tensor:
        queries, prior = self(context), tf.gather(scene["prior"], rows)
        units = indices_where(prior > 0)
        keys = take_rows(scene["keys"], tf.gather_nd(tf.gather(scene["key_index"], rows), units))
        matches = tf.reduce_sum(keys * tf.gather(queries["unit"], units[:, 0]), axis=1)
        unit_logits, log_prior = tf.scatter_nd(units, matches, tf.shape(prior)), _log_prior(prior)
        logits = tf.concat([self._cell_logits(queries, scene, rows), unit_logits], axis=1)
        # Starting from the prior, a new policy clicks a lone beacon as often as all the ground.
        target = chooser.one(self.name, logits + log_prior, rows, log_prior)
        slots = tf.stack([rows, tf.maximum(target - CELLS, 0)], axis=1)

        on_ground = indices_where(target < CELLS)
        rows, cell = tf.gather_nd(rows, on_ground), tf.gather_nd(target, on_ground)
        queries = {part: tf.gather_nd(queries[part], on_ground) for part in ("spots", "room")}
        logits = self._spot_logits(queries, scene, rows, cell)
        spots = self._choose_spot(logits, rows, cell, chooser)
        return tf.tensor_scatter_nd_update(tf.gather_nd(scene["pixels"], slots), on_ground, spots)

    def _spot_logits(
        self, queries: Tensors, scene: Tensors, rows: tf.Tensor, cell: tf.Tensor
    ) -> tf.Tensor:
        """Each size's logit counts at the spots that are too tight for that size."""
        fit = tf.gather_nd(scene["room"], tf.stack([rows, cell], axis=1))
        too_tight = fit[:, None] <= np.arange(len(SIZES), dtype=np.uint8)[:, None]
        room = _weighted_sum(queries["room"], tf.cast(too_tight, tf.float32))
        return super()._spot_logits(queries, scene, rows, cell) + FEATURE_GAIN * room


def _weighted_sum(weights: tf.Tensor, planes: tf.Tensor) -> tf.Tensor:
    """[R, N], from `weights` [R, K] and `planes` [R, K, N]."""
    return tf.linalg.matvec(planes, weights, transpose_a=True)


def _pull(query: tf.Tensor, landmarks: tf.Tensor, x: tf.Tensor, y: tf.Tensor) -> tf.Tensor:
    """[R, points]: a logit that falls with the distance from each landmark, as fast as asked."""
    landmark_x, landmark_y, exists = tf.unstack(landmarks, num=3, axis=2)
    squares = tf.math.squared_difference(x, landmark_x[..., None])
    squares += tf.math.squared_difference(y, landmark_y[..., None])
    return _weighted_sum(-DISTANCE_GAIN * query * exists, tf.sqrt(squares))


def _log_prior(units: tf.Tensor) -> tf.Tensor:
    """Equal mass for the ground, our units and the others; none for empty slots.

    Pulled toward uniform instead, attacks settle on the ground, which has most of the options.
    """
    log_total = tf.math.log1p(tf.reduce_sum(units, axis=1, keepdims=True))
    ground = tf.tile(-np.log(np.float32(CELLS)) - log_total, (1, CELLS))
    by_unit = masked(tf.math.log(tf.maximum(units, 1e-9)) - log_total, units > 0)
    return tf.concat([ground, by_unit], axis=1)
