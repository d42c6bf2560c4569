"""Trains on a scenario from Python, with pysc2's scripted agent as the teacher."""

import sc2academy
from sc2agent.agents import evaluate_agent

stage = {"name": "ambush", "map": "ambush.yaml", "steps": "12k"}
teacher = "pysc2.agents.scripted_agent:DefeatRoaches"
summary = sc2academy.train({"stages": [stage]}, out="runs/ambush", teacher=teacher)

history = sc2academy.read_history("runs/ambush")
print(history[history.kind == "evaluation"][["steps", "mean"]])
for agent in ("random", summary.stages[0].checkpoint):
    print(agent, evaluate_agent(agent, "ambush.yaml").evaluation.mean)
