"""Runs Sample Factory until it reaches the goal, or the time limit."""

import logging
import math
import statistics
import sys
import tempfile
import time
import warnings
from argparse import Namespace
from collections import deque

import torch
from benchmarks.peer.environment import Games
from benchmarks.peer.model import Policy
from benchmarks.peer.settings import DISCOUNTS, MODES, PPO, SETTINGS
from sample_factory.algo.runners import runner as runners
from sample_factory.algo.utils.context import global_model_factory
from sample_factory.algo.utils.env_info import extract_env_info
from sample_factory.algo.utils.make_env import make_env_func_batched
from sample_factory.algo.utils.misc import EPISODIC, ExperimentStatus
from sample_factory.cfg.arguments import parse_full_cfg, parse_sf_args
from sample_factory.envs.env_utils import register_env
from sample_factory.train import make_runner
from sample_factory.utils.utils import log

from sc2agent.server.statistics import EPISODES  # The window of our own training score.

PROGRESS_SECONDS = 10


class Judge:
    """Hears of every finished episode, and stops the runner."""

    def __init__(self, goal: float, started: float, limit: float) -> None:
        self._goal, self._started, self._limit = goal, started, limit
        self._scores: deque[float] = deque(maxlen=EPISODES)
        self._best, self._first_step, self._shown = -math.inf, math.inf, started
        self.verdict: str | None = None

    def hear(self, runner: runners.Runner, message: dict, policy: int) -> None:
        if self.verdict:
            return
        now, steps = time.time(), runner.env_steps.get(policy, 0)
        self._first_step = min(self._first_step, message[EPISODIC]["first_step"])
        self._scores.extend(message[EPISODIC]["score"].tolist())
        mean, seconds = statistics.fmean(self._scores), now - self._started
        if len(self._scores) == EPISODES:
            self._best = max(self._best, mean)
        if now - self._shown >= PROGRESS_SECONDS:
            self._shown = now
            print(f"{seconds:.0f} s, {steps:,} steps: {mean:.1f}", file=sys.stderr)
        if self._best >= self._goal or seconds >= self._limit:
            reached = "reached" if self._best >= self._goal else "did not reach"
            stepping = now - self._first_step
            self.verdict = (
                f"{reached} {self._goal:g} in {seconds:.1f} s from the start, "
                f"{stepping:.1f} s from the first step\n"
                f"{steps:,} steps, {steps / stepping:,.0f} steps/s, "
                f"best mean of {EPISODES} training episodes {self._best:.1f}"
            )
            runner.cfg.train_for_seconds = -1  # It looks after each batch.


def configure(options: Namespace, overrides: list[str], folder: str) -> Namespace:
    values = {
        **PPO,
        **MODES[options.mode],
        "env": options.map,
        "setting": options.setting,
        "seed": options.seed,
        "gamma": DISCOUNTS[options.map],
        "learning_rate": SETTINGS[options.setting].learning_rate,
        "device": "cpu",
        "batched_sampling": True,
        "num_envs_per_worker": 1,
        "env_gpu_observations": False,
        "decorrelate_experience_max_seconds": 0,
        "set_workers_cpu_affinity": False,
        "train_dir": folder,
    }
    arguments = [*(f"--{key}={value}" for key, value in values.items()), *overrides]
    parser, _ = parse_sf_args(arguments)
    parser.add_argument("--setting")
    parser.add_argument("--games", type=int)
    parser.add_argument("--threads", type=int, default=1)
    return parse_full_cfg(parser, arguments)


def race(options: Namespace, overrides: list[str], started: float) -> None:
    log.setLevel(logging.ERROR)
    warnings.filterwarnings("ignore", "Converting a tensor with requires_grad")
    register_env(options.map, Games)
    global_model_factory().register_actor_critic_factory(Policy)
    # Spares it the seconds of starting a process that would only read the spaces.
    runners.obtain_env_info_in_a_separate_process = lambda cfg: extract_env_info(
        make_env_func_batched(cfg, env_config=None), cfg
    )
    judge = Judge(options.goal, started, options.limit)
    with tempfile.TemporaryDirectory() as folder:
        cfg, runner = make_runner(configure(options, overrides, folder))
        torch.set_num_threads(cfg.threads)
        runner.register_episodic_stats_handler(judge.hear)
        if runner.init() == ExperimentStatus.SUCCESS:
            runner.run()
    if judge.verdict is None:
        sys.exit("Sample Factory stopped early.")
    print(f"Sample Factory on {options.map} in the simulator:", end=" ")
    print(options.setting, options.mode, f"seed {options.seed}", *overrides, sep=", ")
    print(judge.verdict)
