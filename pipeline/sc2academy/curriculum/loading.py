"""From a curriculum file and the command line's options to a plan."""

import json
import os
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from sc2academy.curriculum.effects import pointless, unworkable
from sc2academy.curriculum.overrides import Override
from sc2agent.checkpoints import open_checkpoint
from sc2agent.checkpoints.pretrained import is_pretrained, pretrained_name
from sc2agent.errors import AcademyError, BadInputError, reading_input
from sc2agent.plugins import is_plugin, module_of
from sc2agent.runs import Plan
from sc2agent.scripts import SCRIPTED, is_scripted, script_named
from sc2agent.settings import (
    PRETRAINED,
    SCRATCH,
    StageSettings,
    names_a_stage,
    with_defaults,
)
from sc2agent.settings.learner import is_game_map_file, map_keys
from sc2agent.storage import local_path, open_storage
from sc2sim.reading import ReadingError
from sc2sim.reading.document import Item, as_document, read_document
from sc2sim.reading.mistakes import Mistakes, explain
from sc2sim.reading.names import composed, fold, hint
from sc2sim.scenarios import is_scenario_file
from sc2sim.scenarios.finding import read_scenario

MOST_STAGES = 256
LARGEST_SCALE = 1000
_SHIPPED = Path(__file__).with_name("shipped")

#: A file, a shipped curriculum's name, or what a file would hold.
Curriculum = str | os.PathLike[str] | Mapping[str, Any]


def shipped_names() -> list[str]:
    return sorted(path.stem for path in _SHIPPED.glob("*.yaml"))


@reading_input()
def load_curriculum(
    source: Curriculum,
    options: Mapping[str, Any] | None = None,
    stored: Plan | None = None,
    *,
    early: bool = False,
    overrides: Sequence[Override] = (),
) -> Plan:
    """Raises BadInputError with all of the curriculum's mistakes.

    `options` are stage keys from the command line. They beat `defaults`, but not a stage's own.
    `overrides` beat both.
    `stored` is the plan of the run that is to go on. It knows where a relative path once led, and
    which keys without effect an earlier version let in. With `early` the file is only checked, for
    a pipeline: the game is still open, and no parent is read.
    """
    path = None if isinstance(source, Mapping) else find_curriculum(os.fspath(source))
    mistakes = Mistakes(path)
    root = read_document(path) if path else as_document(source)
    top = mistakes.keys_of(root, ("name", "defaults", "stages"), "the curriculum")
    name = (
        top["name"]
        if "name" in top and top["name"].value
        else Item(path.stem if path else "run", 1)
    )
    if not isinstance(name.value, str) or len(name.value) > 200:
        mistakes.add(name.line, "name: should be text of up to 200 characters")
    shared: dict[str, Item] = {}
    if "defaults" in top and top["defaults"].value is not None:
        shared = mistakes.keys_of(top["defaults"], StageSettings.model_fields, "defaults")
    typed = {key: Item(str(value), 0) for key, value in (options or {}).items()}
    entries = top.get("stages", Item(None, root.line))
    reader = _StageReader(shared, typed, overrides, mistakes, path, stored, early)
    if not isinstance(entries.value, list) or not entries.value:
        mistakes.add(entries.line, "stages: should be a list of at least one stage")
    elif len(entries.value) > MOST_STAGES:
        mistakes.add(entries.line, f"stages: there may be at most {MOST_STAGES}")
    else:
        for entry in entries.value:
            reader.read(entry)
        reader.check_shared_keys()
    mistakes.raise_any()
    return Plan(name=str(name.value), stages=tuple(reader.stages), given=reader.given)


