"""What both ends of the connection share: its options, and how values become messages."""

import math
from collections.abc import Iterable, Iterator
from typing import TypeVar

import numpy as np

from sc2agent.checkpoints import Layout, Vector
from sc2agent.results import Episode, Evaluation, Update
from sc2agent.server import training_pb2 as pb
from sc2agent.server.sessions import ProtocolError
from sc2agent.settings import Hyperparameters
from sc2agent.tasks import Evaluate, InitWeights, Learn, Phase, Result, Task
from sc2sim.actions import FUNCTIONS

CHUNK_BYTES = 2**21  # Well under gRPC's limit of 4 MiB a message.
MOST_WEIGHTS = 2**29
MOST_STEPS = 2**22  # The most games an actor can have, times the longest unroll.

#: Pings find a peer that is frozen or cut off within half a minute, however long a task takes.
KEEPALIVE = [
    ("grpc.keepalive_time_ms", 10_000),
    ("grpc.keepalive_timeout_ms", 20_000),
    ("grpc.http2.ping_timeout_ms", 20_000),
    ("grpc.http2.max_pings_without_data", 0),
    ("grpc.http2.max_ping_strikes", 0),
]

Message = TypeVar("Message", pb.Result, pb.Task)


def credentials(token: str) -> tuple[str, str]:
    return "authorization", f"Bearer {token}"


def with_vector(head: Message, vector: Vector) -> Iterator[Message]:
    """The messages that carry `head` and a vector."""
    data = np.ascontiguousarray(vector, "<f4").view(np.uint8)
    head.vector_bytes = data.size
    head.chunk = data[:CHUNK_BYTES].tobytes()
    yield head
    for start in range(CHUNK_BYTES, data.size, CHUNK_BYTES):
        yield type(head)(chunk=data[start : start + CHUNK_BYTES].tobytes())


def read_vector(head: Message, following: Iterator[Message], size: int) -> Vector:
    """The vector of `size` numbers that `head` begins."""
    if head.vector_bytes != 4 * size:
        raise ProtocolError(f"Expected a vector of {4 * size} bytes, not {head.vector_bytes}.")
    vector = np.empty(size, "<f4")
    unfilled, chunk = vector.view(np.uint8), head.chunk
    while True:
        if not 0 < len(chunk) <= unfilled.size:
            raise ProtocolError("A vector's chunks don't add up to its length.")
        unfilled[: len(chunk)] = np.frombuffer(chunk, np.uint8)
        unfilled = unfilled[len(chunk) :]
        if not unfilled.size:
            return vector
        message = next(following, None)
        chunk = message.chunk if message and not message.WhichOneof("kind") else b""


def hello(stage: str, index: int, layout: Layout) -> pb.Result:
    shapes = {name: pb.Shape(sides=shape) for name, shape in layout.shapes.items()}
    return pb.Result(hello=pb.Hello(stage=stage, index=index, shapes=shapes))


def read_layout(message: pb.Hello) -> Layout:
    layout = Layout({name: tuple(shape.sides) for name, shape in message.shapes.items()})
    if not 0 < layout.size <= MOST_WEIGHTS:
        raise ProtocolError(f"A network has from 1 to {MOST_WEIGHTS} weights, not {layout.size}.")
    return layout


def task_messages(task: Task) -> Iterable[pb.Task]:
    match task:
        case InitWeights():
            return [pb.Task(init_weights=pb.InitWeights())]
        case Learn():
            learn = pb.Learn(
                hyperparameters=task.hyperparameters.model_dump(),
                phase=task.phase,
                generation=task.generation,
                opponent=task.opponent,
                anchor=task.anchor,
                unit_bonus=task.unit_bonus,
            )
            return with_vector(pb.Task(learn=learn), task.weights)
        case Evaluate():
            functions = () if task.functions is None else {0, *task.functions}
            evaluate = pb.Evaluate(
                episodes=task.episodes, seed=task.seed, opponent=task.opponent, functions=functions
            )
            return with_vector(pb.Task(evaluate=evaluate), task.weights)


def read_task(head: pb.Task, following: Iterator[pb.Task], size: int) -> Task:
    if head.HasField("init_weights"):
        return InitWeights()
    weights = read_vector(head, following, size)
    if head.HasField("evaluate"):
        asked = head.evaluate
        functions = frozenset(asked.functions) or None
        return Evaluate(weights, asked.episodes, asked.seed, asked.opponent, functions)
    learn = head.learn
    return Learn(
        weights,
        Hyperparameters(**learn.hyperparameters),
        Phase(learn.phase),
        learn.generation,
        learn.opponent,
        learn.anchor,
        dict(learn.unit_bonus),
    )


def result_messages(result: Result) -> Iterable[pb.Result]:
    match result:
        case Update():
            fields = dict(vars(result))
            fields["episodes"] = _episode_messages(result.episodes)
            gradient = fields.pop("gradient")
            return with_vector(pb.Result(update=pb.Update(**fields)), gradient)
        case Evaluation():
            evaluation = pb.Evaluation(
                episodes=_episode_messages(result.episodes),
                game_version=result.game_version,
                behaviour=result.behaviour,
            )
            return [pb.Result(evaluation=evaluation)]
        case _:
            return with_vector(pb.Result(weights=pb.Weights()), result)


def read_result(head: pb.Result, following: Iterator[pb.Result], size: int) -> Result:
    match head.WhichOneof("kind"):
        case "weights":
            return read_vector(head, following, size)
        case "update":
            return _read_update(head.update, read_vector(head, following, size))
        case "evaluation":
            return _read_evaluation(head.evaluation)
    raise ProtocolError("Expected a result.")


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
