"""All that one player can see, gathered in one call by the kernels that the batched API uses."""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from sc2sim.engine.state import MAX_UNITS, Game
from sc2sim.interface import Panel, Player, Score
from sc2sim.jit import kernel
from sc2sim.records import Array
from sc2sim.view.camera import Frame, Viewport, minimap_frame, screen_frame
from sc2sim.view.layers import MINIMAP_LAYERS, SCREEN_LAYERS, Layer, draw_minimap, draw_screen
from sc2sim.view.observation import fill_control_groups, fill_panel, fill_player, fill_score
from sc2sim.view.selection import CONTROL_GROUPS, is_offered, leading_kind, list_selection
from sc2sim.view.sightings import Sighting, list_sightings

_SCREEN_IDS = np.array(list(SCREEN_LAYERS.values()))


class Snapshot(NamedTuple):
    player: NDArray[np.int32]
    score: NDArray[np.int32]
    panel: NDArray[np.int32]
    control_groups: NDArray[np.int32]
    selection: NDArray[np.int32]  # Tags, in the panel's order.
    sightings: Array[Sighting]
    screen: NDArray[np.int16]  # Every layer or none, as is the next.
    minimap: NDArray[np.int16]
    visibility: NDArray[np.int16]  # A pixel for each cell of the map, from the top.
    creep: NDArray[np.int16]  # Likewise.
    minimap_layers: NDArray[np.int64]

    @classmethod
    def blank(cls, game: Game, viewport: Viewport, has_layers: bool, may_cheat: bool) -> Self:
        layers = MINIMAP_LAYERS | ({"unit_type": Layer.unit_type} if may_cheat else {})
        screen = len(_SCREEN_IDS) * has_layers, viewport.screen_height, viewport.screen_width
        minimap = len(layers) * has_layers, viewport.minimap_height, viewport.minimap_width
        return cls(
            player=np.zeros(len(Player), np.int32),
            score=np.zeros(len(Score), np.int32),
            panel=np.zeros(len(Panel), np.int32),
            control_groups=np.zeros((CONTROL_GROUPS, 2), np.int32),
            selection=np.zeros(MAX_UNITS, np.int32),
            sightings=Sighting.zeros(MAX_UNITS),
            screen=np.zeros(screen, np.int16),
            minimap=np.zeros(minimap, np.int16),
            visibility=np.zeros((game.setup.height, game.setup.width), np.int16),
            creep=np.zeros((game.setup.height, game.setup.width), np.int16),
            minimap_layers=np.array(list(layers.values())),
        )


@kernel
def take_snapshot(game: Game, player: int, viewport: Viewport, out: Snapshot) -> tuple[int, int]:
    """Returns the number of sightings, and the kind whose command card is in `game.offered`."""
    selection = game.crew[: list_selection(game, player, game.crew)]
    for index, tag in enumerate(selection):
        out.selection[index] = tag
    fill_player(game, player, out.player)
    fill_score(game, player, out.score)
    fill_panel(game, player, selection, out.panel)
    fill_control_groups(game, player, out.control_groups)
    kind = leading_kind(game, selection)
    for ability, meaning in enumerate(game.setup.cards[kind]):
        game.offered[ability] = meaning == ability and is_offered(game, player, selection, ability)

    screen, minimap = screen_frame(game, player, viewport), minimap_frame(game, viewport)
    sightings = out.sightings[: list_sightings(game, player, screen, False, out.sightings)]
    for index in range(len(out.screen)):
        draw_screen(game, player, screen, sightings, _SCREEN_IDS[index], out.screen[index])
    for index in range(len(out.minimap)):
        draw_minimap(game, player, minimap, screen, out.minimap_layers[index], out.minimap[index])
    height, width = out.visibility.shape
    whole_map = Frame(0.0, float(height), 1.0, width, height)
    draw_minimap(game, player, whole_map, screen, Layer.visibility_map, out.visibility)
    draw_minimap(game, player, whole_map, screen, Layer.creep, out.creep)
    return len(sightings), kind
