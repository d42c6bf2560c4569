"""What a player builds, and when it attacks, as far as its own observations show."""

import numpy as np
from numpy.typing import NDArray

from sc2agent.settings.population import COUNTED_UNITS, FIRST_ATTACK
from sc2agent.unit_kinds import KINDS, ROLE_BY_TYPE, type_rows
from sc2sim.catalog import LOOPS_PER_GAME_SECOND
from sc2sim.interface import Alliance, Interface, Observation, Player, Unit
from sc2sim.rules.kinds import Kind
from sc2sim.rules.units import UNIT_TYPES

#: What must be filled in for this, at any resolution.
NEEDS = Interface(minimap_layers=("player_relative",))

_KINDS = np.array([KINDS.index(name) for name in COUNTED_UNITS])
_SCV, _MARINE, _MARAUDER = map(COUNTED_UNITS.index, ("SCV", "Marine", "Marauder"))
_QUEEN = UNIT_TYPES[Kind.queen].type_id
_ABROAD = 0.35  # Of the minimap, from home. On Simple64 the other base is at 0.47.


def head_counts(observation: Observation) -> NDArray[np.int64]:
    """[B, COUNTED_UNITS]. The game counts workers and army. The rest are those on screen."""
    units = observation.units
    is_ours = (units[..., Unit.alliance] == Alliance.self) & (
        units[..., Unit.build_progress] == 100
    )
    counts = (
        is_ours[..., None] & (ROLE_BY_TYPE[type_rows(units[..., Unit.unit_type, None])] == _KINDS)
    ).sum(1)
    counts[:, _SCV] = observation.player[:, Player.food_workers]
    queens = (is_ours & (units[..., Unit.unit_type] == _QUEEN)).sum(1)  # Not in the army.
    counts[:, _MARINE] = observation.player[:, Player.army_count] - counts[:, _MARAUDER] + queens
    return counts


class BehaviourTracker:
    """Notes each episode's most units of each type, and the minute of its first attack."""

    def __init__(self, interface: Interface, num_envs: int) -> None:
        self._layer = interface.minimap_layers.index("player_relative")
        width, height = interface.minimap
        self._places = np.stack(np.meshgrid(np.arange(width) / width, np.arange(height) / height))
        self._most = np.zeros((num_envs, len(COUNTED_UNITS)), np.int64)
        self._abroad = np.zeros((num_envs, height, width), np.bool_)
        self._has_attacked = np.zeros(num_envs, np.bool_)
        self._peaceful_until = np.zeros(num_envs)

    def see(self, observation: Observation) -> None:
        ours = observation.minimap[:, self._layer] == Alliance.self
        for env in np.flatnonzero(observation.game_loop == 0):
            home = (self._places * ours[env]).sum(axis=(1, 2), keepdims=True) / max(
                ours[env].sum(), 1
            )
            self._abroad[env] = np.hypot(*(self._places - home)) > _ABROAD
            self._most[env], self._has_attacked[env] = 0, False
        self._most = np.maximum(self._most, head_counts(observation))
        self._peaceful_until = np.where(
            self._has_attacked, self._peaceful_until, observation.game_loop
        )
        has_army = observation.player[:, Player.army_count] > 0
        self._has_attacked |= has_army & (ours & self._abroad).any(axis=(1, 2))

    def describe(self, env: int) -> dict[str, float]:
        """A player that never attacked gets the length of its game."""
        minutes = float(self._peaceful_until[env]) / LOOPS_PER_GAME_SECOND / 60
        return {
            **dict(zip(COUNTED_UNITS, self._most[env].tolist(), strict=True)),
            FIRST_ATTACK: minutes,
        }
