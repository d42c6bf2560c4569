"""Trains a study's runs, several at once, and writes its results."""

import math
import sys
import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass

from sc2academy import launcher, wording
from sc2academy.curriculum import Curriculum
from sc2academy.curriculum.overrides import Override
from sc2academy.fleets import memory
from sc2academy.studies.design import STUDY_MARK, Study, Trial, design, find_study
from sc2academy.studies.page import render_study
from sc2academy.studies.results import Results, compare
from sc2academy.training import TrainingOptions, named
from sc2agent.cpus import usable_cpus
from sc2agent.errors import AcademyError, BadInputError
from sc2agent.runs import Plan, Run, Status
from sc2agent.runs.run import REPORT
from sc2agent.settings import StageSettings
from sc2agent.storage import Location, open_storage, write_record

USUAL_JOBS_IN_PODS = 4
RESULTS, RUNS = "results.csv", "runs.csv"


def run_study(
    curriculum: Curriculum,
    out: Location,
    options: TrainingOptions,
    seeds: int,
    axes: Sequence[Sequence[Override]],
    goals: Sequence[str],
    jobs: int | None,
) -> Results:
    """Every run is checked before any trains. One that fails doesn't stop the others."""
    storage = open_storage(out)
    if not find_study(storage) and storage.names():
        raise BadInputError(
            f"{storage.location} is not empty, and is no study. Choose another --out."
        )
    if options.seed is not None or any(each.key == "seed" for each in options.set):
        raise BadInputError("A study sets the seeds itself: from 0 to one less than --seeds.")
    trials = []
    for trial, settings in design(axes, seeds, lambda s: options.plan(curriculum, Run(out), s)):
        run = Run(storage.at(trial.folder).location)
        trials.append(_Launch(trial, run, options.plan(curriculum, run, settings)))
    wanted = _read_goals(goals, trials[0].plan)
    jobs = min(jobs or _usual_jobs(options, [each.plan for each in trials]), len(trials))
    due = [each for each in trials if each.has_work(options, jobs)]
    write_record(storage, STUDY_MARK, Study(trials=tuple(each.trial for each in trials)))
    _tell(f"{len(due)} of {wording.counted(len(trials), 'run')} to train, {jobs} at a time.")
    faults = _train_all(due, options, jobs)
    begun = [(each.trial, each.run) for each in trials if each.run.find_plan()]
    results = compare(trials[0].plan.name, begun, wanted, faults)
    storage.write(RESULTS, results.summary_csv().encode())
    storage.write(RUNS, results.runs_csv().encode())
    storage.write(REPORT, render_study(results).encode())
    _tell(f"Wrote {RESULTS}, {RUNS} and {REPORT} in {storage.location}.")
    return results


@dataclass
class _Launch:
    trial: Trial
    run: Run
    plan: Plan

    def has_work(self, options: TrainingOptions, jobs: int) -> bool:
        fleet, redo = options.open_fleet(among=jobs), options.stages_to_redo(self.plan)
        return bool(launcher.preview(self.plan, self.run, fleet, redo).to_train)


class _Listener:
    """Tells little, since several runs share the terminal. It is also where a run is stopped."""

    def __init__(self, folder: str, stopping: threading.Event) -> None:
        self._folder, self._stopping = folder, stopping

    def notice(self, message: str) -> None:
        _tell(f"{self._folder}: {message}")

    def stage_starts(self, settings: StageSettings, status: Status) -> None:
        start = f"resumes at step {status.saved_steps:,}" if status.saved_at else "starts"
        self.notice(f"{settings.name} {start}.")

    def stage_goes_on(self, status: Status) -> None:
        if self._stopping.is_set():
            raise launcher.StoppedError


def _train_all(launches: Sequence[_Launch], options: TrainingOptions, jobs: int) -> list[str]:
    """Returns what went wrong."""
    stopping, faults = threading.Event(), []

    def train(launch: _Launch) -> None:
        if stopping.is_set():
            return
        fleet, redo = options.open_fleet(among=jobs), options.stages_to_redo(launch.plan)
        try:
            launcher.train(
                launch.plan, launch.run, fleet, _Listener(launch.trial.folder, stopping), redo
            )
        except launcher.StoppedError:
            stopping.set()
            raise
        launcher.summarize(launch.run).check_succeeded()

    with ThreadPoolExecutor(jobs) as pool:
        try:
            futures = {pool.submit(train, each): each.trial.folder for each in launches}
            for done, future in enumerate(as_completed(futures), 1):
                if stopping.is_set():
                    raise launcher.StoppedError
                try:
                    future.result()
                    _tell(f"[{done}/{len(futures)}] {futures[future]} is done.")
                except AcademyError as error:
                    faults.append(f"{futures[future]}: {error}")
                    _tell(f"[{done}/{len(futures)}] {faults[-1]}")
        finally:
            stopping.set()
    return faults


def _usual_jobs(options: TrainingOptions, plans: Sequence[Plan]) -> int:
    if options.fleet != "local":
        return 1 if options.is_local else USUAL_JOBS_IN_PODS
    fitting = []
    for stage in (stage for plan in plans for stage in plan.stages):
        actors = (stage.actors or 1) * (stage.slots or 1)
        cpus = actors * (stage.games_per_actor if stage.game == "starcraft" else 1)
        fitting.append(min(usable_cpus() // cpus, memory.actors_that_fit(stage) // actors))
    return max(1, min(fitting))


def _read_goals(typed: Sequence[str], plan: Plan) -> dict[str, float]:
    """By stage."""
    goals: dict[str, float] = {}
    names = [stage.name for stage in plan.stages]
    for each in sorted(typed, key=lambda each: "=" in each):
        stage, _, text = each.rpartition("=")
        try:
            score = float(text)
        except ValueError:
            score = math.nan
        if not math.isfinite(score):
            raise BadInputError(f"--goal: {each[:80]!r} should be a score, or STAGE=SCORE.")
        goals |= dict.fromkeys([named("goal", stage, names)] if stage else names, score)
    return goals


def _tell(message: str) -> None:
    sys.stderr.write(wording.printable(message) + "\n")
