"""A program that compiles the games whose specs it is given, so that actors find them cached."""

import logging
import sys

from sc2academy.fleets.child import exit_with_launcher
from sc2agent.games import warm_up
from sc2agent.process import run_program
from sc2agent.settings import GameSpec


def main() -> None:
    exit_with_launcher()
    logging.getLogger("sc2sim").setLevel(logging.INFO)  # The launcher reads whether it compiles.
    for spec in sys.argv[1:]:
        warm_up(GameSpec.model_validate_json(spec))


if __name__ == "__main__":
    run_program(main)
