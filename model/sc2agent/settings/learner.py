"""The settings that an actor needs."""

import os
from collections.abc import Iterable, Mapping
from pathlib import PurePath
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import Field, ValidationInfo, field_validator, model_validator

from sc2agent.errors import BadInputError
from sc2agent.plugins import is_plugin
from sc2agent.settings.plugins import Options, WeightedPlugins, built_in_or_plugin
from sc2sim.actions import FUNCTION_IDS
from sc2sim.catalog import LOOPS_PER_GAME_SECOND, MAPS, RACES, MapInfo
from sc2sim.reading.names import fold, match
from sc2sim.reading.values import ONE_OR_MORE, Count, Frozen, Size, one_of
from sc2sim.scenarios import Map, Scenario, find_map, is_scenario_file, map_names

Network = Literal["compact", "Baseline", "PlusFC", "PlusConv"]
Game = Literal["sim", "starcraft"]
Reward = Literal["score", "win_loss"]
Algorithm = Literal["a3c", "ppo"]
Critic = Literal["shared", "separate"]
Exploration = Literal["sample", "epsilon_greedy"]

#: pysc2's names. Whether a game has a given level or race is for that game to say.
BOT_LEVELS = (
    "very_easy",
    "easy",
    "medium",
    "medium_hard",
    "hard",
    "harder",
    "very_hard",
    "cheat_vision",
    "cheat_money",
    "cheat_insane",
)
MOST_PAPER_PIXELS = 128 * 128

FunctionName = Annotated[str, one_of(FUNCTION_IDS, "function")]
MapName = Annotated[str, one_of(map_names(), "map")]
BotLevel = Annotated[str, one_of(BOT_LEVELS, "bot level")]


def function_ids(names: Iterable[str] | None) -> frozenset[int] | None:
    """The ids of those of the names that this version knows. None stays None."""
    if names is None:
        return None
    return frozenset(FUNCTION_IDS[name] for name in names if name in FUNCTION_IDS)


class NetworkSpec(Frozen):
    """What it takes to rebuild a network and feed it. Stored with every checkpoint."""

    network: Annotated[str, built_in_or_plugin(get_args(Network), "network")] = "compact"
    """`compact`, one of the paper's (`Baseline`, `PlusFC`, `PlusConv`), or `module:Name`."""
    network_options: Options = Field(default={})
    """The keyword arguments of a `module:Name` network."""
    lstm: bool = False
    """Whether the network has an LSTM core."""
    critic: Annotated[Critic, one_of(get_args(Critic), "critic")] = "shared"
    """Whether the value reads the policy's torso (`shared`), or has one of its own (`separate`)."""
    screen: Size = (64, 64)
    """The screen's resolution."""
    minimap: Size = (32, 32)
    """The minimap's resolution."""
    queued: bool = False
    """Whether the policy may queue orders. If not, the `queued` argument is always 0."""

    @property
    def network_kind(self) -> Literal["compact", "paper", "plug-in"]:
        if is_plugin(self.network):
            return "plug-in"
        return "compact" if self.network == "compact" else "paper"

    @model_validator(mode="after")
    def _fits_in_memory(self) -> Self:
        pixels = max(width * height for width, height in (self.screen, self.minimap))
        if self.network_kind == "paper" and pixels > MOST_PAPER_PIXELS:
            raise ValueError(f"{self.network} takes a screen and minimap of at most 128x128")
        return self

    def at(self, screen: tuple[int, int], minimap: tuple[int, int]) -> Self:
        """The same network at another's resolution, where its weights allow that."""
        if self.network != "compact" and (screen, minimap) != (self.screen, self.minimap):
            sizes = ["x".join(map(str, size)) for size in (self.screen, self.minimap)]
            raise BadInputError(
                f"Its {self.network} network needs a {sizes[0]} screen and a {sizes[1]} minimap."
            )
        return self.model_copy(update={"screen": screen, "minimap": minimap})


class SupervisionSpec(Frozen):
    """How StarCraft II's processes are looked after. The simulator has no use for these."""

    launch_seconds: float = Field(180.0, ge=1, le=86_400)
    """A game that takes longer to launch, or to begin an episode, is relaunched."""
    step_seconds: float = Field(60.0, ge=1, le=86_400)
    """A game that takes longer over one step is relaunched."""
    relaunch_episodes: Count = Field(100, ge=1)
    """A game is relaunched after this many episodes, which frees memory and reloads the map."""
    replays: str | None = Field(None, min_length=1)
    """A location in which to save replays. `null` saves none."""
    replay_episodes: Count = Field(1, ge=1)
    """Each game saves the replay of one episode in so many."""


