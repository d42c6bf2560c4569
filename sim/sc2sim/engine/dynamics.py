"""The rules that we are unsure of, and each episode's draw of them: domain randomisation."""

import math
from enum import IntEnum

from sc2sim.catalog import LOOPS_PER_GAME_SECOND
from sc2sim.engine.chance import uniform
from sc2sim.engine.state import Game
from sc2sim.jit import kernel


class Draw(IntEnum):
    """Named as in `sc2sim.catalog.Dynamics`."""

    nominal = 0
    randomized = 1
    perturbed = 2


#: Training draws up to this share of the way to either end. The rest is kept for `perturbed`.
TRAINING_SHARE = 0.8

Range = tuple[float, float, float]  # The least, the nominal value and the most.

# docs/simulator.md has the evidence for each. Times are loops.
_EXTRA_COOLDOWN = (-0.5, 0.0, 0.5)
_EXTRA_WINDUP = (0.0, 0.0, 1.0)
_SCAN_PERIOD = (2.0, 3.0, 5.0)
_HELP_DELAY = (8.0, 16.0, 24.0)
_ACCELERATION = (0.85, 1.0, 1.15)
_DEGREES_A_SECOND = (720.0, 999.84, 1440.0)
_MOST_PUSH = (0.1, 0.25, 0.4)
_UNLOADING = (5.0, 8.0, 11.0)
_ORDER_DELAY = (0.0, 0.0, 1.6)
_RELISTING_PERIOD = (8.0, 24.0, 128.0)


@kernel
def draw_dynamics(game: Game) -> None:
    dynamics = game.dynamics
    dynamics.extra_cooldown = _draw(game, _EXTRA_COOLDOWN)
    dynamics.extra_windup = _draw(game, _EXTRA_WINDUP)
    dynamics.scan_period = round(_draw(game, _SCAN_PERIOD))
    dynamics.help_delay = round(_draw(game, _HELP_DELAY))
    dynamics.acceleration = _draw(game, _ACCELERATION)
    turn = math.radians(_draw(game, _DEGREES_A_SECOND)) / LOOPS_PER_GAME_SECOND
    dynamics.turn_cos, dynamics.turn_sin = math.cos(turn), math.sin(turn)
    dynamics.most_push = _draw(game, _MOST_PUSH)
    dynamics.unloading = round(_draw(game, _UNLOADING))
    dynamics.order_delay = round(_draw(game, _ORDER_DELAY))
    dynamics.relisting_period = _draw(game, _RELISTING_PERIOD)


@kernel
def _draw(game: Game, values: Range) -> float:
    """As likely below the nominal value as above it."""
    least, nominal, most = values
    if game.setup.draw == Draw.nominal:
        return nominal
    lot = uniform(game, -1.0, 1.0)
    share = abs(lot) * TRAINING_SHARE
    if game.setup.draw == Draw.perturbed:
        share = 1 - abs(lot) * (1 - TRAINING_SHARE)
    return nominal + share * ((most if lot > 0 else least) - nominal)
