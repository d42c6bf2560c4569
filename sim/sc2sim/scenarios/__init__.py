"""Maps that are data. Imports without the engine."""

from sc2sim.scenarios.finding import Map, MapSource, find_map, is_scenario_file, map_names
from sc2sim.scenarios.schema import Scenario

__all__ = ["Map", "MapSource", "Scenario", "find_map", "is_scenario_file", "map_names"]
