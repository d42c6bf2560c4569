import pytest
from tests.sim.scene import SIZE, Scene

from sc2sim.interface import Interface, Unit
from sc2sim.rules.kinds import MAKE, Ability, Kind
from sc2sim.rules.messages import Refusal


@pytest.fixture
def protoss():
    layers = ("power", "unit_shields", "unit_shields_ratio", "unit_energy")
    return Scene.melee(race="protoss", interface=Interface((SIZE, SIZE), (SIZE, SIZE), layers))


def test_a_shield_takes_hits_before_armor_counts_and_comes_back_after_a_rest():
    scene = Scene.field()
    zealot, roach = scene.add(Kind.zealot, 30, 28), scene.add(Kind.roach, 33, 28, owner=1)
    scene.tell(zealot, Ability.hold)
    scene.until(lambda: zealot.health < 100)
    assert (zealot.shield, zealot.health) == (0, 100 - (4 * 16 - 50 - 1))
    scene.kill(roach)
    assert scene.until(lambda: zealot.shield > 0) == pytest.approx(160, abs=2)
    assert scene.until(lambda: zealot.shield == 50) == pytest.approx(400, abs=2)
    assert zealot.health == 87


def test_a_probe_only_begins_a_structure(protoss):
    protoss.grant(100)
    probe = protoss.one(Kind.probe)
    protoss.tell(probe, MAKE + Kind.pylon, (35, 60))
    protoss.until(lambda: protoss.units(Kind.pylon))
    assert not probe.order_count
    protoss.kill(probe)
    protoss.until(lambda: protoss.figure("food_cap") == 23, limit=400)
    assert (protoss.one(Kind.pylon).health, protoss.one(Kind.pylon).shield) == (200, 200)


def test_a_gateway_needs_power_to_be_built_and_to_work(protoss):
    protoss.grant(1000)
    probe, unpowered = protoss.one(Kind.probe), Refusal.CantBuildTooFarFromBuildPowerSource
    assert protoss.tell(probe, MAKE + Kind.gateway, (35.5, 60.5)) == unpowered
    pylon, gateway = protoss.add(Kind.pylon, 35, 56), protoss.add(Kind.gateway, 35.5, 60.5)
    assert protoss.tell(probe, MAKE + Kind.gateway, (35.5, 64.5)) == unpowered
    protoss.tell(gateway, MAKE + Kind.zealot)
    protoss.wait(300)
    protoss.kill(pylon)
    assert protoss.tell(gateway, MAKE + Kind.zealot) == Refusal.CantTrainTooFarFromTrainPowerSource
    protoss.wait(500)
    protoss.add(Kind.pylon, 35, 56)
    assert protoss.until(lambda: protoss.units(Kind.zealot)) == pytest.approx(308, abs=1)


def test_a_cannon_holds_its_fire_without_power():
    scene = Scene.field()
    scene.add(Kind.photon_cannon, 30, 28)
    overlord = scene.add(Kind.overlord, 36, 28, owner=1)
    scene.wait(100)
    assert overlord.health == 200
    scene.add(Kind.pylon, 26, 28)
    scene.until(lambda: not scene.units(owner=1), limit=260)


def test_chrono_boost_makes_a_structure_half_as_fast_again(protoss):
    nexus = protoss.one(Kind.nexus)
    protoss.select(nexus)
    protoss.do("Effect_ChronoBoostEnergyCost_screen", screen=protoss.at(nexus))
    assert nexus.energy < 1 and "Effect_ChronoBoostEnergyCost_screen" not in protoss.available()
    protoss.do("Train_Probe_quick")
    assert protoss.until(lambda: protoss.me.workers == 13) == pytest.approx(272 / 1.5, abs=1)
    protoss.until(lambda: not nexus.buff, limit=270)


def test_the_layers_and_the_units_show_power_shields_and_energy(protoss):
    protoss.add(Kind.pylon, 35, 56).shield = 100
    protoss.wait(1)
    power, shields, ratios, energy = protoss.observation.screen[0]
    (x, y), (nexus_x, nexus_y) = protoss.pixel(35, 56), protoss.at(protoss.one(Kind.nexus))
    assert (shields[y, x], ratios[y, x], energy[y, x]) == (100, 127, 0)
    assert (shields[nexus_y, nexus_x], energy[nexus_y, nexus_x]) == (1000, 50)
    assert power[y, x - 25] and not power[y, x - 27]
    units = protoss.observation.units[0]
    assert units[units[:, Unit.unit_type] == 59][0, [Unit.shield, Unit.energy]].tolist() == [
        1000,
        50,
    ]