def self_contained(source: str) -> str:
    """A curriculum as one line that `load_curriculum` reads the same, from a file of any name."""
    name, path = load_curriculum(source, early=True).name, find_curriculum(source)
    top = {fold(key): value for key, value in read_document(path).plain().items()}
    for keys in (top.get("defaults") or {}, *top["stages"]):
        for key, value in keys.items():
            is_file = fold(key) == "map" and isinstance(value, str) and is_scenario_file(value)
            if is_file and (found := _file_named(value, path.parent)):
                keys[key] = read_document(found).plain()
    return json.dumps(top | {"name": name}, ensure_ascii=False)


def scale_budgets(plan: Plan, factor: float) -> Plan:
    """The plan with each stage's steps, those between its evaluations and its turns, multiplied."""
    if not 0 < factor <= LARGEST_SCALE:
        raise BadInputError(f"The budget scale should be above 0 and at most {LARGEST_SCALE:,}.")

    def scaled(stage: StageSettings) -> StageSettings:
        steps = {key: getattr(stage, key) for key in ("steps", "eval_every", "turn_steps")}
        update = {key: max(1, round(n * factor)) for key, n in steps.items() if n}
        return stage.model_copy(update=update)

    return plan.model_copy(update={"stages": tuple(map(scaled, plan.stages))})


def find_curriculum(source: str) -> Path:
    path = local_path(source)
    if source.casefold() in shipped_names() and not path.is_file():
        return _SHIPPED / f"{source.casefold()}.yaml"
    if not path.exists():
        raise BadInputError(
            f"There is no file or shipped curriculum {source!r}{hint(source, shipped_names())}"
        )
    return path


