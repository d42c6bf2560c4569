"""Names, labels and arguments that Kubernetes accepts, whatever a run or stage is called."""

import hashlib
import re

APP = {"app.kubernetes.io/name": "sc2academy"}
ROLE = "app.kubernetes.io/component"
RUN = "sc2academy/run"
STAGE = "sc2academy/stage"
STAGE_ID = "sc2academy/stage-id"  # Tells apart all that the two above can't.
LAUNCH = "sc2academy/launch"  # One launcher's turn at a stage.
POST = "sc2academy/post"  # `server` or `actor-N`: the place that one pod after another fills.
PIPELINE_RUN = "sc2academy/pipeline-run"


def slug(text: str, longest: int = 63) -> str:
    """The text as a DNS label. Different texts may give the same one."""
    return re.sub(r"[^a-z0-9]+", "-", text.lower())[:longest].strip("-") or digest(text)[:6]


def digest(*texts: str) -> str:
    return hashlib.sha256("\0".join(texts).encode(errors="replace")).hexdigest()[:20]


def literal_json(text: str) -> str:
    """The same JSON, in a form that reaches a step unchanged as its argument.

    Kubeflow would expand {{...}}, and Kubernetes $(NAME). In JSON both can only be in a string.
    """
    return text.replace("{{", r"\u007b\u007b").replace("$", r"\u0024")
