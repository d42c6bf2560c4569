"""The command line as a launcher's child, which doesn't outlive it."""

from sc2academy.cli import main
from sc2academy.processes.child import exit_with_launcher

if __name__ == "__main__":
    exit_with_launcher()
    main()
