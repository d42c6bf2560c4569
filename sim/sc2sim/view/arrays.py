"""Fills the batched API's observation, row by row."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sc2sim.engine.state import Game, Setup
from sc2sim.jit import kernel
from sc2sim.records import Array
from sc2sim.view.camera import Viewport, minimap_frame, screen_frame
from sc2sim.view.functions import fill_available
from sc2sim.view.layers import Image, Layer, draw_minimap, draw_screen
from sc2sim.view.observation import (
    fill_control_groups,
    fill_feature_unit,
    fill_panel,
    fill_player,
    fill_score,
)
from sc2sim.view.selection import list_selection
from sc2sim.view.sightings import Sighting, list_sightings


class Outputs(NamedTuple):
    """An `Observation` in a form that kernels take, with what it takes to fill it."""

    game_loop: NDArray[np.int32]
    player: NDArray[np.int32]
    score: NDArray[np.int32]
    available: NDArray[np.bool_]
    panel: NDArray[np.int32]
    control_groups: NDArray[np.int32]
    unit_count: NDArray[np.int32]
    units: NDArray[np.int32]
    screen: NDArray[np.int16]
    minimap: NDArray[np.int16]
    screen_layers: NDArray[np.int32]
    minimap_layers: NDArray[np.int32]
    #: [layer, y, x]: those that are `Layer.fixed`, which are copied from here and not drawn.
    fixed_screen: NDArray[np.int16]
    fixed_minimap: NDArray[np.int16]
    sightings: Array[Sighting]  # Working space.


@kernel
def observe(
    games: Array[Game], chosen: NDArray[np.bool_], seats: int, viewport: Viewport, out: Outputs
) -> None:
    for index, game in enumerate(games):
        if chosen[index]:
            for seat in range(seats):
                _fill_figures(game, seat, out, index * seats + seat)
                _fill_sights(game, seat, viewport, out, index * seats + seat)


@kernel
def _fill_figures(game: Game, player: int, out: Outputs, row: int) -> None:
    selection = game.crew[: list_selection(game, player, game.crew)]
    out.game_loop[row] = game.loop
    fill_player(game, player, out.player[row])
    fill_score(game, player, out.score[row])
    fill_available(game, player, selection, out.available[row])
    fill_panel(game, player, selection, out.panel[row])
    fill_control_groups(game, player, out.control_groups[row])


@kernel
def _fill_sights(game: Game, player: int, viewport: Viewport, out: Outputs, row: int) -> None:
    screen, minimap = screen_frame(game, player, viewport), minimap_frame(game, viewport)
    sightings = out.sightings[: list_sightings(game, player, screen, True, out.sightings)]
    units = out.units[row]
    count = min(len(sightings), len(units))
    for index in range(count):
        fill_feature_unit(game, player, viewport, sightings[index], units[index])
    units[count : out.unit_count[row]] = 0
    out.unit_count[row] = count
    for index, layer in enumerate(out.screen_layers):
        if layer == Layer.fixed:
            _copy(out.fixed_screen[index], out.screen[row, index])
        else:
            draw_screen(game, player, screen, sightings, layer, out.screen[row, index])
    for index, layer in enumerate(out.minimap_layers):
        if layer == Layer.fixed:
            _copy(out.fixed_minimap[index], out.minimap[row, index])
        else:
            draw_minimap(game, player, minimap, screen, layer, out.minimap[row, index])


@kernel
def _copy(source: Image, image: Image) -> None:
    for index in range(image.size):
        image.flat[index] = source.flat[index]


def keep_fixed_layers(setup: Setup, out: Outputs) -> None:
    """Once the first row has been drawn, notes the layers that will never differ from it."""
    terrain = [Layer.height_map, Layer.pathable, Layer.buildable]
    terrain += [] if setup.fog else [Layer.visibility_map]
    out.fixed_screen[:], out.fixed_minimap[:] = out.screen[0], out.minimap[0]
    out.minimap_layers[np.isin(out.minimap_layers, terrain)] = Layer.fixed
    if setup.camera_locked:
        out.screen_layers[np.isin(out.screen_layers, terrain)] = Layer.fixed
        out.minimap_layers[out.minimap_layers == Layer.camera] = Layer.fixed
