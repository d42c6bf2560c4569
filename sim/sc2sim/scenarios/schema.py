"""What a scenario file may say. docs/scenarios.md is the guide to it."""

import re
from collections.abc import Collection, Iterator
from typing import Annotated, Any, ClassVar, Literal, Self, TypeAlias, get_args

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Discriminator,
    Field,
    Tag,
    field_validator,
    model_validator,
)

from sc2sim.catalog import LOOPS_PER_GAME_SECOND
from sc2sim.reading.mistakes import ValueAtError
from sc2sim.reading.names import composed, fold, folder_name, match
from sc2sim.reading.values import Count, Frozen, one_of
from sc2sim.rules.kinds import Ability, Kind
from sc2sim.rules.unit_type import Trait
from sc2sim.rules.units import UNIT_TYPES, kinds_with

MOST_SQUADS, MOST_PLACES, MOST_WAVES, MOST_OBSTACLES = 64, 32, 16, 64
MOST_UNITS = 400  # At the start, and in each wave.
SMALLEST_SIDE, LARGEST_SIDE = 8, 48


def _named(traits: int, but: int = 0) -> dict[str, Kind]:
    owned = (kind for kind in kinds_with(traits) if UNIT_TYPES[kind].race)
    return {kind.written: kind for kind in owned if not UNIT_TYPES[kind].traits & but}


MOBILE = _named(Trait.walks | Trait.flies)
HARVESTERS = {name for name, kind in MOBILE.items() if UNIT_TYPES[kind].card[Ability.gather]}
#: The others need a geyser or a host, so only a player can build them.
STRUCTURES = _named(Trait.structure, but=Trait.gas_mine | Trait.addon)
NEUTRALS = {"MineralField": Kind.mineral_field, "VespeneGeyser": Kind.geyser, "Rocks": Kind.rocks}
PLACEABLE = MOBILE | STRUCTURES | NEUTRALS
SCORABLE = MOBILE | _named(Trait.structure)

Formation = Literal["cluster", "column", "row", "scatter"]
Behaviour = Literal["guard", "hold", "hunt", "patrol", "gather"]
Outcome = Literal["victory", "tie", "defeat"]
SIDES = ("agent", "enemy")


def _pair(value: Any) -> Any:
    if not isinstance(value, list | tuple) or len(value) != 2:
        raise ValueError("should be two numbers in brackets, as in [4, 8.5]")
    return value


def _rising(span: tuple[float, float]) -> tuple[float, float]:
    if span[0] > span[1]:
        raise ValueError("should be [lowest, highest]")
    return span


def _as_list(value: Any) -> Any:
    return [] if value is None else [value] if isinstance(value, dict) else value


def _word_or(word: str, number: Any) -> Any:
    """The type of a value that is this word, or else a number."""
    return Annotated[
        Annotated[Literal[word], one_of([word], "word"), Tag("Word")]
        | Annotated[number, Tag("Number")],
        Discriminator(lambda value: "Word" if str(value)[:1].isalpha() else "Number"),
    ]


Delay: TypeAlias = _word_or("cleared", Annotated[float, Field(gt=0, le=3600)])  # type: ignore[valid-type]
Times: TypeAlias = _word_or("forever", Annotated[Count, Field(ge=1, le=10_000)])  # type: ignore[valid-type]
Length = Annotated[float, Field(ge=0, le=LARGEST_SIDE)]
Pair = Annotated[tuple[float, float], BeforeValidator(_pair)]
Span = Annotated[tuple[Length, Length], BeforeValidator(_pair), AfterValidator(_rising)]
Points = Annotated[float, Field(ge=-10_000, le=10_000)]
Side = Annotated[Count, Field(ge=SMALLEST_SIDE, le=LARGEST_SIDE)]


class _Part(Frozen):
    """Its keys may be typed in any letter case."""

    @model_validator(mode="before")
    @classmethod
    def _proper_keys(cls, typed: Any) -> Any:
        if isinstance(typed, cls):
            return typed
        if not isinstance(typed, dict):
            raise ValueError(f"should be keys with values, from {', '.join(cls.model_fields)}")
        return _with_proper_keys(typed, cls.model_fields, "key")


