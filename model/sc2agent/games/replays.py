"""Keeps either game's replays."""

import logging
from datetime import UTC, datetime

from sc2agent.storage import StorageError, open_storage

log = logging.getLogger(__name__)


def save_replay(location: str, replay: bytes, map: str, version: str, seed: int) -> None:
    """The file's name has the version, since only that one can play it, and the episode's seed."""
    name = f"{map}_{version}_{datetime.now(UTC):%Y%m%dT%H%M%SZ}_{seed:08x}.SC2Replay"
    try:
        open_storage(location).write(name, replay)
    except StorageError as error:
        log.warning("A replay is lost. %s", error)
