"""A stage from start to end: evaluations, gates, rollbacks, transfer and restarts."""

import signal
import time

import numpy as np
import pytest
from tests.server.bench import FIRST_SCORE, SHAPES, STEPS, is_confirmation
from tests.waiting import wait_for

from sc2agent.actor.client import ServerAwayError
from sc2agent.checkpoints import Layout, open_checkpoint
from sc2agent.results import Episode, Evaluation
from sc2agent.runs.lock import Claim
from sc2agent.storage import write_record
from sc2agent.tasks import Evaluate, Learn, Phase


def flat(checkpoint):
    return Layout.of(checkpoint.weights).flatten(checkpoint.weights)


def evaluate(actor, *scores, after=100):
    """Plays on to the next evaluation, gives it these scores, and returns its weights."""
    weights = actor.play_until_evaluation(after).weights
    actor.score(*scores)
    return weights


def finish(bench, actor):
    """Plays no further steps until the server sends the actor away, and returns the status."""
    while actor.task:
        actor.play(steps=0)
    assert bench.server.wait(120) == 0
    return bench.stop()


def test_a_stage_ends_with_an_evaluation_and_keeps_its_best(bench):
    bench.start(steps=800, eval_every=100, keep_checkpoints=2)
    actor = bench.join()
    evaluated = [evaluate(actor, score) for score in (5, 9, 8, 7, 7, 8, 6, 8)]
    status = finish(bench, actor)
    assert (status.state, status.counters.steps, status.latest.steps) == ("succeeded", 800, 800)
    best = open_checkpoint(bench.stage.storage.location)
    assert (best.manifest.score.mean, best.name) == (9, status.best.checkpoint)
    np.testing.assert_array_equal(flat(best), evaluated[1])
    kept = [each.manifest.counters.steps for each in bench.stage.checkpoints.all()]
    assert kept == [0, 200, 700, 800]


def test_a_leader_that_is_level_with_the_best_is_confirmed_only_at_the_end(bench):
    bench.start(steps=500, eval_every=100)
    actor = bench.join()
    for _ in range(5):
        evaluate(actor, 5)
    assert finish(bench, actor).best.steps == 500
    confirmed = [event.steps for event in bench.stage.history() if event.kind == "confirmation"]
    assert confirmed == [100, 500]


def test_the_games_version_is_kept_with_the_score_and_the_history_gets_the_figures(bench):
    bench.start(steps=100, eval_every=100, game="starcraft")
    actor = bench.join()
    actor.play_until_evaluation(100)
    actor.score(7, game_version="4.10.0")
    assert finish(bench, actor).best.score.game_version == "4.10.0"
    events = [event for event in bench.stage.history() if event.kind == "evaluation"]
    assert [event.values["mean"] for event in events] == [FIRST_SCORE, 7]


def test_the_weights_that_the_teacher_leaves_are_evaluated_and_kept(bench):
    bench.start(
        steps=800, eval_every=200, keep_checkpoints=1, teacher="scripted", imitation_share=0.3
    )
    actor = bench.join()
    for score, steps in [(1, 200), (2, 40), (9, 160), (8, 200), (7, 200)]:
        evaluate(actor, score, after=steps)
    finish(bench, actor)
    kept = [each.manifest.counters.steps for each in bench.stage.checkpoints.all()]
    assert kept == [0, 240, 400, 800]


def test_a_ladder_is_climbed_by_wins_on_its_rung_and_a_restart_keeps_the_rung(bench):
    bench.start(map="Simple64", ladder=["very_easy", "easy", "medium"], ladder_games=5)
    actor = bench.join()

    def after(opponent, *outcomes):
        return actor.play(episodes=[Episode(each, 9, each, opponent) for each in outcomes]).opponent

    assert after("very_easy", -1, 0, 1, 1, 1) == "very_easy"
    assert after("very_easy", 1) == "easy"
    assert after("very_easy", *[1] * 9) == "easy"
    bench.stop()
    bench.start(map="Simple64", ladder=["very_easy", "easy", "medium"], ladder_games=5)
    actor = bench.join()
    assert actor.task.opponent == "easy"
    assert after("easy", *[1] * 5) == after("medium", *[1] * 5) == "medium"


def test_target_ends_a_stage_early(bench):
    bench.start(eval_every=100, target=25)
    actor = bench.join()
    evaluate(actor, 24)
    evaluate(actor, 24, 26)
    status = finish(bench, actor)
    assert (status.state, status.counters.steps) == ("succeeded", 200)


