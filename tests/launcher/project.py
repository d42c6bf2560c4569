"""A project whose launcher is real, and whose fleet makes its results up."""

import json
from contextlib import nullcontext
from pathlib import Path
from types import SimpleNamespace

import pytest
from tests.runs.made_up import add_checkpoint, evaluated

from sc2academy import launcher
from sc2academy.curriculum import load_curriculum, scale_budgets
from sc2agent.checkpoints import open_checkpoint
from sc2agent.runs import Run, Status, ending_of
from sc2agent.storage import DamagedError


class Killed(BaseException):
    pass


class Project:
    """Is its own fleet and listener. What its nth launch trains gets a score of n."""

    def __init__(self, folder):
        self.folder, self.run = folder, Run(str(folder / "run"))
        self.launches, self.trained, self.notices = 0, [], []
        self.killed_in = None  # The stage that is killed half-way.

    def write(self, *stages):
        """Each stage is its name, and then any keys: 'b, steps: 200'."""
        lines = "".join(f"  - {{name: {stage}}}\n" for stage in stages)
        text = f"defaults: {{map: MoveToBeacon, steps: 100}}\nstages:\n{lines}"
        (self.folder / "c.yaml").write_text(text)

    def train(self, *stages, redo=(), scale=1, **options):
        """Returns the names of the stages that were launched."""
        if stages:
            self.write(*stages)
        self.trained, self.notices = [], []
        plan = load_curriculum(str(self.folder / "c.yaml"), options, self.run.find_plan())
        launcher.train(scale_budgets(plan, scale), self.run, self, self, redo)
        return self.trained

    def train_until(self, killed_in, *stages, **options):
        self.killed_in = killed_in
        with pytest.raises(Killed):
            self.train(*stages, **options)
        self.killed_in = None

    def shown(self):
        return {s.name: (s.state, s.score) for s in launcher.summarize(self.run).stages}

    def best(self, name):
        return open_checkpoint(f"{self.run.location}/{name}")

    def edit_json(self, pattern, edit):
        for path in Path(self.run.location).glob(pattern):
            stored = json.loads(path.read_text())
            edit(stored)
            path.write_text(json.dumps(stored))

    def forget_checksums(self):
        """Leaves of the lineage what the first release stored."""
        for pattern in ("*/status/*.json", "*/checkpoints/*/manifest.json"):
            self.edit_json(pattern, lambda each: (each["transfer"] or {}).pop("parent_sha256", 0))
        for path in Path(self.run.location).glob("*/teacher.json"):
            path.unlink()

    def workers(self, assignment, settings, notify):
        def supervise(_):
            self._serve(assignment)
            return True

        return SimpleNamespace(supervise=supervise, stop=lambda: None)

    def _serve(self, assignment):
        stage, settings = assignment.stage, assignment.stage.settings()
        self.launches += 1
        self.trained.append(settings.name)
        source = self.run.sources_of(settings).get("init_from")
        with stage.writer.acquire() as writer:
            for each in stage.checkpoints.all():
                try:
                    _ = each.weights
                except DamagedError:
                    stage.checkpoints.remove(each.name)
            if not stage.checkpoints.all():
                add_checkpoint(stage, writer, settings, 0, None, source and open_checkpoint(source))
            last, transfer = stage.checkpoints.all()[-1], stage.first_checkpoint().manifest.transfer
            is_killed = settings.name == self.killed_in
            steps = settings.steps // 2 if is_killed else settings.steps
            if last.manifest.counters.steps < steps:
                last = add_checkpoint(stage, writer, settings, steps, self.launches)
            best = evaluated(stage.checkpoints.best())
            status = Status(
                state="running",
                lease=assignment.lease,
                counters=last.manifest.counters,
                saved_steps=last.manifest.counters.steps,
                saved_at=1,
                latest=evaluated(last),
                best=best,
                transfer=transfer,
            )
            if is_killed:
                stage.report(writer, status)
                raise Killed
            stage.report(writer, status.ended(*ending_of(settings, steps, best.score)))

    def notice(self, message):
        self.notices.append(message)

    def default_actors(self, _):
        return 1

    def prepare(self, *_):
        return nullcontext()

    def _ignore(self, *_):
        pass

    default_slots = default_actors
    check = stage_starts = stage_goes_on = _ignore
