"""A league's Nash mixture against the agent it began with, and its elites against the medium bot.

    python -m benchmarks.league [AGENT]

AGENT is a league's stage, or by default `pretrained:league`. All games are fresh, in the simulator.
"""

import argparse
from functools import partial

from benchmarks.curriculum import one_thread_each

from sc2agent.checkpoints.mixture import Mixture
from sc2agent.checkpoints.pretrained import location_of
from sc2agent.results import Evaluation
from sc2agent.runs.turns import Tally
from sc2agent.storage import open_storage

START = "pretrained:Simple64"
GAMES, ELITES_GAMES = 200, 32


def play(agent: str, opponent: str, games: int) -> Evaluation:
    from sc2agent.agents import evaluate_agent

    return evaluate_agent(agent, "Simple64", episodes=games, opponent=opponent).evaluation


def record(evaluation: Evaluation) -> str:
    tally = Tally.of(evaluation.episodes)
    return f"{tally.wins} | {tally.ties} | {tally.losses}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("agent", nargs="?", default="pretrained:league")
    league = parser.parse_args().agent
    mixture = Mixture.find(open_storage(location_of(league)))
    pairs = [(league, START), (league, "hard")]
    with one_thread_each() as pool:
        submit = partial(pool.submit, play)
        matches = [submit(*pair, GAMES) for pair in pairs]
        elites = {
            cell: submit(mixture.player(name).location, "medium", ELITES_GAMES)
            for cell, name in mixture.index.elites.items()
        }
        print("| agent | against | wins | ties | losses |\n|---|---|--:|--:|--:|")
        for (agent, opponent), match in zip(pairs, matches, strict=True):
            print(f"| `{agent}` | `{opponent}` | {record(match.result())} |")
        print("\n| cell | elite | wins | ties | losses | SCVs | Marauders | first attack |")
        print("|---|---|--:|--:|--:|--:|--:|--:|")
        for cell, match in elites.items():
            name, seen = mixture.index.elites[cell], match.result().behaviour
            play_style = f"{seen['SCV']:.0f} | {seen['Marauder']:.0f} | {seen['first_attack']:.1f}"
            print(f"| {cell} | `{name}` | {record(match.result())} | {play_style} |")


if __name__ == "__main__":
    main()
