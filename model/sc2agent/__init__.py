"""What runs in a training process: games, networks, algorithms, the server and checkpoints.

Importing this package also makes pysc2 importable. It loads neither pysc2 nor TensorFlow.
"""

from typing import TYPE_CHECKING

from sc2sim import compat

if TYPE_CHECKING:
    from sc2agent.agents.pysc2_agent import Pysc2Agent

__all__ = ["load_agent"]

compat.install()


def load_agent(
    agent: str, *, seed: int | None = None, seen_functions: bool = False
) -> "Pysc2Agent":
    """A pysc2 agent, with the `interface_format` and `step_mul` to build its SC2Env with.

    `agent` is what `sc2academy eval` takes, such as RUN/STAGE. Actions are sampled, from `seed` if
    given. It calls only the functions that it was offered in training, whatever
    `seen_functions` says.
    """
    from sc2agent.agents.pysc2_agent import load

    return load(str(agent), seed, seen_functions)
