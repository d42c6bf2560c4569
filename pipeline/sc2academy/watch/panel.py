"""The panel beside the screen: who plays what, the score, the clock and the minimap."""

from dataclasses import dataclass

import numpy as np
from PIL import Image, ImageDraw

from sc2academy.watch.ground import Terrain, add_heat
from sc2academy.watch.orders import colour_of, crosshair, point_of
from sc2academy.watch.pen import stamp
from sc2academy.watch.recording import Moment, Recording
from sc2academy.watch.style import (
    CAMERA,
    FAINT,
    GAS,
    MINERALS,
    ORDER,
    PANEL,
    RULE,
    SIDES,
    TEXT,
    shortened,
    width_of,
    write,
)
from sc2academy.watch.view import View
from sc2sim.catalog import LOOPS_PER_GAME_SECOND
from sc2sim.interface import Player

WIDTH, HEIGHT = 200, 392
_LEFT, _RIGHT = 14, WIDTH - 14
_MINIMAP_SIDE = _RIGHT - _LEFT
_CLOCK_Y, _RESOURCES_Y, _VALUE_Y = 112, 134, 174
_RESOURCES = (("minerals", MINERALS), ("gas", GAS), ("supply", TEXT))


@dataclass(frozen=True)
class Credits:
    agent: str
    game: str


def clock(loop: int) -> str:
    minutes, seconds = divmod(loop // LOOPS_PER_GAME_SECOND, 60)
    return f"{minutes}:{seconds:02}"


class Panel:
    def __init__(
        self, recording: Recording, credits: Credits, terrain: Terrain, height: int
    ) -> None:
        self._terrain, self._moments = terrain, recording.moments
        self._view = View.fitting(recording.interface.minimap, _MINIMAP_SIDE, _MINIMAP_SIDE)
        self._time_limit = recording.spec.map_info.loops
        self._values = [float(each.insight.values[0]) for each in self._moments if each.insight]
        self._blank = blank = Image.new("RGB", (WIDTH, height), PANEL)
        title = recording.spec.map
        size = next(n for n in range(17, 0, -1) if width_of(title, n) <= _MINIMAP_SIDE)
        write(blank, (_LEFT, 26), title, size)
        write(blank, (_LEFT, 44), shortened(credits.agent, 12, _MINIMAP_SIDE), 12, FAINT)
        write(blank, (_LEFT, 70), f"score, {credits.game}", 11, FAINT)
        write(blank, (_RIGHT, 70), "time", 11, FAINT, end=True)
        for column, (name, _) in enumerate(_RESOURCES):
            write(blank, (_LEFT + 62 * column, _RESOURCES_Y), name, 11, FAINT)

    def draw(self, index: int) -> Image.Image:
        picture, moment = self._blank.copy(), self._moments[index]
        write(picture, (_LEFT, 102), f"{moment.score:,}", 32)
        write(picture, (_RIGHT, 102), clock(moment.loop), 20, end=True)
        draw = ImageDraw.Draw(picture)
        elapsed = _MINIMAP_SIDE * min(moment.loop / self._time_limit, 1)
        draw.rectangle((_LEFT, _CLOCK_Y, _RIGHT, _CLOCK_Y + 2), RULE)
        draw.rectangle((_LEFT, _CLOCK_Y, _LEFT + elapsed, _CLOCK_Y + 2), FAINT)
        player = moment.player
        supply = f"{player[Player.food_used]}/{player[Player.food_cap]}"
        amounts = (f"{player[Player.minerals]:,}", f"{player[Player.vespene]:,}", supply)
        for column, (amount, (_, colour)) in enumerate(zip(amounts, _RESOURCES, strict=True)):
            write(picture, (_LEFT + 62 * column, _RESOURCES_Y + 18), amount, 14, colour)
        if self._values:
            self._draw_value(picture, min(index, len(self._values) - 1))
        minimap = self._draw_minimap(moment)
        picture.paste(minimap, ((WIDTH - minimap.width) // 2, picture.height - 14 - minimap.height))
        return picture

    def _draw_value(self, picture: Image.Image, index: int) -> None:
        write(picture, (_LEFT, _VALUE_Y), "value", 11, FAINT)
        write(picture, (_LEFT, _VALUE_Y + 18), f"{self._values[index]:.2f}", 14, ORDER)
        values, left, top, height = np.array(self._values), _LEFT + 62, _VALUE_Y - 8, 28
        xs = np.linspace(left, _RIGHT, len(values))
        ys = top + height * (values.max() - values) / max(np.ptp(values), 1e-6)
        points, draw = list(zip(xs.tolist(), ys.tolist(), strict=True)), ImageDraw.Draw(picture)
        draw.line(points, RULE)
        draw.line(points[: index + 1], ORDER)

    def _draw_minimap(self, moment: Moment) -> Image.Image:
        view, layers = self._view, moment.minimap
        picture = self._terrain.draw(layers, view)
        target = point_of(moment, "minimap", view)
        if target and moment.insight:
            add_heat(picture, moment.insight.point_probs["minimap"][0], blur=3)
        draw = ImageDraw.Draw(picture)
        for side, colour in SIDES.items():
            for y, x in np.argwhere(layers["player_relative"] == side) * view.zoom:
                draw.rectangle((x, y, x + max(view.zoom - 1, 0), y + max(view.zoom - 1, 0)), colour)
        if len(camera := np.argwhere(layers["camera"])):
            (top, left), (bottom, right) = (
                camera.min(0) * view.zoom,
                (camera.max(0) + 1) * view.zoom,
            )
            draw.rectangle((left, top, right, bottom), outline=CAMERA)
        draw.rectangle((0, 0, picture.width - 1, picture.height - 1), outline=RULE)
        if target:
            stamp(picture, crosshair(colour_of(moment), 6), target)
        return picture
