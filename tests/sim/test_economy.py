import pytest
from tests.sim.scene import Scene, distance

from sc2sim.engine.state import NEUTRAL
from sc2sim.interface import Panel, Unit
from sc2sim.rules.kinds import Kind


def build(scene, name, kind, x, y):
    """Waits for the money, has any worker build, and waits until the structure stands."""
    scene.select_all()
    scene.until(lambda: name in scene.available())
    scene.do(name, screen=scene.pixel(x, y))
    scene.until(lambda: any(distance(u, x, y) < 1 and u.progress == 1 for u in scene.units(kind)))
    return scene.units(kind)[-1]


def row_of(scene, type_id):
    return next(row for row in scene.observation.units[0] if row[Unit.unit_type] == type_id)


@pytest.fixture
def outpost():
    """A rich player with one selected SCV."""
    scene = Scene.field()
    scene.add(Kind.command_center, 24.5, 27.5)
    scene.add(Kind.scv, 30, 28)
    scene.grant(1000, 100)
    scene.select_all()
    return scene


def test_marines_are_built_through_ordinary_calls():
    scene = Scene("BuildMarines", step_mul=8)
    scene.select_all()
    scene.until(lambda: scene.figure("minerals") >= 150)
    assert "Build_Barracks_screen" not in scene.available()
    assert "Move_screen" not in scene.available()
    build(scene, "Build_SupplyDepot_screen", Kind.supply_depot, 36, 33)
    scene.select(build(scene, "Build_Barracks_screen", Kind.barracks, 38.5, 26.5))
    for _ in range(5):
        scene.do("Train_Marine_quick")
    assert "Train_Marine_quick" not in scene.available()
    assert scene.observation.panel[0, Panel.queue_length] == 5
    assert sum(scene.wait(1).reward[0] for _ in range(250)) == 5
    assert (scene.figure("food_used"), scene.figure("food_cap")) == (17, 23)
    assert scene.figure("army_count") == scene.figure("food_army") == 5


def test_gas_is_mined_through_ordinary_calls():
    scene = Scene("CollectMineralsAndGas", step_mul=8)
    scene.select_all()
    scene.do("Harvest_Gather_screen", screen=scene.pixel(23, 28.5))
    refinery = build(scene, "Build_Refinery_screen", Kind.refinery, 26.5, 34.5)
    scene.wait(20)
    assert row_of(scene, 20)[Unit.assigned_harvesters] == 1  # The builder stays on.
    scene.do("Smart_screen", screen=scene.at(refinery))
    scene.wait(40)
    before = scene.figure("vespene")
    scene.wait(200)
    # One worker at a time, for 1.981 game seconds, and 4 gas each.
    assert scene.figure("vespene") - before == pytest.approx(1600 / 31.7 * 4, rel=0.05)
    assert scene.figure("score") == scene.figure("collected_minerals") + scene.figure("vespene")
    assert 0 <= 2000 - scene.figure("vespene") - row_of(scene, 20)[Unit.vespene_contents] <= 48


def test_a_player_expands_through_ordinary_calls():
    scene = Scene.melee(step_mul=8)
    scene.select_all()
    scene.until(lambda: "Build_CommandCenter_screen" in scene.available())
    scene.do("move_camera", minimap=scene.on_minimap(62.5, 64.5))
    town = build(scene, "Build_CommandCenter_screen", Kind.command_center, 62.5, 64.5)
    assert (town.x, town.y, scene.figure("food_cap")) == (62.5, 64.5, 30)
    scene.do("select_idle_worker")
    scene.do("Smart_screen", screen=scene.pixel(69, 64.5))
    scene.wait(40)
    assert row_of(scene, 18)[[Unit.assigned_harvesters, Unit.ideal_harvesters]].tolist() == [1, 16]
    assert scene.figure("score") == 1050 + scene.figure("collected_minerals")


def test_marauders_need_a_tech_lab_on_their_own_barracks(outpost):
    first, second = (outpost.add(Kind.barracks, 36.5, y) for y in (31.5, 24.5))
    outpost.select(first)
    assert "Train_Marauder_quick" not in outpost.available()
    outpost.do("Build_TechLab_quick")
    assert "Train_Marine_quick" not in outpost.available()
    assert outpost.until(lambda: "Train_Marauder_quick" in outpost.available()) == 399
    rows = outpost.observation.units[0]
    barracks = rows[rows[:, Unit.unit_type] == 21][:, [Unit.is_selected, Unit.addon_unit_type]]
    assert sorted(barracks.tolist()) == [[0, 0], [1, 37]]
    outpost.do("Train_Marauder_quick")
    assert outpost.until(lambda: outpost.units(Kind.marauder)) == 479
    assert (outpost.figure("minerals"), outpost.figure("vespene")) == (850, 50)
    outpost.select(second)
    assert "Train_Marauder_quick" not in outpost.available()


