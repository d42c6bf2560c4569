"""Puts a frame together: the screen, the action under it, and the panel beside them."""

import numpy as np
from PIL import Image, ImageDraw

from sc2academy.watch import panel
from sc2academy.watch.ground import Terrain, add_heat
from sc2academy.watch.orders import arguments_in_words, colour_of, mark_screen
from sc2academy.watch.panel import Credits, Panel
from sc2academy.watch.recording import Moment, Recording
from sc2academy.watch.style import FAINT, PANEL, RULE, VOID, shortened, write
from sc2academy.watch.units import draw_units, place_units
from sc2academy.watch.view import View
from sc2sim.interface import Unit

_SCREEN_SIDES = (480, 720)  # The most that the shorter and the longer side take.
_BAR = 32
_OUTCOMES = {1: "Victory", 0: "Tie", -1: "Defeat"}


class Frames:
    def __init__(self, recording: Recording, credits: Credits, speed: float) -> None:
        self._recording, self._speed = recording, f"{speed:g}x speed"
        self._view = view = View.fitting(recording.interface.screen, *_SCREEN_SIDES)
        self._terrain = Terrain([moment.minimap for moment in recording.moments])
        self._rows = top, bottom = _rows_to_show(recording, view)
        self._screen_width = max(view.size[0], _SCREEN_SIDES[0])
        self.size = (self._screen_width + panel.WIDTH, max(bottom - top + _BAR, panel.HEIGHT))
        self._panel = Panel(recording, credits, self._terrain, self.size[1])

    def __len__(self) -> int:
        return len(self._recording.moments)

    def __getitem__(self, index: int) -> Image.Image:
        moment, (width, height) = self._recording.moments[index], self.size
        frame, screen = Image.new("RGB", self.size, VOID), self._draw_screen(moment)
        margins = (self._screen_width - screen.width, height - _BAR - screen.height)
        frame.paste(screen, (margins[0] // 2, margins[1] // 2))
        frame.paste(self._panel.draw(index), (width - panel.WIDTH, 0))
        self._draw_bar(frame, moment)
        return frame

    def telling(self, count: int) -> set[int]:
        """`count` frames spread over the episode, and one for each sort of unit that they miss."""
        moments = self._recording.moments
        chosen = set(np.linspace(0, len(moments) - 1, count).astype(int).tolist())
        shown: set[tuple[int, ...]] = set()
        for index in (*chosen, *range(len(moments))):
            sorts = set(
                map(tuple, moments[index].units[:, [Unit.unit_type, Unit.alliance]].tolist())
            )
            if sorts - shown:
                chosen.add(index)
                shown |= sorts
        return chosen

    def _draw_screen(self, moment: Moment) -> Image.Image:
        view = self._view
        picture = self._terrain.draw(moment.screen, view)
        if moment.insight and "screen" in moment.function.arguments:
            add_heat(picture, moment.insight.point_probs["screen"][0], blur=0.7 * view.world_unit)
        figures = place_units(moment, view)
        draw_units(picture, figures)
        selected = [figure.centre for figure in figures if figure.unit[Unit.is_selected]]
        mark_screen(picture, moment, view, selected, self._rows)
        return picture.crop((0, self._rows[0], picture.width, self._rows[1]))

    def _draw_bar(self, frame: Image.Image, moment: Moment) -> None:
        right, top, baseline = self._screen_width, frame.height - _BAR, frame.height - 11
        draw = ImageDraw.Draw(frame)
        draw.rectangle((0, top, right, frame.height), PANEL)
        draw.line([(0, top), (right, top)], RULE)
        draw.line([(right, 0), (right, frame.height)], RULE)
        right -= 24 + round(write(frame, (right - 12, baseline), self._speed, 11, FAINT, end=True))
        if moment is self._recording.moments[-1]:
            has_winner = self._recording.spec.map_info.players > 1
            ending = _OUTCOMES[self._recording.outcome] if has_winner else "End of the episode"
            ending = ending if self._recording.is_finished else "End of the replay"
            write(frame, (12, baseline), ending, 14)
        else:
            left = 24 + write(frame, (12, baseline), moment.function.name, 14, colour_of(moment))
            arguments = shortened(arguments_in_words(moment), 12, right - left)
            write(frame, (left, baseline), arguments, 12, FAINT)


def _rows_to_show(recording: Recording, view: View) -> tuple[int, int]:
    """Leaves out the quarter of the screen that lies beyond the field of a small map.

    Not under a heat map, though: the policy may well point there.
    """
    moments = recording.moments
    explored = np.any([moment.screen["visibility_map"].any(axis=1) for moment in moments], axis=0)
    if moments[0].insight or not explored.any():
        return 0, view.size[1]
    first, last = np.flatnonzero(explored)[[0, -1]]
    top, bottom = first * view.zoom - view.world_unit, (last + 1) * view.zoom + view.world_unit
    return max(round(top), 0), min(round(bottom), view.size[1])
