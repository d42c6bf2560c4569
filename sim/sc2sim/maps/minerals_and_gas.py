"""CollectMineralsAndGas: the score is all that is collected, spent or not."""

from sc2sim.engine.lifecycle import create
from sc2sim.engine.state import NEUTRAL, Game
from sc2sim.jit import kernel
from sc2sim.maps import outpost
from sc2sim.maps.outpost import lay_minerals, settle
from sc2sim.maps.scripting import AGENT
from sc2sim.rules.kinds import Kind

LAYOUT = outpost.LAYOUT

_GEYSERS = ((26.5, 34.5), (26.5, 20.5), (39.5, 34.5), (39.5, 20.5))
_GEYSER_CONTENTS = 2000


@kernel
def start(game: Game) -> None:
    lay_minerals(game, mirrored=False)
    lay_minerals(game, mirrored=True)
    for x, y in _GEYSERS:
        create(game, Kind.geyser, NEUTRAL, x, y).contents = _GEYSER_CONTENTS
    settle(game)


@kernel
def judge(game: Game) -> None:
    tally = game.players[AGENT].tally
    game.score = tally.collected_minerals + tally.collected_gas
