"""A process's log: text on a terminal and, in a pod, a JSON object on each line."""

import json
import logging
import os
import sys
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

FORMAT_VARIABLE = "SC2ACADEMY_LOG_FORMAT"  # `json`, or anything else for text.
#: Kubernetes mounts this file, and keeps what is in it in the status of a pod that has ended.
TERMINATION_LOG = Path("/dev/termination-log")

_labels: dict[str, object] = {}


class _JsonFormatter(logging.Formatter):
    """Cloud Logging reads these names. A traceback in `message` reaches Error Reporting."""

    def format(self, record: logging.LogRecord) -> str:
        time = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")
        line = {"time": time, "severity": record.levelname, "message": super().format(record)}
        return json.dumps(line | _labels)


def is_json() -> bool:
    return os.environ.get(FORMAT_VARIABLE, "").lower() == "json"


def set_up() -> None:
    handler, as_text = logging.StreamHandler(), "%(asctime)s %(levelname)s %(message)s"
    handler.setFormatter(_JsonFormatter() if is_json() else logging.Formatter(as_text))
    logging.basicConfig(handlers=[handler], force=is_json())  # Kubeflow's executor has its own.
    logging.captureWarnings(is_json())
    for package in ("sc2agent", "sc2academy"):
        logging.getLogger(package).setLevel(logging.INFO)


def label(**labels: object) -> None:
    """Adds fields to every later line of JSON."""
    _labels.update(labels)


def last_words(text: str) -> None:
    """Says why this process ends."""
    if not is_json():
        return print(text, file=sys.stderr)
    logging.getLogger("sc2agent").error("%s", text)
    with suppress(OSError), TERMINATION_LOG.open("r+") as file:
        file.write(text)
    return None


def as_text(log: str) -> str:
    """For a person. Lines that are not ours, such as TensorFlow's, stay as they are."""
    return "".join(map(_line_as_text, log.splitlines(keepends=True)))


def _line_as_text(line: str) -> str:
    with suppress(ValueError, KeyError, TypeError):
        return "{time} {severity} {message}\n".format_map(json.loads(line))
    return line
