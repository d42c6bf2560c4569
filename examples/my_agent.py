"""A pysc2 agent that shoots at the weakest enemy. It can play, or be a stage's `teacher`.

sc2academy eval my_agent:FocusFire --map 5m_vs_6m --episodes 10
"""

from pysc2.agents.base_agent import BaseAgent
from pysc2.env.environment import TimeStep
from pysc2.lib.actions import FUNCTIONS, FunctionCall
from pysc2.lib.features import PlayerRelative


class FocusFire(BaseAgent):
    def step(self, obs: TimeStep) -> FunctionCall:
        super().step(obs)
        seen = obs.observation
        enemies = [unit for unit in seen.feature_units if unit.alliance == PlayerRelative.ENEMY]
        if FUNCTIONS.Attack_screen.id not in seen.available_actions or not enemies:
            return FUNCTIONS.no_op()
        target = min(enemies, key=lambda unit: (unit.health, unit.x))
        return FUNCTIONS.Attack_screen("now", (target.x, target.y))
