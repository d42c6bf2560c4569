"""Settings that can't fit in memory are refused before anything starts."""

from contextlib import closing

import pytest

from sc2academy import launcher
from sc2academy.fleets import LocalFleet, memory
from sc2academy.fleets.kubernetes import PodSettings
from sc2academy.fleets.kubernetes.fleet import KubernetesFleet
from sc2agent.errors import BadInputError
from sc2agent.runs import Plan, Run
from sc2agent.settings import GameSpec, NetworkSpec, with_defaults

GIB = 2**30


def stage(**keys):
    return with_defaults({"name": "a", "map": "MoveToBeacon", "steps": 1} | keys)


@pytest.fixture
def machine(monkeypatch):
    monkeypatch.setattr(memory, "usable_memory", lambda: 16 * GIB)
    monkeypatch.setattr("sc2academy.fleets.local.usable_cpus", lambda: 64)


@pytest.mark.parametrize(
    ("keys", "said"),
    [
        ({"games_per_actor": 4096, "unroll": 1024}, r"2\d\.\d+ GiB .* games_per_actor \(4096\)"),
        ({"actors": 100}, "each of 100 actors, and there are 16.00 GiB here. Lower actors"),
        ({"members": 8, "slots": 8, "actors": 8}, "each of 64 actors"),
        ({"network": "Baseline", "screen": 128, "minimap": 128, "actors": 8}, "screen, minimap"),
    ],
)
def test_on_this_machine(machine, tmp_path, keys, said):
    plan = Plan(name="test", stages=(stage(**keys),), given={})
    with pytest.raises(BadInputError, match=f"Stage 'a': it needs at least .*{said}"):
        launcher.check(plan, Run(str(tmp_path)), LocalFleet())
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("keys", [{}, {"network": "Baseline"}, {"members": 64}])
def test_the_default_number_of_actors_fits(machine, tmp_path, keys):
    plan = Plan(name="test", stages=(stage(**keys),), given={})
    launcher.check(plan, Run(str(tmp_path)), LocalFleet())
    assert 8 < LocalFleet().default_actors(stage(**keys)) < 64


def test_in_a_pod_with_a_limit(monkeypatch):
    monkeypatch.setattr("sc2academy.fleets.kubernetes.fleet.Api", lambda _: None)
    fleet = KubernetesFleet(PodSettings(image="i", actor_resources={"limits": {"memory": "2Gi"}}))
    with pytest.raises(BadInputError, match=r"actor_resources limits it to 2\.00 GiB"):
        fleet.check(None, [stage(games_per_actor=512, unroll=1024)])


@pytest.mark.parametrize(
    ("cgroup", "file"),
    [("0::/job/step", "job/memory.max"), ("7:memory:/job", "memory/memory.limit_in_bytes")],
)
def test_a_cgroups_limit_counts(tmp_path, cgroup, file):
    files = {"proc/self/cgroup": cgroup, "sys/fs/cgroup/memory.max": "max"}
    for name, text in (files | {f"sys/fs/cgroup/{file}": "1000000\n"}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    assert memory.usable_memory(tmp_path) == 1_000_000


@pytest.mark.slow
@pytest.mark.parametrize(
    "keys",
    [
        {},
        {"map": "Simple64"},
        {"network": "Baseline", "screen": 16, "minimap": 8},
        {"network": "PlusConv", "screen": 24, "minimap": 16},
    ],
)
def test_the_figures_are_a_little_below_the_real_sizes(keys):
    from sc2agent.encoding.aims import no_aims
    from sc2agent.games import open_games
    from sc2agent.networks import build_network

    settings = stage(**keys)
    network = build_network(settings.part(NetworkSpec))
    with closing(open_games(settings.part(GameSpec), network.interface, 1, 0)) as games:
        inputs = network.encoding.describe(games.observation, no_aims(1))
    assert 0.7 < memory.row_bytes(settings) / sum(each.nbytes for each in inputs.values()) <= 1
    assert 0.3 < memory.weight_count(settings) / network.count_params() <= 1