def _with_proper_keys(typed: dict[str, Any], names: Collection[str], kind: str) -> dict[str, Any]:
    proper = {}
    for key, value in typed.items():
        try:
            name = match(str(key), names, kind)
        except ValueError as error:
            if re.match(r"[-\d.]", str(key)):
                raise ValueError("a comma inside { } ends the value; write [4, 8] or 0.5") from None
            raise ValueAtError(str(error), key) from None
        if name in proper:
            raise ValueAtError("is set twice", key)
        proper[name] = value
    return proper


class Box(_Part):
    """A rectangle."""

    x: Span
    """Its left and right edges."""
    y: Span
    """Its bottom and top edges."""


class Ring(_Part):
    """The ground between two circles."""

    around: Pair
    """Their centre."""
    radius: Span
    """The inner and the outer radius."""


def _shape_of(place: Any) -> str:
    if isinstance(place, dict):
        return "Ring" if {"around", "radius"} & set(map(fold, place)) else "Box"
    if isinstance(place, Box | Ring):
        return type(place).__name__
    is_name = isinstance(place, str) and place[:1].isalpha()
    return "Name" if is_name else "Point"


Place = Annotated[
    Annotated[Pair, Tag("Point")]
    | Annotated[Box, Tag("Box")]
    | Annotated[Ring, Tag("Ring")]
    | Annotated[str, Tag("Name")],
    Discriminator(_shape_of),
]


class Squad(_Part):
    """Units of one type that appear together."""

    unit: Annotated[str, one_of(PLACEABLE, "unit")]
    """Their type."""
    count: Count = Field(1, ge=0, le=200)
    """How many."""
    at: Place
    """A point, a box, a ring, or a name from `places`. In an area, a point is drawn."""
    formation: Annotated[Formation, one_of(get_args(Formation), "formation")] = "cluster"
    """`cluster`, `column` or `row` round that point, or `scatter` to draw one for each unit."""
    offset: Pair = (0.0, 0.0)
    """Moves all of them by [x, y]."""
    spread: Length = 0.0
    """Moves each by a random distance of up to this much."""
    apart: Length = 0.0
    """With `scatter`, the distance that each keeps from others of its type, while there is room."""
    away_from: Place | None = None
    """With `scatter`, a point to keep away from, or the units of `agent` or `enemy`."""
    away_by: Length = 0.0
    """How far."""
    behaviour: Annotated[Behaviour, one_of(get_args(Behaviour), "behaviour")] = "guard"
    """`guard`, `hold`, `hunt`, `patrol` or `gather`."""
    to: Pair | None = None
    """The other end of a `patrol`."""

    @model_validator(mode="after")
    def _keys_agree(self) -> Self:
        if self.formation != "scatter" and (self.apart or self.away_from):
            key = "apart" if self.apart else "away_from"
            raise ValueAtError("has no effect without 'formation: scatter'", key)
        if (self.away_from is None) != (self.away_by == 0):
            raise ValueError("away_from and away_by go together")
        if (self.behaviour == "patrol") != (self.to is not None):
            raise ValueError("'behaviour: patrol' and 'to' go together")
        if self.unit not in MOBILE and self.count > 1 and self.formation == "cluster":
            raise ValueAtError("structures can't cluster; use row, column or scatter", "count")
        if self.unit not in MOBILE and self.behaviour != "guard":
            raise ValueAtError(f"a {self.unit} can't {self.behaviour}", "behaviour")
        if self.behaviour == "gather" and self.unit not in HARVESTERS:
            raise ValueAtError("only a worker or a MULE can gather", "behaviour")
        return self


Squads = Annotated[tuple[Squad, ...], BeforeValidator(_as_list)]


class _Cast(_Part):
    agent: Squads = ()
    """The agent's squads."""
    enemy: Squads = ()
    """The enemy's."""
    neutral: Squads = ()
    """Mineral fields, geysers and rocks."""

    def squads(self) -> Iterator[tuple[str, int, Squad]]:
        """Each with its side and its index there, in the order in which they appear."""
        for side in ("neutral", *SIDES):
            for index, squad in enumerate(getattr(self, side)):
                yield side, index, squad

    @model_validator(mode="after")
    def _sides_fit(self) -> Self:
        for side, index, squad in self.squads():
            if (squad.unit in NEUTRALS) != (side == "neutral"):
                proper = "neutral" if squad.unit in NEUTRALS else "agent or enemy"
                raise ValueAtError(f"a {squad.unit} belongs under {proper}", side, index, "unit")
        if sum(squad.count for *_, squad in self.squads()) > MOST_UNITS:
            raise ValueError(f"at most {MOST_UNITS} units may appear at once")
        return self


