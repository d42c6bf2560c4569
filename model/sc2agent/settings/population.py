"""The settings of a stage that trains several agents at once."""

from itertools import pairwise
from typing import Annotated, Literal, get_args

from pydantic import Field, ValidationError, field_validator

from sc2agent.scripts import OPENINGS
from sc2agent.settings.learner import BotLevel, Hyperparameters
from sc2sim.reading.values import ONE_OR_MORE, Count, Frozen, one_of

Matchmaking = Literal["both", "elo", "pfsp"]
Role = Literal["win", "build", "exploit", "counter", "mix"]
EXPLOITERS: tuple[Role, ...] = ("exploit", "counter")

#: The unit types whose numbers describe a player, and that an objective can ask for.
COUNTED_UNITS = ("SCV", "Marine", "Marauder", "Barracks", "CommandCenter")
FIRST_ATTACK = "first_attack"
MOST_EDGES = 8

Mutable = Annotated[str, one_of(Hyperparameters.model_fields, "hyperparameter")]
Descriptor = Annotated[str, one_of((*COUNTED_UNITS, FIRST_ATTACK), "descriptor")]


class PopulationSpec(Frozen):
    """Population-based training (PBT)."""

    members: Count = Field(1, ge=1, le=256)
    """The agents that share the stage's budget. With more than 1, the stage is a population."""
    slots: Count | None = Field(None, ge=1, le=256)
    """How many train at once. `null` is as many as have CPUs or, in pods, all."""
    turn_steps: Count | None = Field(None, ge=1)
    """A member's steps between its evaluations. `null` is a tenth of its budget."""
    selection: bool = True
    """Whether members meet in tournaments. Without them, this is a random search."""
    tournament_margin: float = Field(1.0, ge=0)
    """By how many standard errors of their difference the winner must lead."""
    mutate: dict[Mutable, tuple[float, float]] = Field(default={})
    """`{key: [lowest, highest]}` for each hyperparameter that evolves."""
    mutation_step: float = Field(0.2, ge=0, le=1)
    """The most that one mutation moves a value, as a share of its range."""

    @field_validator("mutate")
    @classmethod
    def _are_ranges(cls, ranges: dict[str, tuple[float, float]]) -> dict[str, tuple[float, float]]:
        for key, (lowest, highest) in ranges.items():
            if lowest > highest:
                raise ValueError(f"{key} should be [lowest, highest]")
            for end in (lowest, highest):
                try:
                    Hyperparameters(**{key: end})
                except ValidationError as error:
                    problem = error.errors()[0]["msg"].removeprefix("Input ")
                    raise ValueError(f"{key} {problem}, not {end:g}") from None
        return ranges


class LeagueSpec(Frozen):
    """A population whose members play each other."""

    league: bool = False
    """Whether members play each other, their ancestors and the bots. On a melee map."""
    matchmaking: Annotated[Matchmaking, one_of(get_args(Matchmaking), "matchmaking")] = "both"
    """`elo` prefers opponents of like rating, `pfsp` those that win, and `both` alternates."""
    opponents_per_turn: Count = Field(2, ge=1, le=16)
    """The frozen agents that a member trains against in one turn. Each costs a forward pass."""
    league_bots: Annotated[tuple[BotLevel, ...], ONE_OR_MORE] = ("very_easy", "easy", "medium")
    """The bots that members train against."""
    bot_share: float = Field(0.2, ge=0, le=1)
    """The share of training games that are against those."""
    hall_of_fame: Count = Field(8, ge=0, le=64)
    """How many ancestors stay on as opponents, besides the archive's elites."""
    objectives: Annotated[
        tuple[Annotated[Role, one_of(get_args(Role), "objective")], ...], ONE_OR_MORE
    ] = Field(("win",), min_length=1)
    """Each member's kind of objective, in turn: `win`, `build`, `exploit`, `counter` or `mix`."""
    unit_bonus: float = Field(0.05, ge=0)
    """What `build` pays for each unit of the type that it asks for, in raw reward."""
    openings: Annotated[tuple[Annotated[str, one_of(OPENINGS, "opening")], ...], ONE_OR_MORE] = ()
    """One for each of the first members, which learns it from `teacher: scripted`."""
    opening_bonus: float = Field(0.02, ge=0)
    """What such a member is paid for each unit that brings it nearer to its opening's numbers."""
    exploiter_win_rate: float = Field(0.7, gt=0, le=1)
    """An exploiter that wins this share against its targets begins again from the first weights."""
    archive: dict[Descriptor, Annotated[tuple[float, ...], ONE_OR_MORE]] = Field(default={})
    """`{descriptor: [edges]}`: the grid that keeps an elite for each kind of play."""
    finalists: Count = Field(4, ge=1, le=16)
    """How many of the best rated agents meet in the closing play-off, besides the first."""
    playoff_games: Count = Field(64, ge=1, le=10_000)
    """The games of each pair in that play-off."""

    @field_validator("archive")
    @classmethod
    def _are_edges(cls, grid: dict[str, tuple[float, ...]]) -> dict[str, tuple[float, ...]]:
        for name, edges in grid.items():
            if not 0 < len(edges) <= MOST_EDGES or any(a >= b for a, b in pairwise(edges)):
                raise ValueError(
                    f"{name} should have from 1 to {MOST_EDGES} edges, in rising order"
                )
        return grid
