"""Fitting a curriculum to a run that has already begun."""

import math
import shlex
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any

from pydantic import ValidationError

from sc2academy.curriculum.effects import why_ignored
from sc2agent.checkpoints import open_checkpoint
from sc2agent.checkpoints.pretrained import is_pretrained
from sc2agent.checkpoints.resolve import best_sound
from sc2agent.errors import BadInputError
from sc2agent.runs import Plan, Run, Stage, Status, ending_of
from sc2agent.runs.lineage import Origin, Standing, held_at
from sc2agent.settings import (
    GameSpec,
    NetworkSpec,
    SavingSpec,
    StageSettings,
    SupervisionSpec,
    names_a_stage,
    with_defaults,
)
from sc2agent.storage import DamagedError
from sc2sim.reading.mistakes import explain

#: With another value for one of these, a stage's checkpoints or scores would not be its own.
FIXED_ONCE_BEGUN = frozenset(
    ({*NetworkSpec.model_fields, *GameSpec.model_fields} - {*SupervisionSpec.model_fields})
    | {"init_from", "teacher", "use_teachers", "seed", "functions", "members", "league"}
    | {"algorithm", "fine_tune", "new_function_handicap", "reinit_share", "optimizer", "openings"}
)
#: These say how the work is done, and not what it is. They may change in a finished stage too.
OPERATIONAL = frozenset(
    {"actors", "slots", "imports", *SavingSpec.model_fields, *SupervisionSpec.model_fields}
)
#: The shares of the budget at which a phase ends. It keeps its steps when the budget changes.
PHASES = ("imitation_share", "value_warmup")

_BUDGET_AND_GATES = ("steps", "target", "require")
_INTERVALS = ("eval_every", "turn_steps")  # `--budget-scale` multiplies these with the budget.


class NeedsRedoError(BadInputError):
    """The run can't go on as asked unless some stages are trained again."""

    def __init__(self, location: str, problems: list[str], stages: Collection[str]) -> None:
        self.problem = f"{location} holds a run that this curriculum can't go on with:" + "".join(
            f"\n  {problem}" for problem in problems
        )
        self.options = redo_options(stages)
        redo = (
            f" Or add {self.options}, which trains again from there on and keeps the old work."
            if stages
            else ""
        )
        super().__init__(f"{self.problem}\nUndo that, or choose another --out.{redo}")


@dataclass
class Revision:
    plan: Plan  # To go on with.
    changes: list[str] = field(default_factory=list)  # What to tell the user.
    to_train: list[StageSettings] = field(default_factory=list)
    to_replace: list[str] = field(default_factory=list)  # Their work is moved aside first.
    #: Stale stages that stay so, with the reasons: others have learned from their lost weights.
    lost: dict[str, str] = field(default_factory=dict)


def redo_options(stages: Collection[str]) -> str:
    return " ".join(f"--redo {shlex.quote(name)}" for name in stages)


def outcome(settings: StageSettings, status: Status) -> str | None:
    """The state in which these settings would end the stage now. None if it has steps to take."""
    if not status.latest or not status.best:
        return None
    ending = ending_of(settings, status.latest.steps, status.best.score)
    return ending.state if ending else None


def is_finished(settings: StageSettings, status: Status) -> bool:
    """Whether the stage has succeeded, and would with these settings too."""
    return status.state == "succeeded" and outcome(settings, status) == "succeeded"


def revise(run: Run, old: Plan, new: Plan, redo: Collection[str] = ()) -> Revision:
    """What it takes to go from the run's plan to the new one. Writes nothing.

    A begun stage keeps its stored value of each key that the user has not changed. Raises
    NeedsRedoError for a change that would spoil past work, or pass it off as that of the new plan.
    """
    return _Reviser(run, old, new).revise(redo)


