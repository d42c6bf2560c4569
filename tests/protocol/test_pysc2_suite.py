"""pysc2's own tests and programs, unchanged, through `sc2sim run`."""

import re

import pytest
from tests.protocol.stand_in import sc2sim

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("installed")]


@pytest.mark.parametrize(
    ("test", "cases"),
    [
        ("ping_test", 1),
        ("step_mul_override_test", 2),
        ("easy_scripted_test", 6),
        ("versions_test", 2),
        ("general_actions_test", 1),
        ("debug_test", 1),
        ("host_remote_agent_test", 2),
        ("multi_player_test", 1),
        ("multi_player_env_test TestMultiplayerEnv.test_multi_player_env_features", 1),
        (
            "multi_player_env_test "
            "TestMultiplayerEnv.test_multi_player_env_passthrough_and_features",
            1,
        ),
        ("obs_spec_test TestObservationSpec.test_observation_matches_obs_spec", 1),
        ("protocol_error_test TestProtocolError.test_error", 1),
    ],
)
def test_pysc2s_test_passes(test, cases):
    result = sc2sim("run", "-m", *f"pysc2.tests.{test}".split())
    assert result.returncode == 0, result.stderr
    # After a skip, the last line would be "OK (skipped=1)".
    assert re.search(rf"^Ran {cases} tests? in .*\n\nOK$", result.stderr, re.MULTILINE), (
        result.stderr
    )


def test_the_stock_agent_runs_with_its_viewer_and_its_replay(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    result = sc2sim("run", "-m", "pysc2.bin.agent", "--map", "Simple64", "--max_agent_steps", 100)
    assert result.returncode == 0, result.stderr
    assert "for 100 steps" in result.stdout
    assert "Traceback" not in result.stderr  # The viewer's thread would die quietly.
    assert "Wrote replay to" in result.stderr


def test_a_map_from_a_users_module_gets_the_same_explanation(tmp_path):
    (tmp_path / "mine.py").write_text(
        "from pysc2.maps import mini_games\n"
        "class Ambush(mini_games.MiniGame):\n"
        "    filename = 'Ambush'\n"
        "from pysc2.bin import agent\n"
        "agent.entry_point()\n"
    )
    result = sc2sim("run", tmp_path / "mine.py", "--map", "Ambush", "--norender")
    assert result.returncode == 1
    assert "The simulator has no map 'Ambush'. It has MoveToBeacon" in result.stderr


def test_a_map_that_the_simulator_lacks_is_named():
    result = sc2sim("run", "-m", "pysc2.bin.agent", "--map", "Simple96", "--norender")
    assert result.returncode == 1
    assert "The simulator has no map 'Simple96'" in result.stderr