def test_require_fails_a_stage_and_a_larger_budget_goes_on(bench):
    bench.start(steps=100, eval_every=100, require=10)
    evaluate(actor := bench.join(), 9)
    status = finish(bench, actor)
    assert status.state == "failed"
    assert "9, is below the required 10" in status.reason
    bench.start(steps=200, eval_every=100, require=10)
    evaluate(actor := bench.join(), 10)
    assert finish(bench, actor).state == "succeeded"


def test_an_evaluation_is_handed_out_again_if_its_actor_dies(bench):
    bench.start(steps=100)
    first = bench.join(0)
    asked = first.play_until_evaluation(100)
    second = bench.join(1)
    first.session.close()
    assert second.task.seed == asked.seed == bench.settings.seed_for("evaluation")
    np.testing.assert_array_equal(second.task.weights, asked.weights)
    second.score(3)
    assert finish(bench, second).best.score.mean == 3


def test_training_goes_on_during_an_evaluation_whose_checkpoint_stays(bench):
    bench.start(eval_every=10**5, checkpoint_seconds=0.1, keep_checkpoints=1)
    judge = bench.join(0)
    weights = judge.play_until_evaluation(10**5).weights
    player, seen = bench.join(1), set()
    while len(seen) < 5:
        player.play(steps=1)
        seen |= {each.name for each in bench.stage.checkpoints.all()}
    judge.score(7)
    bench.status_when(lambda status: status.latest and status.latest.steps)
    judge.session.close()
    player.scores_given = judge.scores_given
    bench.status_when(lambda status: player.play(steps=0) and status.best)
    bench.stop()
    np.testing.assert_array_equal(flat(open_checkpoint(bench.stage.storage.location)), weights)


def test_a_collapse_rolls_back_to_the_best(bench):
    bench.start(eval_every=100, learning_rate=0.1, learning_rate_decay=0)
    actor = bench.join()
    best = evaluate(actor, 24, 26)
    for score in (1, 20, 1):  # A single bad evaluation is forgiven.
        evaluate(actor, score)
    actor.play_until_evaluation(100)
    late = bench.join(1)
    generation = late.task.generation
    actor.score(1)
    status = bench.status_when(lambda status: status.counters.rollbacks)
    assert (status.counters.rollbacks, status.counters.steps) == (1, 500)
    task = late.play()  # Its gradient is from the collapsed weights.
    np.testing.assert_array_equal(task.weights, best)
    assert task.hyperparameters.learning_rate == 0.05
    assert task.generation != generation
    bench.stop()
    assert [event.steps for event in bench.stage.history() if event.kind == "rollback"] == [500]


def test_a_rollback_passes_over_a_best_that_has_rotted(bench):
    bench.start(eval_every=100, rollback_patience=1, keep_checkpoints=9)
    actor = bench.join()
    second_best = evaluate(actor, 20, 22)
    evaluate(actor, 24, 26)
    bench.status_when(lambda s: actor.play(steps=0) and s.best and s.best.score.mean == 25)
    bench.stage.checkpoints.best().storage.write("weights.safetensors", b"rot")
    evaluate(actor, 1)
    bench.status_when(lambda status: status.counters.rollbacks)
    np.testing.assert_array_equal(bench.join(1).task.weights, second_best)


def test_a_stage_starts_from_its_parents_best_where_shapes_fit(bench):
    bench.start("parent", steps=200, eval_every=100)
    actor = bench.join(shapes=SHAPES | {"old": (2,)})
    actor.play(steps=0, functions=(7, 331))
    best = actor.layout.split(evaluate(actor, 9))
    evaluate(actor, 8)
    finish(bench, actor)
    bench.start("child", init_from="parent", learning_rate=0)
    actor = bench.join(shapes={"body": (3, 4), "head": (6,), "new": (1,)}, fresh_seed=1)
    expected = actor.layout.flatten(actor.layout.split(actor.fresh) | {"body": best["body"]})
    np.testing.assert_array_equal(actor.task.weights, expected)
    np.testing.assert_array_equal(actor.play().weights, expected)  # Its own rate is in force.
    transfer, first = bench.stop().transfer, bench.stage.checkpoints.all()[0]
    assert (transfer.copied, transfer.unused) == (("body",), ("old",))
    assert transfer.reset == {"head": "was 5, is 6", "new": "new"}
    assert first.manifest.functions_seen == (0, 7, 331)
    assert open_checkpoint(transfer.parent).is_pinned()
    np.testing.assert_array_equal(flat(first), expected)


