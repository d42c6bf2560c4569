"""How well each level plays, and the openings that any of them may draw for a game."""

from sc2sim.catalog import LEVELS
from sc2sim.records import Record
from sc2sim.rules.kinds import Kind, Race


class Level(Record):
    """A weaker bot has the same costs and sight. It only asks less of itself. Times are loops."""

    think_period: int
    time_per_worker: int  # It wants one more of each whenever so much time has passed.
    time_per_producer: int  # A Barracks or a Gateway; for Zerg, a source of larvae.
    time_per_army_supply: int
    max_workers: int
    max_producers: int
    expand_at: int
    attack_at: int
    first_wave: int  # In supply.
    is_expert: bool  # It uses all that its race has, and picks its targets.


class Opening(Record):
    """Factors on a level's figures, and a taste in units."""

    expand_time: float
    attack_time: float
    wave_size: float
    army_size: float  # The races' evens out what one supply of each is worth.
    special: int  # The Kind that it spends gas on.
    special_share: float  # Of its army's supply; for Terran, of its Barracks.
    towers: int


#: A seat's level by name; 0 is an agent.
LEVEL_IDS = {name: index + 1 for index, name in enumerate(LEVELS)}

BOT_LEVELS = Level.table({
    LEVEL_IDS["very_easy"]: Level(
        think_period=64, time_per_worker=750, time_per_producer=3000, time_per_army_supply=1000,
        max_workers=32, max_producers=2, expand_at=9000, attack_at=10_400, first_wave=8,
    ),
    LEVEL_IDS["easy"]: Level(
        think_period=48, time_per_worker=550, time_per_producer=2400, time_per_army_supply=480,
        max_workers=32, max_producers=3, expand_at=7500, attack_at=9000, first_wave=16,
    ),
    LEVEL_IDS["medium"]: Level(
        think_period=32, time_per_worker=400, time_per_producer=1700, time_per_army_supply=290,
        max_workers=36, max_producers=5, expand_at=6000, attack_at=8000, first_wave=26,
    ),
    LEVEL_IDS["hard"]: Level(
        think_period=16, time_per_worker=200, time_per_producer=850, time_per_army_supply=40,
        max_workers=42, max_producers=9, expand_at=4200, attack_at=7000, first_wave=40,
    ),
    LEVEL_IDS["very_hard"]: Level(
        think_period=8, time_per_worker=200, time_per_producer=850, time_per_army_supply=40,
        max_workers=42, max_producers=9, expand_at=4200, attack_at=9000, first_wave=70,
        is_expert=True,
    ),
})  # fmt: skip

_EARLY = {"expand_time": 1.3, "attack_time": 0.85, "wave_size": 0.7}
_TIMED = {"expand_time": 1, "attack_time": 1, "wave_size": 1}
_GREEDY = {"expand_time": 0.6, "attack_time": 1.2, "wave_size": 1.3}

#: Each race has as many.
NAMED_OPENINGS = {
    Race.terran: {
        "marine rush": Opening(**_EARLY, army_size=1),
        "marauder push": Opening(**_TIMED, army_size=1, special=Kind.marauder, special_share=0.6),
        "fast expansion": Opening(**_GREEDY, army_size=1, special=Kind.marauder, special_share=0.3),
    },
    Race.zerg: {
        "baneling bust": Opening(
            **_EARLY | {"expand_time": 0.7}, army_size=0.9, special=Kind.baneling,
            special_share=0.25,
        ),
        "roach push": Opening(**_TIMED, army_size=1.2, special=Kind.roach, special_share=0.8),
        "fast expansion": Opening(
            **_GREEDY, army_size=1.05, special=Kind.roach, special_share=0.5, towers=2,
        ),
    },
    Race.protoss: {
        "zealot rush": Opening(**_EARLY, army_size=1.45, special=Kind.stalker, special_share=0.1),
        "stalker push": Opening(**_TIMED, army_size=1.45, special=Kind.stalker, special_share=0.6),
        "fast expansion": Opening(
            **_GREEDY, army_size=1.45, special=Kind.stalker, special_share=0.3, towers=2,
        ),
    },
}  # fmt: skip
OPENINGS_PER_RACE = len(NAMED_OPENINGS[Race.terran])
OPENINGS = Opening.table(
    {
        race * OPENINGS_PER_RACE + index: opening
        for race, openings in NAMED_OPENINGS.items()
        for index, opening in enumerate(openings.values())
    }
)
