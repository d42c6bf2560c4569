import numpy as np
import pytest

from sc2agent.rl.rewards import UnitBonus
from sc2sim.interface import Interface, Observation, Player


def test_an_opening_pays_up_to_its_numbers_fines_past_them_and_pays_no_loss_twice():
    seen, bonus, paid = Observation.zeros(Interface(), 1), UnitBonus(1), []
    seen.player[:, Player.food_workers] = 12
    bonus.set_targets({"SCV": 14}, 0.5, seen)
    for workers, marines in [(13, 0), (14, 9), (10, 9), (14, 9), (17, 9)]:
        seen.player[:, [Player.food_workers, Player.army_count]] = workers, marines
        paid.append(bonus.reward(seen).item())
    assert paid == pytest.approx([0.5, 0.5, 0, 0, -1.5])
    seen.player[:, Player.food_workers] = 12
    bonus.reset(np.ones(1, bool), seen)
    seen.player[:, Player.food_workers] = 13
    assert bonus.reward(seen).item() == 0.5
