import itertools

import numpy as np
import pytest
from benchmarks.simulator import PLAYED, bot_outcomes, seat_bots
from tests.sim.scene import Scene

from sc2sim.actions import Action
from sc2sim.batch import Batch
from sc2sim.bots.profiles import OPENINGS, OPENINGS_PER_RACE
from sc2sim.catalog import LEVELS
from sc2sim.engine.ground import OBSTACLES
from sc2sim.engine.state import Status
from sc2sim.rules.kinds import MAKE, Kind
from sc2sim.rules.unit_type import Trait
from sc2sim.rules.units import UNIT_TYPES, UPGRADES, kinds_with

BOT = 1


@pytest.mark.parametrize("race", PLAYED)
@pytest.mark.parametrize(("lower", "higher"), list(itertools.pairwise(LEVELS)))
@pytest.mark.slow
def test_each_level_beats_the_one_below(lower, higher, race):
    assert bot_outcomes(higher, lower, 24, (race, race)).sum() >= 8


@pytest.mark.parametrize("races", list(itertools.combinations_with_replacement(PLAYED, 2)))
@pytest.mark.slow
def test_medium_bots_play_to_an_end_and_no_race_wins_three_games_in_four(races):
    outcomes = bot_outcomes("medium", "medium", 12 if races[0] == races[1] else 60, races)
    assert (outcomes == 0).mean() < 0.1
    assert races[0] == races[1] or max((outcomes == 1).mean(), (outcomes == -1).mean()) <= 0.75


@pytest.mark.parametrize("race", PLAYED)
@pytest.mark.parametrize("level", ["very_easy", "very_hard"])
def test_a_bot_expands_in_several_openings_and_pays_for_all_it_has(level, race):
    batch = Batch("Simple64", 12, step_mul=14_000, opponent=level, opponent_race=race)
    batch.games["players"]["bot"]["attack_at"] = 28_800
    first_worth = batch.games["players"][:, BOT]["owned"] @ UNIT_TYPES["minerals"] + 50
    batch.step(np.zeros((12, len(Action))))
    bots = batch.games["players"][:, BOT]
    owned, tally, openings = bots["owned"], bots["tally"], OPENINGS[bots["bot"]["opening"]]
    assert len(set(bots["bot"]["opening"])) == OPENINGS_PER_RACE
    assert (owned[:, kinds_with(Trait.town_hall)].sum(axis=1) >= 2).all()
    assert owned[np.arange(12), openings["special"]][openings["special"] > 0].all()
    worth = owned @ UNIT_TYPES["minerals"] + bots["minerals"]
    assert (worth <= first_worth + tally["collected_minerals"]).all()
    assert (owned @ UNIT_TYPES["gas"] + bots["gas"] <= tally["collected_gas"]).all()
    assert (owned @ UNIT_TYPES["supply"] <= bots["supply_provided"]).all()


def test_between_them_the_bots_use_every_kind_but_the_factorys_reactor():
    batch = Batch("Simple64", 36, step_mul=11_000, opponent="very_hard", opponent_race="random")
    batch.step(np.zeros((36, len(Action))))
    made = batch.games["players"][:, BOT]["tally"]["made"].sum(axis=0)
    unused = [kind for kind in Kind if UNIT_TYPES[kind].race and not made[kind]]
    assert unused == [Kind.egg, Kind.baneling_cocoon, Kind.factory_reactor]  # No shell is made.


def test_a_bot_fights_off_a_worker_rush_and_goes_back_to_work():
    scene = Scene.melee(step_mul=8, opponent="very_easy")
    scene.select_all()
    scene.do("Attack_minimap", minimap=scene.on_minimap(62, 25))
    scene.until(lambda: not scene.units(Kind.scv), limit=400)
    bot = scene.game.players[BOT]
    collected = bot.tally.collected_minerals
    scene.wait(100)
    assert bot.tally.collected_minerals > collected


def test_a_bot_hunts_down_a_hidden_structure():
    scene = Scene.melee(step_mul=400, opponent="easy")
    scene.add(Kind.supply_depot, 41, 68)
    scene.add(Kind.supply_depot, 73, 58)
    scene.wait(72)
    assert scene.me.outcome == -1


@pytest.mark.parametrize("map", ["Simple64", "Flat64"])
def test_units_stay_on_open_ground_and_the_books_balance_in_long_games(map):
    batch = Batch(map, 6, step_mul=250, race="random", opponent_race="random")
    seat_bots(batch, "hard", "very_hard")
    for _ in range(60):
        batch.step(np.zeros((6, len(Action))))
        for game in batch.games:
            units = game.units[1 : game.slots]
            units = units[np.isin(units["status"], (Status.present, Status.inside))]
            walks = UNIT_TYPES["traits"][units["kind"]] & Trait.walks != 0
            walkers = units[walks & (units["status"] == Status.present)]
            cells = game.ground[walkers["y"].astype(int), walkers["x"].astype(int)]
            assert not (cells & OBSTACLES).any()
            for owner, player in enumerate(game.players[:2]):
                kinds = units["kind"][(units["owner"] == owner) & (units["progress"] == 1)]
                counts = np.bincount(kinds, minlength=len(Kind))
                assert np.delete(counts - player.owned, UPGRADES).tolist() == [0] * (len(Kind) - 2)
                orders = units["orders"][units["owner"] == owner]
                is_held = np.arange(16) < units["order_count"][units["owner"] == owner, None]
                held = orders["ability"][is_held & (orders["progress"] > 0)] - MAKE
                in_training = UNIT_TYPES["price"]["supply"][held].sum()
                assert player.supply_used == counts @ UNIT_TYPES["supply"] + in_training
                assert player.minerals >= 0 and player.gas >= 0
