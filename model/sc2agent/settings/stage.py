"""All of a stage's settings, under the flat keys of a curriculum file."""

import zlib
from typing import Annotated, Literal, Self, TypeVar

import numpy as np
from pydantic import Field, field_validator, model_validator

from sc2agent.plugins import is_plugin, module_of
from sc2agent.scripts import SCRIPTED, is_scripted, opening_of
from sc2agent.settings.learner import GameSpec, Hyperparameters, NetworkSpec, PpoSpec, RolloutSpec
from sc2agent.settings.plugins import ModuleName
from sc2agent.settings.population import COUNTED_UNITS, LeagueSpec, PopulationSpec
from sc2agent.settings.server import EvaluationSpec, OptimizerSpec, SavingSpec, ScheduleSpec
from sc2sim.catalog import MAPS
from sc2sim.reading.names import folder_name
from sc2sim.reading.values import ONE_OR_MORE, Count, Frozen

SCRATCH, PRETRAINED = "scratch", "pretrained:"
MOST_ACTORS = 1024
LARGEST_SEED = 2**30 - 1
NEW_FUNCTION_HANDICAP = 5.0  # Such a function is then under 1% as likely as no_op.

Part = TypeVar("Part", bound=Frozen)
SeedUse = Literal["weights", "training", "evaluation", "confirmation"]

# Each use draws its seeds from a range of its own, above any that a user can give.
_SEED_RANGE = 2**28
_FIRST_SEED = {
    "weights": 4 * _SEED_RANGE,
    "training": 5 * _SEED_RANGE,
    "evaluation": 6 * _SEED_RANGE,
    "confirmation": 7 * _SEED_RANGE,
}


def names_a_stage(source: str) -> bool:
    """Whether one of `StageSettings.sources` is in the same run. A stage's name has no / or :."""
    return not {"/", ":"} & set(source)


class StageSpec(Frozen):
    """A stage's place in its curriculum."""

    name: str
    """Names the stage and its folder: up to 63 letters, digits, spaces, `_` and `-`."""
    steps: Count = Field(ge=1, le=10**13)
    """The budget of agent steps, over all actors."""
    init_from: str = Field(SCRATCH, min_length=1)
    """Where the first weights come from: an earlier stage, an AGENT's checkpoint, or `scratch`."""
    fine_tune: bool = False
    """Whether those weights already play this map. It decides some defaults, and the anchor."""
    new_function_handicap: float = Field(NEW_FUNCTION_HANDICAP, ge=0, le=20)
    """How far below `no_op`'s the logit of a function that those weights never met begins."""
    reinit_share: float = Field(0, ge=0, lt=1)
    """The share of fresh weights that is mixed into them, which is known as shrink and perturb."""
    actors: Count | None = Field(None, ge=1, le=MOST_ACTORS)
    """The number of actor processes, in a population for each slot. `null` is one for each CPU."""
    seed: Count = Field(0, ge=0, le=LARGEST_SEED)
    """Decides the fresh weights, and the games of training and of evaluation."""
    imports: Annotated[tuple[ModuleName, ...], ONE_OR_MORE] = ()
    """Further modules for the actors to import, such as that of a trained teacher's network."""

    @field_validator("name")
    @classmethod
    def _fits_a_folder(cls, name: str) -> str:
        name = folder_name(name)
        if name.casefold() == SCRATCH:
            raise ValueError(f"can't be {SCRATCH!r}, which init_from takes to mean fresh weights")
        if name.casefold() == SCRIPTED:
            raise ValueError(f"can't be {SCRIPTED!r}, which teacher takes to mean the map's script")
        return name


