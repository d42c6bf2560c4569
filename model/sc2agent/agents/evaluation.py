"""Plays a fixed agent for a number of episodes."""

import statistics
from collections.abc import Callable
from contextlib import closing

import numpy as np

from sc2agent.agents.duels import open_against
from sc2agent.agents.protocol import Agent
from sc2agent.games import behaviour
from sc2agent.games.interfaces import joined, narrowed
from sc2agent.games.scoring import finished_episodes
from sc2agent.results import Episode, Evaluation
from sc2agent.settings import GameSpec
from sc2sim.catalog import MAPS


def evaluate(
    agent: Agent,
    game: GameSpec,
    episodes: int,
    seed: int,
    on_episode: Callable[[int], None] | None = None,
    opponent: str | None = None,
) -> Evaluation:
    """`on_episode` is told how many are done. `opponent`, a level or an AGENT, beats `game`'s.

    Each seat owes a fixed share. Taking the first to finish would favour short episodes.
    """
    owed = np.bincount(np.arange(episodes) % agent.seats, minlength=agent.seats)
    played: dict[int, Episode] = {}  # By its place in the order of the seeds.
    shares = owed.copy()
    described: list[dict[str, float]] = []
    has_opponent = MAPS[game.map].players == 2
    asked = joined(agent.interface, behaviour.NEEDS) if has_opponent else agent.interface
    games, filled = open_against(opponent, game, asked, agent.seats, seed)
    onlooker = behaviour.Onlooker(filled, agent.seats) if has_opponent else None
    with closing(games):
        while owed.any():
            if onlooker:
                onlooker.see(games.observation)
            step = games.step(agent.act(narrowed(games.observation, filled, agent.interface)))
            for seat, episode in finished_episodes(game, step, games.observation).items():
                if owed[seat]:
                    played[(shares[seat] - owed[seat]) * agent.seats + seat] = episode
                    owed[seat] -= 1
                    described.append(onlooker.describe(seat) if onlooker else {})
                    if on_episode:
                        on_episode(len(played))
            if (goes_on := step.over & (owed > 0)).any():  # A finished game costs next to nothing.
                games.reset(goes_on)
                agent.reset(goes_on)
        means = {name: statistics.fmean(each[name] for each in described) for name in described[0]}
        return Evaluation(
            [played[i] for i in range(episodes)], games.version, games.restarts, means
        )
