"""Which runs a study has, and where each lies."""

import hashlib
import itertools
import json
import math
import re
from collections.abc import Callable, Sequence
from typing import Any

from sc2academy.curriculum.overrides import Override, override
from sc2agent.errors import BadInputError
from sc2agent.runs import Plan
from sc2agent.storage import Record, Storage, Versioned, read_record
from sc2sim.reading.names import fold

STUDY_MARK = "study.json"
MOST_RUNS = 1000
_LONGEST_FOLDER = 100


class Trial(Record):
    """One run."""

    folder: str  # Within the study.
    variation: dict[str, str]  # The value of each `[STAGE.]KEY` that is varied.
    seed: int

    @property
    def label(self) -> str:
        return ", ".join(f"{key}={value}" for key, value in self.variation.items())

    @property
    def columns(self) -> dict[str, Any]:
        return {"variation": self.label, "seed": self.seed}


class Study(Versioned):
    trials: tuple[Trial, ...]


def find_study(storage: Storage) -> Study | None:
    return read_record(storage, STUDY_MARK, Study)


def design(
    axes: Sequence[Sequence[Override]],
    seeds: int,
    resolve: Callable[[Sequence[Override]], Plan],
) -> list[tuple[Trial, list[Override]]]:
    """Each trial with its settings, seed by seed, so that half a study has every variation.

    A value is named as `resolve` reads it, so 1e-3 and 0.001 are one variation.
    """
    _check(axes, seeds)
    variations: dict[str, tuple[dict[str, str], Sequence[Override]]] = {}
    for settings in itertools.product(*axes):
        plan = resolve(settings)
        values = dict(_described(each, plan) for each in settings)
        if (folder := _folder_of(values)) in variations:
            raise BadInputError(f"--vary: {folder} is there twice.")
        variations[folder] = values, settings
    return [
        (
            Trial(folder=f"{folder}/seed{seed}", variation=values, seed=seed),
            [*settings, override("seed", seed)],
        )
        for seed in range(seeds)
        for folder, (values, settings) in variations.items()
    ]


def _check(axes: Sequence[Sequence[Override]], seeds: int) -> None:
    if not all(axes):
        raise BadInputError("--vary: a key needs values, as in learning_rate=1e-3,3e-3.")
    if not 1 <= (runs := seeds * math.prod(map(len, axes))) <= MOST_RUNS:
        raise BadInputError(f"That is {runs:,} runs, and a study has from 1 to {MOST_RUNS:,}.")
    targets = [fold(axis[0].target) for axis in axes]
    for first, *_ in axes:
        if first.key in ("seed", "name"):
            raise BadInputError(f"--vary: a study can't vary {first.key}. --seeds sets the seeds.")
        if targets.count(fold(first.target)) > 1:
            raise BadInputError(f"--vary: give all values of {first.target} at once, as in A,B.")


def _described(setting: Override, plan: Plan) -> tuple[str, str]:
    stage = next(s for s in plan.stages if fold(s.name) == fold(setting.stage or s.name))
    target = f"{stage.name}.{setting.key}" if setting.stage else setting.key
    value = stage.model_dump(mode="json")[setting.key]
    if setting.key in ("map", "init_from", "teacher") and isinstance(setting.value.value, str):
        # Two files may have one name, and a path stays as typed when its project moves.
        value = value if fold(str(value)) == fold(setting.value.value) else setting.value.value
    return target, value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _folder_of(values: dict[str, str]) -> str:
    exact = ",".join(f"{key}={value}" for key, value in sorted(values.items())) or "base"
    plain = re.sub(r"[^\w.,=+-]", "_", exact, flags=re.ASCII)[:_LONGEST_FOLDER]
    digest = hashlib.sha256(exact.encode(errors="replace")).hexdigest()[:8]
    return plain if plain == exact else f"{plain}-{digest}"
