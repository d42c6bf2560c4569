"""A fleet with no processes, for the real launcher. A script plays its slots' turns."""

import math
from contextlib import nullcontext, suppress
from datetime import UTC, datetime

import numpy as np
import yaml

from sc2academy import launcher
from sc2academy.curriculum import load_curriculum
from sc2agent.checkpoints import Counters, Manifest, Score, TurnMark, open_checkpoint
from sc2agent.runs import Run
from sc2agent.runs.turns import POPULATION, Outcome, Tally
from sc2agent.settings import GameSpec, Hyperparameters, NetworkSpec
from sc2agent.storage import DamagedError


class KilledError(Exception):
    """Stops the launcher in mid-run."""


class ScriptedFleet:
    """A player's weights are one number, its skill. It is the launcher's listener too.

    `gain(turn)` is the skill that a turn of training adds, and `luck(turn)` the error of its score.
    """

    def __init__(self, gain, luck=lambda turn: 0, killed_at=None):
        self.gain, self.luck, self.killed_at = gain, luck, killed_at
        self.turns, self.notices, self.statuses = [], [], []

    def train(self, folder, *stages):
        """Starts or resumes the run in `folder`."""
        (folder / "c.yaml").write_text(yaml.safe_dump({"stages": list(stages)}))
        run = Run(str(folder / "run"))
        launcher.train(load_curriculum(str(folder / "c.yaml")), run, self, self)
        return run

    def default_actors(self, stage):
        return 1

    def default_slots(self, stage):
        return 2

    def check(self, run, stages):
        pass

    def prepare(self, stages, notify):
        return nullcontext()

    def workers(self, assignment, settings, notify):
        return ScriptedSlot(self, assignment.stage, settings)

    def notice(self, message):
        self.notices.append(message)

    def stage_starts(self, settings, status):
        pass

    def stage_goes_on(self, status):
        self.statuses.append(status)


class ScriptedSlot:
    def __init__(self, fleet, slot, settings):
        self._fleet, self._slot, self._settings = fleet, slot, settings
        self._stage, _, self._name = slot.storage.location.rpartition("/")
        self._writer = slot.writer.acquire()

    def supervise(self, status):
        if not self._slot.checkpoints.all():
            self._save(0)
        turn, outcome = self._slot.turn(), self._slot.outcome()
        if turn and (outcome is None or outcome.turn != turn.number):
            if self._fleet.killed_at and turn.number >= self._fleet.killed_at:
                raise KilledError
            self._fleet.turns.append(turn)
            with suppress(DamagedError):  # A real slot also waits for another turn.
                self._slot.write_outcome(self._writer, self._play(turn))

    def stop(self):
        self._writer.release()

    def _play(self, turn):
        key = turn.checkpoints[turn.player]
        skills = {n: skill_of(f"{self._stage}/{each}") for n, each in turn.checkpoints.items()}
        skill = skills[turn.player]
        if turn.steps:
            skill += self._fleet.gain(turn)
            checkpoint = self._save(skill, TurnMark(number=turn.number, began=Counters()))
            checkpoint.pin(POPULATION)
            key = f"{self._name}/checkpoints/{checkpoint.name}"
        tallies = {}
        for name, games in turn.matches.items():
            wins = round(games / (1 + math.exp(skills.get(name, 0) - skill)))
            tallies[name] = Tally(wins=wins, losses=games - wins)
        mean = skill + self._fleet.luck(turn)
        return Outcome(
            turn=turn.number,
            checkpoint=key,
            spent=Counters(steps=turn.steps),
            score=Score(mean=mean, std=1, min=mean - 1, max=mean + 1, episodes=17),
            tallies=tallies,
            behaviour={"SCV": 12 + skill},
        )

    def _save(self, skill, turn=None):
        manifest = Manifest(
            stage=self._settings.name,
            created=datetime.now(UTC),
            network=NetworkSpec(),
            game=self._settings.part(GameSpec),
            taught_on=("BuildMarines",),
            hyperparameters=Hyperparameters(),
            optimizer="adam",
            turn=turn,
        )
        return self._slot.checkpoints.add(
            self._writer, manifest, {"skill": np.float32([skill])}, {}
        )


def skill_of(agent):
    return float(open_checkpoint(agent).weights["skill"][0])
