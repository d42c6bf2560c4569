"""From a curriculum file and the command line's options to a plan."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from sc2academy.curriculum.document import Item, read_document
from sc2academy.curriculum.mistakes import Mistakes, explain
from sc2agent.checkpoints.pretrained import is_pretrained, pretrained_name
from sc2agent.errors import BadInputError
from sc2agent.runs import Plan
from sc2agent.settings import PRETRAINED, SCRATCH, SCRIPTED, StageSettings, with_defaults
from sc2agent.settings.names import composed, fold, hint
from sc2agent.storage import local_path, open_storage

MOST_STAGES = 256
LARGEST_SCALE = 1000
_SHIPPED = Path(__file__).with_name("shipped")


def shipped_names() -> list[str]:
    return sorted(path.stem for path in _SHIPPED.glob("*.yaml"))


def load_curriculum(source: str, options: Mapping[str, Any] | None = None) -> Plan:
    """Reads a file or a shipped curriculum. Raises BadInputError with all of its mistakes.

    `options` are stage keys from the command line. They beat `defaults`, but not a stage's own.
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
    shared |= {key: Item(str(value), 0) for key, value in (options or {}).items()}
    entries = top.get("stages", Item(None, root.line))
    reader = _StageReader(shared, mistakes)
    if not isinstance(entries.value, list) or not entries.value:
        mistakes.add(entries.line, "stages: should be a list of at least one stage")
    elif len(entries.value) > MOST_STAGES:
        mistakes.add(entries.line, f"stages: there may be at most {MOST_STAGES}")
    else:
        for entry in entries.value:
            reader.read(entry)
    mistakes.raise_any()
    return Plan(name=str(name.value), stages=tuple(reader.stages), given=reader.given)


def self_contained(source: str) -> str:
    """A curriculum as one line that `load_curriculum` reads the same, from a file of any name."""
    name = load_curriculum(source).name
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

    def __init__(self, shared: dict[str, Item], mistakes: Mistakes) -> None:
        self.stages: list[StageSettings] = []
        self.given: dict[str, tuple[str, ...]] = {}
        self._shared, self._mistakes = shared, mistakes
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

        values.setdefault("init_from", self._previous())
        for key, word in (("init_from", SCRATCH), ("teacher", SCRIPTED)):
            try:
                if key == "init_from" or values.get(key) is not None:
                    values[key] = self._source(values[key], word)
            except (ValueError, BadInputError) as error:
                complain(key, str(error))
                values[key] = word
        if isinstance(values.get("name"), str):
            values["name"] = composed(values["name"])
        name = str(values.get("name", label))
        if fold(name) in map(fold, self._names):
            complain("name", f"an earlier stage is also called {name!r}")
        self._names.append(name)
        try:
            stage = with_defaults(values)
        except ValidationError as error:
            for each in error.errors() if isinstance(entry.value, dict) else []:
                complain(str(each["loc"][0]) if each["loc"] else None, explain(each))
        else:
            self.stages.append(stage)
            self.given[stage.name] = tuple(sorted(values))

    def _previous(self) -> str:
        return self._names[-1] if self._names else SCRATCH

    def _source(self, typed: Any, word: str) -> str:
        """`word`, an earlier stage's name, `pretrained:MAP` or an absolute location."""
        names = [*self._names, word]
        if not isinstance(typed, str):
            raise ValueError(f"should be an earlier stage, a checkpoint's location or {word!r}")
        if is_pretrained(typed):
            return PRETRAINED + pretrained_name(typed)
        for name in names:
            if fold(name) == fold(typed):
                return name
        if "/" in typed or (typed and open_storage(typed).names()):
            return open_storage(typed).location
        raise ValueError(f"{typed!r} is no earlier stage or checkpoint{hint(typed, names)}")


def _label(entry: Item, number: int) -> str:
    name = entry.value.get("name") if isinstance(entry.value, dict) else None
    return (
        f"stage {name.value[:63]!r}" if name and isinstance(name.value, str) else f"stage {number}"
    )