def test_a_restart_goes_on_exactly_as_if_there_had_been_none(bench):
    gradients = np.random.default_rng(0).standard_normal((6, 17), np.float32)
    bench.start("whole")
    actor = bench.join()
    expected = [actor.play(gradient).weights for gradient in gradients][-1]
    bench.start("broken")
    actor = bench.join()
    for gradient in gradients[:3]:
        actor.play(gradient)
    bench.server.send_signal(signal.SIGTERM)
    with pytest.raises(ServerAwayError):  # And not the stage's end, which would send it away.
        while actor.play(steps=0, gradient=np.nan):
            bench.server.wait(120)
    bench.start_server()
    actor = bench.join(fresh_seed=1)
    weights = [actor.play(gradient).weights for gradient in gradients[3:]][-1]
    np.testing.assert_array_equal(weights, expected)


def test_a_killed_server_goes_on_from_its_newest_sound_checkpoint(bench):
    bench.start(checkpoint_seconds=0.1)
    actor = bench.join()
    for steps in (STEPS, 2 * STEPS):
        actor.play()
        wait_for(lambda n=steps: bench.stage.checkpoints.all()[-1].manifest.counters.steps == n)
    bench.server.kill()
    bench.server.wait()
    *_, sound, newest = bench.stage.checkpoints.all()
    newest.storage.write("weights.safetensors", b"torn")
    bench.start_server()
    np.testing.assert_array_equal(bench.join().task.weights, flat(sound))
    assert bench.stop().counters.steps == STEPS
    assert max(event.steps for event in bench.stage.history()) == STEPS


def test_a_last_evaluation_that_was_cut_short_is_asked_for_again(bench):
    bench.start(steps=100)
    weights = bench.join().play_until_evaluation(100).weights
    assert bench.stop().state == "interrupted"
    bench.start(steps=100)
    actor = bench.join()
    assert isinstance(actor.task, Evaluate)
    np.testing.assert_array_equal(actor.task.weights, weights)
    actor.score(1)
    assert finish(bench, actor).state == "succeeded"


def test_a_server_that_was_only_frozen_commits_nothing(bench):
    frozen = bench.start()
    bench.join().play()
    frozen.send_signal(signal.SIGSTOP)
    expired = Claim(**{**dict(bench.stage.writer.latest()), "expires": 1.0})
    write_record(bench.stage.writer.storage, "0001.json", expired)
    bench.start_server()
    bench.join().play(steps=3)
    assert bench.stop().counters.steps == 3
    before = bench.stage.checkpoints.all()
    frozen.send_signal(signal.SIGCONT)
    assert frozen.wait(120) == 1
    assert bench.stage.checkpoints.all() == before
    assert bench.stage.status().counters.steps == 3


def test_a_launchers_fault_is_the_servers_last_word(bench):
    bench.start()
    bench.join().play()
    bench.lease.release(fault="actor-0 died")
    status = bench.stop()
    assert (status.state, status.reason, status.saved_steps) == ("failed", "actor-0 died", STEPS)


def test_training_outlasts_a_storage_failure(bench):
    bench.start(checkpoint_seconds=0.1)
    actor = bench.join()
    assert actor.task
    blocked = bench.stage.storage.path / "history"
    bench.status_when(lambda status: status.saved_at and blocked.exists())
    blocked.rename(blocked.with_name("aside"))
    blocked.touch()
    wait_for(lambda: actor.play() and bench.stage.status().storage_failures)
    blocked.unlink()
    status = bench.stop()
    assert status.saved_steps == status.counters.steps > 0


def test_the_best_weights_outlive_the_loss_of_their_optimizer(bench):
    bench.start(eval_every=100)
    actor = bench.join()
    weights = actor.play_until_evaluation(100).weights
    actor.score(5)
    wait_for(lambda: actor.play(steps=0) and bench.stage.status().best)
    bench.stop()
    best = bench.stage.checkpoints.best()
    best.storage.delete("optimizer.safetensors")
    bench.start(eval_every=100)
    bench.join().play()
    assert bench.stop().best.checkpoint == best.name
    np.testing.assert_array_equal(flat(bench.stage.checkpoints.best()), weights)


def next_evaluation(actor):
    while isinstance(actor.task, Learn):
        actor.push(steps=0)
    return actor.task


def test_first_weights_that_training_only_harms_are_the_ones_handed_on(bench):
    bench.start(steps=100)
    actor = bench.join(first_score=169)
    evaluate(actor, 147)
    status = finish(bench, actor)
    assert (status.best.steps, status.best.score.mean, status.latest.score.mean) == (0, 169, 147)
    np.testing.assert_array_equal(flat(open_checkpoint(bench.stage.storage.location)), actor.fresh)


