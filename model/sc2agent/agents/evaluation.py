"""Plays a fixed agent for a number of episodes."""

import statistics
from collections.abc import Callable
from contextlib import closing

import numpy as np

from sc2agent.agents.protocol import Agent, Reflective, Thrifty
from sc2agent.agents.self_play import open_against
from sc2agent.games import behaviour
from sc2agent.games.interfaces import joined, narrowed
from sc2agent.games.protocol import NOMINAL, SimOptions
from sc2agent.games.scoring import finished_episodes
from sc2agent.results import Episode, Evaluation
from sc2agent.settings import GameSpec


def evaluate(
    agent: Agent,
    game: GameSpec,
    episodes: int,
    seed: int,
    on_episode: Callable[[int], None] | None = None,
    opponent: str | None = None,
    options: SimOptions = NOMINAL,
) -> Evaluation:
    """`on_episode` is told how many are done. `opponent`, a level or an AGENT, beats `game`'s.

    Each environment owes a fixed share. Taking the first to finish would favour short episodes.
    """
    owed = np.bincount(np.arange(episodes) % agent.num_envs, minlength=agent.num_envs)
    played: dict[int, Episode] = {}  # By its place in the order of the seeds.
    shares = owed.copy()
    described: list[dict[str, float]] = []
    has_opponent = game.map_info.players == 2
    asked = joined(agent.interface, behaviour.NEEDS) if has_opponent else agent.interface
    games, filled = open_against(opponent, game, asked, agent.num_envs, seed, options)
    tracker = behaviour.BehaviourTracker(filled, agent.num_envs) if has_opponent else None
    retire = agent.retire if isinstance(agent, Thrifty) else None
    reflect = agent.see_ending if isinstance(agent, Reflective) else None
    with closing(games):
        while owed.any():
            if tracker:
                tracker.see(games.observation)
            step = games.step(agent.act(narrowed(games.observation, filled, agent.interface)))
            for env, episode in finished_episodes(game, step, games.observation).items():
                if owed[env]:
                    played[(shares[env] - owed[env]) * agent.num_envs + env] = episode
                    owed[env] -= 1
                    described.append(tracker.describe(env) if tracker else {})
                    if on_episode:
                        on_episode(len(played))
            if reflect:
                reflect(games.observation, step.ended | step.cut_short)
            if (goes_on := step.over & (owed > 0)).any():  # A finished game costs next to nothing.
                games.reset(goes_on)
                agent.reset(goes_on)
            if retire and (step.ended | step.cut_short).any():
                retire(owed == 0)
        means = {name: statistics.fmean(each[name] for each in described) for name in described[0]}
        return Evaluation(
            [played[i] for i in range(episodes)], games.version, games.restarts, means
        )
