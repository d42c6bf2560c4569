"""What the server does with what actors send, over real gRPC."""

import grpc
import numpy as np
import psutil
import pytest
from tests.server.bench import SHAPES, STEPS

from sc2agent.actor.client import ActorRefusedError
from sc2agent.checkpoints import Layout
from sc2agent.errors import AcademyError
from sc2agent.results import Episode, Evaluation, Update
from sc2agent.server import training_pb2 as pb
from sc2agent.server import wire
from sc2agent.server.blocks import Blocks
from sc2agent.server.credentials import Credentials
from sc2agent.server.frames import CHUNK_BYTES, frames
from sc2agent.server.service import Service
from sc2agent.tasks import InitWeights, Learn


def test_a_gradient_is_clipped_applied_and_seen_by_the_next_actor(bench):
    bench.start(learning_rate=0.1, optimizer="rmsprop", beta2=0, optimizer_epsilon=1, clip_norm=2)
    first = bench.join()
    np.testing.assert_array_equal(first.task.weights, first.fresh)
    gradient, expected = np.zeros((2, first.layout.size), np.float32)
    gradient[3], expected[3] = 50, -0.1 * 2 / (2 + 1)
    after = first.play(gradient).weights
    np.testing.assert_allclose(after - first.fresh, expected, atol=1e-6)
    np.testing.assert_array_equal(bench.join(1, fresh_seed=1).task.weights, after)


def test_hyperparameters_travel_with_the_weights(bench):
    keys = {"exploration": "epsilon_greedy", "epsilon": 0.2, "epsilon_spread": 4, "actors": 2}
    bench.start(steps=100, eval_every=100, learning_rate=0.1, learning_rate_decay=1, **keys)
    first = bench.join(0)
    assert first.task.hyperparameters.epsilon == 0.2
    assert bench.join(1).task.hyperparameters.epsilon == 0.05
    assert first.play(steps=40).hyperparameters.learning_rate == pytest.approx(0.06)


def test_bad_and_stale_gradients_are_dropped_and_counted(bench):
    bench.start(max_staleness=2)
    fast = bench.join(0)
    for bad in (np.nan, np.inf):
        np.testing.assert_array_equal(fast.play(bad).weights, fast.fresh)
    slow = bench.join(1)
    assert slow.task
    for _ in range(3):
        weights = fast.play().weights
    np.testing.assert_array_equal(slow.play().weights, weights)
    assert (slow.play().weights != weights).all()
    counters = bench.stop().counters
    assert (counters.non_finite_gradients, counters.stale_gradients) == (2, 1)
    assert (counters.updates, counters.steps) == (4, 7 * STEPS)


@pytest.mark.parametrize(
    ("keys", "shares"),
    [({}, {0: 1, 2: 1, 8: 1, 32: 0.25}), ({"full_step_staleness": None}, {32: 1})],
)
def test_a_very_stale_gradient_takes_a_shorter_step(bench, keys, shares):
    sign_steps = {"optimizer": "rmsprop", "beta2": 0, "learning_rate": 1, "learning_rate_decay": 0}
    bench.start(max_staleness=99, **sign_steps, **keys)
    slow = bench.join(0)
    weights = slow.task.weights
    fast = bench.join(1)
    for staleness, share in shares.items():
        for _ in range(staleness):
            fast.play(0)
        before, weights = weights, slow.play(1).weights
        np.testing.assert_allclose(before - weights, share, rtol=1e-4)


def test_endless_non_finite_gradients_fail_the_stage(bench):
    bench.start()
    actor = bench.join()
    while actor.play(np.nan, steps=0):
        pass
    status = bench.stop()
    assert status.state == "failed"
    assert "not finite" in status.reason


def test_history_and_status_show_the_play(bench):
    bench.start(map="Simple64", games_per_actor=3)
    episodes = [Episode(1, 9, 1), Episode(-1, 9, -1), Episode(1, 9, 1)]
    bench.join().play(episodes=episodes, diagnostics={"approx_kl": 0.25})
    assert bench.stop().training_score == pytest.approx(1 / 3)
    start, progress, end = (e for e in bench.stage.history() if e.kind != "evaluation")
    assert (start.kind, progress.kind, end.kind) == ("start", "progress", "end")
    expected = {"episodes": 3, "win_rate": 2 / 3, "policy_loss": 0.5, "game_seconds": 0.1}
    expected |= {"score_error": 2 / 3, "approx_kl": 0.25, "staleness": 0}
    assert {key: progress.values[key] for key in expected} == pytest.approx(expected)


def test_it_listens_on_loopback_wants_the_token_and_stays_small(bench):
    server = psutil.Process(bench.start().pid)
    listening = {c.laddr.ip for c in server.net_connections() if c.status == psutil.CONN_LISTEN}
    assert listening <= {"127.0.0.1", "::ffff:127.0.0.1"}
    with pytest.raises(ActorRefusedError, match="token"):
        bench.join(token="wrong").session.next_task()
    actor = bench.join(shapes={"all": (300_000,)})
    for _ in range(200):
        actor.play()
    assert server.memory_info().rss < 260e6
    if hasattr(server, "memory_maps"):
        assert not [m for m in server.memory_maps() if "tensorflow" in m.path]
    bench.stop()
    token, run = bench.run.token().encode(), bench.run.storage.path
    assert [p.name for p in run.rglob("*.*") if p.is_file() and token in p.read_bytes()] == [
        "run.token"
    ]