class OwnMapSpec(Frozen):
    """A map that is not one of the game's eight."""

    scenario: Scenario | None = None
    """What a scenario's file says. `map` fills it in, so that the run keeps it."""
    map_file: str | None = Field(None, min_length=1)
    """The path of a `.SC2Map`, absolute or in the game's `Maps` folder. `map` fills it in."""
    map_players: Count = Field(1, ge=1, le=2)
    """1 if that map is played alone, or 2 if against an opponent."""
    map_seconds: Count = Field(1800, ge=1, le=32_000)
    """An episode on that map is cut off after so many seconds of 16 loops."""


def is_game_map_file(typed: str) -> bool:
    return typed.casefold().endswith(".sc2map")


def map_keys(map: Any) -> dict[str, Any]:
    """The keys that a MAP stands for. Raises ValueError if it is a file or keys with mistakes."""
    typed = os.fspath(map) if isinstance(map, os.PathLike) else map
    if isinstance(typed, str) and is_game_map_file(typed):
        return {"map": PurePath(typed).name, "map_file": typed}
    is_found = isinstance(typed, Mapping | Scenario | MapInfo) or (
        isinstance(typed, str)
        and (is_scenario_file(typed) or any(fold(typed) == fold(name) for name in map_names()))
    )
    if not is_found:
        return {"map": typed}
    found = find_map(typed)
    return {"map": found.name} | ({"scenario": found} if isinstance(found, Scenario) else {})


class GameSpec(SupervisionSpec, OwnMapSpec):
    """What is played."""

    map: str
    """A map's name, a [scenario](scenarios.md)'s name, file or keys, or a `.SC2Map`."""
    game: Annotated[Game, one_of(get_args(Game), "game")] = "sim"
    """`sim` for the built-in simulator, `starcraft` for StarCraft II."""
    step_mul: Count = Field(8, ge=1, le=1024)
    """Game loops per agent step."""
    opponent: BotLevel = "very_easy"
    """The bot's level on a two-player map, by pysc2's name. By default, a ladder's last."""
    ladder: Annotated[tuple[BotLevel, ...], ONE_OR_MORE] = ()
    """Bot levels to train against in turn. Evaluations are always against `opponent`."""
    race: Annotated[str, one_of(RACES, "race")] = "terran"
    """The agent's race on a two-player map. `random` draws one for each game."""
    opponent_race: Annotated[str, one_of(RACES, "race")] = "terran"
    """Likewise for a bot, a script or random play in the other seat."""
    reward: Annotated[Reward, one_of(get_args(Reward), "reward")] = "score"
    """On a two-player map, `score` for the Blizzard score or `win_loss` for +1, 0 or -1."""

    @property
    def map_info(self) -> Map:
        if self.map_file:
            return MapInfo(self.map, self.map_seconds * LOOPS_PER_GAME_SECOND, self.map_players)
        return self.scenario or MAPS[self.map]

    @property
    def closest_map(self) -> str:
        """Of the game's own, the one whose defaults suit this."""
        if self.scenario is None:
            return "Simple64" if self.map_info.players == 2 else self.map
        return "BuildMarines" if self.scenario.has_economy else "DefeatRoaches"

    @model_validator(mode="before")
    @classmethod
    def _read_map(cls, keys: Any) -> Any:
        if not isinstance(keys, Mapping) or keys.get("scenario") or keys.get("map_file"):
            return keys
        return {**keys, **map_keys(keys["map"])} if "map" in keys else keys

    @field_validator("map", mode="before")
    @classmethod
    def _is_known(cls, typed: Any, info: ValidationInfo) -> str:
        if not isinstance(typed, str):
            raise ValueError("should be the name of one map")
        if scenario := info.data.get("scenario"):
            if typed != scenario.name or typed in MAPS:
                raise ValueError("should be the scenario's name, and none of the game's maps")
            return typed
        is_own = info.data.get("map_file") or "scenario" not in info.data  # That one has mistakes.
        return typed if is_own else match(typed, map_names(), "map")


