"""Fleets: where a stage's server and actors run."""

from sc2academy.fleets.choice import FLEETS, open_fleet
from sc2academy.fleets.local import LocalFleet
from sc2academy.fleets.protocol import Fleet, FleetError, Notify, WorkerGroup

__all__ = ["FLEETS", "Fleet", "FleetError", "LocalFleet", "Notify", "WorkerGroup", "open_fleet"]
