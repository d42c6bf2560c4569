"""What the page says, about one run and about several."""

import re
import shutil
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pytest
from tests.cli.commands import sc2academy
from tests.report.runs import DIAGNOSTICS, made_up_run

from sc2academy import publishing
from sc2academy.report import read_runs, render_curves, render_page
from sc2academy.report.animations import animate
from sc2academy.report.chart import as_svg
from sc2academy.report.records import line_up
from sc2academy.report.references import references_for
from sc2academy.report.sections import Section
from sc2academy.report.series import MOST_POINTS, thinned
from sc2agent.agents import evaluate_agent
from sc2agent.errors import BadInputError
from sc2sim.catalog import MAPS

PUBLISHED = {"random": 17, "pysc2's script": 94, "SC2LE": 103, "human": 133, "grandmaster": 177}


def read(*runs):
    return read_runs([run.location for run in runs])


def words(markup):
    return " ".join(re.sub(r"<[^>]*>", "", markup).split())


def test_a_page_from_a_bucket_has_edges_rollbacks_and_reference_lines(bucket):
    run = made_up_run(bucket.location, begun=2)
    page = render_page(read(run))
    assert re.findall(r"(\w+) hands its weights to (\w+)", page) == [
        ("beacon", "shards"),
        ("beacon", "banelings"),
    ]
    assert page.count('<g class="rollback">') == page.count("<section id=") == 2
    for label in ("mean score, simulator", "random 17", "scripted teacher 159", "pending"):
        assert label in words(page)
    assert "waiting 70%" in words(page) and "The actors mostly wait" in page
    assert run.token() not in page


def test_a_stage_that_has_only_just_started_gets_an_empty_chart(bench):
    bench.launch()
    page = render_page(read(bench.run), animate=animate)
    assert "Nothing is recorded yet." in page and 'class="state running"' in page


def test_seeds_share_a_band_and_other_settings_get_a_line_of_their_own(tmp_path):
    runs = [made_up_run(tmp_path / f"seed{seed}", seed=seed) for seed in (0, 1, 5)]
    runs.append(made_up_run(tmp_path / "fast", learning_rate=0.5))
    chart = Section(line_up(read(*runs, runs[0]))[0]).learning_curve
    [(band, _)] = chart.bands
    assert (band.low[-1], band.mean[-1], band.high[-1]) == (20, 22, 25)
    assert [line.symbol for line in chart.lines] == ["faint"] * 3 + ["line"]
    assert chart.keys[-1].text == "fast: learning_rate 0.5 (no teacher)"


def test_by_map_compares_the_stages_of_a_map_under_their_own_names(tmp_path):
    runs = [made_up_run(tmp_path / f"{seed}", seed=seed, map="DefeatRoaches") for seed in (0, 1)]
    assert len(line_up(read(*runs))) == 3
    [section] = map(Section, line_up(read(*runs), ["shards", "banelings"], by_map=True))
    chart = section.learning_curve
    assert section.title == "DefeatRoaches" and len(chart.bands) == 2
    assert [key.text.split()[0] for key in chart.keys[-2:]] == ["shards", "banelings"]


def test_scores_of_two_games_never_share_a_chart(tmp_path):
    real = made_up_run(tmp_path / "b", game="starcraft", version="4.10.0.75689")
    runs = read(made_up_run(tmp_path / "a"), real)
    titles = [Section(each).learning_curve.title for each in line_up(runs, ["beacon"])]
    assert [title.rpartition(", ")[2] for title in titles] == ["simulator", "StarCraft II"]


def test_a_far_higher_score_is_named_but_does_not_flatten_the_curve(tmp_path):
    chart = Section(line_up(read(made_up_run(tmp_path)))[2]).learning_curve
    text = words(as_svg([chart], "key"))
    assert "scripted teacher 565 ↑" in text and "random 25" in text and "25 ↑" not in text
    assert chart.limits()[2] < 60


def test_only_a_chart_of_starcraft_has_the_published_scores_of_people(tmp_path):
    for game, version, levels in [
        ("sim", None, {"random": 17, "scripted teacher": 159}),
        ("starcraft", "4.10.0.sc2sim", {"random": 17, "scripted teacher": 159}),
        ("starcraft", "4.10.0.75689", PUBLISHED),
    ]:
        runs = read(made_up_run(tmp_path / str(version), game=game, version=version))
        chart = Section(line_up(runs, ["shards"])[0]).learning_curve
        assert {level.name: level.value for level in chart.levels} == levels
        assert ("human" in words(render_page(runs, ["shards"]))) == (levels == PUBLISHED)


def test_a_curve_shows_its_phases_its_errors_and_the_confirmed_score(tmp_path):
    stages = [{"name": "a", "map": "DefeatRoaches", "teacher": "scripted", "imitation_share": 0.4}]
    stages.append({"name": "b", "map": "Simple64", "init_from": "a", "value_warmup": 0.1})
    runs = read(made_up_run(tmp_path, stages=stages, recent=DIAGNOSTICS))
    taught, warmed = (Section(each).learning_curve for each in line_up(runs))
    assert (taught.phases[0].note, taught.phases[0].end) == ("imitation", 4000)
    assert [(p.note, p.start, p.end) for p in warmed.phases] == [("value warm-up", 0, 1000)]
    marks = [(mark.symbol, mark.value, mark.error) for mark in taught.marks]
    assert marks == [("dot", 20, 2), ("confirmation", 19, 2)]
    [(band, _)] = taught.bands
    assert (band.low[-1], band.high[-1]) == (19.5, 20.5)
    text = words(render_page(runs))
    assert "19.0 ± 2.0 simulator had a teacher" in text
    assert "58% ± 10% won against very_easy simulator had a teacher on other maps" in text
    assert "not confirmed" not in text and "biased" not in text


