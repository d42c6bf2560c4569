"""The simulator beside recordings of the real game, and figures read from them."""

import numpy as np
import pytest
from benchmarks.simulator import random_actions
from tests.recordings import recording_path
from tests.sim.scene import Scene

from sc2sim.actions import Action, call
from sc2sim.batch import Batch
from sc2sim.engine.placement import check_place
from sc2sim.engine.state import NEUTRAL, Ground
from sc2sim.interface import Interface, Score
from sc2sim.rules.kinds import Kind
from sc2sim.rules.messages import Refusal
from sc2sim.rules.units import UNIT_TYPES

BORN, BEGUN, FINISHED, GONE = range(4)


def recording(name):
    return dict(np.load(recording_path(f"{name}.npz")))


def test_twelve_workers_mine_half_a_mineral_a_loop():
    batch = Batch("BuildMarines", 8, step_mul=5120)
    batch.step(np.zeros((8, len(Action))))
    assert batch.observation.score[:, Score.collected_minerals] / 5120 == pytest.approx(
        0.51, rel=0.05
    )


def test_the_bank_grows_as_recorded():
    replay = recording("replay_BuildMarines_3.16.1_a")
    recorded = replay["stats"][replay["stats"][:, 0] > replay["resets"][0]]
    scene = Scene("BuildMarines", step_mul=160)
    while scene.one(Kind.scv).x > 30:  # The recorded workers began beside the minerals.
        scene.batch.reset()
    played = np.array(
        [
            (scene.wait(1), scene.figure("minerals"), scene.figure("collection_rate_minerals"))[1:]
            for _ in recorded
        ]
    )
    assert played[:, 0] == pytest.approx(recorded[:, 2], rel=0.05, abs=15)
    assert played[1:, 1].mean() == pytest.approx(recorded[1:, 4].mean(), rel=0.05)


def recorded_build_time(replay, name):
    events = replay["unit_events"]
    events = events[replay["type_names"][events[:, 3]] == name]
    begun = {tag: loop for loop, kind, tag in events[:, :3] if kind == BEGUN}
    return min(loop - begun[tag] for loop, kind, tag in events[:, :3] if kind == FINISHED)


@pytest.mark.parametrize(
    ("name", "kind"), [("SupplyDepot", Kind.supply_depot), ("Barracks", Kind.barracks)]
)
def test_structures_take_as_long_as_recorded(name, kind):
    scene = Scene("BuildMarines")
    scene.add(Kind.supply_depot, 42, 22)
    scene.grant(150)
    scene.select_all()
    scene.do(f"Build_{name}_screen", screen=scene.pixel(37, 32))
    scene.until(lambda: scene.me.structures == 3)
    loops = scene.until(lambda: scene.units(kind)[-1].progress == 1)
    assert loops == recorded_build_time(recording("replay_BuildMarines_3.16.1_a"), name)


@pytest.mark.parametrize(
    ("name", "kind", "producer", "first", "next"),
    [
        ("Marine", Kind.marine, Kind.barracks, 400, 399),
        ("SCV", Kind.scv, Kind.command_center, 272, 271),
    ],
)
def test_queued_units_come_out_as_recorded(name, kind, producer, first, next):
    scene = Scene.field()
    scene.add(Kind.supply_depot, 42, 22)
    scene.grant(100)
    scene.select(scene.add(producer, 32.5, 28.5))
    scene.do(f"Train_{name}_quick")
    scene.do(f"Train_{name}_quick")
    assert 2 + scene.until(lambda: scene.units(kind)) == first
    assert scene.until(lambda: len(scene.units(kind)) == 2) == next


def replay_first_shards(replay, start):
    """The recorded and the simulated loop of each pickup among an episode's first twenty."""
    events, commands = replay["unit_events"], replay["commands"]
    born = events[(events[:, 0] == start) & (events[:, 1] == BORN)]
    later = events[(events[:, 0] > start) & (events[:, 1] == GONE)]
    scene = Scene("CollectMineralShards", Interface(screen=(84, 84)))
    units = scene.units() + scene.units(owner=NEUTRAL)
    for unit, (x, y) in zip(units, born[np.argsort(born[:, 3], kind="stable"), 5:7], strict=True):
        unit.x, unit.y = x + 0.5, y + 0.5  # A replay has only the cell.
    shards = born[born[:, 3] == 1]
    recorded = np.array([later[later[:, 2] == tag][0, 0] - start for tag in shards[:, 2]])
    clicks = {int(loop) - start: (x, y) for loop, x, y in commands[:, [0, 4, 5]]}
    tags, played = [unit.tag for unit in units[2:]], np.full(20, np.inf)
    scene.do("select_army")
    while scene.game.loop < min(recorded.max() + 40, 1919):
        if scene.game.loop in clicks:
            x, y = clicks[scene.game.loop]
            scene.do("Move_screen", screen=(int((x - 21) * 3.5), int((37 - y) * 3.5)))
        else:
            scene.wait(1)
        gone = scene.game.units["tag"][3:23] != tags
        played[gone] = np.minimum(played[gone], scene.game.loop)
    return recorded, played


