"""What CollectMineralsAndGas and BuildMarines share: a Command Center, 12 SCVs and minerals."""

from sc2sim.engine.chance import choice
from sc2sim.engine.lifecycle import create
from sc2sim.engine.state import NEUTRAL, Game
from sc2sim.jit import kernel
from sc2sim.maps.layout import Layout
from sc2sim.maps.scripting import AGENT, SMALL_FIELD
from sc2sim.rules.kinds import Kind

LAYOUT = Layout(
    playable=(19.936, 18.998, 45.936, 36.998), revealed=SMALL_FIELD, camera=(32.936, 24.998)
)
MIDDLE_X = 33.0

_FIELDS = (
    (23.0, 26.5), (23.0, 28.5), (24.0, 29.5), (24.0, 31.5),
    (24.0, 25.5), (24.0, 23.5), (25.0, 32.5), (25.0, 22.5),
)  # fmt: skip
_FIELD_CONTENTS = 1500


@kernel
def lay_minerals(game: Game, mirrored: bool) -> None:
    for x, y in _FIELDS:
        field = create(game, Kind.mineral_field, NEUTRAL, 2 * MIDDLE_X - x if mirrored else x, y)
        field.contents = _FIELD_CONTENTS


@kernel
def settle(game: Game) -> None:
    game.players[AGENT].minerals = 50
    create(game, Kind.command_center, AGENT, 30.5, 27.5)
    side = 1 if choice(game, 2) else -1
    for dy in (2.5, 1.5, 0.5, -0.5, -1.5, -2.5):
        for dx in (4.5, 3.5):
            create(game, Kind.scv, AGENT, 29.825 + side * dx, 28.008 + dy)
