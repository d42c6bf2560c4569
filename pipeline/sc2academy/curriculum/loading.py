"""From a curriculum file and the command line's options to a plan."""

import json
from collections.abc import Collection, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from sc2academy.curriculum.document import Item, read_document
from sc2academy.curriculum.effects import pointless, unworkable
from sc2academy.curriculum.mistakes import Mistakes, explain
from sc2agent.checkpoints import open_checkpoint
from sc2agent.checkpoints.pretrained import is_pretrained, pretrained_name
from sc2agent.errors import AcademyError, BadInputError
from sc2agent.runs import Plan
from sc2agent.settings import (
    PRETRAINED,
    SCRATCH,
    SCRIPTED,
    StageSettings,
    names_a_stage,
    with_defaults,
)
from sc2agent.settings.names import composed, fold, hint
from sc2agent.storage import local_path, open_storage

MOST_STAGES = 256
LARGEST_SCALE = 1000
_SHIPPED = Path(__file__).with_name("shipped")


def shipped_names() -> list[str]:
    return sorted(path.stem for path in _SHIPPED.glob("*.yaml"))


def load_curriculum(
    source: str,
    options: Mapping[str, Any] | None = None,
    stored: Plan | None = None,
    *,
    early: bool = False,
) -> Plan:
    """Reads a file or a shipped curriculum. Raises BadInputError with all of its mistakes.

    `options` are stage keys from the command line. They beat `defaults`, but not a stage's own.
    `stored` is the plan of the run that is to go on. It knows where a relative path once led, and
    which keys without effect an earlier version let in. With `early` the file is only checked, for
    a pipeline: the game is still open, and no parent is read.
    """
    path = find_curriculum(source)
    mistakes = Mistakes(path)
    root = read_document(path)
    top = mistakes.keys_of(root, ("name", "defaults", "stages"), "the curriculum")
    name = top["name"] if "name" in top and top["name"].value else Item(path.stem, 1)
    if not isinstance(name.value, str) or len(name.value) > 200:
        mistakes.add(name.line, "name: should be text of up to 200 characters")
    shared: dict[str, Item] = {}
    if "defaults" in top and top["defaults"].value is not None:
        shared = mistakes.keys_of(top["defaults"], StageSettings.model_fields, "defaults")
    typed = {key: Item(str(value), 0) for key, value in (options or {}).items()}
    entries = top.get("stages", Item(None, root.line))
    reader = _StageReader(shared, typed, mistakes, path.parent, stored, early)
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
    name = load_curriculum(source, early=True).name
    top = {
        fold(key): value for key, value in read_document(find_curriculum(source)).plain().items()
    }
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
        mistakes: Mistakes,
        folder: Path,
        stored: Plan | None,
        early: bool,
    ) -> None:
        self._early = early
        self.stages: list[StageSettings] = []
        self.given: dict[str, tuple[str, ...]] = {}
        self._defaults, self._options, self._shared = defaults, options, defaults | options
        self._mistakes, self._folder, self._stored = mistakes, folder, stored
        #: For each shared key, what is pointless about it in each stage that takes it, or None.
        self._verdicts: dict[str, list[str | None]] = {}
        self._names: list[str] = []  # Also of stages with mistakes, so that each is told once.

    def read(self, entry: Item) -> None:
        label = _label(entry, len(self._names) + 1)
        own = self._mistakes.keys_of(entry, StageSettings.model_fields, label)
        items = self._shared | own
        values = {key: item.plain() for key, item in items.items()}

        def complain(key: str | None, problem: str) -> None:
            if key is None or key not in items:
                self._mistakes.add(entry.line, f"{label}: {f'{key} ' if key else ''}{problem}")
            else:
                where = label if key in own else "defaults"
                self._mistakes.add(items[key].line, f"{where}: {key}: {problem}")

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
            for key in items:
                problem = self._pointless(key, stage, variants)
                if fault := unworkable(stage, key) or (problem if key in own else None):
                    complain(key, fault)
                elif key not in own:
                    self._verdicts.setdefault(key, []).append(problem)

    def check_shared_keys(self) -> None:
        """A key for all stages must have an effect on one. To be called after the last `read`."""
        if len(self.stages) < len(self._names):
            return
        for key, problems in self._verdicts.items():
            if all(problems):
                self._mistakes.add(self._shared[key].line, f"defaults: {key}: {problems[0]}")
        for key in self._options.keys() - self._verdicts.keys() - {"use_teachers"}:
            value = self._options[key].value
            if all(fold(str(getattr(stage, key))) != fold(str(value)) for stage in self.stages):
                self._mistakes.add(1, f"--{key} has no effect: every stage has its own {key}")

    def _from_parent(self, stage: StageSettings) -> dict[str, Any]:
        """The defaults for weights that were trained on the stage's own map."""
        parent = next((each for each in self.stages if each.name == stage.init_from), None)
        if parent:
            map, critic = parent.map, parent.critic
        elif names_a_stage(stage.init_from) or (self._early and not is_pretrained(stage.init_from)):
            return {}
        else:
            try:
                manifest = open_checkpoint(stage.init_from).manifest
                map, critic = manifest.game.map, manifest.network.spec().critic
            except AcademyError:  # The launcher says so, if the stage still needs its parent.
                return {}
        if map != stage.map:
            return {}
        keeps_critic = critic == "separate" and stage.network == "compact"
        return {"fine_tune": True} | ({"critic": critic} if keeps_critic else {})

    def _variants(self, values: dict[str, Any], own: Collection[str]) -> list[StageSettings]:
        """The stage without the command line, and with its teacher: a file must suit them all."""
        in_file = {k: v for k, v in values.items() if k in own or k not in self._options}
        overridden = self._defaults.keys() - in_file.keys()
        in_file |= {key: self._defaults[key].plain() for key in overridden}
        variants = []
        possible = [in_file, values | {"use_teachers": True}]
        if self._early:
            game = {} if "game" in own else {"game": "starcraft"}
            is_unread = not names_a_stage(values["init_from"])
            parent = {"fine_tune": True} if is_unread else {}
            possible += [values | game, parent | values, parent | values | game]
        for each in possible:
            with suppress(ValidationError):
                variants += [with_defaults(each)] if each != values else []
        return variants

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


def _label(entry: Item, number: int) -> str:
    name = entry.value.get("name") if isinstance(entry.value, dict) else None
    return (
        f"stage {name.value[:63]!r}" if name and isinstance(name.value, str) else f"stage {number}"
    )
