"""What a launcher tells a server or an actor on its command line. The rest is in the run."""

import argparse
from dataclasses import dataclass
from functools import cached_property

from sc2agent.runs.run import Run
from sc2agent.runs.stage import Stage


@dataclass(frozen=True)
class Assignment:
    location: str  # The run's.
    stage_name: str  # For a population's slot, STAGE/slot-N.
    lease: int | None = None  # The launcher's epoch. None serves whichever launcher is there.
    modules: tuple[str, ...] = ()  # The user's, which an actor may import. A run can't add any.

    @cached_property
    def run(self) -> Run:
        return Run(self.location)

    @cached_property
    def stage(self) -> Stage:
        return self.run.stage(self.stage_name)

    @property
    def is_slot(self) -> bool:
        return "/" in self.stage_name

    def is_wanted(self) -> bool:
        """Whether the launcher is alive, and still wants the stage to train."""
        return self.stage.lease.is_held(self.lease)

    def arguments(self) -> list[str]:
        lease = [] if self.lease is None else [f"--lease={self.lease}"]
        return [self.location, self.stage_name, *lease, *(f"--import={m}" for m in self.modules)]

    @classmethod
    def parse(cls, parser: argparse.ArgumentParser) -> tuple["Assignment", argparse.Namespace]:
        """Reads this process's command line, which also has the options in `parser`."""
        parser.add_argument("run", help="the run's location")
        parser.add_argument("stage", help="the stage's name")
        parser.add_argument("--lease", type=int, help="work only for the launcher with this epoch")
        parser.add_argument(
            "--import", action="append", default=[], dest="modules", metavar="MODULE"
        )
        options = parser.parse_args()
        return cls(options.run, options.stage, options.lease, tuple(options.modules)), options
