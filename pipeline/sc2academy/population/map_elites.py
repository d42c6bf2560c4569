"""The MAP-Elites archive: a grid of behaviours, with the best player of each cell.

Mouret and Clune 2015, arXiv:1504.04909.
"""

from bisect import bisect
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

Cell = tuple[int, ...]


@dataclass(frozen=True)
class Grid:
    edges: Mapping[str, Sequence[float]]  # By descriptor.

    def cell_of(self, behaviour: Mapping[str, float]) -> Cell:
        return tuple(bisect(edges, behaviour[name]) for name, edges in self.edges.items())

    def label(self, cell: Cell) -> str:
        """Such as `SCV 22+, first_attack 8-11`."""
        spans = (
            f"<{edges[0]:g}" if at == 0
            else f"{edges[-1]:g}+" if at == len(edges)
            else f"{edges[at - 1]:g}-{edges[at]:g}"
            for edges, at in zip(self.edges.values(), cell, strict=True)
        )  # fmt: skip
        return ", ".join(map(" ".join, zip(self.edges, spans, strict=True)))

    def neighbours(self, cell: Cell) -> Iterator[tuple[Cell, str, int]]:
        """The adjacent cells, each with the descriptor that differs and the direction: +1 or -1."""
        for sign in (1, -1):
            for axis, (name, edges) in enumerate(self.edges.items()):
                if 0 <= cell[axis] + sign <= len(edges):
                    yield (*cell[:axis], cell[axis] + sign, *cell[axis + 1 :]), name, sign

    def elites(
        self, behaviours: Mapping[str, Mapping[str, float]], quality: Mapping[str, float]
    ) -> dict[str, str]:
        """The best player of each cell that has one, by the cell's label."""
        if not self.edges:
            return {}
        worst_first = sorted(behaviours, key=quality.__getitem__)
        best = {self.cell_of(behaviours[name]): name for name in worst_first}
        return {self.label(cell): best[cell] for cell in sorted(best)}
