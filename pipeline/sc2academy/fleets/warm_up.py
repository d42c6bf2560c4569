"""Waiting for the simulator's kernels, so that each actor doesn't compile them for itself."""

import re
from collections.abc import Sequence
from contextlib import ExitStack

from sc2academy.fleets.protocol import FleetError, Notify
from sc2academy.processes.child import FROZEN_SECONDS, Child, fate, last_lines
from sc2academy.processes.template import SIMULATOR_IS_READY, Template
from sc2agent.settings import StageSettings

MOST_ATTEMPTS = 5
POLL_SECONDS = 0.05


def warm_up(actors: Template, stages: Sequence[StageSettings], notify: Notify) -> None:
    """The actors' template loads the kernels first, and compiles them if they are not cached."""
    if not any(stage.game == "sim" for stage in stages):
        return
    taught_maps = [stage.map for stage in stages if stage.is_taught_by_script]
    for _ in range(MOST_ATTEMPTS):
        if _await_simulator(actors, taught_maps, notify):
            return
        notify("Preparing the game again, since its process was frozen.")
    raise FleetError(f"Preparing the game was frozen {MOST_ATTEMPTS} times in a row.")


def _await_simulator(actors: Template, taught_maps: Sequence[str], notify: Notify) -> bool:
    """Returns False if the template was frozen, and has been ended."""
    child, second = actors.start(), None
    with ExitStack() as ending:
        while SIMULATOR_IS_READY not in (log := child.printed()):
            if child.wait(POLL_SECONDS) and SIMULATOR_IS_READY not in child.printed():
                cause = f"{fate(child.exit_code or 0)}:{last_lines(child.printed())}"
                raise FleetError(f"Preparing the game {cause}")
            if child.seconds_frozen() > FROZEN_SECONDS:
                actors.close()
                return False
            if second is None and " INFO Compiling " in log:
                notify("Compiling the simulator. That takes about a minute, the first time only.")
                ending.callback(actors.close)  # Or each copy would have the compiler's memory.
                # A second core compiles what actors would else compile one stage after another.
                second = Child("sc2academy.processes.warm_up_actor", taught_maps)
                ending.callback(second.end)  # Whatever it has not done, an actor will.
    for warning in re.findall(r" WARNING (.*)", log):
        notify(warning)
    return True
