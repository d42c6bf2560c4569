"""The `sc2academy` command."""

from sc2academy.cli.entry import main

__all__ = ["main"]
