"""The colours and type of the animation."""

import math
from functools import cache, lru_cache

from PIL import Image, ImageDraw, ImageFont

from sc2sim.interface import Alliance

Colour = tuple[int, int, int]
Point = tuple[float, float]

VOID: Colour = (11, 14, 20)
PANEL: Colour = (20, 25, 34)
RULE: Colour = (48, 56, 70)
TEXT: Colour = (236, 240, 246)
FAINT: Colour = (146, 158, 176)

SELECTION: Colour = (74, 240, 130)
ATTACK: Colour = (255, 150, 214)  # Not red, which would vanish on an enemy.
ORDER: Colour = (255, 214, 82)
CAMERA: Colour = TEXT
HEALTH: tuple[Colour, ...] = ((240, 72, 62), (245, 196, 60), (84, 216, 104))  # Low to full.
SHIELD: Colour = (120, 150, 255)
MINERALS: Colour = (104, 214, 255)
GAS: Colour = (96, 226, 128)

# Blue against orange-red stays apart for the colour-blind too.
SIDES: dict[int, Colour] = {
    Alliance.self: (62, 140, 255),
    Alliance.ally: (240, 210, 70),
    Alliance.neutral: (150, 206, 214),
    Alliance.enemy: (244, 84, 52),
}

#: Colours that mean something, which a GIF's palette must have however seldom they appear.
SIGNALS = (TEXT, FAINT, SELECTION, ATTACK, ORDER, *HEALTH, SHIELD, MINERALS, GAS, *SIDES.values())

_OVERSAMPLING = 3


def shade(colour: Colour, factor: float) -> Colour:
    """Toward black below 1, and toward white above."""
    if factor <= 1:
        red, green, blue = (round(part * factor) for part in colour)
    else:
        red, green, blue = (round(255 - (255 - part) / factor) for part in colour)
    return red, green, blue


def write(
    picture: Image.Image, at: Point, text: str, size: int, colour: Colour = TEXT, end: bool = False
) -> float:
    """`at` is on the baseline, at the text's start or its `end`. Returns the width."""
    mask = _lettering(text, size)
    picture.paste(colour, (round(at[0]) - end * mask.width, round(at[1]) - size), mask)
    return mask.width


def width_of(text: str, size: int) -> float:
    return _font(size).getlength(text) / _OVERSAMPLING


def shortened(text: str, size: int, width: float) -> str:
    """As much of the end of `text` as fits."""
    cuts = (text, *(f"...{text[start:]}" for start in range(max(len(text) - 80, 1), len(text))))
    return next((cut for cut in cuts if width_of(cut, size) <= width), "")


@lru_cache(maxsize=1024)
def _lettering(text: str, size: int) -> Image.Image:
    """Drawn large and shrunk, since Pillow rounds each letter's width, and small words run on."""
    width, height = math.ceil(width_of(text, size)) + 1, math.ceil(1.4 * size)
    mask = Image.new("L", (width * _OVERSAMPLING, height * _OVERSAMPLING))
    ImageDraw.Draw(mask).text(
        (0, size * _OVERSAMPLING), text, 255, _font(size), "ls", stroke_width=0.3
    )
    return mask.reduce(_OVERSAMPLING)


@cache
def _font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    """The one inside Pillow, since an image for training has no others."""
    return ImageFont.load_default(size * _OVERSAMPLING)
