"""Runs in a folder on a volume, which the launcher and the pods must both be able to write."""

import os
from pathlib import Path

from sc2academy.fleets.kubernetes.settings import PodSettings
from sc2agent.errors import AcademyError, BadInputError
from sc2agent.runs import Assignment

IMAGE_USER = 10001


def check_reach(location: str, pods: PodSettings) -> None:
    is_mounted = pods.volume_claim and Path(location).is_relative_to(pods.volume_path)
    if _is_folder(location) and not is_mounted:
        raise BadInputError(
            f"Pods can't see the folder {location}. Use gs://BUCKET/RUN or s3://BUCKET/RUN, or set "
            "volume_claim, and as volume_path the place where that volume is mounted here."
        )


def pod_user(location: str) -> dict[str, int]:
    """Whom the pods must run as: the launcher's user, unless that is root."""
    if not _is_folder(location):
        return {}
    user, group = (os.getuid(), os.getgid()) if os.getuid() else (IMAGE_USER, IMAGE_USER)
    return {"runAsUser": user, "runAsGroup": group}


def hand_over(assignment: Assignment) -> None:
    """Gives the pods' user what a root launcher has written for them."""
    if not _is_folder(assignment.location) or os.getuid():
        return
    run, stage = Path(assignment.location), Path(assignment.stage.storage.location)
    try:
        for path in (*run.glob("run.*"), stage, *stage.rglob("*")):
            os.lchown(path, IMAGE_USER, IMAGE_USER)
    except PermissionError as error:
        raise AcademyError(f"Can't give {error.filename} to the pods' user.") from None


def _is_folder(location: str) -> bool:
    return "://" not in location
