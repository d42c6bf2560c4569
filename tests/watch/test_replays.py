"""Saving a game, and watching it again."""

import gzip
import json

import pytest
from PIL import Image
from tests.cli.commands import in_process
from tests.protocol import client as ids

from sc2academy.watch import film_replay
from sc2agent.agents import evaluate_agent
from sc2agent.errors import BadInputError


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    folder = tmp_path_factory.mktemp("replays")
    evaluate_agent("scripted", "DefeatRoaches", episodes=1, replays=folder)
    return next(folder.iterdir())


@pytest.mark.parametrize(
    ("map", "options"),
    [
        ("FindAndDefeatZerglings", {}),
        ("Simple64", {"opponent": "hard", "step_mul": 64}),
        ("Simple64", {"opponent": "random", "step_mul": 256}),
    ],
)
def test_each_evaluated_episode_plays_back_to_its_score(tmp_path, map, options):
    report = evaluate_agent("random", map, episodes=3, replays=tmp_path, **options)
    scores = [film_replay(path, frames=2).score for path in tmp_path.iterdir()]
    assert sorted(scores) == sorted(report.evaluation.scores)


def test_a_replay_has_raw_commands_and_debugging_but_not_what_a_quick_load_undid(tmp_path):
    client = ids.playing(players=[ids.BOT, ids.AGENT])
    center = client.units(ids.COMMAND_CENTER)[0]
    client.wait(33)
    client.ask(quick_save={})
    client.create(ids.BARRACKS, 44, 60, owner=2)
    client.ask(quick_load={})
    client.tell(center, ids.TRAIN_SCV)
    client.create(ids.MARAUDER, center.pos.x, center.pos.y, owner=2)
    score = client.wait(500).observation.score.score
    (tmp_path / "a.SC2Replay").write_bytes(client.ask(save_replay={}).data)
    result = in_process(
        "watch", tmp_path / "a.SC2Replay", "--to", tmp_path / "a.gif", "--frames", 5
    )
    assert f"a replay of Simple64, score {score:,} when it was saved, at 0:33" in result.stdout
    with Image.open(tmp_path / "a.gif") as gif:
        assert 2 < gif.n_frames <= 5


def edited(**changes):
    return lambda data: gzip.compress(
        json.dumps(json.loads(gzip.decompress(data)) | changes).encode()
    )


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda data: b"MPQ\x1b" + data, "a replay of StarCraft II"),
        (lambda data: data[:-20], "is damaged"),
        (lambda data: b"", "is damaged"),
        (edited(format=2), "no replay that this version can read"),
        (edited(player=1), "is damaged"),
        (edited(viewports=[[0, 0, 0, 0, 0]] * 2), "is damaged"),
        (edited(entries=[[0, 0, {"kind": "call", "row": [1]}]]), "is damaged"),
        (edited(entries=[], version="0.0.1"), "Version 0.0.1 of the simulator saved it"),
    ],
)
def test_a_file_that_cannot_be_played_says_why(saved, tmp_path, change, words):
    (tmp_path / "bad").write_bytes(change(saved.read_bytes()))
    with pytest.raises(BadInputError, match=words):
        film_replay(tmp_path / "bad", frames=2)


def test_watch_refuses_options_that_do_not_fit(saved, tmp_path):
    to = ("--to", tmp_path / "a.gif")
    for arguments, words in [((saved, "--seed", 3), "as it was"), (("random",), "--map is needed")]:
        result = in_process("watch", *arguments, *to)
        assert (result.returncode, words in result.stderr) == (2, True)
