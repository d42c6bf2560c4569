"""The arrows beside a curriculum's table, from each stage to those that took its weights."""

from collections.abc import Sequence

from matplotlib.patches import FancyArrowPatch
from matplotlib.transforms import IdentityTransform

from sc2academy.report import svg
from sc2academy.report.records import StageRecord
from sc2academy.report.series import COLOURS

ROW_HEIGHT = 44  # The style sheet holds the table's rows to this.


def lineage_svg(stages: Sequence[StageRecord], key: str) -> str:
    """A longer arrow bends further out. Empty if no stage starts from another."""
    rows = {stage.settings.name: row for row, stage in enumerate(stages)}
    pairs = [(stage.settings.init_from, stage.settings.name) for stage in stages]
    bends = {(a, b): 4 + 10 * (rows[b] - rows[a]) ** 0.6 for a, b in pairs if a in rows}
    if not bends:
        return ""
    width, height = round(max(bends.values())) + 4, len(stages) * ROW_HEIGHT

    def draw(drawing: svg.Drawing) -> None:
        for (parent, child), bend in bends.items():
            start = height - (rows[parent] + 0.6) * ROW_HEIGHT
            end = height - (rows[child] + 0.45) * ROW_HEIGHT
            arrow = FancyArrowPatch(
                (width, start),
                (width, end),
                connectionstyle=f"arc3,rad={2 * bend / (start - end)}",
                arrowstyle="-|>,head_length=5,head_width=2.5",
                color=COLOURS[0],
                linewidth=1.4,
                transform=IdentityTransform(),
            )
            drawing.figure.add_artist(arrow)
            drawing.describe(arrow, "edge", [f"{parent} hands its weights to {child}"])

    return svg.render(draw, width, height, key=key, label="Which stage starts from which")