def test_malformed_reports_are_refused_and_harm_nothing(bench):
    bench.start()
    good = bench.join()
    size, [hello] = good.task.weights.size, wire.hello("stage", 1, Layout(SHAPES))

    def update(size=size, blocks=b"\x01", **fields):
        head = pb.Result(update=pb.Update(**{"steps": 1, **fields}, blocks=blocks))
        return next(frames(head, [np.zeros(size, np.float32)]))

    streams = [
        [update()],
        wire.hello("another", 1, Layout(SHAPES)),
        wire.hello("stage", 1, Layout({"other": (17,)})),
        wire.hello("stage", 1, Layout({"huge": (2**31, 2**31)})),
        [hello, hello],
        [hello, b""],
        [hello, b"\xff" * 8],
        [hello, b"\xff\x01\x00\x00\x00"],
        [hello, update(size - 1)],
        [hello, update(size + 1)],
        [hello, update()[1:]],
        [hello, update(blocks=b"")],
        [hello, update(blocks=b"\x03")],
        [hello, update(episodes=[pb.Episode(score=np.nan)])],
        [hello, update(steps=2**31)],
        [hello, update(functions_seen=[573])],
        [hello, *wire.result_frames(Evaluation([Episode(99, 1, 0)]), Blocks(size))],
    ]
    with grpc.insecure_channel(bench.address, [("grpc.enable_http_proxy", 0)]) as channel:
        train = channel.stream_stream(wire.PATH)
        for stream in streams:
            with pytest.raises(grpc.RpcError) as refusal:
                list(train(iter(stream), metadata=[Credentials(bench.run.token()).header]))
            assert refusal.value.code() == grpc.StatusCode.INVALID_ARGUMENT
        oversized = [hello, bytes(4 * CHUNK_BYTES)]
        for stream, metadata, code in [
            (
                oversized,
                [Credentials(bench.run.token()).header],
                grpc.StatusCode.RESOURCE_EXHAUSTED,
            ),
            ([hello], [], grpc.StatusCode.UNAUTHENTICATED),
        ]:
            with pytest.raises(grpc.RpcError) as refusal:
                list(train(iter(stream), metadata=metadata))
            assert refusal.value.code() == code
    good.play()
    assert bench.stop().counters.steps == STEPS


@pytest.mark.parametrize("size", [10_000, 3_000_001])
def test_actors_keep_whole_weights_while_only_live_blocks_travel(bench, size):
    signs = {"optimizer": "rmsprop", "beta2": 0, "optimizer_epsilon": 1e-12, "clip_norm": None}
    bench.start(learning_rate=1, learning_rate_decay=0, **signs)
    first = bench.join(0, shapes={"all": (size,)})
    expected = first.task.weights
    actors = [first, bench.join(1, shapes={"all": (size,)})]
    parts = [slice(5, 9), slice(-size // 4, None), slice(0, 0), slice(size // 3, size // 2)]
    for turn, part in enumerate(2 * parts):
        gradient = np.zeros(size, np.float32)
        gradient[part] = 1
        expected = expected - gradient
        np.testing.assert_array_equal(actors[turn % 2].play(gradient).weights, expected)
    totals = bench.stop().totals
    assert totals["received_bytes"] < 4 * size * (1 + 8 * 0.5)  # With the fresh weights.


def test_an_actor_learns_from_whole_weights_after_an_evaluation_and_a_rollback(bench):
    bench.start(eval_every=100, rollback_patience=1)
    actor = bench.join(shapes={"all": (1000,)})
    first, last = np.eye(1000, dtype=np.float32)[[0, -1]]
    actor.play(first)
    best = actor.play_until_evaluation(steps=100, gradient=0).weights
    actor.score(10)
    generation = actor.play(last, steps=0).generation
    assert actor.play_until_evaluation(steps=100, gradient=0).weights[-1] != best[-1]
    actor.score(0)
    while isinstance(actor.task, Learn) and actor.task.generation == generation:
        actor.push(0, steps=0)
    np.testing.assert_array_equal(actor.task.weights, best)


def test_actors_that_leave_or_stay_put_no_traceback_in_the_log(bench):
    bench.start()
    shapes = {"all": (CHUNK_BYTES,)}
    staying = bench.join(0, shapes)
    staying.play()
    half_sent = next(wire.result_frames(Update(staying.fresh), Blocks(CHUNK_BYTES)))
    for index, sent in enumerate([[], [half_sent]], 1):
        leaving = bench.join(index, shapes)
        assert leaving.task
        leaving.session._outbox.put(iter(sent))
        staying.play()
        leaving.session.close()
    assert bench.stop().counters.updates == 3
    assert "left" in bench.server.printed() and "Traceback" not in bench.server.printed()


def test_a_port_that_is_taken_is_named(bench):
    bench.start()
    port = bench.stage.server_port()
    with pytest.raises(AcademyError, match=f"can't listen on 127.0.0.1:{port}"):
        Service(queue=None, credentials=Credentials("")).listen("127.0.0.1", port)


def test_another_actor_offers_weights_if_the_first_leaves(bench):
    bench.start()
    first = bench.join(0)
    assert isinstance(first.session.next_task(), InitWeights)
    second = bench.join(1, fresh_seed=1)
    first.session.close()
    np.testing.assert_array_equal(second.task.weights, second.fresh)


@pytest.mark.parametrize("size", [3_000_001, pytest.param(67_500_000, marks=pytest.mark.slow)])
def test_large_vectors_arrive_bit_for_bit(bench, size):
    bench.start(
        optimizer="rmsprop", beta2=0, optimizer_epsilon=1e-12, learning_rate=1, clip_norm=None
    )
    actor = bench.join(shapes={"dense": (size,)})
    assert np.array_equal(actor.task.weights, actor.fresh)
    signs = np.sign(actor.fresh[::-1])
    assert np.array_equal(actor.play(signs).weights, actor.fresh - signs)