class Hyperparameters(Frozen):
    """The values that travel with the weights, so that they can change while actors run."""

    learning_rate: float = Field(1e-3, ge=0, le=1)
    """The optimiser's step size."""
    critic_learning_rate: float = Field(1e-3, ge=0, le=1)
    """The step size of a `separate` critic, whose gradient is also clipped apart."""
    discount: float = Field(0.99, ge=0, le=1)
    """The discount per agent step."""
    gae_lambda: float = Field(0.8, ge=0, le=1)
    """The lambda of generalised advantage estimation. 1 gives the paper's n-step returns."""
    entropy: float = Field(0.02, ge=0)
    """The weight of the entropy bonus."""
    target_balance: float = Field(0.02, ge=0)
    """How hard `compact`'s clicks are pulled toward equal shares for ours, others and ground."""
    value_weight: float = Field(2.0, ge=0)
    """The weight of the value loss."""
    value_coupling: float = Field(1.0, ge=0, le=1)
    """The share of a `shared` critic's gradient that reaches the policy's torso."""
    policy_weight: float = Field(1.0, ge=0)
    """The weight of the policy gradient, with its entropy bonus and `target_balance`."""
    ppo_clip: float = Field(0.2, gt=0, le=1)
    """Under `ppo`, how far an action's probability may move from the one it was played with."""
    anchor_weight: float = Field(0.0, ge=0)
    """The weight of the KL divergence from the policy that reinforcement learning began with."""
    imitation: float = Field(1.0, ge=0)
    """The first weight of the teacher's loss. While it is 1 or more, the policy only imitates."""
    label_smoothing: float = Field(0.0, ge=0, lt=1)
    """The share of each of a teacher's labels that is spread over all options."""
    reward_scale: float = Field(1.0, gt=0)
    """Multiplies rewards for learning. Scores are never scaled."""
    epsilon: float = Field(0.0, ge=0, le=1)
    """The rate of random actions under `epsilon_greedy`, for the actor that explores most."""
    shaping_workers: float = 0.0
    """The shaping potential of each worker, in raw reward."""
    shaping_army: float = 0.0
    """The shaping potential of each unit of army supply."""
    shaping_supply: float = 0.0
    """The shaping potential of each unit of supply that structures provide."""
    shaping_structures: float = 0.0
    """The shaping potential of each mineral's worth of finished structures."""
    shaping_kills: float = 0.0
    """The shaping potential of each mineral's worth of what the agent has destroyed."""
    kill_bonus: float = 0.0
    """What each mineral's worth that the agent destroys earns for good, in raw reward."""
    production_bonus: float = 0.0
    """The same for each mineral's worth of units that it trains."""


class AlgorithmSpec(Frozen):
    """How an actor turns a trajectory into gradients."""

    algorithm: Annotated[str, built_in_or_plugin(get_args(Algorithm), "algorithm")] = "a3c"
    """`a3c` takes one gradient from each unroll, and `ppo` several. Or `module:Name`."""
    algorithm_options: Options = Field(default={})
    """The keyword arguments of a `module:Name` algorithm."""
    normalize_advantages: bool = True
    """Whether each unroll's advantages are scaled to mean 0 and deviation 1."""


class PpoSpec(AlgorithmSpec):
    """How `ppo` reuses a trajectory."""

    ppo_epochs: Count = Field(2, ge=1, le=64)
    """The passes over each unroll."""
    ppo_minibatch: Count = Field(1024, ge=1, le=2**22)
    """About how many steps go into one gradient."""


class RolloutSpec(Frozen):
    """What an actor plays, and how."""

    games_per_actor: Count = Field(64, ge=1, le=4096)
    """The games that each actor plays side by side."""
    unroll: Count = Field(16, ge=1, le=1024)
    """The steps of each game in one trajectory."""
    randomize: bool = False
    """Whether the simulator's uncertain rules are drawn anew for each episode of training."""
    exploration: Annotated[Exploration, one_of(get_args(Exploration), "exploration")] = "sample"
    """`sample` from the policy, or the paper's `epsilon_greedy`."""
    functions: Annotated[tuple[FunctionName, ...] | None, ONE_OR_MORE] = None
    """If given, the only pysc2 functions that the policy may call."""
    teacher: str | None = Field(None, min_length=1)
    """Whom to imitate: `scripted`, an earlier stage, or any other AGENT but `random`."""
    use_teachers: bool = True
    """`false` makes as if no `teacher` had been named. `--no-teachers` sets it for all stages."""
    imitation_unroll: Count = Field(8, ge=1, le=1024)
    """The longest `unroll` while `imitation` outweighs the reward. It needs no long view."""
    reward_terms: WeightedPlugins = Field(default={})
    """`{module:Name: weight}` for each of your own terms to add to the reward, in raw reward."""
    rehearse: Annotated[tuple[MapName, ...], ONE_OR_MORE] = ()
    """Other maps to keep in practice. They take turns."""
    rehearsal_share: float = Field(0.1, ge=0, le=0.9)
    """The share of the steps that go to those maps."""

    @field_validator("functions")
    @classmethod
    def _is_not_empty(cls, functions: tuple[str, ...] | None) -> tuple[str, ...] | None:
        if functions == ():
            raise ValueError("should have at least one function")
        return functions
