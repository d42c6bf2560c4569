"""Stable-Baselines3's maskable PPO learns MoveToBeacon. It needs sb3-contrib."""

import gymnasium
import torch
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.evaluation import evaluate_policy
from stable_baselines3.common.env_util import make_vec_env


def make() -> gymnasium.Env:
    return gymnasium.make("sc2sim.gym:sc2sim/MoveToBeacon-v0", flat=True)


torch.set_num_threads(1)  # The network is too small to gain from more.
envs = make_vec_env(make, n_envs=16, seed=0)
settings = {"n_steps": 32, "batch_size": 256, "n_epochs": 4, "learning_rate": 3e-3, "gamma": 0.9}
model = MaskablePPO("MlpPolicy", envs, seed=0, **settings).learn(40_000)
mean, deviation = evaluate_policy(model, envs, n_eval_episodes=16, deterministic=False)
print(f"MoveToBeacon, in the simulator: {mean:.1f}")
