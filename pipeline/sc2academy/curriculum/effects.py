"""Which keys can have no effect on a stage, and why.

These are no validators of the settings, which have a value for every key and must open as stored.
"""

from collections.abc import Callable, Collection
from typing import Any, NamedTuple

from sc2agent.plugins import is_plugin
from sc2agent.settings import SCRATCH, Hyperparameters, StageSettings, SupervisionSpec
from sc2agent.settings.population import EXPLOITERS, LeagueSpec

_NO_ECONOMY = (
    "MoveToBeacon",
    "CollectMineralShards",
    "FindAndDefeatZerglings",
    "DefeatRoaches",
    "DefeatZerglingsAndBanelings",
)
_NO_ENEMY = ("MoveToBeacon", "CollectMineralShards", "CollectMineralsAndGas", "BuildMarines")
_DECAYS = [key for key in StageSettings.model_fields if key.endswith("_decay")]
_IMITATION = [key for key in StageSettings.model_fields if key.startswith("imitation")]
_ROLLBACK = [key for key in StageSettings.model_fields if key.startswith("rollback")]


class Rule(NamedTuple):
    """The `keys` have no effect on a stage of which `holds` is true."""

    keys: Collection[str]
    holds: Callable[[StageSettings], bool]
    why: str  # Follows "has no effect". It may have the stage's keys in braces.


def _decay_of_zero(decay: str) -> Rule:
    key = "anchor_weight" if decay == "anchor_decay" else decay.removesuffix("_decay")
    return Rule(
        [decay],
        lambda s: not getattr(s, key) and key not in s.mutate,
        f"while {key} is 0",
    )


RULES = [
    Rule(_IMITATION, lambda s: not s.is_taught, "without a teacher"),
    Rule(
        ["epsilon", "epsilon_decay", "epsilon_spread"],
        lambda s: s.exploration != "epsilon_greedy",
        "without 'exploration: epsilon_greedy'",
    ),
    Rule(
        ["anchor_weight", "anchor_decay"],
        lambda s: not s.starts_trained and s.members == 1,
        "on weights that have not learned {map}, without a teacher or 'fine_tune: true'",
    ),
    Rule(
        ["fine_tune", "new_function_handicap", "reinit_share"],
        lambda s: s.init_from == SCRATCH,
        "on fresh weights",
    ),
    Rule(["label_smoothing"], lambda s: not s.is_taught, "without a teacher"),
    Rule(
        ["ppo_epochs", "ppo_minibatch"],
        lambda s: s.algorithm != "ppo",
        "under {algorithm}, only with 'algorithm: ppo'",
    ),
    Rule(["ppo_clip"], lambda s: s.algorithm == "a3c", "under a3c, only with 'algorithm: ppo'"),
    Rule(
        ["normalize_advantages"],
        lambda s: is_plugin(s.algorithm),
        "under {algorithm}, which takes algorithm_options",
    ),
    Rule(["algorithm_options"], lambda s: not is_plugin(s.algorithm), "under {algorithm}"),
    Rule(["network_options"], lambda s: not is_plugin(s.network), "on the {network} network"),
    Rule(
        ["critic_learning_rate"],
        lambda s: s.critic != "separate",
        "without 'critic: separate'",
    ),
    Rule(
        ["value_coupling"],
        lambda s: s.critic != "shared",
        "without 'critic: shared'",
    ),
    Rule(["epsilon_spread"], lambda s: s.actors == 1, "with one actor"),
    Rule(
        ["target_balance", "target_balance_decay"],
        lambda s: s.network_kind == "paper",
        "on the {network} network, which clicks on pixels",
    ),
    *map(_decay_of_zero, _DECAYS),
    Rule(["schedule"], lambda s: not any(getattr(s, k) for k in _DECAYS), "while nothing decays"),
    Rule(["beta1"], lambda s: s.optimizer != "adam", "on {optimizer}, which has no momentum"),
    Rule(["rehearsal_share"], lambda s: not s.rehearse, "without maps to rehearse"),
    Rule(["rehearse"], lambda s: not s.rehearsal_share, "while rehearsal_share is 0"),
    # The map and the game.
    Rule(["map_players", "map_seconds"], lambda s: not s.map_file, "on {map}, only on a .SC2Map"),
    Rule(
        ["opponent", "race", "opponent_race", "reward"],
        lambda s: s.map_info.players == 1,
        "on {map}, which has no opponent",
    ),
    Rule(
        ["ladder_games", "ladder_win_rate"],
        lambda s: len(s.ladder) < 2,
        "without a ladder of at least 2 levels",
    ),
    Rule(
        ["shaping_workers", "shaping_supply", "shaping_structures", "production_bonus"],
        lambda s: not s.scenario.has_economy if s.scenario else s.map in _NO_ECONOMY,
        "on {map}, which has no workers or structures",
    ),
    Rule(
        ["shaping_kills", "kill_bonus"],
        lambda s: not s.scenario.has_enemy if s.scenario else s.map in _NO_ENEMY,
        "on {map}, which has no enemy",
    ),
    Rule(
        SupervisionSpec.model_fields,
        lambda s: s.game == "sim",
        "on the simulator, only with 'game: starcraft'",
    ),
    Rule(["randomize"], lambda s: s.game != "sim", "on StarCraft II, only on the simulator"),
    Rule(["replay_episodes"], lambda s: s.replays is None, "without a location for replays"),
    # Gates and rollback.
    Rule(
        ["target"],
        lambda s: _counts_wins(s) and s.target is not None and s.target > 1,
        "above 1: with 'reward: win_loss' a score is from -1 to 1",
    ),
    Rule(
        ["require"],
        lambda s: _counts_wins(s) and s.require is not None and s.require < -1,
        "below -1: with 'reward: win_loss' a score is from -1 to 1",
    ),
    Rule(
        _ROLLBACK,
        lambda s: s.members > 1,
        "in a population, where a member that collapses loses its next tournament",
    ),
    Rule(
        ["rollback_patience", "rollback_slowdown"],
        lambda s: not s.rollback,
        "with 'rollback: false'",
    ),
    # Populations.
    Rule(
        ["eval_every"],
        lambda s: s.members > 1,
        "in a population, which evaluates a member every turn_steps",
    ),
    Rule(
        ["slots", "turn_steps", "selection", "tournament_margin", "mutation_step"],
        lambda s: s.members == 1,
        "without at least 2 members",
    ),
    Rule(
        ["tournament_margin", "mutation_step"],
        lambda s: not s.selection,
        "with 'selection: false'",
    ),
    Rule(
        LeagueSpec.model_fields.keys() - {"league"},
        lambda s: not s.league,
        "without 'league: true'",
    ),
    Rule(
        ["unit_bonus"],
        lambda s: not {"build", "mix"} & set(s.objectives),
        "without the objective build or mix",
    ),
    Rule(["opening_bonus"], lambda s: not s.openings, "without openings"),
    Rule(
        ["exploiter_win_rate"],
        lambda s: not set(EXPLOITERS) & set(s.objectives),
        "without the objective exploit or counter",
    ),
]

