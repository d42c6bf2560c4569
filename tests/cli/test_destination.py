"""Which files `compile`, `report`, `watch` and `export` replace."""

import io
import shutil
import zipfile
from pathlib import Path
from xml.etree import ElementTree

import pytest
import yaml
from PIL import Image
from tests.cli.commands import in_process
from tests.report.runs import made_up_run

from sc2academy.cli.destination import Destination
from sc2academy.publishing import publish
from sc2agent.checkpoints.pretrained import FOLDER
from sc2agent.errors import BadInputError
from sc2sim.jit.cache import cache_root

CURRICULUM = "stages: [{name: a, map: MoveToBeacon, steps: 1}]"
#: Each file's command, with what to make it from, and something else to make it from.
COMMANDS = {
    "out.yaml": ("compile {}", "mine.yaml", "quick"),
    "out.html": ("report {} --no-animations --stage=beacon", "a", "b"),
    "out.svg": ("report {} --stage=beacon", "a", "b"),
    "out.gif": ("watch random --frames=2 --step-mul=1k --map={}", "MoveToBeacon", "DefeatRoaches"),
    "out.keras": ("export {}", "agent", "pretrained:DefeatRoaches"),
}


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    home = tmp_path / "home"
    shutil.copytree(FOLDER / "MoveToBeacon", home / "agent")
    (home / "mine.yaml").write_text(CURRICULUM)
    for name in "ab":
        made_up_run(home / name, begun=1)
    monkeypatch.chdir(home)
    monkeypatch.setenv("SC2SIM_CACHE", str(cache_root()))  # It would move with HOME.
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setattr("sc2academy.cli.playing.limit_threads", lambda _: None)
    return home


def run(command):
    return in_process(*command.split())


@pytest.mark.parametrize("file", COMMANDS)
def test_only_an_earlier_output_of_the_same_thing_is_replaced_without_force(file):
    command, one, other = COMMANDS[file]
    command, path = f"{command} --to={file}", Path(file)
    path.write_text("mine")
    result = run(command.format(one))
    assert result.returncode == 2 and "--force" in result.stderr and path.read_text() == "mine"
    assert run(command.format(one) + " --force").returncode == 0
    assert run(command.format(one)).returncode == 0
    written = path.read_bytes()
    result = run(command.format(other))
    assert result.returncode == 2 and "made from something else" in result.stderr
    assert path.read_bytes() == written


@pytest.mark.parametrize(
    "command",
    [
        "compile mine.yaml --to=~/mine.yaml",
        "compile ~/mine.yaml --to=mine.yaml",
        "compile mine.yaml --to=link.yaml",
        "compile link.yaml --to=a/../mine.yaml",
        "compile quick --pods=~/pods.yaml --to=pods.yaml",
        "report a --to=link.html",
        "report a --to=a/beacon/notes.html",
        "export agent --to=link.keras",
        "watch agent --map=MoveToBeacon --to=link.gif",
    ],
)
def test_not_even_force_replaces_an_input(home, command):
    Path("pods.yaml").write_text("image: i")
    Path("a/beacon/notes.html").write_text("mine")
    weights = "agent/weights.safetensors"
    links = {"yaml": "mine.yaml", "html": "a/run.json", "keras": weights, "gif": weights}
    for suffix, target in links.items():
        Path(f"link.{suffix}").symlink_to(target)
    before = {path: path.read_bytes() for path in home.rglob("*") if path.is_file()}
    result = run(f"{command} --force")
    assert result.returncode == 2 and "an input" in result.stderr
    assert {path: path.read_bytes() for path in before} == before


def test_an_output_stays_ours_in_a_moved_project_but_not_once_it_is_edited(home, monkeypatch):
    command = "compile mine.yaml --to=out.yaml"
    run(command)
    monkeypatch.chdir(home.rename(home.with_name("moved")))
    Path("mine.yaml").write_text(CURRICULUM.replace("1", "2"))
    assert run(command).returncode == 0
    Path("out.yaml").write_text(Path("out.yaml").read_text().replace("512Mi", "1Gi"))
    assert "has been changed" in run(command).stderr and "512Mi" not in Path("out.yaml").read_text()


def test_the_report_of_a_deleted_run_is_not_that_of_a_new_one_in_its_place():
    command = "report a --to=out.svg"
    run(command)
    shutil.rmtree("a")
    made_up_run("a", begun=1)
    assert "made from something else" in run(command).stderr


def test_a_runs_own_report_can_be_written_again():
    page = publish(made_up_run("c", begun=1), print, animations=False)
    assert run("report a c --no-animations --to=c/report.html").returncode == 2
    assert run("report c --no-animations --to=c/report.html").returncode == 0
    assert Path("c/report.html").read_bytes() != page


def test_the_shipped_pipeline_is_an_output_of_the_standard_curriculum():
    shutil.copy(Path(__file__).parents[2] / "pipeline/pipeline.yaml", "pipeline.yaml")
    assert run("compile standard --to=pipeline.yaml").returncode == 0


def test_a_file_that_appears_during_the_work_is_kept():
    destination = Destination(Path("out.svg"), ".svg")
    destination.claim("report", ["a"], [], force=False)
    Path("out.svg").write_text("mine")
    with pytest.raises(BadInputError, match="exists"):
        destination.write(b"<svg/>")


def marked(name, content):
    destination = Destination(Path(name), Path(name).suffix)
    destination.claim("test", ["-->"], [], force=False)
    destination.write(content)
    return name


def test_each_format_reads_as_before_with_its_mark():
    assert yaml.safe_load(Path(marked("a.yaml", b"a: 1")).read_text()) == {"a": 1}
    assert ElementTree.parse(marked("a.svg", b"<svg/>")).getroot().tag == "svg"
    gif, archive = io.BytesIO(), io.BytesIO()
    first, second = (Image.new("RGB", (2, 2), colour) for colour in ("red", "blue"))
    first.save(gif, "GIF", save_all=True, append_images=[second])
    with Image.open(marked("a.gif", gif.getvalue())) as film:
        film.seek(film.n_frames - 1)
        assert (film.n_frames, film.convert("RGB").getpixel((0, 0))) == (2, (0, 0, 255))
    with zipfile.ZipFile(archive, "w") as written:
        written.writestr("config.json", "{}")
    with zipfile.ZipFile(marked("a.keras", archive.getvalue())) as read:
        assert read.read("config.json") == b"{}" and read.comment.startswith(b"Written by")
