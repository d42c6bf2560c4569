"""A scenario as one of pysc2's maps."""

from pathlib import Path
from typing import Any

from pysc2.maps import lib

from sc2sim.installation import SCENARIO_MARK, is_stand_in
from sc2sim.scenarios import Scenario


class ScenarioMap(lib.Map):
    """It has a file name only as an instance, so pysc2 doesn't list it among its maps."""

    directory, players, score_index = "mini_games", 1, 0

    def __init__(self, scenario: Scenario) -> None:
        self.filename, self._scenario = scenario.name, scenario

    @property
    def name(self) -> str:
        return self._scenario.name

    def data(self, run_config: Any) -> bytes:
        if not is_stand_in(Path(run_config.data_dir)):
            raise ValueError(f"{self.name} is a scenario, which StarCraft II can't play.")
        return SCENARIO_MARK + self._scenario.model_dump_json().encode()
