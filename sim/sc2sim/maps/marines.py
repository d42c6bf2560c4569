"""BuildMarines: a point for each Marine trained, with command cards cut down to that end."""

from dataclasses import replace

from sc2sim.engine.commands import set_rally
from sc2sim.engine.orders import add_order
from sc2sim.engine.state import Game
from sc2sim.jit import kernel
from sc2sim.maps import outpost
from sc2sim.maps.outpost import lay_minerals, settle
from sc2sim.maps.scripting import AGENT
from sc2sim.rules.kinds import MAKE, Ability, Kind, card

LAYOUT = replace(
    outpost.LAYOUT,
    cards={
        Kind.scv: card(
            Ability.smart,
            Ability.gather,
            Ability.return_cargo,
            MAKE + Kind.supply_depot,
            MAKE + Kind.barracks,
        ),
        Kind.command_center: card(Ability.smart, MAKE + Kind.scv, Ability.rally_workers),
        Kind.barracks: card(Ability.smart, MAKE + Kind.marine),
        Kind.supply_depot: card(),
    },
)


@kernel
def start(game: Game) -> None:
    lay_minerals(game, mirrored=False)
    settle(game)
    first_field = game.units[1]
    for unit in game.units[1 : game.slots]:
        if unit.kind == Kind.scv:
            add_order(
                game, unit, Ability.gather, first_field.tag, first_field.x, first_field.y, False
            )
        elif unit.kind == Kind.command_center:
            set_rally(unit.worker_rally, first_field, first_field.x, first_field.y)


@kernel
def judge(game: Game) -> None:
    agent = game.players[AGENT]
    game.score = agent.owned[Kind.marine] + agent.lost[Kind.marine]
