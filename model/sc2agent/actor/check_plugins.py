"""Finds what is wrong with a stage's plug-ins, before any actor starts."""

from sc2agent import plugins
from sc2agent.actor.reward_terms import find_term
from sc2agent.runtime import set_tensorflow_options
from sc2agent.settings import StageSettings
from sc2sim.interface import Interface


def check_plugins(stage: StageSettings) -> None:
    """Imports them. TensorFlow and pysc2 are loaded only where they are needed."""
    set_tensorflow_options(stage.network)
    plugins.import_modules(stage.modules)
    if plugins.is_plugin(stage.network):
        from sc2agent.networks.plugin import find_body

        find_body(stage)
    if plugins.is_plugin(stage.algorithm):
        from sc2agent.algorithms import find_algorithm

        find_algorithm(stage)
    if stage.teacher and stage.is_taught_by_code:
        from sc2agent.agents.foreign import format_for

        format_for(stage.teacher, Interface(stage.screen, stage.minimap))
    for name in stage.reward_terms:
        find_term(name)
