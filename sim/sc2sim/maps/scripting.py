"""What the maps' scripts have in common."""

from sc2sim.engine.chance import uniform
from sc2sim.engine.state import Game
from sc2sim.engine.units import distance, is_present
from sc2sim.jit import kernel
from sc2sim.maps.layout import Region

AGENT, ENEMY = 0, 1
VICTORY, TIE, DEFEAT = 1, 0, -1

SMALL_FIELD = (22.0, 20.0, 44.0, 36.0)

#: A point that breaks a rule is drawn again, but not for ever: there may be no room left.
MAX_DRAWS = 1000


@kernel
def random_point(game: Game, region: Region) -> tuple[float, float]:
    left, bottom, right, top = region
    return uniform(game, left, right), uniform(game, bottom, top)


@kernel
def is_any_within(game: Game, kind: int, x: float, y: float, radius: float) -> bool:
    for unit in game.units[1 : game.slots]:
        if unit.kind == kind and is_present(unit) and distance(unit, x, y) < radius:
            return True
    return False


@kernel
def end(game: Game, outcome: int) -> None:
    """Ends the game with this outcome for the first player."""
    game.over = True
    game.players[AGENT].outcome, game.players[ENEMY].outcome = outcome, -outcome
