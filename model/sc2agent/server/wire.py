"""What both ends of the connection share: its options, and how values become messages."""

import math
from collections.abc import Iterable, Iterator
from functools import lru_cache

import numpy as np

from sc2agent.checkpoints import Layout, Vector
from sc2agent.results import Episode, Evaluation, Update
from sc2agent.server import training_pb2 as pb
from sc2agent.server.blocks import MOST_BLOCKS, Blocks
from sc2agent.server.frames import Incoming, frames
from sc2agent.server.sessions import ProtocolError
from sc2agent.server.store import PolicyVersion
from sc2agent.settings import Hyperparameters
from sc2agent.tasks import Evaluate, InitWeights, Learn, Phase, Result, Task
from sc2agent.timeouts import scaled
from sc2sim.actions import FUNCTIONS

SERVICE, METHOD = "sc2academy.v2.ParameterServer", "Train"
PATH = f"/{SERVICE}/{METHOD}"
MOST_WEIGHTS = 2**29
MOST_STEPS = 2**22  # The most games an actor can have, times the longest unroll.

OPTIONS = [
    # Pings find a peer that is frozen or cut off within half a minute, however long a task takes.
    ("grpc.keepalive_time_ms", round(scaled(10_000))),
    ("grpc.keepalive_timeout_ms", round(scaled(20_000))),
    ("grpc.http2.ping_timeout_ms", round(scaled(20_000))),
    ("grpc.http2.max_pings_without_data", 0),
    ("grpc.http2.max_ping_strikes", 0),
    # A chunk goes in one piece, and no pings are spent on measuring the link.
    ("grpc.http2.bdp_probe", 0),
    ("grpc.http2.lookahead_bytes", 2**22),
    ("grpc.http2.max_frame_size", 2**22),
    ("grpc.http2.write_buffer_size", 2**22),
]


def hello(stage: str, index: int, layout: Layout) -> Iterator[bytes]:
    shapes = {name: pb.Shape(sides=shape) for name, shape in layout.shapes.items()}
    return frames(pb.Result(hello=pb.Hello(stage=stage, index=index, shapes=shapes)))


def read_layout(message: pb.Hello) -> Layout:
    layout = Layout({name: tuple(shape.sides) for name, shape in message.shapes.items()})
    if not 0 < layout.size <= MOST_WEIGHTS:
        raise ProtocolError(f"A network has from 1 to {MOST_WEIGHTS} weights, not {layout.size}.")
    return layout


def base_frames(base: Vector) -> Iterator[bytes]:
    return frames(pb.Task(base=pb.Weights()), [base])


def task_frames(task: InitWeights | PolicyVersion | Evaluate) -> Iterator[bytes]:
    match task:
        case InitWeights():
            return frames(pb.Task(init_weights=pb.InitWeights()))
        case PolicyVersion(packed=packed):
            learn = pb.Learn(
                hyperparameters=vars(packed.hyperparameters),
                phase=packed.phase,
                generation=packed.generation,
                opponent=packed.opponent,
                anchor=packed.anchor,
                unit_bonus=packed.unit_bonus,
                opening=packed.opening,
                lineage=packed.lineage,
                blocks=_bitmap(task.live),
            )
            return frames(pb.Task(learn=learn), [packed.weights])
        case Evaluate():
            functions = () if task.functions is None else {0, *task.functions}
            evaluate = pb.Evaluate(
                episodes=task.episodes, seed=task.seed, opponent=task.opponent, functions=functions
            )
            return frames(pb.Task(evaluate=evaluate), [task.weights])


def read_task(first: bytes, following: Iterator[bytes], weights: Vector) -> tuple[Task, Blocks]:
    """Brings `weights` up to date, as the task's. Also returns the blocks that are live."""
    message = Incoming(pb.Task, first, following)
    match message.head.WhichOneof("kind"):
        case "init_weights":
            return InitWeights(), Blocks(weights.size)
        case "base":
            message.read_into([weights])
            return read_task(next(following, b""), following, weights)
        case "evaluate":
            message.read_into([weights])
            return _read_evaluate(message.head.evaluate, weights), Blocks(weights.size)
        case "learn":
            live = _read_blocks(message.head.learn.blocks, weights.size)
            message.read_into(live.views(weights))
            return _read_learn(message.head.learn, weights), live
    raise ProtocolError("Expected a task.")


