"""What a checkpoint says about itself.

These types are apart from the settings, and know no list of maps, networks or keys. So a manifest
that another version wrote can be read, listed and copied, whatever it names.
"""

import math
from typing import Any, Literal, Self, get_args

from pydantic import (
    AwareDatetime,
    ConfigDict,
    Field,
    ValidationError,
    field_validator,
    model_validator,
)

from sc2agent.errors import BadInputError
from sc2agent.results import Evaluation
from sc2agent.settings import Frozen, GameSpec, NetworkSpec
from sc2agent.settings.learner import function_ids
from sc2agent.storage import Record, Versioned
from sc2sim.actions import FUNCTIONS

FileName = Literal["weights.safetensors", "optimizer.safetensors"]
MOST_FILE_BYTES = 5 * 2**30  # Adam's statistics for the largest network that a server takes.


class Score(Record):
    """The raw scores of one evaluation."""

    mean: float
    std: float
    min: float
    max: float
    episodes: int
    win_rate: float | None = None  # On two-player maps.
    opponent: str | None = None  # On two-player maps: a bot's level, or an agent.
    game_version: str | None = None  # Through pysc2: of StarCraft II, or of its stand-in.

    @classmethod
    def of(cls, evaluation: Evaluation, game: GameSpec, opponent: str | None = None) -> "Score":
        """`opponent` is whom it was against, if not `game`'s own."""
        has_opponent = game.map_info.players > 1
        return cls(
            mean=evaluation.mean,
            std=evaluation.std,
            min=evaluation.min,
            max=evaluation.max,
            episodes=len(evaluation.episodes),
            win_rate=evaluation.win_rate if has_opponent else None,
            opponent=(opponent or game.opponent) if has_opponent else None,
            game_version=evaluation.game_version,
        )

    @property
    def error(self) -> float | None:
        """The standard error of the mean. One episode has none."""
        return self.std / math.sqrt(self.episodes - 1) if self.episodes > 1 else None

    @property
    def win_rate_error(self) -> float | None:
        """The standard error of the win rate."""
        if self.win_rate is None or self.episodes < 2:
            return None
        return math.sqrt(self.win_rate * (1 - self.win_rate) / (self.episodes - 1))

    @property
    def figures(self) -> dict[str, float]:
        figures = self.model_dump(exclude_none=True, exclude={"opponent", "game_version"})
        errors = {"error": self.error, "win_rate_error": self.win_rate_error}
        return figures | {name: error for name, error in errors.items() if error is not None}


class Counters(Record):
    """Totals over a stage, across restarts. A rollback doesn't turn them back."""

    steps: int = 0
    updates: int = 0
    episodes: int = 0
    seconds: float = 0.0
    stale_gradients: int = 0
    non_finite_gradients: int = 0
    game_restarts: int = 0
    rollbacks: int = 0
    promotions: int = 0  # Up the ladder of bots.

    def __add__(self, other: Self) -> Self:
        return type(self)(**{name: count + getattr(other, name) for name, count in self})

    def __sub__(self, other: Self) -> Self:
        return type(self)(**{name: count - getattr(other, name) for name, count in self})


class TurnMark(Record):
    """The turn that a population's slot is on."""

    number: int
    began: Counters  # The slot's own.


class Transfer(Record):
    """What a stage took from the checkpoint that it started from."""

    parent: str  # That checkpoint's location.
    parent_sha256: str | None = None  # Of its weights' file. Older manifests lack it.
    copied: tuple[str, ...]
    reset: dict[str, str]  # The arrays that start fresh, each with the reason.
    unused: tuple[str, ...]  # The parent's arrays that this network has no place for.
    copied_weights: int
    total_weights: int


class FileEntry(Record):
    bytes: int = Field(ge=0, le=MOST_FILE_BYTES)
    sha256: str


class StoredKeys(Record):
    """A stage's keys as they were stored, each as an attribute. Unknown ones are kept."""

    model_config = ConfigDict(extra="allow")

    @model_validator(mode="before")
    @classmethod
    def _from_settings(cls, keys: Any) -> Any:
        return keys.model_dump(mode="json") if isinstance(keys, Frozen) else keys


class StoredGame(StoredKeys):
    map: str
    game: str = "sim"
    step_mul: int = Field(8, ge=1)
    opponent: str = "very_easy"
    race: str = "terran"
    opponent_race: str = "terran"


class StoredNetwork(StoredKeys):
    network: str = "compact"
    screen: tuple[int, int] = (64, 64)
    minimap: tuple[int, int] = (32, 32)

    def spec(self) -> NetworkSpec:
        """What it takes to build the network. Raises BadInputError if this version can't."""
        keys = self.model_dump(include=set(NetworkSpec.model_fields))
        try:
            return NetworkSpec.model_validate(keys)
        except ValidationError as error:
            problem = error.errors()[0]["msg"].removeprefix("Value error, ")
            raise BadInputError(
                f"This version of SC2 Academy can't build the checkpoint's network: {problem}"
            ) from None


class Manifest(Versioned):
    """A checkpoint exists from the moment that this is written."""

    model_config = ConfigDict(extra="allow")

    stage: str
    created: AwareDatetime
    network: StoredNetwork
    game: StoredGame
    functions: tuple[str, ...] | None = None  # The stage's list, if it had one.
    functions_seen: tuple[int, ...] = ()  # Ever available, in this stage or its ancestors.
    #: The maps on which these weights or their ancestors had a teacher. None if not recorded.
    taught_on: tuple[str, ...] | None = None
    hyperparameters: StoredKeys  # As scheduled at this point.
    optimizer: str
    optimizer_updates: int = 0  # How many gradients its statistics have seen.
    counters: Counters = Counters()
    turn: TurnMark | None = None
    transfer: Transfer | None = None
    score: Score | None = None  # The evaluation by which checkpoints are compared.
    confirmed: Score | None = None  # On fresh episodes, once `score` has made it the stage's best.
    files: dict[FileName, FileEntry] = Field(default_factory=dict)

    @property
    def playable_functions(self) -> frozenset[int] | None:
        """The ids of those that these weights may call: all that training offered and allowed.

        Any other has an untrained logit, and would take over. None holds them to nothing.
        """
        listed = function_ids(self.functions)
        if not self.functions_seen:
            return listed
        seen = frozenset(self.functions_seen).intersection(range(len(FUNCTIONS)))
        return seen if listed is None else seen & listed

    @field_validator("files", mode="before")
    @classmethod
    def _known_files(cls, files: Any) -> Any:
        """A name becomes a path, so no other is ever read or written."""
        if not isinstance(files, dict):
            return files
        return {name: entry for name, entry in files.items() if name in get_args(FileName)}