#: Values that ask for nothing, and so are true of a stage where their key has no effect. So is any
#: that is null or empty, and a hyperparameter's 0.
_SAYS_OFF: dict[str, Any] = {
    "reward": "score",
    "fine_tune": False,
    "reinit_share": 0,
    "randomize": False,
    "rollback": False,
    "selection": False,
    "slots": 1,
    "rehearsal_share": 0,
    "objectives": ("win",),
    **dict.fromkeys([*Hyperparameters.model_fields, *_DECAYS], 0),
}


def why_ignored(stage: StageSettings, key: str) -> str | None:
    """Why the key's value has no effect on the stage, in words that follow "has no effect"."""
    if key in stage.mutate:
        return _by_rule(stage, key) or "while mutate gives each member a value of its own"
    return _by_rule(stage, key)


def pointless(stage: StageSettings, key: str) -> str | None:
    """What to tell a user who has set the key, if it asks for something that won't happen."""
    value = getattr(stage, key)
    if key == "mutate":
        for mutated in stage.mutate:
            if why := _by_rule(stage, mutated):
                return f"{mutated} has no effect {why}; delete it from mutate"
    if value in (None, (), {}) or (value == _SAYS_OFF.get(key) and key not in stage.mutate):
        return None
    why = why_ignored(stage, key)
    return why and f"has no effect {why}; delete it"


def unworkable(stage: StageSettings, key: str) -> str | None:
    """The same for a value that would spoil this stage, whatever it does for the others."""
    value = getattr(stage, key)
    if _counts_wins(stage) and value is not None:
        scores = "with 'reward: win_loss' a score is from -1 to 1"
        if key == "require" and value > 1:
            return f"{value:g} can't be reached in stage {stage.name!r}: {scores}"
        if key == "target" and value < -1:
            return f"{value:g} would end stage {stage.name!r} at once: {scores}"
    return None


def _by_rule(stage: StageSettings, key: str) -> str | None:
    reasons = (rule.why for rule in RULES if key in rule.keys and rule.holds(stage))
    return next((why.format_map(dict(stage)) for why in reasons), None)


def _counts_wins(stage: StageSettings) -> bool:
    return stage.reward == "win_loss" and stage.map_info.players > 1
