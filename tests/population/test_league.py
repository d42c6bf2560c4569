"""A league under the real launcher: with scripted slots and a kill, and once with real ones."""

import json
import subprocess

import pytest
from prometheus_client import generate_latest
from tests.cli.commands import json_of, sc2academy
from tests.monitoring.programs import program
from tests.monitoring.queries import queries_of
from tests.population.scripted_fleet import KilledError, ScriptedFleet, skill_of

from sc2agent.checkpoints import open_checkpoint
from sc2agent.checkpoints.mixture import Mixture
from sc2agent.metrics.run import RunCollector, read_curriculum
from sc2agent.runs import Run

SCRIPTED = {"name": "league", "map": "Simple64", "steps": 1200, "turn_steps": 100, "members": 3}
SCRIPTED |= {"league": True, "objectives": ["win", "mix"], "archive": {"SCV": [13]}}
SCRIPTED |= {"hall_of_fame": 1, "finalists": 1, "opponents_per_turn": 1}
REAL = """\
stages:
  - {name: league, map: Simple64, step_mul: 256, steps: 256, turn_steps: 64, members: 2, slots: 1,
     actors: 1, league: true, objectives: [win, mix], archive: {SCV: [13]}, finalists: 1,
     games_per_actor: 2, eval_episodes: 2, playoff_games: 2, opponents_per_turn: 1,
     league_bots: very_easy, opponent: very_easy, keep_checkpoints: 1, teacher: scripted,
     openings: [rush]}
"""


def gain(turn):
    """Only one member learns, so the others lose their tournaments."""
    return 1.5 if turn.member == 0 else -0.5


@pytest.fixture(scope="module")
def league(tmp_path_factory):
    """The run, and its population as it was when it was killed and its leader's weights rotted."""
    folder = tmp_path_factory.mktemp("league")
    stage = Run(str(folder / "run")).stage("league")
    with pytest.raises(KilledError):
        ScriptedFleet(gain, killed_at=11).train(folder, SCRIPTED)
    killed, fleet = stage.population(), ScriptedFleet(gain)
    stage.storage.write(f"{killed.players[killed.leader].checkpoint}/weights.safetensors", b"rot")
    run = fleet.train(folder, SCRIPTED)
    assert stage.status().state == "succeeded"
    assert stage.population().players[killed.leader].checkpoint is None
    for told in (f"going on without {killed.leader}", "play-off 1/1: ", "its score is of player"):
        assert any(notice.startswith(f"league: {told}") for notice in fleet.notices)
    return run, killed


def test_a_killed_population_resumes_with_its_table_and_lineage_whole(league):
    run, killed = league
    done = run.stage("league").population()
    assert len(done.players) > len(killed.players)
    assert done.matches[: len(killed.matches)] == killed.matches
    assert killed.takeovers
    assert done.takeovers[: len(killed.takeovers)] == killed.takeovers
    for name, player in killed.players.items():
        now = done.players[name]
        assert (now.parent, now.values) == (player.parent, player.values)
    assert all(player.parent in done.players for player in list(done.players.values())[1:])
    assert sum(member.steps for member in done.members) == done.counters.steps == 1200
    assert done.playoffs and not done.running


def test_what_it_refers_to_is_kept_and_nothing_else_is_pinned(league):
    run, _ = league
    stage = run.stage("league")
    population = stage.population()
    needed = {
        open_checkpoint(f"{stage.storage.location}/{population.players[name].checkpoint}").location
        for name in population.roster
    }
    start = f"{stage.storage.location}/{population.players['start'].checkpoint}"
    stored = [each for i in range(2) for each in run.stage(f"league/slot-{i}").checkpoints.all()]
    assert {each.location for each in stored if each.is_pinned()} == needed - {start}
    best = f"{stage.storage.location}/{population.players[population.best].checkpoint}"
    assert skill_of(stage.storage.location) == skill_of(best) > 0  # What `init_from` opens.


def test_status_and_the_report_show_the_league(league, tmp_path):
    run, _ = league
    best, page = run.stage("league").population().best, tmp_path / "report.html"
    assert sc2academy("report", run.location, "--to", page, "--no-animations").returncode == 0
    for text in (sc2academy("status", run.location).stdout, page.read_text()):
        assert f"player {best}" in text and "on fresh episodes" in text
        for shown in ("lineage", "learning_rate", "Elo", "Nash weight", "Payoffs", "Archive"):
            assert shown in text
    assert json_of("status", run.location)["stages"][0]["population"]["best"] == best


def test_the_dashboards_population_panels_have_data(league, tmp_path):
    run, _ = league
    scrape = generate_latest(RunCollector(run, lambda: read_curriculum(run))).decode()
    samples = [line.rsplit(" ", 1) for line in scrape.splitlines() if not line.startswith("#")]
    case = {
        "interval": "1m",
        "input_series": [{"series": series, "values": value} for series, value in samples],
        "promql_expr_test": [
            {"expr": f"count({query}) > bool 0", "exp_samples": [{"labels": "{}", "value": 1}]}
            for query in queries_of(["Population"], run.location)
        ],
    }
    (tmp_path / "case.json").write_text(json.dumps({"tests": [case]}))
    command = [program("promtool"), "test", "rules", tmp_path / "case.json"]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr


@pytest.mark.slow
@pytest.mark.timeout(1200)
def test_a_real_league_leaves_a_confirmed_player_and_a_mixture_that_plays(tmp_path):
    (tmp_path / "c.yaml").write_text(REAL)
    result = sc2academy("train", tmp_path / "c.yaml", "--out", tmp_path / "run")
    assert result.returncode == 0, result.stderr
    stage = Run(str(tmp_path / "run")).stage("league")
    population, shown = stage.population(), stage.status().best
    best = population.players[population.best]
    assert population.counters.steps >= 256 and population.playoffs
    assert (shown.score, shown.confirmed, shown.score.opponent) == (
        best.confirmed,
        True,
        "very_easy",
    )
    location = stage.storage.location
    assert (
        open_checkpoint(location).sha256 == open_checkpoint(f"{location}/{best.checkpoint}").sha256
    )

    assert (
        sc2academy("pull", tmp_path / "run", "--stage", "league", "--to", tmp_path).returncode == 0
    )
    weights = Mixture.find(Run(str(tmp_path / "league")).storage).index.weights
    assert {name: weight for name, weight in weights.items() if weight} == population.nash
    options = ("--map=Simple64", "--opponent", location, "--episodes=1")
    result = json_of("eval", tmp_path / "league", *options)
    assert (result["opponent"], result["episodes"]) == (location, 1)
    assert result["behaviour"].keys() == best.behaviour.keys()
    assert result["behaviour"]["first_attack"] > 1  # It is 0 until a game has been watched.
