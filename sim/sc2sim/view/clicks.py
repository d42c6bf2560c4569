"""Commands for the selected units: by a key alone, or with a click on the screen or minimap."""

from sc2sim.engine.commands import check_ability, command
from sc2sim.engine.orders import set_order
from sc2sim.engine.state import Game
from sc2sim.engine.units import find
from sc2sim.jit import kernel
from sc2sim.rules.kinds import Ability, Kind
from sc2sim.rules.messages import Refusal
from sc2sim.view.camera import Frame, has_pixel, move_camera, to_world
from sc2sim.view.selection import is_offered, list_selection, unit_at


@kernel
def command_selection(
    game: Game, player: int, ability: int, target: int, x: float, y: float, queued: bool
) -> int:
    """Returns a `Refusal`, as the next two do. The ability must be on the command card."""
    selection = game.crew[: list_selection(game, player, game.crew)]
    if not is_offered(game, player, selection, ability):
        return check_ability(game, player, selection, ability) or Refusal.NotSupported
    if not game.dynamics.order_delay:
        return command(game, player, selection, ability, target, x, y, queued)
    delayed = game.players[player].delayed
    set_order(delayed.order, ability, target, x, y)
    delayed.queued, delayed.due_at = queued, game.loop + game.dynamics.order_delay
    return Refusal.Success


@kernel
def deliver_order(game: Game, player: int) -> None:
    """Gives the selected units the order that was delayed, if there is one."""
    delayed = game.players[player].delayed
    if delayed.order.ability:
        order, selection = delayed.order, game.crew[: list_selection(game, player, game.crew)]
        command(
            game, player, selection, order.ability, order.target, order.x, order.y, delayed.queued
        )
        order.ability = Ability.none


@kernel
def command_on_screen(
    game: Game, player: int, screen: Frame, ability: int, column: int, row: int, queued: bool
) -> int:
    """Aims at the unit under the pixel, or else at the ground."""
    if not has_pixel(screen, column, row):
        return Refusal.Error
    x, y = to_world(screen, column, row)
    target = unit_at(game, player, screen, column, row)
    return command_selection(game, player, ability, target.tag, x, y, queued)


@kernel
def command_on_minimap(
    game: Game, player: int, minimap: Frame, ability: int, column: int, row: int, queued: bool
) -> int:
    if not has_pixel(minimap, column, row):
        return Refusal.Error
    x, y = to_world(minimap, column, row)
    return command_selection(game, player, ability, 0, x, y, queued)


@kernel
def move_camera_on_minimap(game: Game, player: int, minimap: Frame, column: int, row: int) -> None:
    if has_pixel(minimap, column, row):
        x, y = to_world(minimap, column, row)
        move_camera(game, player, x, y)


@kernel
def toggle_auto_repair(game: Game, player: int) -> None:
    """Turns it on for the selected workers, or off if the first of them has it on."""
    decided = turning_on = False
    for tag in game.crew[: list_selection(game, player, game.crew)]:
        unit = find(game, tag)
        if unit.owner == player and unit.kind == Kind.scv:
            if not decided:
                decided, turning_on = True, not unit.auto_repair
            unit.auto_repair = turning_on
