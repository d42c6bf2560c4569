"""Somebody else's pysc2 agent in our games."""

import copy
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pysc2.agents.base_agent import BaseAgent
from pysc2.env.environment import StepType, TimeStep
from pysc2.lib import actions, features
from s2clientprotocol import sc2api_pb2 as api

from sc2agent import plugins
from sc2agent.errors import BadInputError
from sc2agent.games.protocol import NO_FUNCTION, GameObservation
from sc2agent.games.starcraft.translation import action_row
from sc2sim.actions import CHOICE_ARGUMENTS, Action
from sc2sim.compat import ignore_command_line
from sc2sim.interface import Interface, Observation, Score

_USUAL = Interface(screen=(84, 84), minimap=(64, 64))  # As in `pysc2.bin.agent`.
_RAW_FUNCTION = type(actions.RAW_FUNCTIONS.no_op.id)


def find_agent_class(name: str) -> Any:
    ignore_command_line()
    found = plugins.find_class(name, BaseAgent, "pysc2.agents.base_agent.BaseAgent")
    plugins.check_call(name, found, [], {})
    return found


def format_for(name: str, resolution: Interface | None = None) -> features.AgentInterfaceFormat:
    """The class's own `interface_format`, or else all that an agent with feature layers may read.

    `resolution` is the game's, if the agent doesn't get to choose it.
    """
    wanted = resolution or _USUAL
    sizes = features.Dimensions(wanted.screen, wanted.minimap)
    own = getattr(find_agent_class(name), "interface_format", None)
    if own is None:
        extras = ("use_feature_units", "use_raw_units", "use_unit_counts", "use_camera_position")
        return features.AgentInterfaceFormat(sizes, **dict.fromkeys(extras, True))
    is_plain = own.action_space == actions.ActionSpace.FEATURES and not own.rgb_dimensions
    if not is_plain or own.use_raw_actions or own.camera_width_world_units != 24:
        raise BadInputError(_not_by_clicks(name))
    if resolution and own.feature_dimensions != sizes:
        screen, minimap = own.feature_dimensions.screen, own.feature_dimensions.minimap
        raise BadInputError(
            f"{name} needs a {screen.x}x{screen.y} screen and a {minimap.x}x{minimap.y} minimap."
        )
    return own


class ForeignAgent:
    """An instance of the class plays each environment, and is called as by pysc2's `run_loop`."""

    def __init__(
        self, name: str, num_envs: int, seed: int, resolution: Interface | None = None
    ) -> None:
        self.num_envs, self._name, self._format = num_envs, name, format_for(name, resolution)
        screen, minimap = (
            self._format.feature_dimensions.screen,
            self._format.feature_dimensions.minimap,
        )
        # With any units asked for, the real game sends its raw data.
        self.interface = Interface(tuple(screen), tuple(minimap), (), (), max_units=1)
        self._highest = np.array([*screen, *minimap, *screen, *CHOICE_ARGUMENTS.values()]) - 1
        self._players = [find_agent_class(name)() for _ in range(num_envs)]
        self._features: dict[int, features.Features] = {}
        self._scores = np.zeros(num_envs, np.int64)
        self._playing = np.ones(num_envs, np.bool_)
        #: What was called last in each environment, by this agent or by its student.
        self.last_function = np.full(num_envs, NO_FUNCTION, np.int32)

    def act(self, observation: Observation) -> NDArray[np.int32]:
        rows = np.zeros((self.num_envs, len(Action)), np.int32)
        for env in np.flatnonzero(self._playing).tolist():
            is_first = self.last_function[env] == NO_FUNCTION or env not in self._features
            timestep = self._timestep(
                observation, env, StepType.FIRST if is_first else StepType.MID
            )
            if is_first:
                self._players[env].reset()
            rows[env] = self._row(self._players[env].step(timestep))
        rows[:, 1:] = rows[:, 1:].clip(0, self._highest)
        self.last_function = rows[:, Action.function].copy()
        return rows

    def see_ending(self, observation: Observation, envs: NDArray[np.bool_]) -> None:
        for env in np.flatnonzero(envs & self._playing).tolist():
            if env in self._features:
                self._players[env].step(self._timestep(observation, env, StepType.LAST))

    def reset(self, envs: NDArray[np.bool_]) -> None:
        self.last_function[envs] = NO_FUNCTION

    def retire(self, envs: NDArray[np.bool_]) -> None:
        self._playing &= ~envs

    def _timestep(self, observation: Observation, env: int, kind: StepType) -> TimeStep:
        assert isinstance(observation, GameObservation)
        info, response = observation.responders[env]()
        if env not in self._features:
            made = features.features_from_game_info(info, copy.copy(self._format))
            self._players[env].setup(made.observation_spec(), made.action_spec())
            self._features[env] = made
        seen = self._features[env].transform_obs(response)
        last = self.last_function[env : env + 1]
        seen["last_actions"] = last[last > 0]
        score = int(observation.score[env, Score.score])
        reward, self._scores[env] = score - int(self._scores[env]), score
        if len(info.player_info) == 2:  # pysc2 rewards only the outcome there.
            own = [r.result for r in response.player_result if r.player_id == seen["player"][0]]
            reward = (api.Victory in own) - (api.Defeat in own)
        return TimeStep(
            kind, 0 if kind == StepType.FIRST else reward, float(kind == StepType.MID), seen
        )

    def _row(self, call: Any) -> NDArray[np.int32]:
        if isinstance(getattr(call, "function", None), _RAW_FUNCTION):
            raise BadInputError(_not_by_clicks(self._name))
        try:
            return action_row(call)
        except (AttributeError, IndexError, OverflowError, TypeError, ValueError):
            raise BadInputError(
                f"{self._name}.step returned {call!r}, which is no valid FunctionCall."
            ) from None


def _not_by_clicks(name: str) -> str:
    return (
        f"{name} doesn't play by clicks on the usual feature layers, which is all that a network "
        "can do. `sc2sim run -m pysc2.bin.agent` plays it with pysc2's other interfaces."
    )