def test_a_collapse_rolls_back_to_the_first_weights(bench):
    bench.start(eval_every=100, rollback_patience=1)
    actor = bench.join(first_score=100)
    evaluate(actor, 1)
    bench.status_when(lambda status: status.counters.rollbacks)
    np.testing.assert_array_equal(next_learning(actor).weights, actor.fresh)


def next_learning(actor):
    """Its task may be from before the server's last move, so it takes one more."""
    return actor.play(np.nan, steps=0)


@pytest.mark.parametrize(
    ("gate", "reason"),
    [({"require": 20}, "10, is below the required 20"), ({"target": 20}, "budget")],
)
def test_a_lucky_evaluation_passes_no_gate_and_is_not_shown(bench, gate, reason):
    bench.start(steps=100, **gate)
    actor = bench.join(first_score=None)
    actor.score(0)
    chosen = actor.play_until_evaluation(100)
    actor.score(30)
    fresh = next_evaluation(actor)
    assert is_confirmation(fresh) and fresh.seed != chosen.seed
    np.testing.assert_array_equal(fresh.weights, chosen.weights)
    actor.score(8, 12)
    status = finish(bench, actor)
    assert reason in status.reason and status.best.confirmed
    assert (status.best.score.mean, status.best.score.error) == pytest.approx((10, 2 / 3**0.5))
    manifest = open_checkpoint(bench.stage.storage.location).manifest
    assert (manifest.score.mean, manifest.confirmed.mean) == (30, 10)


def test_evaluations_that_come_back_out_of_order_are_not_asked_for_again(bench):
    bench.start(steps=200, eval_every=100)
    slow = bench.join(0)
    slow.play_until_evaluation(100)
    fast = bench.join(1)
    evaluate(fast, 5)
    confirmation = fast.session.next_task()
    assert is_confirmation(confirmation)
    fast.session.submit(Evaluation([Episode(5, 1, 0)] * confirmation.episodes))
    time.sleep(1)  # Many of the server's looks at what is due.
    slow.score(3)
    assert finish(bench, fast).state == "succeeded"
    assert sorted(e.steps for e in bench.stage.history() if e.kind == "evaluation") == [0, 100, 200]


def test_an_evaluation_that_is_never_answered_goes_to_a_second_actor(bench, monkeypatch):
    monkeypatch.setattr("sc2agent.server.sessions.LEAST_DEADLINE_SECONDS", 0.5)
    bench.launch(steps=10_000, games_per_actor=1)
    bench.start_server_here()
    hung = bench.join(0)
    weights = hung.play_until_evaluation(10_000).weights
    second = bench.join(1)
    np.testing.assert_array_equal(second.task.weights, weights)
    second.score(3)
    assert second.task is None
    assert bench.stage.status().best.score.mean == 3


def test_weights_are_evaluated_with_only_the_functions_that_they_have_met(bench):
    bench.start(steps=100)
    actor = bench.join()
    actor.play(steps=0, functions=(0, 7, 331))
    assert actor.play_until_evaluation(100).functions == {0, 7, 331}


def test_the_server_tells_the_phase_the_anchor_and_the_teaching(bench):
    keys = {"teacher": "scripted", "imitation_share": 0.2, "value_warmup": 0.5, "anchor_weight": 1}
    for _ in range(2):  # A successor finds the anchor again.
        bench.start(steps=1000, eval_every=1000, **keys)
        actor = bench.join()
        if not bench.stage.status().saved_steps:
            assert (actor.task.phase, actor.task.anchor) == (Phase.IMITATION, "")
            imitator = evaluate(actor, 5, after=200)
            assert actor.play(steps=0).phase is Phase.WARMUP
            actor.play(steps=300)
        assert actor.task.phase is Phase.RL
        np.testing.assert_array_equal(flat(open_checkpoint(actor.task.anchor)), imitator)
        bench.stop()
    taught = [each.manifest.taught_on for each in bench.stage.checkpoints.all()]
    assert (taught[0], taught[-1]) == ((), ("MoveToBeacon",))


def test_the_newest_weights_outlive_the_loss_of_their_optimizer(bench):
    bench.start()
    weights = bench.join().play().weights
    bench.stop()
    bench.stage.checkpoints.all()[-1].storage.write("optimizer.safetensors", b"torn")
    bench.start()
    np.testing.assert_array_equal(bench.join().task.weights, weights)


def test_before_any_trained_weights_are_evaluated_a_stage_stands_for_its_newest(bench):
    bench.start()
    weights = bench.join().play().weights
    bench.status_when(lambda status: status.latest)
    bench.stop()
    np.testing.assert_array_equal(flat(open_checkpoint(bench.stage.storage.location)), weights)
