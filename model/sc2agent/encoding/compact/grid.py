"""The coarse grid of cells that lies over the screen, and over the minimap."""

import numpy as np

GRID = 8
CELLS = GRID * GRID  # Row by row, from the top left.

SUBGRID = 4
SPOTS = SUBGRID * SUBGRID  # In one cell.
SIDE = GRID * SUBGRID  # 32 spots across: 0.75 world units each on screen, fine enough to build.

_CENTRES = ((2 * np.arange(GRID) + 1) / GRID - 1).astype(np.float32)
#: Each cell's centre, from -1 to 1.
CELL_X, CELL_Y = np.tile(_CENTRES, GRID), np.repeat(_CENTRES, GRID)
