"""From the AGENT that a user names to something that plays."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Protocol

from sc2agent import plugins
from sc2agent.agents.mixed import MixedAgent
from sc2agent.agents.protocol import Agent
from sc2agent.agents.uniform import RandomAgent
from sc2agent.checkpoints import Checkpoint, open_checkpoint
from sc2agent.checkpoints.manifest import StoredGame
from sc2agent.checkpoints.mixture import Mixture
from sc2agent.checkpoints.pretrained import location_of
from sc2agent.errors import BadInputError
from sc2agent.runs.teaching import taught_on
from sc2agent.scripts import Opening, is_scripted, opening_of
from sc2agent.storage import open_storage
from sc2sim.actions import FUNCTIONS
from sc2sim.interface import Interface


class AgentBuilder(Protocol):
    def __call__(self, num_envs: int, seed: int, resolution: Interface | None = None) -> Agent:
        """`resolution` is the game's, if the agent doesn't get to choose it."""


@dataclass(frozen=True)
class NamedAgent:
    """An agent that has been found and verified, but not yet built."""

    build: AgentBuilder
    network: str | None = None
    step_mul: int | None = None  # The pace at which it learned.
    functions: tuple[str, ...] | None = None  # The list that it is held to.
    game_version: str | None = None  # Of the StarCraft II on which it was last scored.
    taught_on: tuple[str, ...] | None = ()  # As in a manifest.
    trained_on: StoredGame | None = None
    race: str | None = None  # The one that it is for, if it isn't for any.


def is_code(agent: str) -> bool:
    """Whether an AGENT is a class. A folder of that name comes first."""
    return plugins.is_plugin(agent) and not Path(agent).exists()


def is_stored(agent: str) -> bool:
    """Whether an AGENT has weights."""
    return not (agent.casefold() == "random" or is_scripted(agent) or is_code(agent))


def import_agents(*typed: str | None) -> None:
    """Imports the modules of those of a user's AGENTs that are classes."""
    plugins.import_modules(plugins.module_of(each) for each in typed if each and is_code(each))


def find_agent(name: str, seen_functions: bool = False, map: str = "") -> NamedAgent:
    """`name` is `random`, `scripted`, `pretrained:NAME`, a checkpoint, RUN/STAGE or `module:Name`.

    A stage stands for its best checkpoint, and a league's for its Nash mixture. `scripted` is the
    teacher of `map`. A network calls only the functions that it was offered in training, which
    `seen_functions` lists in the result.
    """
    word = name if is_code(name) else name.casefold()
    if seen_functions and not is_stored(name):
        raise BadInputError(f"The {word} agent was never trained, so it has seen no functions.")
    if is_code(name):
        from sc2agent.agents.foreign import ForeignAgent, find_agent_class  # Loads pysc2.

        step_mul = getattr(find_agent_class(name), "step_mul", None)
        return NamedAgent(partial(ForeignAgent, name), step_mul=step_mul)
    if not is_stored(name):
        if word == "random":
            return NamedAgent(RandomAgent)
        try:
            build = partial(_build_teacher, map, opening_of(name, map))
            return NamedAgent(build, race="terran" if ":" in name else None)
        except ValueError as error:
            raise BadInputError(str(error)) from None
    if mixture := Mixture.find(open_storage(location_of(name))):
        drawn = [(mixture.player(each), w) for each, w in mixture.index.weights.items() if w]
    else:
        drawn = [(open_checkpoint(name), 1.0)]
    manifest = drawn[0][0].manifest
    functions = manifest.functions
    if seen_functions:
        functions = tuple(FUNCTIONS[id].name for id in sorted(manifest.playable_functions or ()))
    return NamedAgent(
        partial(_build_checkpoints, drawn),
        manifest.network.spec().network,
        manifest.game.step_mul,
        functions or None,
        manifest.score.game_version if manifest.score else None,
        taught_on(drawn[0][0]),
        manifest.game,
        manifest.game.race,
    )


def _build_teacher(
    map: str, opening: Opening, num_envs: int, seed: int, resolution: Interface | None = None
) -> Agent:
    from sc2agent.agents.scripted import ScriptedAgent  # Loads numba.

    return ScriptedAgent(map, num_envs, resolution, opening)


def _build_checkpoints(
    drawn: list[tuple[Checkpoint, float]],
    num_envs: int,
    seed: int,
    resolution: Interface | None = None,
) -> Agent:
    from sc2agent.agents.trained import FrozenAgent  # Loads numba.

    checkpoints, weights = zip(*drawn, strict=True)
    members = [FrozenAgent(each, num_envs, seed, resolution) for each in checkpoints]
    return members[0] if len(members) == 1 else MixedAgent(members, weights, seed)
