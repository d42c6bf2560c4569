import stat

from sc2agent.checkpoints import Counters
from sc2agent.runs import Event, Plan, Run, Status


def test_the_token_is_private_and_lasts(tmp_path):
    run, plan = Run(str(tmp_path)), Plan(name="<b>x</b>", stages=(), given={})
    run.write_plan(plan)
    token = run.token()
    run.write_plan(plan)
    assert (run.token(), run.plan()) == (token, plan)
    assert stat.S_IMODE((tmp_path / "run.token").stat().st_mode) == 0o600


def test_a_bucket_loses_the_token_of_format_1_and_keeps_its_identity(strict_bucket):
    run, old = Run(strict_bucket.location), b"x" * 43
    strict_bucket.write("run.token", old)
    identity = run.identity()
    run.write_plan(Plan(name="a", stages=(), given={}))
    assert run.token() == Run(run.location).token() != old.decode()
    assert strict_bucket.names() == ["run.id", "run.json"] and run.identity() == identity


def test_a_stages_state_follows_who_is_alive(tmp_path):
    stage = Run(str(tmp_path)).stage("a")
    assert stage.status().state == "pending"
    with stage.lease.acquire(), stage.writer.acquire() as writer:
        assert stage.status().state == "running"
        counters = Counters(steps=150)
        stage.report(writer, Status(state="running", lease=1, counters=counters, saved_steps=100))
        assert stage.status().counters.steps == 150
    assert (stage.status().state, stage.status().counters.steps) == ("interrupted", 100)
    with stage.lease.acquire(), stage.writer.acquire() as writer:
        stage.report(writer, Status(state="failed", lease=2))
        assert stage.status().state == "failed"
    with stage.lease.acquire():
        assert stage.status().state == "running"


def test_history_counts_no_step_twice_and_outlives_a_damaged_segment(tmp_path, caplog):
    stage = Run(str(tmp_path)).stage("a")
    for start, *progress in ([0, 10, 20, 30], [20, 25]):
        with stage.writer.acquire() as writer:
            history = stage.history_writer(writer, "sim")
            history.add(Event(kind="start", time=0, steps=start, values={}))
            for steps in progress:
                history.add(Event(kind="progress", time=0, steps=steps, values={"score": 1}))
                history.flush()
    assert [event.steps for event in stage.history()] == [0, 10, 20, 20, 25]

    stage.storage.write("history/0002-000000.jsonl", b'{"kind": "sta')
    assert [event.steps for event in stage.history()] == [0, 10, 20, 30]
    assert "0002-000000.jsonl is damaged" in caplog.text
