"""Turns steps into finished episodes, the same way for every game."""

import numpy as np
from numpy.typing import NDArray

from sc2agent.games.protocol import Step
from sc2agent.results import Episode
from sc2agent.settings import GameSpec
from sc2sim.interface import Observation, Score


def finished_episodes(spec: GameSpec, step: Step, last: Observation) -> dict[int, Episode]:
    """The episodes that `step` completed, by environment. Call it before resetting them.

    The score is the game's own and not the sum of rewards, from which pysc2 leaves the first out.
    """
    by_outcome = spec.reward == "win_loss" and spec.map_info.players == 2
    scores: NDArray[np.integer] = step.outcome if by_outcome else last.score[:, Score.score]
    return {
        env: Episode(
            score=float(scores[env]),
            steps=-(-int(last.game_loop[env]) // spec.step_mul),
            outcome=int(step.outcome[env]),
        )
        for env in np.flatnonzero(step.ended | step.cut_short).tolist()
    }
