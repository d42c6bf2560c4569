"""What each stage of a finished run scored, and owes to whom, as a Markdown table.

    python -m benchmarks.curriculum RUN [--stage NAME]... [--only-best]

Every figure is the mean of fresh episodes in the simulator: 300, or 100 on the three long maps.
On Simple64 it is the share of wins.
"""

import argparse
import multiprocessing
from concurrent.futures import Future, ProcessPoolExecutor
from functools import cache

from sc2agent.cpus import usable_cpus
from sc2agent.runs import Run, Stage
from sc2agent.runtime import limit_threads
from sc2agent.settings import StageSettings
from sc2agent.settings.defaults import LONG_MAPS

OPPONENTS = ("very_easy", "medium")


def one_thread_each() -> ProcessPoolExecutor:
    context = multiprocessing.get_context("spawn")
    return ProcessPoolExecutor(usable_cpus(), context, limit_threads, [1])


def score(agent: str, map: str, step_mul: int, opponent: str | None) -> str:
    from sc2agent.agents import evaluate_agent

    episodes = 100 if map in LONG_MAPS else 300
    played = evaluate_agent(agent, map, episodes=episodes, step_mul=step_mul, opponent=opponent)
    result = played.evaluation
    if opponent:
        return f"{result.win_rate:.0%}"
    return f"{result.mean:,.1f} ± {result.std / episodes**0.5:.1f}"


def agents_of(stage: Stage, settings: StageSettings) -> dict[str, str | None]:
    checkpoints = stage.checkpoints.all()
    untaught = [c for c in checkpoints if c.manifest.counters.steps >= settings.imitation_steps]
    return {
        "random": "random",
        "teacher": "scripted",
        "at hand-over": checkpoints[0].location,
        "after imitation": untaught[0].location if settings.is_taught else None,
        "after RL": checkpoints[-1].location,
        "best": stage.checkpoints.best().location,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", type=Run)
    parser.add_argument("--stage", action="append", help="only this one")
    parser.add_argument("--only-best", action="store_true", help="leave the other agents out")
    options = parser.parse_args()
    with one_thread_each() as pool:
        submit = cache(lambda *arguments: pool.submit(score, *arguments))
        rows: list[dict[str, str | Future[str]]] = []
        for settings in options.run.plan().stages:
            if options.stage and settings.name not in options.stage:
                continue
            stage = options.run.stage(settings.name)
            agents, counters = agents_of(stage, settings), stage.status().counters
            for opponent in OPPONENTS if settings.map_info.players == 2 else [None]:
                scores = {
                    name: submit(agent, settings.map, settings.step_mul, opponent) if agent else ""
                    for name, agent in agents.items()
                    if name == "best" or not options.only_best
                }
                costs = {
                    "steps": f"{counters.steps / 1e6:.2g} M",
                    "time": "{:.0f}:{:02.0f}".format(*divmod(round(counters.seconds), 60)),
                }
                label = f"{settings.map}, {opponent}" if opponent else settings.map
                rows.append({"map": label, **scores, **costs})
        print("|", " | ".join(rows[0]), "|\n|---|" + "--:|" * (len(rows[0]) - 1))
        for row in rows:
            cells = (cell if isinstance(cell, str) else cell.result() for cell in row.values())
            print("|", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
