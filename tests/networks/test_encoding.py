"""What `compact` is told of a crowd, of the ground, of the minimap and of its own last order."""

import numpy as np
import pytest

from sc2agent.encoding.aims import MINIMAP, NOWHERE, SCREEN, aims_after, no_aims
from sc2agent.encoding.compact.encoding import CompactEncoding
from sc2agent.encoding.compact.grid import GRID, SIDE, SUBGRID
from sc2agent.encoding.compact.minimap import MINIMAP_LAYERS, Landmark, MinimapCell
from sc2agent.encoding.compact.top_units import MOST_SLOTS
from sc2agent.encoding.compact.units import Feature
from sc2agent.inference.policy import PolicyState
from sc2agent.settings import NetworkSpec
from sc2sim.actions import FUNCTION_IDS, Action, call
from sc2sim.batch import Batch
from sc2sim.interface import Alliance, Observation, Unit

ENCODING = CompactEncoding(NetworkSpec(screen=64, minimap=(32, 16)))


def after(aims, function, screen=(5, 6), minimap=(7, 8)):
    action = np.zeros((1, len(Action)), "i4")
    action[0, : Action.minimap_y + 1] = FUNCTION_IDS[function], *screen, *minimap
    return aims_after(aims, action)


def test_an_aim_lasts_until_the_next_aimed_order():
    aims = after(no_aims(1), "Attack_screen")
    assert aims[0].tolist() == [[5, 6], [NOWHERE, NOWHERE]]
    for function in ("no_op", "select_point", "move_camera"):
        assert np.array_equal(after(aims, function, (1, 1), (2, 2)), aims)
    assert after(aims, "Move_minimap")[0].tolist() == [[NOWHERE, NOWHERE], [7, 8]]


def test_a_new_episode_forgets_its_seats_aim_alone():
    memory = PolicyState(np.ones(2, "i4"), np.full((2, 2, 2), 3, "i4"), np.zeros((2, 0), "f4"))
    aims = memory.reset(np.array([True, False])).aims
    assert (aims[0] == NOWHERE).all()
    assert (aims[1] == 3).all()


def test_the_unit_that_was_clicked_is_marked():
    observation, aims = Observation.zeros(ENCODING.interface, 1), no_aims(1)
    observation.unit_count[0] = 2
    observation.units[0, :2, Unit.x] = 10, 50
    observation.units[0, :2, Unit.y] = 20
    assert not ENCODING.describe(observation, aims)["units"][0, :, Feature.aimed_at].any()
    aims[0, SCREEN] = 50, 20
    far, clicked = ENCODING.describe(observation, aims)["units"][0, :2, Feature.aimed_at]
    assert far < 0.05
    assert clicked == 1


def test_a_crowd_leaves_room_for_every_kind_and_for_the_one_that_idles():
    observation = Observation.zeros(ENCODING.interface, 1)
    scv, marine, barracks = 45, 48, 21
    types = [scv] * 60 + [marine] * 40 + [barracks, marine]
    observation.unit_count[0] = len(types)
    units = observation.units[0, : len(types)]
    units[:, Unit.unit_type], units[:, Unit.alliance] = types, Alliance.self
    units[:, [Unit.x, Unit.y, Unit.order_length]] = 32, 32, 1
    units[59, [Unit.x, Unit.order_length]] = 0
    units[-1, Unit.alliance] = Alliance.enemy
    inputs = ENCODING.describe(observation, no_aims(1))
    kept = inputs["units"][0]
    assert len(kept) == MOST_SLOTS
    counts = [(inputs["types"] == each).sum() for each in (scv, marine, barracks)]
    assert counts == [15, 16, 1]
    assert kept[:, Feature.idle].sum() == kept[:, Feature.enemy].sum() == 1


def test_a_depot_can_be_built_where_there_is_said_to_be_room_and_seldom_elsewhere():
    spots = np.argwhere(np.ones((SIDE, SIDE), bool))[::5]
    spots = spots[((spots > 5) & (spots < 23)).all(axis=1)]  # Clear of the map's edge.
    batch = Batch("BuildMarines", len(spots), ENCODING.interface, seed=[0] * len(spots))
    for _ in range(40):  # Until it can be paid for.
        batch.step([call("select_rect", screen=(0, 0), screen2=(63, 63))] * len(spots))
    room = ENCODING.describe(batch.observation, no_aims(len(spots)))["room"][0]
    room = room.reshape(GRID, GRID, SUBGRID, SUBGRID).transpose(1, 3, 0, 2).reshape(SIDE, SIDE)
    fits = room[tuple(spots.T)] > 0
    pixels = np.round(spots * 63 / (SIDE - 1)).astype(int)
    batch.step([call("Build_SupplyDepot_screen", screen=pixel) for pixel in pixels.tolist()])
    ordered = (batch.observation.units[..., Unit.order_id_0] == 222).any(axis=1)
    assert 0.2 < fits.mean() < 0.8
    assert ordered[fits].mean() > 0.95
    assert ordered[~fits].mean() < 0.2


def test_landmarks_and_cells_are_where_the_minimap_shows_them():
    observation, aims = Observation.zeros(ENCODING.interface, 1), no_aims(1)
    layers = dict(zip(MINIMAP_LAYERS, observation.minimap[0], strict=True))
    layers["player_relative"][2, [4, 6]] = Alliance.self
    layers["player_relative"][[3, 15], [12, 31]] = Alliance.enemy
    layers["visibility_map"][:, :16] = 2
    layers["pathable"][:, 20:] = 1  # The dark strip before it can't be explored.
    aims[0, MINIMAP] = 30, 1
    inputs = ENCODING.describe(observation, aims)

    landmarks = inputs["landmarks"][0]
    pixels = (landmarks[:, :2] + 1) * ENCODING.spec.minimap / 2 - 0.5
    found = [Landmark.own, Landmark.aim, Landmark.enemy, Landmark.unexplored]
    assert pixels[found] == pytest.approx(np.array([[5, 2], [30, 1], [12, 3], [20, 2]]))
    assert not landmarks[Landmark.camera].any()

    cells = inputs["minimap_cells"][0].reshape(-1, GRID, GRID)
    assert np.argwhere(cells[MinimapCell.enemy]).tolist() == [[1, 3], [7, 7]]
    assert cells[MinimapCell.visible, 0].tolist() == [1, 1, 1, 1, 0, 0, 0, 0]
    assert cells[MinimapCell.unexplored, 0].tolist() == [0, 0, 0, 0, 0, 1, 1, 1]


def test_shields_energy_and_flight_have_columns():
    observation = Observation.zeros(ENCODING.interface, 1)
    observation.unit_count[0], oracle, zealot = 2, 495, 73
    columns = [Unit.unit_type, Unit.alliance, Unit.shield, Unit.energy]
    observation.units[0, :2][:, columns] = (
        [oracle, Alliance.enemy, 64, 50],
        [zealot, Alliance.self, 16, 0],
    )
    inputs = ENCODING.describe(observation, no_aims(1))
    assert inputs["types"][0, :2].tolist() == [oracle, zealot]
    found = inputs["units"][0, :2][:, [Feature.shield, Feature.energy, Feature.flying]]
    assert found.tolist() == [[0.5, 0.25, 1], [0.25, 0, 0]]