def test_each_diagnostic_that_was_recorded_is_drawn(tmp_path):
    def drawn(*runs):
        charts = Section(line_up(read(*runs))[0]).diagnostics
        return {chart.title: [line.points[-1, 1] for line in chart.lines] for chart in charts}

    full, bare = made_up_run(tmp_path / "a", recent=DIAGNOSTICS), made_up_run(tmp_path / "b")
    assert drawn(bare) == {"Agent steps a second": [900]}
    assert drawn(full) == {
        "Agent steps a second": [900],
        "Entropy, in nats": [2.5, 1.25, 3.5, 2.75, 0.75, 0.375],
        "Approximate KL": [0.015625],
        "KL to the weights that RL began with": [0.0625],
        "Clip fraction": [0.125],
        "Explained variance": [0.625],
        "Gradient norm": [4, 1.5],
        "Staleness, in updates": [3],
    }
    other = made_up_run(tmp_path / "c", recent={"entropy_screen": 1}, learning_rate=0.5)
    assert drawn(full, other)["Entropy, in nats: screen"] == [3.5, 1]


def test_the_curves_alone_are_an_svg_file(tmp_path):
    runs = read(made_up_run(tmp_path, name="a & <b>"))
    picture = ElementTree.fromstring(render_curves(runs, ["shards"]))
    assert "a & <b>/shards: 20.0 ± 2.0 at step 10,000" in "".join(picture.itertext())
    with pytest.raises(BadInputError, match=r"no stage 'shard'.*shards"):
        render_curves(runs, ["shard"])


@pytest.mark.filterwarnings("error")
def test_any_name_stays_text_in_a_valid_svg(tmp_path):
    name = "_\x1b[31m $\\oops$ 日本 हिन्दी"
    runs = read(made_up_run(tmp_path / "a", name), made_up_run(tmp_path / "b", learning_rate=0.5))
    picture = ElementTree.fromstring(render_curves(runs, ["beacon"]))
    texts = [each.text for each in picture.iter("{http://www.w3.org/2000/svg}text")]
    assert any(text.startswith("_\\x1b[31m $\\oops$ 日本 हिन्दी: ") for text in texts)
    assert "\x1b" not in render_page(runs, ["beacon"])


def test_ids_are_unique_in_a_page_and_the_same_each_time(tmp_path):
    runs = read(made_up_run(tmp_path, begun=2))
    ids = re.findall(r' id="([^"]+)"', page := render_page(runs))
    assert len(ids) == len(set(ids)) > 4
    assert set(re.findall(r'(?:href="|url\()#([\w-]+)', page)) <= set(ids)
    with matplotlib.rc_context({"text.usetex": True, "svg.fonttype": "path"}):
        despite_a_users_settings = render_curves(runs)
    assert render_curves(runs) == despite_a_users_settings


def test_long_curves_are_thinned():
    line = thinned(np.arange(200_000.0).repeat(2).reshape(-1, 2))
    assert len(line) == MOST_POINTS and (line[:, 0] == line[:, 1]).all()


def test_a_stage_that_can_not_be_filmed_says_why(tmp_path):
    run = made_up_run(tmp_path, begun=1)
    runs = read(run)
    shutil.rmtree(tmp_path / "beacon")
    assert "No animation. There is no checkpoint" in render_page(runs, (), animate)


def test_a_crash_while_filming_leaves_the_plain_report(tmp_path, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text("import os; os.kill(os.getpid(), 9)")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    run, told = made_up_run(tmp_path / "run"), []
    page = publishing.publish(run, told.append, animations=True)
    assert page == run.storage.read("report.html") and b'<g class="dot">' in page
    assert "no animations" in told[0] and "signal 9" in told[0]


def test_a_report_that_can_not_be_stored_is_only_mentioned(tmp_path):
    run, told = made_up_run(tmp_path), []
    (tmp_path / "report.html").mkdir()
    assert publishing.publish(run, told.append, animations=False) is None
    assert told[0].startswith("The run is safe, but its report was not written")


def test_the_command_writes_a_page_and_keeps_it_when_a_run_is_missing(tmp_path):
    run, page = made_up_run(tmp_path / "run"), tmp_path / "new/page.HTML"
    assert sc2academy("report", run.location, "--to", page, "--no-animations").returncode == 0
    result = sc2academy("report", run.location, tmp_path / "typo", "--to", page, "--force")
    assert result.returncode == 2 and result.stderr.startswith("There is no run at")
    assert page.read_text().count("<section id=") == 3


@pytest.mark.slow
@pytest.mark.parametrize("name", [name for name in MAPS if MAPS[name].players == 1])
@pytest.mark.parametrize(("line", "episodes"), [("random", 100), ("scripted teacher", 16)])
def test_the_simulators_reference_lines_are_what_eval_gives(name, line, episodes):
    played = evaluate_agent(line.split()[0], name, episodes=episodes).evaluation
    allowed = 0.5 + 4 * played.std / episodes**0.5
    assert abs(played.mean - references_for(name, "sim")[line]) <= allowed