class _StageReader:
    """Reads stages in order, since each may refer to those before it."""

    def __init__(
        self,
        defaults: dict[str, Item],
        options: dict[str, Item],
        overrides: Sequence[Override],
        mistakes: Mistakes,
        path: Path | None,
        stored: Plan | None,
        early: bool,
    ) -> None:
        self._early = early
        self.stages: list[StageSettings] = []
        self.given: dict[str, tuple[str, ...]] = {}
        self._defaults, self._options, self._shared = defaults, options, defaults | options
        self._overrides = overrides
        self._for_all = {each.key: each.value for each in overrides if not each.stage}
        self._mistakes, self._path, self._stored = mistakes, path, stored
        self._folder = path.parent if path else Path()
        #: For each shared key, what is pointless about it in each stage that takes it, or None.
        self._verdicts: dict[str, list[str | None]] = {}
        self._names: list[str] = []  # Also of stages with mistakes, so that each is told once.

    def read(self, entry: Item) -> None:
        label = _label(entry, len(self._names) + 1)
        own = self._mistakes.keys_of(entry, StageSettings.model_fields, label)
        in_file, called = (
            self._shared | own,
            fold(str(own["name"].value)) if "name" in own else None,
        )
        for_it = {o.key: o.value for o in self._overrides if o.stage and fold(o.stage) == called}
        overridden = self._for_all | for_it
        own = {key: item for key, item in own.items() if key not in overridden} | for_it
        items = in_file | overridden
        values = {key: item.plain() for key, item in items.items()}

        def complain(key: str | None, problem: str) -> None:
            if key is None or key not in items:
                self._mistakes.add(entry.line, f"{label}: {f'{key} ' if key else ''}{problem}")
            else:
                where = "defaults: " if key not in own else f"{label}: "
                where = f"{self._option_of(key)} " if key in overridden else where
                self._mistakes.add(items[key].line, f"{where}{key}: {problem}")

        if isinstance(values.get("name"), str):
            values["name"] = composed(values["name"])
        name = str(values.get("name", label))
        stored = self._stored.find_stage(name) if self._stored else None
        values.setdefault("init_from", self._previous())
        for key, word in (("init_from", SCRATCH), ("teacher", SCRIPTED)):
            try:
                if key == "init_from" or values.get(key) is not None:
                    values[key] = self._source(values[key], word, getattr(stored, key, None))
            except (ValueError, BadInputError) as error:
                complain(key, str(error))
                values[key] = word
        if fold(name) in map(fold, self._names):
            complain("name", f"an earlier stage is also called {name!r}")
        self._names.append(name)
        try:
            values |= self._own_map(items["map"]) if "map" in items else {}
        except ReadingError as error:
            return self._mistakes.add(0, str(error))
        except (ValueError, BadInputError) as error:
            return complain("map", str(error))
        values |= self._teachers_imports(values)
        given = tuple(sorted(values))
        try:
            values = self._from_parent(with_defaults(values)) | values
            stage = with_defaults(values)
        except ValidationError as error:
            for each in error.errors() if isinstance(entry.value, dict) else []:
                complain(str(each["loc"][0]) if each["loc"] else None, explain(each))
        else:
            self.stages.append(stage)
            self.given[stage.name] = given
            variants = self._variants(values, own)
            as_written = {k: v for k, v in values.items() if k not in overridden}
            as_written |= {k: in_file[k].plain() for k in overridden.keys() & in_file.keys()}
            unset = _possible([as_written] if overridden else [])
            for key in items:
                problem = self._pointless(key, stage, variants + unset * (key not in overridden))
                if fault := unworkable(stage, key) or (problem if key in own else None):
                    complain(key, fault)
                elif key not in own:
                    self._verdicts.setdefault(key, []).append(problem)

    def check_shared_keys(self) -> None:
        """A key for all stages must have an effect on one. To be called after the last `read`."""
        for each in self._overrides:
            if each.stage and fold(each.stage) not in map(fold, self._names):
                problem = f"there is no stage {each.stage[:80]!r}{hint(each.stage, self._names)}"
                self._mistakes.add(0, f"{each.option} {each.key}: {problem}")
        if len(self.stages) < len(self._names):
            return
        for key, problems in self._verdicts.items():
            if all(problems) and key in self._for_all:
                self._mistakes.add(0, f"{self._option_of(key)} {key}: {problems[0]}")
            elif all(problems):
                self._mistakes.add(self._shared[key].line, f"defaults: {key}: {problems[0]}")
        for key in self._options.keys() - self._verdicts.keys() - {"use_teachers"}:
            value = self._options[key].value
            if all(fold(str(getattr(stage, key))) != fold(str(value)) for stage in self.stages):
                self._mistakes.add(0, f"--{key} has no effect: every stage has its own {key}")

    def _option_of(self, key: str) -> str:
        return next(each.option for each in reversed(self._overrides) if each.key == key)

    def _own_map(self, item: Item) -> dict[str, Any]:
        """The keys for a map that is a file, or is written out."""
        typed = item.value
        if isinstance(typed, dict):
            return map_keys(read_scenario(item, self._path))
        if isinstance(typed, str) and is_game_map_file(typed):
            found = None if self._early else _file_named(typed, self._folder)
            return map_keys(found.resolve() if found else typed)
        if isinstance(typed, str) and is_scenario_file(typed):
            if found := _file_named(typed, self._folder):
                return map_keys(found)
            raise ValueError(f"there is no file {typed[:200]!r} here, or beside the curriculum")
        return {}

    def _teachers_imports(self, values: dict[str, Any]) -> dict[str, Any]:
        """An earlier stage teaches with its own network."""
        teacher = next((each for each in self.stages if each.name == values.get("teacher")), None)
        if teacher and is_plugin(teacher.network) and "imports" not in values:
            return {"imports": [module_of(teacher.network)]}
        return {}

    def _from_parent(self, stage: StageSettings) -> dict[str, Any]:
        """The defaults that follow from what the first weights were trained on."""
        parent = next((each for each in self.stages if each.name == stage.init_from), None)
        if parent:
            map, race, critic = parent.map, parent.race, parent.critic
        elif names_a_stage(stage.init_from) or (self._early and not is_pretrained(stage.init_from)):
            return {}
        else:
            try:
                manifest = open_checkpoint(stage.init_from).manifest
                map, race = manifest.game.map, manifest.game.race
                critic = manifest.network.spec().critic
            except AcademyError:  # The launcher says so, if the stage still needs its parent.
                return {}
        kept: dict[str, Any] = {"race": race} if stage.map_info.players == 2 else {}
        if map != stage.map:
            return kept
        keeps_critic = critic == "separate" and stage.network == "compact"
        return kept | {"fine_tune": True} | ({"critic": critic} if keeps_critic else {})

    def _variants(self, values: dict[str, Any], own: Collection[str]) -> list[StageSettings]:
        """The stage without the command line, and with its teacher: a file must suit them all."""
        in_file = {k: v for k, v in values.items() if k in own or k not in self._options}
        overridden = self._defaults.keys() - in_file.keys()
        in_file |= {key: self._defaults[key].plain() for key in overridden}
        possible = [in_file, values | {"use_teachers": True}]
        if self._early:
            game = {} if "game" in own else {"game": "starcraft"}
            is_unread = not names_a_stage(values["init_from"])
            parent = {"fine_tune": True} if is_unread else {}
            possible += [values | game, parent | values, parent | values | game]
        return _possible([each for each in possible if each != values])

    def _pointless(
        self, key: str, stage: StageSettings, variants: list[StageSettings]
    ) -> str | None:
        stored = self._stored.find_stage(stage.name) if self._stored else None
        was_given = self._stored and key in self._stored.given.get(stage.name, ())
        if stored and was_given:
            if pointless(stored, key):
                return None
            begun_as = {"algorithm": stored.algorithm, "critic": stored.critic}
            variants = [*variants, stage.model_copy(update=begun_as)]
        return pointless(stage, key) if all(pointless(each, key) for each in variants) else None

    def _previous(self) -> str:
        return self._names[-1] if self._names else SCRATCH

    def _source(self, typed: Any, word: str, stored: str | None) -> str:
        """`word`, an earlier stage's name, `pretrained:MAP` or an absolute location."""
        names = [*self._names, word]
        if not isinstance(typed, str):
            raise ValueError(f"should be an earlier stage, a checkpoint's location or {word!r}")
        if is_pretrained(typed):
            return PRETRAINED + pretrained_name(typed)
        if word == SCRIPTED and is_scripted(typed):
            return script_named(typed)
        if is_plugin(typed) and not _file_named(typed, self._folder):
            if word == SCRATCH:
                raise ValueError(f"{typed} has no weights to start from; it can be the teacher")
            return typed
        for name in names:
            if fold(name) == fold(typed):
                return name
        if location := typed and self._located(typed, stored):
            return location
        raise ValueError(f"{typed!r} is no earlier stage or checkpoint{hint(typed, names)}")

    def _located(self, typed: str, stored: str | None) -> str | None:
        """A relative path starts at this folder, else at the curriculum's, else where it did."""
        here, path = open_storage(typed), Path(typed)
        if "://" in typed or typed.startswith("~") or path.is_absolute() or here.names():
            return here.location
        if (beside := open_storage(str(self._folder / path))).names():
            return beside.location
        end = "/".join(part for part in path.parts if part != "..")
        if stored and stored.endswith(f"/{end}"):
            return stored
        return here.location if "/" in typed else None


def _file_named(typed: str, folder: Path) -> Path | None:
    """A relative path starts at this folder, or else at the curriculum's."""
    return next((path for path in (local_path(typed), folder / typed) if path.exists()), None)


def _possible(stages: list[dict[str, Any]]) -> list[StageSettings]:
    """Those that have no mistakes."""
    possible = []
    for keys in stages:
        with suppress(ValidationError):
            possible.append(with_defaults(keys))
    return possible


def _label(entry: Item, number: int) -> str:
    name = entry.value.get("name") if isinstance(entry.value, dict) else None
    return (
        f"stage {name.value[:63]!r}" if name and isinstance(name.value, str) else f"stage {number}"
    )