class _Reviser:
    def __init__(self, run: Run, old: Plan, new: Plan) -> None:
        self._run, self._new = run, new
        moved = tuple(_relocated(run, stage, new.find_stage(stage.name)) for stage in old.stages)
        self._old = old.model_copy(update={"stages": moved})
        self._standings = run.standings(self._old, most_read=math.inf)
        self._kept = {  # The begun stages, less those that will start over.
            stage.name: stage
            for stage in moved
            if stage.name not in old.outgoing
            and _has_begun(run.stage(stage.name), self._standings[stage.name])
        }
        self._revision = Revision(new)
        self._refusals: list[tuple[str | None, str]] = []  # Each after the stage to redo for it.

    def revise(self, redo: Collection[str]) -> Revision:
        revision, stages, asked = self._revision, [], {}
        for name in [name for name in self._kept if not self._new.find_stage(name)]:
            self._refusals.append((None, f"stage {name!r} has begun, but is now missing"))
        self._choose_replaced(redo)
        for wanted in self._new.stages:
            stage, name = wanted, wanted.name
            if name in self._kept:
                stage = self._continued(self._kept[name], wanted)
                given = self._new.given.get(name, ())
                if differing := {k: getattr(wanted, k) for k in _differences(stage, wanted, given)}:
                    asked[name] = differing
            else:
                revision.to_train.append(stage)
                if not self._old.find_stage(name):
                    revision.changes.append(f"Stage {name!r} is new.")
            stages.append(stage)
        self._refuse_what_needs_lost_weights()
        if self._refusals:
            culprits = dict.fromkeys(name for name, _ in self._refusals if name)
            firsts = [name for name in culprits if not self._ancestors(name) & culprits.keys()]
            problems = [problem for _, problem in self._refusals]
            raise NeedsRedoError(self._run.location, problems, firsts)
        redoing = tuple(dict.fromkeys([*self._old.redoing, *redo]))
        update = {"asked": asked, "redoing": redoing, "outgoing": self._old.outgoing}
        revision.plan = self._new.model_copy(update={"stages": tuple(stages), **update})
        return revision

    def _choose_replaced(self, redo: Collection[str]) -> None:
        replaced, changes = self._revision.to_replace, self._revision.changes
        for name in list(self._kept):
            standing = self._standings[name]
            if self._ancestors(name) & set(replaced) or self._starts_over(name, redo):
                replaced.append(name)
            elif standing.cause == "inside":
                changes.append(
                    f"Stage {name!r} is stale, and starts over: {standing.status.reason}."
                )
                replaced.append(name)
            elif name in redo:
                changes.append(f"Stage {name!r}: going on with the --redo that was begun earlier.")
        for name in replaced:
            del self._kept[name]
        for name in list(self._kept):
            standing = self._standings[name]
            is_empty = standing.cause == "lost" and not _has_sound_weights(self._run.stage(name))
            if is_empty and not self._heirs(name):
                changes.append(f"Stage {name!r} starts over: {standing.status.reason}.")
                replaced.append(name)
                del self._kept[name]

    def _starts_over(self, name: str, redo: Collection[str]) -> bool:
        """The same `--redo` again resumes, unless there is a new reason for it."""
        wanted = self._new.find_stage(name)
        if name not in redo or name not in self._old.redoing or wanted is None:
            return name in redo
        old, standing = self._kept[name], self._standings[name]
        edited = old.model_copy(update=self._edits(old, wanted))
        is_edited = bool(_effective_differences(old, edited) - OPERATIONAL)
        return is_edited or bool(standing.cause) or outcome(old, standing.reported) == "failed"

    def _continued(self, old: StageSettings, wanted: StageSettings) -> StageSettings:
        """A begun stage's settings with the user's edits. Notes what follows from them."""
        name, revision, standing = old.name, self._revision, self._standings[old.name]
        edits = self._edits(old, wanted)
        edited = old.model_copy(update=edits)
        effective = _effective_differences(old, edited)
        if refused := self._refused(old, edited, effective):
            self._refusals += [(name, f"stage {name!r}: {each}") for each in refused]
            return old
        if unnamed := set(edited.modules) - set(wanted.modules):
            problem = f"needs the module {min(unnamed)}, which the curriculum doesn't name"
            self._refusals.append((name, f"stage {name!r} {problem}"))
            return old
        if standing.cause == "outside":
            self._refusals.append((name, f"stage {name!r} is stale: {standing.status.reason}"))
            return old
        revised = edited.model_copy(update=_phases_in_place(old, edited, edits))
        heirs = self._heirs(name)
        if standing.cause == "lost" and is_finished(revised, standing.reported):
            heirs = [] if _has_another_copy(self._run.stage(name)) else heirs
        if is_finished(revised, standing.reported):
            if standing.cause == "lost" and heirs:
                revision.lost[name] = standing.status.reason
            if standing.cause != "lost" or heirs:
                return revised
        told = [_told(key, old, edited) for key in edits if key in effective]
        if heirs and effective - OPERATIONAL:
            again = f"stage {name!r} would train again ({'; '.join(told)})"
            self._refusals.append((name, f"{again}, but {heirs[0]!r} has learned from its weights"))
        revision.changes += [f"Stage {name!r}: {change}." for change in told]
        if standing.cause == "lost":
            revision.changes.append(
                f"Stage {name!r} goes on from the checkpoints that are left: "
                f"{standing.status.reason}."
            )
        revision.to_train.append(revised)
        return revised

    def _edits(self, old: StageSettings, wanted: StageSettings) -> dict[str, Any]:
        """The new values that come of the user's edits, and not of this version's defaults."""
        keys = StageSettings.model_fields
        always = {"name", "map", "steps", "init_from"}
        given_then = (always | set(self._old.given.get(old.name, ()))) & keys.keys()
        given_now = always | set(self._new.given.get(old.name, ()))
        then = {key: getattr(old, key) for key in given_then | given_now}
        then |= {k: v for k, v in self._old.asked.get(old.name, {}).items() if k in keys}
        now = {key: getattr(wanted, key) for key in given_now}
        edits = {key: value for key, value in now.items() if value != then[key]}
        # Other keys follow where an edit moves their default. Both sides have today's defaults,
        # for the network and the algorithm that the stage began with.
        fixed = {k: getattr(old, k) for k in FIXED_ONCE_BEGUN & keys.keys() - then.keys()}
        before, after = _resolved(fixed | then) or old, _resolved(fixed | now) or wanted
        edits |= {
            k: getattr(after, k) for k in _differences(before, after, keys.keys() - given_now)
        }
        return {key: edits[key] for key in keys if key in edits and edits[key] != getattr(old, key)}

    def _refused(self, old: StageSettings, edited: StageSettings, keys: set[str]) -> list[str]:
        if fixed := keys & FIXED_ONCE_BEGUN:
            return [_told(key, old, edited) for key in sorted(fixed)]
        try:
            StageSettings.model_validate(dict(edited))
        except ValidationError as error:
            return [f"with the settings that it began with, {explain(error.errors()[0])}"]
        status = self._standings[old.name].reported
        if not keys or outcome(edited, status) is None:
            return []  # The edits hold from the next step on.
        trained = self._run.stage(old.name).launched_settings() or old
        differing = _effective_differences(trained, edited)
        if outcome(old, status):
            differing &= keys
        else:  # Earlier edits have been accepted, and no step has been taken with them.
            differing -= {*PHASES, "imitation_fade"} - keys
        return [
            f"it has finished, and {_told(key, trained, edited)}"
            for key in sorted(differing)
            if _would_change_result(key, trained, edited, status)
        ]

    def _refuse_what_needs_lost_weights(self) -> None:
        for stage in self._revision.to_train:
            for key, source in stage.sources.items():
                is_needed = key == "teacher" or stage.name not in self._kept
                if is_needed and (loss := self._revision.lost.get(source)):
                    problem = f"stage {stage.name!r} needs the weights of {source!r}, but {loss}"
                    self._refusals.append((source, problem))

    def _heirs(self, name: str) -> list[str]:
        """The stages that stay, and have learned from this one's weights."""
        return [heir for heir, stage in self._kept.items() if name in stage.sources.values()]

    def _ancestors(self, name: str) -> set[str]:
        line = {name}
        for stage in reversed(self._old.stages):
            if stage.name in line:
                line |= set(stage.sources.values())
        return line - {name}


