"""A player who has joined a match, and the interface that it asked for."""

from typing import Any

from sc2sim.api.match import Match
from sc2sim.api.refusals import RefusedError
from sc2sim.events import Event
from sc2sim.view.camera import CAMERA_WIDTHS, LARGEST_SIDE, Viewport


class Seat:
    def __init__(self, match: Match, player: int, request: Any) -> None:
        if request.HasField("observed_player_id"):
            raise RefusedError("The simulator has no observers.", "FeatureUnsupported")
        _check_options(request.options)
        self.match, self.game, self.player = match, match.game, player
        self.race, self.name, self.options = request.race, request.player_name, request.options
        self.has_layers = self.options.HasField("feature_layer")
        if self.has_layers:
            match.viewports[player] = _viewport(self.options.feature_layer)
        self.viewport = match.viewports[player]

    def do(self, event: Event) -> int:
        return self.match.apply(self.player, event)


def _check_options(options: Any) -> None:
    if options.HasField("render"):
        raise RefusedError(
            "The simulator renders no RGB images. Ask for feature layers.", "FeatureUnsupported"
        )
    if options.raw_crop_to_playable_area or options.feature_layer.crop_to_playable_area:
        raise RefusedError("The simulator doesn't crop to the playable area.", "FeatureUnsupported")


def _viewport(layers: Any) -> Viewport:
    screen, minimap = layers.resolution, layers.minimap_resolution
    viewport = Viewport(screen.x, screen.y, minimap.x, minimap.y, layers.width or 24.0)
    if not viewport.is_possible:
        narrowest, widest = CAMERA_WIDTHS
        raise RefusedError(
            f"Feature layers take from 1 to {LARGEST_SIDE} pixels a side, "
            f"and a camera from {narrowest} to {widest} wide.",
            "FeatureUnsupported",
        )
    return viewport
