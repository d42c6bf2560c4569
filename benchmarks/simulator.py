"""The simulator's speed on one core, or its bots against each other.

python -m benchmarks.simulator [bots]
"""

import itertools
import sys
import time
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from sc2sim.actions import CHOICE_ARGUMENTS, Action
from sc2sim.batch import Batch
from sc2sim.bots.profiles import LEVEL_IDS
from sc2sim.catalog import LEVELS, MAPS
from sc2sim.interface import PAPER_MINIMAP_LAYERS, PAPER_SCREEN_LAYERS, Interface

PLAYED = ("terran", "protoss", "zerg")
GAMES = 64
STEPS = 500
MID_GAME = 750  # Steps played on Simple64 before the clock starts.
PAPER = Interface(
    screen=(64, 64),
    minimap=(64, 64),
    screen_layers=PAPER_SCREEN_LAYERS,
    minimap_layers=PAPER_MINIMAP_LAYERS,
    max_units=0,
)


def random_actions(
    batch: Batch, interface: Interface, rng: np.random.Generator
) -> NDArray[np.int32]:
    """As pysc2's random agent: any available function, with any arguments."""
    available = batch.observation.available
    sizes = [1, *interface.screen, *interface.minimap, *interface.screen]
    actions = rng.integers(
        [*sizes, *CHOICE_ARGUMENTS.values()], size=(len(available), len(Action)), dtype=np.int32
    )
    offered = np.flatnonzero(available.any(axis=0))
    lots = rng.random((len(available), len(offered))) * available[:, offered]
    actions[:, Action.function] = offered[lots.argmax(axis=1)]
    return actions


def seat_bots(batch: Batch, first: str, second: str) -> None:
    """Restarts Simple64 games with a bot in each seat."""
    for game in batch.games:
        game.setup.levels[0], game.setup.levels[1] = LEVEL_IDS[first], LEVEL_IDS[second]
    batch.reset()


def steps_per_second(batch: Batch, interface: Interface, untimed_steps: int) -> float:
    """Agent steps for each second of CPU time in `step` and `reset`."""
    rng, seconds = np.random.default_rng(0), 0.0
    for count in range(untimed_steps + STEPS):
        actions = random_actions(batch, interface, rng)
        start = time.thread_time()
        step = batch.step(actions)
        finished = step.ended | step.cut_short
        if finished.any():
            batch.reset(finished)
        if count >= untimed_steps:
            seconds += time.thread_time() - start
    return GAMES * STEPS / seconds


def bot_outcomes(
    first: str, second: str, games: int = 100, races: tuple[str, str] = ("terran", "terran")
) -> NDArray[np.int8]:
    """The first bot's result in each game."""
    loops = MAPS["Simple64"].loops
    batch = Batch("Simple64", games, step_mul=loops, race=races[0], opponent_race=races[1])
    seat_bots(batch, first, second)
    return batch.step(np.zeros((games, len(Action)))).outcome


def print_speeds() -> None:
    interfaces = (Interface(), PAPER)
    print("| Map | Default observation, steps/s | Paper's layers at 64x64, steps/s |")
    print("|---|--:|--:|")
    for name, info in MAPS.items():
        untimed_steps = MID_GAME if info.players == 2 else 1
        rates = [
            steps_per_second(Batch(name, GAMES, each, opponent="medium"), each, untimed_steps)
            for each in interfaces
        ]
        print(f"| {name} | {rates[0]:,.0f} | {rates[1]:,.0f} |", flush=True)
    rates = []
    for interface in interfaces:
        batch = Batch("Simple64", GAMES, interface)
        seat_bots(batch, "hard", "hard")
        rates.append(steps_per_second(batch, interface, MID_GAME))
    print(f"| Simple64, two hard bots | {rates[0]:,.0f} | {rates[1]:,.0f} |")


def print_bots() -> None:
    def cells(pairs: Iterable[tuple[str, str, tuple[str, str]]]) -> str:
        outcomes = (bot_outcomes(first, second, races=races) for first, second, races in pairs)
        counts = (" / ".join(str((each == o).sum()) for o in (1, 0, -1)) for each in outcomes)
        return " | ".join(counts)

    header = f"{' | '.join(race.title() for race in PLAYED)} |\n|---|--:|--:|--:|"
    print(f"| Wins / ties / losses in its own race | {header}")
    for lower, higher in itertools.pairwise(LEVELS):
        row = cells((higher, lower, (race, race)) for race in PLAYED)
        print(f"| `{higher}` against `{lower}` | {row} |", flush=True)
    print(f"\n| `medium` against `medium` of | {header}")
    for race in PLAYED:
        row = cells(("medium", "medium", (race, other)) for other in PLAYED)
        print(f"| {race.title()} | {row} |", flush=True)


if __name__ == "__main__":
    print_bots() if sys.argv[1:] == ["bots"] else print_speeds()
