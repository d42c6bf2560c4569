"""Every map's layout and rules."""

from enum import IntEnum, auto

from sc2sim.engine.state import Game
from sc2sim.jit import kernel
from sc2sim.maps import beacon, marines, melee, minerals_and_gas, scenario, shards


class Rules(IntEnum):
    """The maps that are code are named as in `sc2sim.catalog.MAPS`."""

    scenario = auto()
    MoveToBeacon = auto()
    CollectMineralShards = auto()
    CollectMineralsAndGas = auto()
    BuildMarines = auto()
    Simple64 = auto()
    Flat64 = auto()


LAYOUTS = {
    Rules.MoveToBeacon: beacon.LAYOUT,
    Rules.CollectMineralShards: shards.LAYOUT,
    Rules.CollectMineralsAndGas: minerals_and_gas.LAYOUT,
    Rules.BuildMarines: marines.LAYOUT,
    Rules.Simple64: melee.SIMPLE64,
    Rules.Flat64: melee.FLAT64,
}


@kernel
def start(game: Game) -> None:
    """Creates an episode's first units."""
    rules = game.setup.rules
    if rules == Rules.scenario:
        scenario.start(game)
    elif rules == Rules.MoveToBeacon:
        beacon.start(game)
    elif rules == Rules.CollectMineralShards:
        shards.start(game)
    elif rules == Rules.CollectMineralsAndGas:
        minerals_and_gas.start(game)
    elif rules == Rules.BuildMarines:
        marines.start(game)
    else:
        melee.start(game, rules == Rules.Simple64)


@kernel
def judge(game: Game) -> None:
    """Keeps the score after a loop."""
    rules = game.setup.rules
    if rules == Rules.scenario:
        scenario.judge(game)
    elif rules == Rules.MoveToBeacon:
        beacon.judge(game)
    elif rules == Rules.CollectMineralShards:
        shards.judge(game)
    elif rules == Rules.CollectMineralsAndGas:
        minerals_and_gas.judge(game)
    elif rules == Rules.BuildMarines:
        marines.judge(game)
    else:
        melee.judge(game)
