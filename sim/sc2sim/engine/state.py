"""All that a game is: one record, so that a batch is an array and a kernel takes one pointer."""

from enum import IntEnum, IntFlag, auto
from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from sc2sim.engine.script import Script
from sc2sim.records import Array, Bits, Float32, Record
from sc2sim.rules.kinds import ABILITY_COUNT, KIND_COUNT, Card
from sc2sim.rules.messages import ALERT_COUNT

GRID = 96  # The longest side of a map, in cells.
MAX_PLAYABLE = 64  # The longest side of a playable area: a row of fog is one 64-bit integer.
MAX_UNITS = 768
MAX_ORDERS = 16
MAX_MISSILES = 128
FLOW_FIELDS = 8
BASES = 4
INCOME_SAMPLES = 15
KEPT_FAILURES = 16

#: A unit's owner is 0 or 1, the protocol's players 1 and 2, or else this.
NEUTRAL = 2


class Status(IntEnum):
    free = 0  # The slot holds no unit.
    present = auto()
    inside = auto()  # A worker in a gas mine.
    dying = auto()  # Until the end of this loop.
    remembered = auto()  # A structure that is gone, but that a player has yet to find gone.


class Ground(IntFlag):
    """What is true of a cell."""

    unwalkable = auto()
    unbuildable = auto()
    high = auto()
    outside = auto()  # Of the playable area.
    occupied = auto()  # By a structure.
    littered = auto()  # By rocks.


class Point(Record):
    x: float
    y: float


class Box(Record):
    """Whole cells from (left, bottom) up to but not including (right, top)."""

    left: int
    bottom: int
    right: int
    top: int


class Order(Record):
    ability: int
    target: int  # A tag, or 0 for the point.
    x: float
    y: float
    paid: bool  # Its product is paid for and not yet begun, so dropping it gives a refund.
    progress: Float32  # Loops of production. Above 0, it holds its product's supply.


class Unit(Record):
    """Times are loops. A reference to another unit is its tag, which goes stale when it dies."""

    status: int
    kind: int
    owner: int
    tag: int
    x: float
    y: float
    health: float
    health_max: float
    progress: float  # Of construction; 1 when complete.
    seen_by: int  # One bit per player, as is the next.
    selected_by: int
    order_count: int
    work: int  # Time spent on the first order's harvest, building or repair.
    lacks_supply: bool  # Its training waits for supply, and the player has been told.

    speed: float
    heading_x: float
    heading_y: float
    moved: bool  # In this loop, as is the next.
    planted: bool  # Standing its ground, so that others must walk round it.
    unsettled: bool  # It may overlap another.
    detouring: bool  # Heading for the waypoint, since the straight way is blocked.
    auto_repair: bool
    hunts: bool  # A scenario sends it after the other side whenever it is idle.
    replan_at: int
    waypoint_x: float
    waypoint_y: float
    checked_at: int  # When and where it last made sure that it is getting anywhere.
    checked_x: float
    checked_y: float
    post_x: float  # Where it last came to rest, or the other end of its patrol.
    post_y: float

    victim: int
    cooldown: float
    windup: int
    may_chase_at: int  # After its backswing, or once it has heard a call for help.
    scan_at: int
    last_hit_by: int  # One bit, for the player who is credited if it dies.
    may_call_at: int  # For help.

    shield: float
    recharge_at: int
    energy: float
    buff: int  # A unit has one at a time.
    expires_at: int  # When its buff or its life runs out; 0 for never.
    duration: int  # Of that, in all.
    unpowered: bool
    larva_due_in: int
    injections: int  # That wait for the one under way.

    cargo: int
    cargo_is_gas: bool
    resource: int  # Where a worker last harvested.
    contents: int
    busy_until: int  # A resource or a building site takes one worker at a time.
    partner: int  # A gas mine's geyser, an add-on's host and the reverse, or a larva's Hatchery.

    groups: int  # One bit per control group.
    remembered_progress: Annotated[Array[float], 2]  # As each player last saw it; 0 if never.
    rally: Order
    worker_rally: Order
    orders: Annotated[Array[Order], MAX_ORDERS]


class Missile(Record):
    source: int
    owner: int
    target: int
    lands_at: int
    hits: int
    damage: float  # Of each, before armor.


class Disc(Record):
    """A unit's body, packed small for the search for overlaps."""

    x: Float32
    y: Float32
    radius: Float32
    slot: int


class FlowField(Record):
    """A breadth-first search from a goal, continued only as far as some unit has needed."""

    key: Bits
    used_at: int
    head: int
    tail: int
    steps: Annotated[NDArray[np.int16], (GRID, GRID)]  # 1 at the goal; 0 where not yet reached.
    queue: Annotated[NDArray[np.int8], (MAX_PLAYABLE**2, 2)]


class Tally(Record):
    """A player's running totals."""

    assets: int  # The cost of all that is alive or paid for.
    idle_production_loops: int
    idle_worker_loops: int
    total_value_units: int
    total_value_structures: int
    killed_value_units: int
    killed_value_structures: int
    collected_minerals: int
    collected_gas: int
    spent_minerals: int
    spent_gas: int
    mineral_samples: Annotated[Array[int], INCOME_SAMPLES]  # Of the collected totals, as a ring.
    gas_samples: Annotated[Array[int], INCOME_SAMPLES]
    mineral_rate: int
    gas_rate: int
    damage_dealt: float
    damage_taken: float
    healed: float
    shield_damage_dealt: float
    shield_damage_taken: float
    made: Annotated[Array[int], KIND_COUNT]
    killed: Annotated[Array[int], KIND_COUNT]  # Of the enemy's.
    killed_own: Annotated[Array[int], KIND_COUNT]