class StageSettings(
    LeagueSpec,
    PopulationSpec,
    SavingSpec,
    EvaluationSpec,
    ScheduleSpec,
    OptimizerSpec,
    Hyperparameters,
    PpoSpec,
    RolloutSpec,
    NetworkSpec,
    GameSpec,
    StageSpec,
):
    """One stage of a curriculum. `with_defaults` builds it from the keys that a user gave."""

    @model_validator(mode="after")
    def _keys_agree(self) -> Self:
        if self.epsilon > 0 and "exploration" not in self.model_fields_set:
            raise ValueError("epsilon has no effect without 'exploration: epsilon_greedy'")
        if self.algorithm == "ppo" and self.exploration != "sample":
            raise ValueError(
                "ppo clips a ratio that starts at 1, so it needs 'exploration: sample'"
            )
        if self.teacher and self.is_taught_by_script:
            if self.map not in MAPS:
                raise ValueError(
                    f"{self.map} has no scripted teacher; name a pysc2 agent as module:Name"
                )
            opening_of(self.teacher, self.map, self.race)
        if self.ladder and self.map_info.players == 1:
            raise ValueError(f"ladder has no effect on {self.map}, which has no opponent")
        if self.target is not None and self.require is not None and self.target < self.require:
            raise ValueError(
                f"target ({self.target:g}) would end the stage below require ({self.require:g})"
            )
        return self

    @model_validator(mode="after")
    def _population_is_possible(self) -> Self:
        if self.league and self.map_info.players == 1:
            raise ValueError(f"a league needs a map for two players, which {self.map} is not")
        if self.league and self.members < 2:
            raise ValueError("a league needs at least 2 members")
        if self.ladder and self.members > 1:
            raise ValueError("a population can't climb a ladder; a league has league_bots")
        if (self.archive or self.objectives != ("win",)) and not self.league:
            raise ValueError("archive and objectives have no effect without 'league: true'")
        if self.openings and not (self.league and self.teacher == SCRIPTED):
            raise ValueError("openings need 'league: true' and 'teacher: scripted'")
        if self.openings and self.race != "terran":
            raise ValueError("only Terran has openings")
        if len(self.openings) > self.members:
            raise ValueError(f"{self.members} members can't play {len(self.openings)} openings")
        if self.mutate and self.members == 1:
            raise ValueError("mutate has no effect without at least 2 members")
        if {"build", "mix"} & set(self.objectives) and not self.archive.keys() & set(COUNTED_UNITS):
            raise ValueError("the objectives build and mix need an archive with a unit type in it")
        return self

    def part(self, kind: type[Part]) -> Part:
        """One group of the settings on its own, as in `stage.part(GameSpec)`."""
        return kind(**{key: getattr(self, key) for key in kind.model_fields})

    @property
    def is_taught(self) -> bool:
        return self.teacher is not None and self.use_teachers

    @property
    def is_taught_by_script(self) -> bool:
        return self.is_taught and is_scripted(self.teacher or "")

    @property
    def is_taught_by_code(self) -> bool:
        """Whether its teacher is a pysc2 agent."""
        return self.is_taught and is_plugin(self.teacher or "")

    @property
    def starts_trained(self) -> bool:
        """Whether reinforcement learning begins with a policy that has learned this map."""
        return self.fine_tune or self.is_taught

    @property
    def imitation_steps(self) -> int:
        return round(self.imitation_share * self.steps) if self.is_taught else 0

    @property
    def sources(self) -> dict[str, str]:
        """The weights that the stage needs, by the key that names them."""
        named = {"init_from": self.init_from, "teacher": self.teacher if self.is_taught else None}
        return {
            key: name
            for key, name in named.items()
            if name and name != SCRATCH and not (is_scripted(name) or is_plugin(name))
        }

    @property
    def modules(self) -> tuple[str, ...]:
        """Those of the user's that its actors need."""
        teacher = self.teacher if self.teacher and self.is_taught else ""
        names = filter(is_plugin, (self.network, self.algorithm, teacher, *self.reward_terms))
        return tuple(dict.fromkeys([*map(module_of, names), *self.imports]))

    @property
    def steps_between_evaluations(self) -> int:
        return self.eval_every or max(1, self.steps // 10)

    @property
    def steps_per_member(self) -> int:
        return -(-self.steps // self.members)

    @property
    def steps_per_turn(self) -> int:
        return self.turn_steps or max(1, self.steps_per_member // 10)

    def seed_for(self, use: SeedUse, *distinctions: int) -> int:
        """A seed that is this stage's own, and that no other use can have."""
        entropy = [self.seed, zlib.crc32(self.name.encode()), *distinctions]
        drawn = int(np.random.SeedSequence(entropy).generate_state(1)[0])
        return _FIRST_SEED[use] + drawn % _SEED_RANGE
