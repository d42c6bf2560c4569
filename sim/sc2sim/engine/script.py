"""A scenario as the tables that a game holds. Positions are the world's, and times are loops."""

from enum import IntEnum
from typing import Annotated

from sc2sim.records import Array, Record
from sc2sim.rules.kinds import KIND_COUNT

MAX_SQUADS = 64
MAX_PLACES = 96  # The named ones, and one of its own for each squad.
MAX_WAVES = 17  # The first is the start.


class Shape(IntEnum):
    point = 0
    box = 1
    ring = 2


class Formation(IntEnum):
    cluster = 0
    column = 1
    row = 2
    scatter = 3


class Behaviour(IntEnum):
    guard = 0
    hold = 1
    hunt = 2
    patrol = 3
    gather = 4


class Place(Record):
    shape: int
    x: float  # A box's bottom left corner, or a ring's centre.
    y: float
    right: float
    top: float
    inner: float
    outer: float
    is_drawn: bool  # For the present wave.
    drawn_x: float
    drawn_y: float


class Squad(Record):
    kind: int
    owner: int
    units: int
    place: int
    formation: int
    spacing: float
    offset_x: float
    offset_y: float
    spread: float
    apart: float
    away_by: float
    away_from: int  # An owner, or -1 for the point.
    away_x: float
    away_y: float
    behaviour: int
    to_x: float
    to_y: float


class Wave(Record):
    first: int  # Of its squads, up to but not including `end`.
    end: int
    delay: int  # After the wave before. 0 waits until the enemy is cleared.
    times: int  # 0 for ever.
    regroup: bool


class Scoring(Record):
    kill: Annotated[Array[float], KIND_COUNT]
    lose: Annotated[Array[float], KIND_COUNT]
    make: Annotated[Array[float], KIND_COUNT]
    damage: float
    minerals: float
    gas: float
    loop: float
    victory: float
    defeat: float


class Script(Record):
    minerals: int
    gas: int
    swapped: Annotated[Array[int], 2]  # Two places, or one twice for none.
    wave_count: int
    has_hunters: bool
    ends_without_agent: bool
    ends_without_enemy: bool
    winning_score: int  # 0 for none.
    outcome_on_time: int
    scoring: Scoring

    # How far the episode has come.
    next_wave: int
    repeats: int  # Of that wave, so far.
    last_wave_at: int
    counted_at: int  # The game's `census` when the next was worked out.
    points_for_units: float
    unearned: float  # What `make` would pay for the units that the script has placed.

    waves: Annotated[Array[Wave], MAX_WAVES]
    squads: Annotated[Array[Squad], MAX_SQUADS]
    places: Annotated[Array[Place], MAX_PLACES]