class Wave(_Cast):
    """Squads that come later."""

    when: Delay = "cleared"
    """`cleared` once the enemy has no units, or so many seconds after the wave before."""
    times: Times = 1
    """How often it comes before the next one does, or `forever`."""
    regroup: bool = False
    """Whether the agent's survivors join the wave's squad of their type, with their health."""

    @model_validator(mode="after")
    def _brings_something(self) -> Self:
        if self.when == "cleared" and not any(squad.count for squad in self.enemy):
            raise ValueError("a wave that comes when the enemy is cleared must bring an enemy")
        if self.regroup and len({squad.unit for squad in self.agent}) < max(len(self.agent), 1):
            raise ValueAtError("needs one squad of each type under agent", "regroup")
        return self


class Obstacle(Box):
    """Ground that can't be walked or built on. It covers each cell that it reaches into."""

    height: Count = Field(32, ge=0, le=255)
    """Its value in the `height_map` layer. It blocks neither sight nor fire."""

    @model_validator(mode="after")
    def _has_an_area(self) -> Self:
        if self.x[0] == self.x[1] or self.y[0] == self.y[1]:
            raise ValueError("an obstacle needs a width and a depth, as in x: [10, 11]")
        return self


def _by_unit(value: Any) -> Any:
    if isinstance(value, dict):
        return _with_proper_keys(value, SCORABLE, "unit")
    try:
        return dict.fromkeys(SCORABLE, float(value))
    except (TypeError, ValueError):
        raise ValueError("should be a number, or points by unit as in {Roach: 10}") from None


_Scorable = Annotated[str, one_of(SCORABLE, "unit")]
ByUnit = Annotated[dict[str, Points], BeforeValidator(_by_unit, Points | dict[_Scorable, Points])]


class Scoring(_Part):
    """The points for each event. The total is rounded to a whole number."""

    kill: ByUnit = Field(default={})
    """For each death of an enemy's unit: one number, or one for each type."""
    lose: ByUnit = Field(default={})
    """For each death of the agent's. A penalty is negative."""
    make: ByUnit = Field(default={})
    """For each that the agent trains or builds."""
    damage: Points = 0.0
    """For each hit point that the agent takes from the enemy."""
    minerals: Points = 0.0
    """For each mineral collected."""
    gas: Points = 0.0
    """For each unit of gas collected."""
    second: Points = 0.0
    """For each second that passes."""
    victory: Points = 0.0
    """For a victory."""
    defeat: Points = 0.0
    """For a defeat."""


class Ending(_Part):
    """When an episode ends."""

    no_agent: bool = True
    """Whether it is a defeat once the agent has no units."""
    no_enemy: bool = True
    """Whether it is a victory once there has been an enemy, none is left and none is to come."""
    score: Count | None = Field(default=None, ge=1, le=10**9)
    """A score that is a victory."""
    on_time: Annotated[Outcome, one_of(get_args(Outcome), "outcome")] = "tie"
    """The outcome when time runs out: `victory`, `tie` or `defeat`."""