def _has_begun(stage: Stage, standing: Standing) -> bool:
    if standing.reported.best or stage.first_checkpoint():
        return True
    return any(each.checkpoints.unreadable([]) for each in (stage, *stage.slots()))


def _has_sound_weights(stage: Stage) -> bool:
    try:
        open_checkpoint(stage.storage.location)
    except (DamagedError, BadInputError):
        return False
    return True


def _has_another_copy(stage: Stage) -> bool:
    """Of its best weights, as a population has in a slot. Its launcher publishes them again."""
    try:
        found = best_sound(stage.storage)
    except DamagedError:
        return False
    return bool(stage.population() and found and not found.is_substitute)


def _relocated(run: Run, old: StageSettings, wanted: StageSettings | None) -> StageSettings:
    """The stage with the new locations of those sources outside the run that have only moved."""
    moved = {}
    for key, there in old.sources.items():
        here = wanted.sources.get(key, there) if wanted else there
        if here == there or any(
            names_a_stage(each) or is_pretrained(each) for each in (here, there)
        ):
            continue
        stage = run.stage(old.name)
        origin = Origin(stage, stage.reported_status(), key, math.inf)
        # Without a record of the weights, those in the old place are the best witness.
        witnesses = set() if origin.is_exact else {each.sha256 for each in held_at(there)}
        agrees = not witnesses or any(each.sha256 in witnesses for each in held_at(here))
        if agrees and origin.is_at(here):
            moved[key] = here
    return old.model_copy(update=moved)