def test_shards_are_picked_up_as_under_the_recorded_orders():
    replay = recording("replay_CollectMineralShards_4.4.1")
    pairs = [replay_first_shards(replay, int(reset) + 1) for reset in replay["resets"][:50]]
    recorded, played = np.concatenate(pairs, axis=1)
    lateness = played - recorded
    assert np.isfinite(played).mean() > 0.9
    assert abs(np.median(lateness)) <= 2
    assert (abs(lateness) <= 16).mean() > 0.8


def test_units_are_drawn_as_in_the_recorded_frame():
    frame = recording("minigame_layers_from_plots")
    names = ("visibility_map", "player_relative", "unit_type", "unit_density", "unit_density_aa")
    scene = Scene("DefeatRoaches", Interface(screen_layers=names))
    # The frame's two anchors are not recorded. These were read off its smooth layer.
    for owner, (x, y) in enumerate([(41.33, 26.19), (26.15, 25.34)]):
        column = scene.units(owner=owner)
        middle = np.mean([unit.y for unit in column])
        for unit in column:
            unit.x, unit.y = x, unit.y - middle + y
    scene.wait(1)
    for name, layer in zip(names, scene.observation.screen[0], strict=True):
        difference = abs(layer - frame[f"roaches_screen_{name}"].astype(int))
        assert difference.max() <= (1 if name == "unit_density_aa" else 0), name


def test_the_minimap_is_as_recorded():
    frame = recording("minigame_layers_from_plots")
    names = ("visibility_map", "camera", "pathable", "buildable", "player_relative")
    scene = Scene("CollectMineralShards", Interface(minimap=(64, 64), minimap_layers=names))
    *ground, units = scene.observation.minimap[0]
    for name, layer in zip(names[:-1], ground, strict=True):
        assert np.array_equal(layer, frame[f"shards_minimap_{name}"]), name
    assert (units == 1).sum() == (frame["shards_minimap_player_relative"] == 1).sum() == 2


@pytest.mark.parametrize(
    ("kind", "pixels"),
    [
        (Kind.marine, 9),
        (Kind.supply_depot, 69),
        (Kind.geyser, 97),
        (Kind.refinery, 112),
        (Kind.barracks, 137),
    ],
)
def test_stamps_have_the_real_sizes_at_84_pixels(kind, pixels):
    scene = Scene("MoveToBeacon", Interface(screen=(84, 84), screen_layers=("unit_type",)))
    scene.kill(*scene.units(), *scene.units(owner=NEUTRAL))
    scene.add(kind, 30, 28)
    scene.wait(1)
    assert (scene.observation.screen == UNIT_TYPES[kind].type_id).sum() == pixels


def test_the_first_observation_and_the_available_functions_are_the_real_ones():
    batch = Batch("CollectMineralShards", 1)
    seen = batch.observation
    assert seen.player[0].tolist() == [1, 0, 0, 2, 0, 2, 0, 0, 2, 0, 0]
    assert seen.score[0].tolist() == [0, 0, 0, 100] + [0] * 9
    assert np.flatnonzero(seen.available).tolist() == [0, 1, 2, 3, 4, 7]
    batch.step([call("select_army")])
    with_marines = [0, 1, 2, 3, 4, 5, 7, 12, 13, 274, 331, 332, 333, 334, 451, 452, 453]
    assert np.flatnonzero(seen.available).tolist() == with_marines