@pytest.mark.parametrize(
    ("name", "x", "y", "fits"),
    [
        ("Build_CommandCenter_screen", 35.5, 27.5, True),
        ("Build_CommandCenter_screen", 36.5, 27.5, False),  # Too near to the minerals.
        ("Build_SupplyDepot_screen", 34, 27, True),
        ("Build_SupplyDepot_screen", 33, 27, False),  # On the Command Center.
        ("Build_SupplyDepot_screen", 33, 19, True),  # Its lower half is on the rim.
        ("Build_SupplyDepot_screen", 33, 36.9, False),  # Over the edge.
        ("Build_Refinery_screen", 39.5, 34.5, True),
        ("Build_Refinery_screen", 35.5, 33.5, False),  # No geyser.
    ],
)
def test_placement(name, x, y, fits):
    scene = Scene("CollectMineralsAndGas")
    scene.grant(400)
    scene.select_all()
    scene.do(name, screen=scene.pixel(x, y))
    assert (scene.figure("minerals") < 400) == fits
    scene.wait(150)
    assert scene.me.structures == 1 + fits


def test_an_order_dropped_on_the_way_is_refunded_and_a_cancelled_site_mostly(outpost):
    outpost.do("Build_SupplyDepot_screen", screen=outpost.pixel(40, 30))
    assert outpost.figure("minerals") == 900
    outpost.do("Stop_quick")
    assert outpost.figure("minerals") == 1000
    outpost.do("Build_SupplyDepot_screen", screen=outpost.pixel(40, 30))
    outpost.until(lambda: outpost.units(Kind.supply_depot))
    outpost.select(outpost.one(Kind.supply_depot))
    outpost.do("Cancel_quick")
    assert (outpost.figure("minerals"), outpost.units(Kind.supply_depot)) == (975, [])


def test_a_halted_site_waits_for_a_worker(outpost):
    outpost.do("Build_SupplyDepot_screen", screen=outpost.pixel(34, 30))
    outpost.wait(200)
    outpost.do("Halt_quick")
    depot = outpost.one(Kind.supply_depot)
    progress = depot.progress
    outpost.wait(100)
    assert 0 < depot.progress == progress < 1
    outpost.do("Smart_screen", screen=outpost.at(depot))
    outpost.wait(400)
    assert (depot.progress, depot.health) == (1, 400)


def test_repair_costs_a_quarter_and_a_badly_damaged_structure_burns(outpost):
    burning, damaged = (outpost.add(Kind.supply_depot, x, 28) for x in (42, 33))
    burning.health, damaged.health = 100, 200
    outpost.do("Effect_Repair_autocast")
    outpost.wait(600)
    assert (damaged.health, outpost.figure("minerals")) == (400, 987)
    assert len(outpost.units(Kind.supply_depot)) == 1


def test_training_waits_for_supply_and_can_be_cancelled():
    scene = Scene("CollectMineralsAndGas")
    scene.grant(250)
    scene.select(scene.one(Kind.command_center))
    for _ in range(5):
        scene.do("Train_SCV_quick")
    scene.wait(1500)
    assert (len(scene.units(Kind.scv)), scene.figure("food_used")) == (15, 15)
    scene.do("Cancel_Last_quick")
    scene.add(Kind.supply_depot, 36, 33)
    scene.wait(10)
    assert (scene.figure("minerals"), scene.figure("food_used")) == (50, 16)
    scene.do("build_queue", build_queue_id=0)
    assert (scene.figure("minerals"), scene.figure("food_used")) == (100, 15)


def test_new_units_go_to_the_rally_point(outpost):
    outpost.select(outpost.one(Kind.command_center))
    outpost.do("Rally_Workers_screen", screen=outpost.pixel(40, 22))
    outpost.do("Train_SCV_quick")
    outpost.wait(450)
    assert distance(outpost.units(Kind.scv)[-1], 40, 22) < 0.25
    outpost.do(
        "Smart_screen", screen=outpost.at(outpost.add(Kind.mineral_field, 31, 24.5, NEUTRAL))
    )
    outpost.do("Train_SCV_quick")
    outpost.wait(450)
    assert outpost.figure("collected_minerals") > 0


def test_workers_move_on_when_a_field_runs_out(outpost):
    first, second = (outpost.add(Kind.mineral_field, 32, y, NEUTRAL) for y in (26.5, 30.5))
    first.contents, second.contents = 7, 5
    outpost.do("Harvest_Gather_screen", screen=outpost.at(first))
    outpost.wait(600)
    assert outpost.units(Kind.mineral_field, NEUTRAL) == []
    assert (outpost.figure("collected_minerals"), outpost.figure("idle_worker_count")) == (12, 1)


def test_a_worker_rallied_to_a_field_that_is_gone_mines_the_next():
    scene = Scene("BuildMarines")
    center = scene.one(Kind.command_center)
    scene.kill(*(unit for unit in scene.units(owner=2) if unit.tag == center.worker_rally.target))
    scene.select(center)
    scene.do("Train_SCV_quick")
    scene.until(lambda: len(scene.units(Kind.scv)) == 13)
    new = max(scene.units(Kind.scv), key=lambda unit: unit.tag & 0xFFFF)
    assert scene.until(lambda: new.cargo) < 400
