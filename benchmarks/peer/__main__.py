"""Sample Factory's time to a score, on the simulator and with `compact`'s observations.

    python3 -m venv PEER && PEER/bin/pip install --no-deps -r benchmarks/peer/requirements.txt
    PYTHONPATH=sim:model PEER/bin/python -m benchmarks.peer MAP GOAL SETTING [--mode serial]

Install PyTorch's CPU build into PEER first: its default one doesn't load without its dependencies.
Any further option is Sample Factory's own, and beats the setting's.
"""

import argparse
import time

from benchmarks.peer.settings import DISCOUNTS, MODES, SETTINGS

MOST_SECONDS = 900


def main() -> None:
    started = time.time()
    parser = argparse.ArgumentParser("python -m benchmarks.peer", description=__doc__)
    parser.add_argument("map", choices=DISCOUNTS)
    parser.add_argument("goal", type=float, help="for the mean of the latest training episodes")
    parser.add_argument("setting", choices=SETTINGS)
    parser.add_argument("--mode", choices=MODES, default="serial")
    parser.add_argument("--limit", type=float, default=MOST_SECONDS, help="in seconds")
    parser.add_argument("--seed", type=int, default=0)
    options, overrides = parser.parse_known_args()
    if not 0 < options.limit <= MOST_SECONDS:
        parser.error(f"--limit is at most {MOST_SECONDS}")
    from benchmarks.peer.race import race  # Loads PyTorch, on the clock.

    race(options, overrides, started)


if __name__ == "__main__":
    main()