class Scenario(_Cast):
    """A map for one agent."""

    players: ClassVar[int] = 1

    name: str
    """Names its scores: up to 63 letters, digits, spaces, `_` and `-`."""
    seconds: float = Field(120.0, ge=1, le=3600)
    """The longest episode. A second has 16 game loops."""
    field: Annotated[tuple[Side, Side], BeforeValidator(_pair)] = (22, 16)
    """Its width and height. On one larger than 22 x 16, the camera moves."""
    camera: Pair | None = None
    """Where a moving camera's centre begins. By default, at the agent's first squad."""
    fog: bool = False
    """Whether a side sees only what its units see."""
    minerals: Count = Field(0, ge=0, le=100_000)
    """The agent's at the start."""
    gas: Count = Field(0, ge=0, le=100_000)
    """The agent's at the start."""
    places: dict[str, Place] = Field(default={}, max_length=MOST_PLACES)
    """Places by name. All of a wave's squads at one of them share the point that is drawn there."""
    swap: Annotated[tuple[str, str], BeforeValidator(_pair)] | None = None
    """Two of those names, which change places in a random half of the starts and waves."""
    obstacles: Annotated[tuple[Obstacle, ...], BeforeValidator(_as_list)] = Field(
        (), max_length=MOST_OBSTACLES
    )
    """Boxes that block the way."""
    waves: Annotated[tuple[Wave, ...], BeforeValidator(_as_list)] = Field((), max_length=MOST_WAVES)
    """What comes later, in turn."""
    score: Scoring = Scoring.model_validate({"kill": 1, "lose": -1})
    """The points for each event. By default, +1 for a kill and -1 for a loss."""
    end: Ending = Ending()
    """When an episode ends."""

    @property
    def loops(self) -> int:
        return round(self.seconds * LOOPS_PER_GAME_SECOND)

    @property
    def fits_screen(self) -> bool:
        return self.field[0] <= 22 and self.field[1] <= 16

    @property
    def casts(self) -> tuple[_Cast, ...]:
        """The squads of the start, and then of each wave."""
        return self, *self.waves

    @property
    def has_enemy(self) -> bool:
        return any(squad.count for cast in self.casts for squad in cast.enemy)

    @property
    def has_economy(self) -> bool:
        units = {squad.unit for cast in self.casts for squad in cast.agent}
        return bool(units & {*HARVESTERS, *STRUCTURES})

    def place(self, name: str) -> str:
        """A name as `places` spells it."""
        return match(name, self.places, "place")

    @field_validator("name")
    @classmethod
    def _fits_a_file(cls, name: str) -> str:
        return folder_name(composed(name))

    @model_validator(mode="after")
    def _can_be_played(self) -> Self:
        if not any(squad.count for squad in self.agent):
            raise ValueAtError("the agent needs a unit, as in {unit: Marine, at: [4, 8]}", "agent")
        if sum(len(list(cast.squads())) for cast in self.casts) > MOST_SQUADS:
            raise ValueError(f"there may be at most {MOST_SQUADS} squads in all")
        for index, wave in enumerate(self.waves[:-1]):
            if wave.times == "forever":
                raise ValueAtError("only the last wave can come forever", "waves", index, "times")
        if self.camera and self.fits_screen:
            raise ValueAtError("has no effect on a field that fits the screen", "camera")
        if len(set(map(fold, self.places))) < len(self.places):
            raise ValueAtError("two names differ only in how they are spelled", "places")
        for name, place in self.places.items():
            if isinstance(place, str):
                raise ValueAtError("should be a point, a box or a ring", "places", name)
            self._check_place(place, "places", name)
        for index, obstacle in enumerate(self.obstacles):
            self._check_place(obstacle, "obstacles", index)
        for name in self.swap or ():
            self._check_place(name, "swap")
        self._check_place(self.camera, "camera")
        self._check_squads(self)
        for index, wave in enumerate(self.waves):
            self._check_squads(wave, "waves", index)
        return self

    def _check_squads(self, cast: _Cast, *above: str | int) -> None:
        has_minerals = any(each.unit == "MineralField" for each in (*self.neutral, *cast.neutral))
        for side, index, squad in cast.squads():
            path, away = (*above, side, index), squad.away_from
            self._check_place(squad.at, *path, "at")
            self._check_place(squad.to, *path, "to")
            if isinstance(away, tuple):
                self._check_place(away, *path, "away_from")
            elif away is not None and not (isinstance(away, str) and fold(away) in SIDES):
                raise ValueAtError("should be a point, agent or enemy", *path, "away_from")
            if max(map(abs, squad.offset)) > LARGEST_SIDE:
                raise ValueAtError(f"should be within {LARGEST_SIDE}", *path, "offset")
            if squad.behaviour == "gather" and not has_minerals:
                raise ValueAtError("there is no MineralField to gather from", *path, "behaviour")

    def _check_place(self, place: Place | None, *path: str | int) -> None:
        if isinstance(place, str):
            try:
                self.place(place)
            except ValueError as error:
                raise ValueAtError(str(error), *path) from None
        elif place is not None:
            corner = (place.x[1], place.y[1]) if isinstance(place, Box) else place
            x, y = corner.around if isinstance(corner, Ring) else corner
            width, height = self.field
            if not (0 <= x <= width and 0 <= y <= height):
                raise ValueAtError(f"[{x:g}, {y:g}] is off the {width} x {height} field", *path)
