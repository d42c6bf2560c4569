"""A program that compiles `compact`'s features, and the teachers of the maps that it is given."""

import sys

from sc2academy.processes.child import exit_with_launcher
from sc2agent.actor.warm_up import warm_up_actor
from sc2agent.runtime import run_program


def main() -> None:
    exit_with_launcher()
    warm_up_actor(sys.argv[1:])


if __name__ == "__main__":
    run_program(main)
