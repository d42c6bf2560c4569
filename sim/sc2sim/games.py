"""Games from start to end. The batched API and the protocol server both use these."""

from collections.abc import Sequence

from sc2sim.bots.mind import take_seat, think
from sc2sim.engine.chance import reseed
from sc2sim.engine.dynamics import draw_dynamics
from sc2sim.engine.loop import run_loop
from sc2sim.engine.state import GRID, Game, Ground, Player
from sc2sim.engine.vision import reveal_all, update_vision
from sc2sim.jit import kernel
from sc2sim.maps import registry
from sc2sim.maps.registry import LAYOUTS, Rules
from sc2sim.maps.scripting import VICTORY, end
from sc2sim.maps.staging import layout_of, tables_of
from sc2sim.records import Array
from sc2sim.rules.kinds import Kind, Race
from sc2sim.rules.units import UNIT_TYPES
from sc2sim.scenarios.finding import Map, script_of
from sc2sim.view.camera import move_camera
from sc2sim.view.clicks import deliver_order

_BLANK_PLAYER = Player.zeros(1)


def new_games(map: Map, seeds: Sequence[int]) -> Array[Game]:
    """One game for each 32-bit seed, with agents in its seats and no episode started."""
    scenario = script_of(map)
    rules = Rules.scenario if scenario else Rules[map.name]
    layout = layout_of(scenario) if scenario else LAYOUTS[rules]
    tables = tables_of(scenario) if scenario else None
    games = Game.zeros(len(seeds))
    for game, seed in zip(games, seeds, strict=True):
        layout.lay_out(game)
        game.setup.rules, game.setup.seed, game.setup.races[:] = rules, seed, Race.terran
        if tables is not None:
            game.script = tables
        # On a two-player map it is pysc2, and not the game, that calls time.
        game.setup.time_limit = 0 if layout.melee else map.loops
    return games


@kernel
def start_episode(game: Game) -> None:
    """Begins the next episode, which depends only on `game.setup`."""
    setup = game.setup
    reseed(game)
    draw_dynamics(game)
    setup.episode += 1
    game.over = game.crowded = False
    game.loop = game.score = game.serial = game.dying = game.missile_count = 0
    game.slots, game.top_speed = 1, UNIT_TYPES[Kind.zergling].speed
    game.creep[:] = 0
    game.ground_version += 1
    for y in range(GRID):
        for x in range(GRID):
            game.ground[y, x] &= ~(Ground.occupied | Ground.littered)
    for field in game.flow_fields:
        field.used_at = 0
    for index in range(len(game.players)):
        game.players[index] = _BLANK_PLAYER[0]
        player = game.players[index]
        player.camera_x, player.camera_y = setup.camera_x, setup.camera_y
    if not setup.fog:
        reveal_all(game)
    registry.start(game)
    update_vision(game)
    for index in range(2):
        player = game.players[index]
        move_camera(game, index, player.camera_x, player.camera_y)
        if setup.melee and setup.levels[index]:
            take_seat(game, player, setup.levels[index])


@kernel
def advance(game: Game, loops: int) -> None:
    """Plays so many loops, or until the game is over."""
    for _ in range(loops):
        if game.over:
            return
        for player in range(2):
            if game.loop >= game.players[player].delayed.due_at:
                deliver_order(game, player)
            think(game, player)
        run_loop(game)
        registry.judge(game)
        if game.loop == game.setup.time_limit and not game.over:
            end(game, VICTORY)  # The real minigames call this a victory too.
