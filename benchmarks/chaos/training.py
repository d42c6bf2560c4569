"""A `train` that is run again whenever it ends too soon, as a patient user would."""

import json
import os
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil

from sc2agent.runs import Run

HANGING = Path(__file__).with_name("hanging")
MOST_FAILURES = 20
_USUAL = {"checkpoint_seconds": 1, "eval_episodes": 32, "games_per_actor": 32}


class Training:
    def __init__(self, folder: Path, out: Path, steps: int) -> None:
        self.run, self.failures = Run(str(out)), list[str]()
        self._curriculum, self._log = folder / "chaos.yaml", folder / "train.log"
        self._stages = [
            {"name": "beacon", "map": "MoveToBeacon", "steps": steps // 3, "algorithm": "a3c"},
            {
                "name": "shards",
                "map": "CollectMineralShards",
                "steps": steps // 3,
                "algorithm": "ppo",
            },
            {"name": "evolved", "map": "CollectMineralShards", "steps": steps // 3, "members": 3},
        ]
        self._stages[-1]["turn_steps"] = steps // 36
        self._stages[-1]["algorithm"] = "a3c"
        self._start()

    @property
    def budget(self) -> int:
        return sum(stage["steps"] for stage in self._stages)

    @property
    def saved_steps(self) -> int:
        return sum(self.run.stage(s["name"]).reported_status().saved_steps for s in self._stages)

    @property
    def has_succeeded(self) -> bool:
        return self._launcher.poll() == 0

    @property
    def output(self) -> str:
        return self._log.read_text()

    def keep_going(self) -> None:
        if code := self._launcher.poll():
            self.failures += self.output.splitlines()[-1:] if code > 0 else []
            if len(self.failures) > MOST_FAILURES:
                sys.exit(f"`train` can't go on: {self.failures[-1]}")
            self._start()

    def extend(self) -> None:
        """Makes room for faults that are still to come."""
        self._stages[-1]["steps"] += self._stages[0]["steps"] // 2
        self._start()

    def processes(self, role: str) -> list[psutil.Process]:
        """By their command lines, since a killed launcher's children are nobody's."""
        module = "sc2academy" if role == "launcher" else f"sc2agent.{role}"
        found = psutil.process_iter(["cmdline"])
        return [p for p in found if {module, self.run.location} <= set(p.info["cmdline"] or ())]

    def survivors(self, seconds: float = 15) -> list[psutil.Process]:
        deadline = time.monotonic() + seconds
        while True:
            left = [p for role in ("launcher", "server", "actor") for p in self.processes(role)]
            if not left or time.monotonic() >= deadline:
                return left
            time.sleep(0.5)

    def end(self) -> None:
        for process in self.survivors(seconds=0):
            with suppress(psutil.NoSuchProcess):
                process.kill()

    def _start(self) -> None:
        self._curriculum.write_text(json.dumps({"defaults": _USUAL, "stages": self._stages}))
        arguments = ["train", self._curriculum, "--out", self.run.location, "--report=plain"]
        with self._log.open("a") as log:
            command = [sys.executable, "-m", "sc2academy", *arguments]
            self._launcher = subprocess.Popen(command, stdout=log, stderr=log, env=_with_hanging())


def _with_hanging() -> dict[str, str]:
    paths = filter(None, [str(HANGING), os.environ.get("PYTHONPATH")])
    return os.environ | {"PYTHONPATH": os.pathsep.join(paths)}
