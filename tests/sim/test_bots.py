import itertools

import numpy as np
import pytest
from benchmarks.simulator import bot_outcomes, seat_bots
from tests.sim.scene import Scene

from sc2sim.actions import Action
from sc2sim.batch import Batch
from sc2sim.bots.profiles import StyleName
from sc2sim.catalog import LEVELS
from sc2sim.engine.ground import OBSTACLES
from sc2sim.engine.state import Status
from sc2sim.rules.kinds import Kind
from sc2sim.rules.units import UNIT_TYPES

BOT = 1


@pytest.mark.parametrize(("lower", "higher"), list(itertools.pairwise(LEVELS)))
@pytest.mark.slow
def test_each_level_beats_the_one_below(lower, higher):
    assert (bot_outcomes(higher, lower, games=100) == 1).sum() >= 70


@pytest.mark.parametrize("level", LEVELS)
def test_a_bot_expands_in_several_styles_and_pays_for_all_it_has(level):
    batch = Batch("Simple64", 12, step_mul=14_000, opponent=level)
    batch.games["players"]["bot"]["attack_at"] = 28_800
    batch.step(np.zeros((12, len(Action))))
    bots = batch.games["players"][:, BOT]
    owned, tally, style = bots["owned"], bots["tally"], bots["bot"]["style"]
    assert set(style) == set(StyleName)
    assert (owned[:, Kind.command_center] == 2).all()
    assert not owned[style == StyleName.marine_rush, Kind.marauder].any()
    assert owned[style == StyleName.marauder_push, Kind.marauder].all()
    assert (
        owned @ UNIT_TYPES["minerals"] + bots["minerals"] <= 1050 + tally["collected_minerals"]
    ).all()
    assert (owned @ UNIT_TYPES["gas"] + bots["gas"] <= tally["collected_gas"]).all()
    assert (owned @ UNIT_TYPES["supply"] <= bots["supply_provided"]).all()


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


def test_units_stay_on_open_ground_and_the_books_balance_in_long_games():
    batch = Batch("Simple64", 6, step_mul=250)
    seat_bots(batch, "hard", "hard")
    for _ in range(60):
        batch.step(np.zeros((6, len(Action))))
        for game in batch.games:
            units = game.units[1 : game.slots]
            units = units[np.isin(units["status"], (Status.present, Status.inside))]
            walkers = units[
                (UNIT_TYPES["speed"][units["kind"]] > 0) & (units["status"] == Status.present)
            ]
            cells = game.ground[walkers["y"].astype(int), walkers["x"].astype(int)]
            assert not (cells & OBSTACLES).any()
            for owner, player in enumerate(game.players[:2]):
                kinds = units["kind"][(units["owner"] == owner) & (units["progress"] == 1)]
                assert np.bincount(kinds, minlength=len(Kind)).tolist() == player.owned.tolist()
                assert player.minerals >= 0 and player.gas >= 0
