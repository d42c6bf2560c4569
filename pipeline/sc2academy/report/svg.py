"""matplotlib's figures as SVG, fit to be a file or to lie in a page beside others."""

import io
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any
from xml.etree import ElementTree

import matplotlib.style
from matplotlib.artist import Artist
from matplotlib.figure import Figure

from sc2academy.wording import printable

TEXT, FAINT = "#1f2328", "#59636e"
_DPI = 72  # That of matplotlib's SVG, so that a figure's pixel is one of its units.
_SVG, _XLINK = "http://www.w3.org/2000/svg", "http://www.w3.org/1999/xlink"
_STYLE: dict[str, Any] = {
    "svg.fonttype": "none",  # The reader's fonts draw the text, in whatever script.
    "text.parse_math": False,  # A dollar sign in a name is no formula.
    "font.sans-serif": ["DejaVu Sans"],
    "font.size": 11,
    "text.color": FAINT,
    "axes.edgecolor": "#afb8c1",
    "axes.facecolor": "none",
    "axes.spines.left": False,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.axisbelow": True,
    "axes.grid": True,
    "axes.grid.axis": "y",
    "grid.color": "#e6e9ed",
    "xtick.color": "#afb8c1",
    "xtick.labelcolor": FAINT,
    "ytick.labelcolor": FAINT,
    "ytick.left": False,
    "legend.frameon": False,
    "legend.borderaxespad": 0,
    "legend.borderpad": 0,
    "legend.handletextpad": 0.5,
    "legend.columnspacing": 1.2,
}

ElementTree.register_namespace("", _SVG)
ElementTree.register_namespace("xlink", _XLINK)


class Drawing:
    """A figure whose size is in pixels, and whose parts may have tooltips."""

    def __init__(self, width: float, height: float) -> None:
        self.figure = Figure(figsize=(width / _DPI, height / _DPI), dpi=_DPI)
        self._tooltips: dict[str, tuple[str, Sequence[str]]] = {}

    def describe(self, artist: Artist, kind: str, tooltips: Sequence[str]) -> None:
        """Gives it the class `kind`, and one tooltip in all or one for each of its markers."""
        artist.set_gid(gid := f"described-{len(self._tooltips)}")
        self._tooltips[gid] = (kind, tooltips)

    def as_svg(self) -> ElementTree.Element:
        content = io.BytesIO()
        no_metadata = dict.fromkeys(("Creator", "Date", "Format", "Type"))
        self.figure.savefig(content, format="svg", metadata=no_metadata)
        root = ElementTree.fromstring(content.getvalue())
        for group in list(root.iter(f"{{{_SVG}}}g")):
            # These ids count from 1 in every figure, and so would clash in a page.
            if described := self._tooltips.get(group.attrib.pop("id", "")):
                _add_tooltips(group, *described)
        return root


def render(
    draw: Callable[[Drawing], None], width: float, height: float, *, key: str, label: str
) -> str:
    """One `<svg>` element. Its ids follow from `key`, which must be unique within a page."""
    with _styled(key):
        draw(drawing := Drawing(width, height))
        root = drawing.as_svg()
    root.attrib.update(width=f"{width:g}", height=f"{height:g}", role="img")
    root.set("aria-label", printable(label))
    return ElementTree.tostring(root, encoding="unicode")


@contextmanager
def _styled(key: str) -> Iterator[None]:
    """Starts from the default style, so that no matplotlibrc of the user's has a say."""
    style = _STYLE | {"svg.hashsalt": key}
    with matplotlib.style.context(["default", style]), warnings.catch_warnings():
        # matplotlib's own font serves only to measure the text.
        warnings.filterwarnings("ignore", "Glyph .* missing from font|Matplotlib currently does")
        yield


def _add_tooltips(group: ElementTree.Element, kind: str, tooltips: Sequence[str]) -> None:
    group.set("class", kind)
    parts = [group] if len(tooltips) == 1 else group.findall(f".//{{{_SVG}}}use")
    for part, tooltip in zip(parts, tooltips, strict=False):
        title = ElementTree.Element(f"{{{_SVG}}}title")
        title.text = printable(tooltip)
        part.insert(0, title)
