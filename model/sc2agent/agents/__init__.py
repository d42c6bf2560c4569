"""Whatever can play. TensorFlow is loaded only for the paper's networks."""

from sc2agent.agents.judging import Report, evaluate_agent

__all__ = ["Report", "evaluate_agent"]
