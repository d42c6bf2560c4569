"""What real servers, actors and launchers tell a scrape, and TensorBoard."""

import socket
import subprocess
import threading

import pytest
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator
from tests.cli.commands import sc2academy, training
from tests.metrics.scraping import Scrape, free_port, get
from tests.monitoring.programs import program
from tests.report.runs import made_up_run
from tests.waiting import wait_for

from sc2agent.checkpoints import Counters
from sc2agent.metrics.endpoint import Endpoint
from sc2agent.metrics.run import Curriculum, RunCollector, read_curriculum
from sc2agent.results import Episode
from sc2agent.runs import Event, Run, Status
from sc2agent.settings import with_defaults
from sc2agent.storage import StorageError


@pytest.fixture
def serve():
    endpoints = []

    def start(collector):
        endpoints.append(Endpoint(collector, "127.0.0.1", 0))
        return endpoints[-1]

    yield start
    for endpoint in endpoints:
        endpoint.close()


def test_a_server_exports_what_it_was_sent_and_stays_for_a_last_scrape(bench):
    port = free_port()
    bench.launch(map="Simple64", steps=30, eval_every=30, target=2, actors=3, games_per_actor=3)
    server = bench.spawn("sc2agent.server", f"--metrics-port={port}")
    bench.address = f"127.0.0.1:{wait_for(bench.stage.server_port)}"
    actor = bench.join()
    actor.play(float("nan"))
    actor.play(2.0, episodes=[Episode(1, 5, 1), Episode(-1, 5, -1), Episode(1, 5, 1)])
    now = wait_for(lambda: (s := Scrape(port))("training_score") and s("gradient_norm") and s)
    assert now("steps_total") == 20

    labels = {"run": bench.run.location, "stage": "stage", "map": "Simple64", "game": "sim"}
    assert now("episodes_total", **labels) == 3
    assert now("training_score") == pytest.approx(1 / 3)
    assert now("win_ratio", source="training") == pytest.approx(2 / 3)
    assert now("gradient_norm") == pytest.approx(2 * 17**0.5)
    assert now("loss", term="policy") == 0.5
    assert (now("updates_total"), now("dropped_gradients_total", reason="non_finite")) == (1, 1)
    assert (now("live_actors"), now("wanted_actors"), now("target_score")) == (1, 3, 2)
    assert now("fleet_seconds_total", activity="game") == pytest.approx(0.2)
    assert now("transferred_bytes_total", direction="received") == 3 * 17 * 4  # With the offer.
    assert now("curriculum_progress_ratio") == pytest.approx(2 / 3)
    assert bench.run.token() not in now.text

    actor.play()
    actor.score(1, -1)
    assert actor.task is None  # It has confirmed that score.
    last = wait_for(lambda: (s := Scrape(port))("stage_state", state="succeeded") and s, pause=0.5)
    assert (last("steps_total"), last("best_score"), last("live_actors")) == (30, 0, 0)
    wait_for(lambda: Scrape(port) and server.poll() is not None)
    assert server.returncode == 0


def test_the_last_scrape_is_awaited_only_if_there_was_one_and_a_probe_is_none(serve, tmp_path):
    endpoint = serve(RunCollector(Run(str(tmp_path))))
    assert get(endpoint.port, "/healthz") == "ok\n"
    endpoint.await_scrape()

    Scrape(endpoint.port), Scrape(endpoint.port)
    waiting = threading.Thread(target=endpoint.await_scrape)
    waiting.start()
    get(endpoint.port, "/healthz")
    waiting.join(0.3)
    assert waiting.is_alive()
    wait_for(lambda: Scrape(endpoint.port) and not waiting.is_alive())


def test_counters_do_not_fall_after_a_crash_and_outlast_a_storage_failure(serve, tmp_path):
    stage = with_defaults({"name": "s", "map": "MoveToBeacon", "steps": 1000})
    script = iter([500, 300, None, 600])

    def look():
        if (steps := next(script)) is None:
            raise StorageError("Not now.")
        return Curriculum([stage], {"s": Status(counters=Counters(steps=steps))})

    port = serve(RunCollector(Run(str(tmp_path)), look)).port
    assert [Scrape(port)("steps_total") for _ in range(4)] == [500, 500, 500, 600]


def test_names_follow_the_rules_and_any_location_is_a_label(serve, tmp_path):
    run = made_up_run(tmp_path / 'a "b" \\ {c}\n')
    now = Scrape(serve(RunCollector(run, lambda: read_curriculum(run))).port)
    assert now("steps_total", run=run.location, stage="beacon") == 10_000
    command = [program("promtool"), "check", "metrics"]
    result = subprocess.run(command, input=now.text, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr


def test_a_port_that_is_taken_is_refused_before_anything_is_written(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        result = sc2academy("train", "quick", "--out", tmp_path / "run", "--metrics-port", port)
    assert result.returncode == 2
    assert result.stderr.startswith(f"Metrics can't be served on 127.0.0.1:{port}")
    assert not (tmp_path / "run").exists()


def test_tensorboard_reads_the_history_without_the_steps_that_a_crash_undid(tmp_path):
    stage = Run(str(tmp_path)).stage("s")
    for lifetime in ([0, 10, 20, 30], [20, 25]):
        with stage.writer.acquire() as writer:
            history = stage.history_writer(writer, "sim")
            history.add(Event(kind="start", time=1, steps=lifetime[0], values={}))
            for steps in lifetime[1:]:
                history.add(
                    Event(kind="progress", time=2, steps=steps, values={"score": steps / 2})
                )
                history.flush()
            history.add(Event(kind="evaluation", time=3, steps=lifetime[1], values={"mean": 7}))
            history.flush()
    events = EventAccumulator(str(tmp_path / "s/tensorboard")).Reload()
    scores = [(each.step, each.value) for each in events.Scalars("score/training_sim")]
    assert scores == [(10, 5), (20, 10), (25, 12.5)]
    assert [each.step for each in events.Scalars("score/evaluation_sim")] == [10, 25]


@pytest.mark.slow
def test_train_serves_one_address_for_all_stages_and_ends_with_an_animated_report(tmp_path):
    curriculum, port, scrapes = tmp_path / "two.yaml", free_port(), []
    curriculum.write_text(
        "defaults: {map: MoveToBeacon, steps: 512, eval_every: 512, eval_episodes: 1,"
        " games_per_actor: 1, step_mul: 64, actors: 1}\nstages: [{name: a}, {name: b}]"
    )
    options = [f"--metrics-port={port}", "--report=full"]
    with training(curriculum, tmp_path / "run", *options) as launcher:

        def has_ended():
            if (scrape := Scrape(port)).samples:
                scrapes.append(scrape)
            return launcher.process.poll() is not None

        wait_for(has_ended, 500, pause=0.5)
    assert launcher.process.returncode == 0, launcher.output
    for name in "ab":
        assert any(each("stage_state", stage=name, state="running") for each in scrapes)
        assert scrapes[-1]("steps_total", stage=name) == 512
        assert scrapes[-1]("entropy", stage=name) > 0
        for activity in ("game", "network", "waiting"):
            assert scrapes[-1]("fleet_seconds_total", stage=name, activity=activity) > 0
    assert scrapes[-1]("curriculum_progress_ratio") == 1
    page = (tmp_path / "run/report.html").read_text()
    assert page.count('src="data:image/gif') == 2
    shown = page + launcher.output + repr([each.samples for each in scrapes])
    assert (tmp_path / "run/run.token").read_text() not in shown