class Failure(Record):
    tag: int
    kind: int
    ability: int
    refusal: int


class Notices(Record):
    """All that a player has been told in this episode. A reader keeps track of what is new."""

    alerts: Annotated[Array[int], ALERT_COUNT]  # How many of each.
    next_alarm_at: Annotated[Array[int], 2]  # For units, and for structures.
    failure_count: int
    failures: Annotated[Array[Failure], KEPT_FAILURES]  # The latest, as a ring.


class DelayedOrder(Record):
    """An order for the selected units that has yet to reach them."""

    order: Order
    queued: bool
    due_at: int


class Bot(Record):
    """What a built-in player keeps in mind."""

    level: int  # 0 for an agent's seat.
    opening: int
    bases: Annotated[Array[Point], BASES]  # From its own main base to the enemy's.
    attack_at: int
    attacking: bool
    wave_size: int  # The army supply with which it sets out next.
    places_searched: int
    search: Point


class Player(Record):
    race: int  # On a two-player map.
    minerals: int
    gas: int
    supply_used: float
    supply_provided: int
    units: int  # Finished ones of any kind, as the next three count too.
    workers: int
    army_count: int
    army_supply: float
    workers_in_training: int
    structures: int  # Finished or not.
    outcome: int
    sees_enemy: bool
    last_idle_worker: int
    camera_x: float
    camera_y: float
    owned: Annotated[Array[int], KIND_COUNT]  # Finished ones.
    lost: Annotated[Array[int], KIND_COUNT]
    tally: Tally
    notices: Notices
    delayed: DelayedOrder
    bot: Bot
    visible: Annotated[Array[Bits], GRID]  # By y; bit 0 is the playable area's left edge.
    explored: Annotated[Array[Bits], GRID]
    creep: Annotated[Array[Bits], GRID]  # As it was last seen.


class Dynamics(Record):
    """One episode's values for the rules that we are unsure of."""

    extra_cooldown: float  # Added to each weapon's period.
    extra_windup: float  # Added to its damage point, before that is rounded down.
    scan_period: int  # Between a unit's looks for a target.
    help_delay: int  # Until neighbours answer a call for help.
    acceleration: float  # A factor.
    turn_cos: float  # Of the widest turn in one loop.
    turn_sin: float
    most_push: float  # How far two units that overlap are parted in one loop.
    unloading: int  # A worker's pause at the town hall.
    order_delay: int  # From a click to its effect, beyond the one loop that it always takes.
    relisting_period: float


class Setup(Record):
    """What stays the same from one episode to the next, unless the host changes it."""

    rules: int
    seed: Bits
    episode: int  # The next to start, counted from 0.
    levels: Annotated[Array[int], 2]  # Each seat's bot in the next episode; 0 for an agent.
    races: Annotated[Array[int], 2]
    draw: int  # How each episode's dynamics are drawn.
    width: int
    height: int
    playable: Box  # Where units can walk.
    buildable: Box
    revealed: Box  # Outside it, the visibility layer is always 0.
    melee: bool
    fog: bool
    time_limit: int  # 0 for none.
    camera_locked: bool
    camera_x: Float32
    camera_y: Float32
    cards: Annotated[NDArray[np.int16], (KIND_COUNT, ABILITY_COUNT)]  # See `meanings_on`.
    high_ground: Annotated[Array[Bits], GRID]  # Laid out like a player's fog.


class Game(Record):
    setup: Setup
    dynamics: Dynamics
    loop: int
    over: bool
    score: int  # A minigame's own.
    chance: Annotated[int, np.uint64]
    listing_chance: Annotated[int, np.uint64]
    slots: int  # No unit lies past so many slots. Slot 0 stays free, and stands for "no unit".
    serial: int
    dying: int
    crowded: bool  # Some unit is unsettled.
    ground_version: int
    census: int  # Changes whenever a player gains or loses a unit.
    top_speed: float  # That any unit has had, and at least a Zergling's.
    missile_count: int
    script: Script
    players: Annotated[Array[Player], 3]
    units: Annotated[Array[Unit], MAX_UNITS]
    listing: Annotated[Array[int], MAX_UNITS]  # The slots from 1 on, in the order shown to players.
    missiles: Annotated[Array[Missile], MAX_MISSILES]
    ground: Annotated[NDArray[np.uint8], (GRID, GRID)]  # By [y, x], as is the next.
    elevation: Annotated[NDArray[np.uint8], (GRID, GRID)]  # As the height_map layer shows it.
    creep: Annotated[Array[Bits], GRID]  # Laid out like a player's fog.

    # Working space, since kernels can't allocate.
    crew: Annotated[Array[int], MAX_UNITS]
    offered: Annotated[Card, ABILITY_COUNT]
    discs: Annotated[Array[Disc], MAX_UNITS]
    flow_fields: Annotated[Array[FlowField], FLOW_FIELDS]
