"""Users' own terms of the reward."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from sc2agent import plugins
from sc2agent.errors import BadInputError
from sc2agent.games.interfaces import joined, narrowed
from sc2agent.rl.trajectory import Floats
from sc2sim.interface import Interface, Observation


def find_term(name: str) -> Any:
    """A function, or an instance of a class, that takes the states before and after a step."""
    term = plugins.find(name)
    if isinstance(term, type):
        plugins.check_call(name, term, [], {})
        term = term()
    plugins.check_call(name, term, ["before", "after"], {})
    return term


class RewardTerms:
    def __init__(self, weights: Mapping[str, float], filled: Interface) -> None:
        """`filled` is what the game fills in for others. `interface` adds what the terms read."""
        self._weights, self._terms = weights, {name: find_term(name) for name in weights}
        self._wanted, self.interface = {}, filled
        for name, term in self._terms.items():
            screen, minimap = (getattr(term, f"{key}_layers", ()) for key in ("screen", "minimap"))
            self._wanted[name] = Interface(filled.screen, filled.minimap, (*screen,), (*minimap,))
            self.interface = joined(self.interface, self._wanted[name])

    def reward(self, before: Observation, after: Observation) -> Floats:
        """[B]: their weighted sum."""
        total = np.zeros(len(after.game_loop), np.float32)
        for name, term in self._terms.items():
            states = (
                narrowed(each, self.interface, self._wanted[name]) for each in (before, after)
            )
            values = np.asarray(term(*states))
            is_usable = values.shape == total.shape and values.dtype.kind in "biuf"
            if not (is_usable and np.isfinite(values).all()):
                raise BadInputError(
                    f"{name} should return a finite number for each of the {len(total)} games, "
                    f"and returned {values.ravel()[:4]} of shape {values.shape}."
                )
            total += self._weights[name] * values
        return total