def _resolved(given: dict[str, Any]) -> StageSettings | None:
    try:
        return with_defaults(given)
    except ValidationError:
        return None


def _differences(one: StageSettings, other: StageSettings, keys: Collection[str]) -> set[str]:
    return {key for key in keys if getattr(one, key) != getattr(other, key)}


def _effective_differences(one: StageSettings, other: StageSettings) -> set[str]:
    """The keys that differ, less those that have no effect on either side."""
    keys = _differences(one, other, StageSettings.model_fields)
    if not one.is_taught and not other.is_taught:
        keys -= {"teacher", "use_teachers"}
    return {key for key in keys if not (why_ignored(one, key) and why_ignored(other, key))}


def _would_change_result(
    key: str, trained: StageSettings, edited: StageSettings, status: Status
) -> bool:
    """Of a stage that has no steps left to take."""
    if key in _INTERVALS:
        return edited.steps == trained.steps
    if key in _BUDGET_AND_GATES and status.state != "succeeded":
        return False  # A lower budget or gate is how a user ends a stage early.
    if key == "steps":
        return edited.steps < min(trained.steps, status.counters.steps)
    if key == "target":  # It would have stopped sooner.
        assert status.best
        reached = min(
            status.best.score.mean, math.inf if trained.target is None else trained.target
        )
        return edited.target is not None and edited.target < reached
    return key != "require" and key not in OPERATIONAL


def _phases_in_place(
    old: StageSettings, edited: StageSettings, edits: Collection[str]
) -> dict[str, float]:
    """The shares of a new budget with which each phase ends at the step where it did."""
    if old.steps == edited.steps:
        return {}
    scale = old.steps_per_member / edited.steps_per_member
    phases = [key for key in PHASES if key not in edits and not why_ignored(old, key)]
    shares = {key: getattr(old, key) * scale for key in phases}
    update = {key: min(share, 1.0) for key, share in shares.items()}
    if shares.get("imitation_share", 0) > 1 and "imitation_fade" not in edits:
        # The budget now ends within the imitation. Its fade still begins where it did.
        update["imitation_fade"] = max(0, 1 - (1 - old.imitation_fade) * shares["imitation_share"])
    return update


def _told(key: str, old: StageSettings, new: StageSettings) -> str:
    if key == "scenario" and old.scenario and new.scenario:
        changed = [name for name, value in old.scenario if value != getattr(new.scenario, name)]
        return f"its scenario has changed, under {', '.join(changed)}"
    if key == "scenario":
        return f"it {'was' if old.scenario else 'is now'} on a scenario"
    return f"{key} was {getattr(old, key)}, and is now {getattr(new, key)}"
