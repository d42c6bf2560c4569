"""What is done to a local fleet."""

import random
import signal
import subprocess
import threading
import time
from contextlib import suppress
from pathlib import Path

import psutil
from benchmarks.chaos.audit import Audit
from benchmarks.chaos.training import Training

from sc2agent.timeouts import scaled

ROUND = (
    *["kill actor"] * 2,
    *["kill server"] * 3,
    "kill launcher",
    *["freeze actor"] * 2,
    "hang actor",
    "freeze server",
    "freeze launcher",
    "cut network",
    "fill disk",
    "damage checkpoint",
    "garble status",
)
#: Past the limits at which a frozen process is replaced, a peer given up, or a lease lost.
LONG_SECONDS = {"actor": 35, "server": 35, "launcher": 65, "network": 35, "disk": 35}
LONG_SHARE = 0.2


class Faults:
    def __init__(self, training: Training, audit: Audit, rng: random.Random) -> None:
        self._training, self._audit, self._rng = training, audit, rng

    def deal(self, fault: str) -> bool:
        """False if there is nothing to do it to just now."""
        verb, target = fault.split()
        try:
            getattr(self, f"_{verb}")(target)
        except (IndexError, psutil.NoSuchProcess, FileNotFoundError):
            return False
        return True

    def _kill(self, role: str) -> None:
        self._any(role).kill()

    def _freeze(self, role: str) -> None:
        """Returns at once, so that other faults strike meanwhile."""
        process = self._any(role)
        process.suspend()
        thaw = threading.Timer(self._seconds(role), _resume, [process])
        thaw.daemon = True
        thaw.start()

    def _hang(self, role: str) -> None:
        self._any(role).send_signal(signal.SIGUSR1)

    def _garble(self, _: str) -> None:
        """Every status there is, and then kills the launcher, whose successor will read them."""
        for file in Path(self._training.run.location).glob("**/status/*.json"):
            file.write_bytes(self._rng.randbytes(self._rng.randrange(100)))
        self._kill("launcher")

    def _cut(self, network: str) -> None:
        subprocess.run(["ip", "link", "set", "lo", "down"], check=True)
        time.sleep(self._seconds(network))
        subprocess.run(["ip", "link", "set", "lo", "up"], check=True)

    def _fill(self, disk: str) -> None:
        """And keeps it full, whatever the run deletes."""
        ballast = Path(self._training.run.location).with_name("ballast")
        until = time.monotonic() + self._seconds(disk)
        with ballast.open("wb", buffering=0) as file:
            while time.monotonic() < until:
                try:
                    file.write(bytes(2**20))
                except OSError:
                    time.sleep(0.01)
        ballast.unlink()

    def _damage(self, _: str) -> None:
        """The newest, and then kills its server, whose successor will want to go on from it."""
        server = self._any("server")
        words = server.cmdline()
        stage = self._training.run.stage(words[words.index(self._training.run.location) + 1])
        server.suspend()
        try:
            newest = stage.checkpoints.all()[1:][-1]  # Never the only one.
            file = Path(newest.location, self._rng.choice(["weights.safetensors", "manifest.json"]))
            data = bytearray(file.read_bytes())
            data[len(data) // 2] ^= 0xFF
            file.write_bytes(self._rng.choice([data, data[: len(data) // 3]]))
            self._audit.note_damage(newest)
            server.kill()
        finally:
            _resume(server)

    def _any(self, role: str) -> psutil.Process:
        return self._rng.choice(self._training.processes(role))

    def _seconds(self, target: str) -> float:
        is_long = self._rng.random() < LONG_SHARE
        return scaled(LONG_SECONDS[target] if is_long else self._rng.uniform(1, 5))


def _resume(process: psutil.Process) -> None:
    with suppress(psutil.NoSuchProcess):
        process.resume()
