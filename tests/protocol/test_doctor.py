"""What a user is told when the game or a map is missing."""

import shutil

import pytest
from tests.cli.commands import sc2academy
from tests.protocol.stand_in import executable_of, install_with_prelude

from sc2agent.errors import BadInputError
from sc2agent.games import check_game
from sc2agent.games.starcraft.versions import version_warning
from sc2agent.settings import GameSpec
from sc2sim import installation


def test_doctor_says_how_to_get_the_game(game_folder):
    result = sc2academy("doctor")
    assert result.returncode == 1
    assert f"not installed in {game_folder}" in result.stdout
    assert "SC2.4.10.zip" in result.stdout


def test_doctor_launches_the_game_and_names_its_version_and_missing_maps(game_folder):
    install_with_prelude(game_folder, "import sc2sim.installation as i; i.VERSION = '5.0.9'")
    shutil.rmtree(game_folder / "Maps" / "Melee")
    result = sc2academy("doctor")
    assert result.returncode == 1
    assert "Missing: Simple64, Flat64. Unzip https://" in result.stdout
    assert "Version 5.0.9 launches" in result.stdout
    assert "the simulator, which follows 4.10" in result.stdout


@pytest.mark.slow
def test_doctor_passes_a_whole_installation(stand_in):
    result = sc2academy("doctor")
    assert result.returncode == 0, result.stdout
    assert "Version 4.10.0.sc2sim" in result.stdout
    assert "This is the simulator, not StarCraft II" in result.stdout


def test_a_later_stages_missing_map_stops_training_before_it_starts(game_folder, tmp_path):
    installation.install(game_folder)
    (game_folder / "Maps" / "mini_games" / "BuildMarines.SC2Map").unlink()
    result = sc2academy("train", "starcraft", "--out", tmp_path / "run")
    assert result.returncode == 2
    (line,) = result.stderr.splitlines()
    assert line.startswith("Stage 'marines': The simulator's stand-in lacks the map BuildMarines.")
    assert not (tmp_path / "run").exists()


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        (lambda program: program.chmod(0o644), "chmod"),
        (lambda program: program.unlink(), "lacks its program"),
        (lambda program: shutil.rmtree(program.parent), "No SC2 Versions"),
    ],
)
def test_a_damaged_installation_is_one_message(game_folder, damage, words):
    installation.install(game_folder)
    damage(executable_of(game_folder))
    with pytest.raises(BadInputError, match=words):
        check_game(GameSpec(map="MoveToBeacon", game="starcraft"))


def test_only_another_release_is_flagged():
    assert version_warning(None, "4.10.0.75689") is None
    assert version_warning("5.0.9", "4.10.0.sc2sim").startswith("This is the simulator")
    assert version_warning("5.0.9.87702", "5.0.11.90136") is None
    assert "4.1.2.60604" in version_warning("4.1.2.60604", "4.10.0.75689")