def test_simple64_has_the_recorded_terrain_and_objects():
    terrain, scene = recording("Simple64_terrain"), Scene("Simple64")
    ground, elevation = scene.game.ground[:, :88], scene.game.elevation[:, :88]
    ours, real = ground & Ground.unwalkable == 0, terrain["walkable_estimate"] > 0
    assert (ours & real).sum() / (ours | real).sum() > 0.97
    heights = (elevation[ours & real] - 127) / 8
    assert np.percentile(abs(heights - terrain["vertex_height"][:96, :88][ours & real]), 99) < 0.5
    objects = scene.units(owner=NEUTRAL) + scene.units(Kind.command_center, 0)
    objects += scene.units(Kind.command_center, 1)
    assert {(unit.x, unit.y) for unit in objects} == set(map(tuple, terrain["object_xy"].tolist()))


def test_a_random_player_survives_the_very_easy_bot_about_as_long_as_in_the_real_game():
    """There it lost all of 20 games, after 10,176 to 19,328 loops with a median of 12,780."""
    interface, rng = Interface(minimap=(64, 64), minimap_layers=()), np.random.default_rng(0)
    batch = Batch("Simple64", 50, interface, opponent="very_easy")
    for _ in range(2500):
        outcomes = batch.step(random_actions(batch, interface, rng)).outcome
    loops = batch.observation.game_loop
    assert (outcomes == -1).all()
    # Now and then the random player has its workers raze its own Command Center.
    assert ((loops >= 10_000) & (loops <= 19_328)).mean() >= 0.9
    assert np.median(loops) == pytest.approx(12_780, rel=0.1)


def events_named(replay, kind):
    events = replay["unit_events"]
    events = events[(events[:, 0] > 1) & (events[:, 1] == kind)]
    return [(replay["type_names"][row[3]], *row[5:7].tolist()) for row in events]


def test_structures_fit_wherever_the_recorded_ones_stood():
    """Two of them reach a cell past the playable area's edge, and several touch."""
    scene, begun = (
        Scene("BuildMarines"),
        events_named(recording("replay_BuildMarines_4.1.2"), BEGUN),
    )
    assert len(begun) == 11
    for name, x, y in begun:
        kind, half = (Kind.barracks, 0.5) if name == "Barracks" else (Kind.supply_depot, 0.0)
        assert check_place(scene.game, 0, int(kind), x + half, y + half) == Refusal.Success
        scene.add(kind, x + half, y + half)
    assert check_place(scene.game, 0, int(Kind.supply_depot), 36.0, 18.0)


def test_new_marines_ring_their_barracks_from_the_south_as_recorded():
    born = events_named(recording("replay_BuildMarines_3.16.1_a"), BORN)
    recorded = np.array([cell for name, *cell in born if name == "Marine"]) + 0.5
    scene = Scene("BuildMarines", step_mul=400)
    scene.add(Kind.supply_depot, 42, 22)
    scene.select(scene.add(Kind.barracks, 36.5, 27.5))
    while len(scene.units(Kind.marine)) < len(recorded):
        scene.do("Train_Marine_quick")
    ours = np.array([(unit.x, unit.y) for unit in scene.units(Kind.marine)])
    assert np.floor(ours[0]).tolist() == np.floor(recorded[0]).tolist()
    assert abs(ours[:, None] - recorded).max(axis=2).min(axis=0).max() < 1


def test_a_new_scv_on_build_marines_comes_out_where_recorded_and_mines():
    scene = Scene("BuildMarines")
    scene.select(scene.one(Kind.command_center))
    scene.do("Train_SCV_quick")
    scene.until(lambda: len(scene.units(Kind.scv)) == 13)
    new = scene.units(Kind.scv)[-1]
    assert ("SCV", int(new.x), int(new.y)) in events_named(
        recording("replay_BuildMarines_4.1.2"), BORN
    )
    assert scene.until(lambda: new.cargo) < 300


def test_the_fog_and_the_camera_of_build_marines_are_as_recorded():
    real, names = recording("observation_BuildMarines_4.7.1"), ("visibility_map", "camera")
    seen = Scene("BuildMarines", Interface((84, 84), (64, 64), names[:1], names)).observation
    assert np.array_equal(seen.screen[0, 0], real["feature_screen"][1])
    assert np.array_equal(seen.minimap[0], real["feature_minimap"][[1, 3]])


def test_the_first_camera_on_simple64_is_where_a_public_bot_expects_it():
    """The corners are those of github.com/nidup/starcraft2-agent, as (row, column)."""
    batch = Batch("Simple64", 8, Interface(minimap=(64, 64), minimap_layers=("camera",)))
    corners = {tuple(np.argwhere(layer)[0]) for layer in batch.observation.minimap[:, 0]}
    assert corners == {(15, 9), (39, 32)}
