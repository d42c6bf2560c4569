"""One running game, with one agent or two. Only a worker process imports this."""

import math

from absl import flags
from pysc2.env import environment, sc2_env
from pysc2.lib import remote_controller
from s2clientprotocol import sc2api_pb2

from sc2agent.games.starcraft.installation import pysc2_map
from sc2agent.games.starcraft.messages import Act, Begin, Refusal, Turn
from sc2agent.games.starcraft.translation import encode, function_call, interface_format
from sc2sim.compat import ignore_command_line

_BY_SCORE, _BY_OUTCOME = 0, -1


class _Env(sc2_env.SC2Env):
    """Reaches three things that SC2Env keeps to itself."""

    def reseed(self, seed: int) -> None:
        """A match against a bot is created afresh at each reset, and would be the same match."""
        self._random_seed = seed

    def game_version(self) -> str:
        return self._controllers[0].ping().game_version

    def replay(self) -> bytes:
        return self._controllers[0].save_replay()


class Player:
    _episode: Begin

    def __init__(self) -> None:
        self._env: _Env | None = None
        self._version = ""

    def obey(self, order: Begin | Act) -> Turn | Refusal:
        if isinstance(order, Act):
            assert self._env is not None
            actions = [order.action] if self._episode.opponent else [order.action, order.answer]
            return self._turn(self._env, *self._env.step([function_call(a) for a in actions]))
        self._episode = order
        if self._env is None:
            try:
                self._env = _launch(order)
            except remote_controller.RequestError as error:
                if isinstance(error.res, sc2api_pb2.ResponseCreateGame):
                    return Refusal(error.res.error_details or str(error))
                raise
            self._version = self._env.game_version()
        self._env.reseed(order.seed)
        return self._turn(self._env, *self._env.reset())

    def _turn(
        self, env: _Env, timestep: environment.TimeStep, second: environment.TimeStep | None = None
    ) -> Turn:
        seen, interface = timestep.observation, self._episode.interface
        results = {r.player_id: r.result for r in response_of(timestep).player_result}
        return Turn(
            observation=encode(seen, interface),
            opposite=encode(second.observation, interface) if second else None,
            responses=[
                (info.SerializeToString(), response_of(each).SerializeToString())
                for info, each in zip(env.game_info, filter(None, (timestep, second)), strict=True)
            ],
            game_version=self._version,
            reward=float(timestep.reward),
            ended=bool(results),
            cut_short=timestep.last() and not results,
            outcome=sc2_env.possible_results.get(results.get(int(seen["player"][0])), 0),
            replay=env.replay() if timestep.last() and self._episode.save_replay else None,
        )


def response_of(timestep: environment.TimeStep) -> sc2api_pb2.ResponseObservation:
    return timestep.observation["_response_observation"]()


def _launch(order: Begin) -> _Env:
    spec = order.spec
    ignore_command_line()
    # The seat keeps the deadlines, so pysc2's must not come first.
    flags.FLAGS.sc2_timeout = math.ceil(max(spec.launch_seconds, spec.step_seconds)) + 1
    race = sc2_env.Race[spec.opponent_race]
    players = [sc2_env.Agent(sc2_env.Race[spec.race], "sc2academy")]
    if order.opponent is None:
        players.append(sc2_env.Agent(race, "opponent"))
    elif spec.map_info.players == 2:
        players.append(sc2_env.Bot(race, sc2_env.Difficulty[order.opponent]))
    by_outcome = len(players) == 2 and spec.reward == "win_loss"
    return _Env(
        map_name=pysc2_map(spec),
        players=players,
        agent_interface_format=interface_format(order.interface, send_observation_proto=True),
        step_mul=spec.step_mul,
        score_index=_BY_OUTCOME if by_outcome else _BY_SCORE,
        random_seed=order.seed,
        ensure_available_actions=False,  # The game ignores what isn't, as the simulator does.
    )
