"""History as TensorBoard reads it. Needs no TensorFlow, which a server doesn't load."""

import io
from collections.abc import Iterable, Iterator, Sequence

from tensorboard.compat.proto import event_pb2, summary_pb2
from tensorboard.summary.writer.record_writer import RecordWriter

from sc2agent.runs.event import Event

# TensorBoard groups charts by the part before the slash.
_PROGRESS_TAGS = {
    "score": "score/training",
    "score_error": "score_error/training",
    "win_rate": "win_rate/training",
    "entropy_loss": "learning/entropy",
    "approx_kl": "learning/approx_kl",
    "clip_fraction": "learning/clip_fraction",
    "explained_variance": "learning/explained_variance",
    "gradient_norm": "learning/gradient_norm",
    "critic_gradient_norm": "learning/critic_gradient_norm",
    "learning_rate": "learning/learning_rate",
    "rollbacks": "learning/rollbacks",
}
#: The group of each figure of an evaluation or a confirmation. These depend on the game.
_SCORE_GROUPS = {
    "mean": "score",
    "error": "score_error",
    "win_rate": "win_rate",
    "win_rate_error": "win_rate_error",
}


def event_file(events: Sequence[Event], game: str) -> bytes:
    """One file's content. The tag of a score ends with its game."""
    content = io.BytesIO()
    writer = RecordWriter(content)
    header = event_pb2.Event(wall_time=events[0].time, file_version="brain.Event:2")
    for message in (header, *_messages(events, game)):
        writer.write(message.SerializeToString())
    return content.getvalue()


def _messages(events: Iterable[Event], game: str) -> Iterator[event_pb2.Event]:
    for event in events:
        if event.kind == "start":  # Makes TensorBoard forget the steps that a crash undid.
            start = event_pb2.SessionLog(status=event_pb2.SessionLog.START)
            yield event_pb2.Event(wall_time=event.time, step=event.steps + 1, session_log=start)
        elif values := [
            summary_pb2.Summary.Value(tag=tag, simple_value=value)
            for name, value in event.values.items()
            if (tag := _tag(event, name, game))
        ]:
            summary = summary_pb2.Summary(value=values)
            yield event_pb2.Event(wall_time=event.time, step=event.steps, summary=summary)


def _tag(event: Event, name: str, game: str) -> str | None:
    if event.kind in ("evaluation", "confirmation"):
        return f"{_SCORE_GROUPS[name]}/{event.kind}_{game}" if name in _SCORE_GROUPS else None
    if event.kind != "progress":
        return None
    if tag := _PROGRESS_TAGS.get(name):
        return f"{tag}_{game}" if tag.partition("/")[0] in _SCORE_GROUPS.values() else tag
    if name.startswith("entropy_"):
        return f"entropy/{name.removeprefix('entropy_')}"
    return f"loss/{name.removesuffix('_loss')}" if name.endswith("_loss") else f"fleet/{name}"