def result_frames(result: Result, live: Blocks) -> Iterator[bytes]:
    """A gradient keeps all `live` blocks, even those that are zero: the server packs it so."""
    match result:
        case Update():
            fields = dict(vars(result))
            fields["episodes"] = _episode_messages(result.episodes)
            gradient = np.ascontiguousarray(fields.pop("gradient"), "<f4")
            blocks = live.covering(gradient)
            update = pb.Update(**fields, blocks=_bitmap(blocks))
            return frames(pb.Result(update=update), blocks.views(gradient))
        case Evaluation():
            evaluation = pb.Evaluation(
                episodes=_episode_messages(result.episodes),
                game_version=result.game_version,
                behaviour=result.behaviour,
            )
            return frames(pb.Result(evaluation=evaluation))
        case _:
            return frames(pb.Result(weights=pb.Weights()), [np.ascontiguousarray(result, "<f4")])


def read_result(
    first: bytes, following: Iterator[bytes], size: int
) -> tuple[Result, Blocks | None]:
    """An update's gradient stays packed, and comes with its blocks."""
    message = Incoming(pb.Result, first, following)
    match message.head.WhichOneof("kind"):
        case "weights":
            return message.vector(size), None
        case "update":
            blocks = _read_blocks(message.head.update.blocks, size)
            return _read_update(message.head.update, message.vector(blocks.packed_size)), blocks
        case "evaluation":
            return _read_evaluation(message.head.evaluation), None
    raise ProtocolError("Expected a result.")


def _bitmap(blocks: Blocks) -> bytes:
    return blocks.bits.to_bytes(MOST_BLOCKS // 8, "little")


@lru_cache(maxsize=16)  # Nearly every message has the same.
def _read_blocks(bitmap: bytes, size: int) -> Blocks:
    bits = int.from_bytes(bitmap, "little")
    if bits > Blocks.all(size).bits:
        raise ProtocolError("A block lies past the vector's end.")
    return Blocks(size, bits)


def _read_evaluate(message: pb.Evaluate, weights: Vector) -> Evaluate:
    functions = frozenset(message.functions) or None
    return Evaluate(weights, message.episodes, message.seed, message.opponent, functions)


def _read_learn(message: pb.Learn, weights: Vector) -> Learn:
    return Learn(
        weights,
        Hyperparameters(**message.hyperparameters),
        Phase(message.phase),
        message.generation,
        message.opponent,
        message.anchor,
        dict(message.unit_bonus),
        message.opening,
        message.lineage,
    )


def _read_update(message: pb.Update, gradient: Vector) -> Update:
    if max(message.steps, message.finished) > MOST_STEPS:
        raise ProtocolError(f"An unroll has at most {MOST_STEPS} steps, not {message.steps}.")
    if max(message.functions_seen, default=0) >= len(FUNCTIONS):
        raise ProtocolError(f"There is no function {max(message.functions_seen)}.")
    return Update(
        gradient=gradient,
        steps=message.steps,
        finished=message.finished,
        episodes=_read_episodes(message.episodes),
        losses=dict(message.losses),
        diagnostics=dict(message.diagnostics),
        seconds=dict(message.seconds),
        functions_seen=frozenset(message.functions_seen),
        game_restarts=message.game_restarts,
        rehearsed=message.rehearsed,
    )


def _read_evaluation(message: pb.Evaluation) -> Evaluation:
    if not all(map(math.isfinite, message.behaviour.values())):
        raise ProtocolError("A figure of behaviour is not finite.")
    episodes, version = _read_episodes(message.episodes), message.game_version or None
    return Evaluation(episodes, version, behaviour=dict(message.behaviour))


def _read_episodes(messages: Iterable[pb.Episode]) -> list[Episode]:
    episodes = [Episode(each.score, each.steps, each.outcome, each.opponent) for each in messages]
    if not all(math.isfinite(episode.score) for episode in episodes):
        raise ProtocolError("An episode's score is not finite.")
    return episodes


def _episode_messages(episodes: Iterable[Episode]) -> list[pb.Episode]:
    return [pb.Episode(**vars(episode)) for episode in episodes]
