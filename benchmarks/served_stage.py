"""A real parameter-server process, for benchmarks that play the launcher and the actors."""

import sys
import tempfile
import time
from contextlib import ExitStack

import psutil

from sc2academy.launcher.locks import leased
from sc2agent.actor.client import RemoteSession
from sc2agent.checkpoints import Layout
from sc2agent.runs import Assignment, Plan, Run
from sc2agent.runs.status import Status
from sc2agent.server.credentials import Credentials
from sc2agent.settings import StageSettings


class ServedStage(ExitStack):
    """A run of one stage, in a temporary folder that lasts as long as the `with` block."""

    def launch(self, settings: StageSettings) -> Assignment:
        """Does a launcher's part, and starts no process."""
        run = Run(self.enter_context(tempfile.TemporaryDirectory()))
        self._name = name = settings.name
        run.write_plan(Plan(name="benchmark", stages=(settings,), given={name: ()}))
        self.credentials, self.stage = Credentials(run.token()), run.stage(name)
        self._lease = self.enter_context(leased(self.stage, settings, print))
        return Assignment(run.location, name, self._lease.epoch)

    def start(self, settings: StageSettings) -> None:
        arguments = self.launch(settings).arguments()
        self._log = self.enter_context(tempfile.TemporaryFile("w+"))  # noqa: SIM115
        command = [sys.executable, "-m", "sc2agent.server", *arguments]
        self.server = self.enter_context(psutil.Popen(command, stderr=self._log))
        self.callback(self._kill)
        while (port := self.stage.server_port()) is None:
            if self.server.poll() is not None:
                self._fail()
            time.sleep(0.05)
        self.address = f"127.0.0.1:{port}"

    def connect(self, index: int, layout: Layout) -> RemoteSession:
        session = RemoteSession(self.address, self.credentials, self._name, index, layout)
        return self.enter_context(session)

    def stop(self) -> Status:
        """Ends the lease, as a launcher does, and returns the server's last word."""
        self._lease.release()
        if self.server.wait():
            self._fail()
        return self.stage.status()

    def mean_staleness(self) -> float:
        """Over the updates in the stage's history."""
        total = counted = 0.0
        for event in self.stage.history():
            if event.kind == "progress":
                total += event.values["staleness"] * (event.values["updates"] - counted)
                counted = event.values["updates"]
        return total / counted

    def _kill(self) -> None:
        if self.server.is_running():
            self.server.kill()

    def _fail(self) -> None:
        self._log.seek(0)
        sys.exit(f"The server failed.\n{self._log.read()}")
