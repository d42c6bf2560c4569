"""What the dashboard shows: its rows, and the queries of each panel."""

from collections.abc import Callable
from dataclasses import dataclass

RUN, STAGES = 'run="$run"', 'run="$run", stage=~"$stage"'
RUNNING = f'sc2academy_stage_state{{{STAGES}, state="running"}} == 1'


# Several processes may speak for one stage, one after another or at once. Hence each `max by`.
def level(metric: str, by: str = "stage") -> str:
    return f"max by ({by}) (sc2academy_{metric}{{{STAGES}}})"


def while_running(query: str) -> str:
    return f"{query} and on (stage) ({RUNNING})"


def pace(metric: str, by: str = "stage") -> str:
    return f"max by ({by}) (rate(sc2academy_{metric}{{{STAGES}}}[$__rate_interval]))"


def latest(metric: str, by: str, of: str = STAGES) -> str:
    """Also after the run has ended, as long as it is within the dashboard's time range."""
    return f"max by ({by}) (last_over_time(sc2academy_{metric}{{{of}}}[$__range]))"


def explained(query: str, source: str, info: Callable[[str, str], str] = level) -> str:
    """Gives a score the labels `game`, `opponent` and `teacher`. `source` is that of the score."""
    labels = info("score_info", "stage, game, opponent, teacher")
    return f"{query} * on (stage) group_right " + labels.replace("}", f', source="{source}"}}', 1)


#: The end of an explained score's legend. The opponent is empty on a minigame.
HOW = "({{game}}, teacher: {{teacher}}) {{opponent}}"


@dataclass
class Panel:
    title: str
    description: str
    queries: dict[str, str]  # By legend.
    unit: str = "short"
    span: int = 8
    kind: str = "graph"


CURRICULUM = [
    Panel(
        "Curriculum",
        "The mean progress of all stages.",
        {"done": latest("curriculum_progress_ratio", "run", RUN)},
        "percentunit", 4, "stat",
    ),
    Panel(
        "Stages",
        "A stage is done when its budget is spent or its target is reached.",
        {"{{stage}}": latest("stage_progress_ratio", "stage", RUN)},
        "percentunit", 6, "bars",
    ),
    Panel(
        "Best score",
        "Of each stage's best checkpoint, on fresh episodes, and its standard error.",
        {
            "{{stage}} " + HOW: explained(latest("best_score", "stage"), "best", latest),
            "{{stage}} ±": latest("best_score_error", "stage"),
            "{{stage}} is not confirmed": latest("best_score_confirmed", "stage") + " == 0",
        },
        span=10, kind="stat",
    ),
    Panel(
        "Agent steps",
        "Over all actors.",
        {"{{stage}}": latest("steps_total", "stage")},
        span=4, kind="stat",
    ),
]  # fmt: skip

LEARNING = [
    Panel(
        "Score",
        "Raw scores. One in the simulator (sim) is not one in StarCraft II.",
        {
            "{{stage}} training " + HOW: while_running(
                explained(level("training_score"), "training")
            ),
            "{{stage}} evaluation " + HOW: explained(level("evaluation_score"), "evaluation"),
            "{{stage}} best " + HOW: explained(level("best_score"), "best"),
            "{{stage}} target": while_running(level("target_score")),
        },
        span=16,
    ),
    Panel(
        "Win rate",
        "On two-player maps only.",
        {
            f"{{{{stage}}}} {source} {HOW}": explained(
                f'max by (stage) (sc2academy_win_ratio{{{STAGES}, source="{source}"}})', source
            )
            for source in ("training", "evaluation", "best")
        },
        "percentunit",
    ),
    Panel(
        "Standard errors",
        "Of the scores and win rates above. A change of less than two of them may be noise.",
        {
            "{{stage}} training score": while_running(level("training_score_error")),
            "{{stage}} evaluation score": level("evaluation_score_error"),
            "{{stage}} best score": level("best_score_error"),
            "{{stage}} {{source}} win rate": level("win_ratio_error", "stage, source"),
        },
    ),
    Panel(
        "Losses",
        "The value loss rises when new rewards are found, and should then settle. "
        "The anchor is the KL divergence to the weights that RL began with.",
        {"{{stage}} {{term}}": while_running(level("loss", "stage, term"))},
    ),
    Panel(
        "Entropy",
        "In nats, of a whole action and of each head. Near 0, that head has stopped exploring.",
        {
            "{{stage}} action": while_running(level("entropy")),
            "{{stage}} {{head}}": while_running(level("head_entropy", "stage, head")),
        },
    ),
    Panel(
        "Approximate KL",
        "How far the policy has moved from the one that played. Spikes precede a collapse.",
        {"{{stage}}": while_running(level("approx_kl"))},
    ),
    Panel(
        "Clip fraction",
        "With PPO, the share of steps whose ratio was clipped. Above 0.3, steps are too large.",
        {"{{stage}}": while_running(level("clip_fraction"))},
        "percentunit",
    ),
    Panel(
        "Explained variance",
        "1 for a perfect critic. At or below 0 it predicts nothing, and advantages are noise.",
        {"{{stage}}": while_running(f"clamp_min({level('explained_variance')}, -1)")},
    ),
    Panel(
        "Gradient norm",
        "Before clipping. A steady climb often precedes a collapse.",
        {
            "{{stage}}": while_running(level("gradient_norm")),
            "{{stage}} critic": while_running(level("critic_gradient_norm")),
        },
    ),
    Panel(
        "Learning rate",
        "Follows the stage's schedule, and drops at each rollback.",
        {"{{stage}}": while_running(level("learning_rate"))},
        "sci",
    ),
    Panel(
        "Collapses and rollbacks",
        "Evaluations in a row far below the best, and returns to the best checkpoint.",
        {
            "{{stage}} collapsed evaluations": level("collapsed_evaluations"),
            "{{stage}} rollbacks": level("rollbacks_total"),
        },
    ),
]  # fmt: skip

_TIME = pace("fleet_seconds_total", "stage, activity")
_TRAFFIC = pace("transferred_bytes_total", "stage, direction")
_EACH_ACTOR = pace("actor_steps_total", "stage, instance")
FLEET = [
    Panel(
        "Throughput",
        "Over all actors.",
        {
            "{{stage}} steps/s": while_running(pace("steps_total")),
            "{{stage}} episodes/s": while_running(pace("episodes_total")),
        },
    ),
    Panel(
        "Where the actors' time goes",
        "What limits the run. Much waiting means that more actors won't help.",
        {"{{activity}}": f"sum by (activity) ({_TIME}) / scalar(sum({_TIME}))"},
        "percentunit", kind="stacked",
    ),
    Panel(
        "Actors",
        "Those connected to the server, and those asked for.",
        {
            "{{stage}} live": while_running(level("live_actors")),
            "{{stage}} wanted": while_running(level("wanted_actors")),
        },
    ),
    Panel(
        "Gradients a second",
        "Dropped ones were too stale, or not finite.",
        {
            "{{stage}} applied": while_running(pace("updates_total")),
            "{{stage}} {{reason}}": while_running(pace("dropped_gradients_total", "stage, reason")),
        },
    ),
    Panel(
        "Staleness",
        "Updates applied while a gradient was being made: about the number of other actors.",
        {"{{stage}}": while_running(level("staleness_updates"))},
    ),
    Panel(
        "The server's traffic",
        "Weights sent, and gradients received.",
        {"{{stage}} {{direction}}": while_running(_TRAFFIC)},
        "Bps",
    ),
    Panel(
        "Slowest and fastest actor",
        "Steps a second, of pods only. A wide gap points to a slow or crowded node.",
        {
            "{{stage}} slowest": f"min by (stage) ({_EACH_ACTOR})",
            "{{stage}} fastest": f"max by (stage) ({_EACH_ACTOR})",
        },
    ),
    Panel(
        "The largest actor's memory",
        "Of pods only. StarCraft II's own processes are not counted.",
        {
            "resident": "max(process_resident_memory_bytes"
            f" and on (instance) sc2academy_actor_connected{{{STAGES}}})"
        },
        "bytes",
    ),
    Panel(
        "Game restarts",
        "StarCraft II processes that broke and were started again.",
        {"{{stage}}": level("game_restarts_total")},
    ),
]  # fmt: skip

STORAGE = [
    Panel(
        "Checkpoint age",
        "A saw-tooth that peaks at the interval.",
        {
            "{{stage}} age": while_running(f"(time() - {level('checkpoint_timestamp_seconds')})"),
            "{{stage}} interval": while_running(level("checkpoint_interval_seconds")),
        },
        "s",
    ),
    Panel("Unsaved steps", "What a crash would lose.", {"{{stage}}": level("unsaved_steps")}),
    Panel(
        "Storage failures",
        "Failed attempts to write a checkpoint, or to reach the run otherwise.",
        {"{{stage}}": level("checkpoint_failures_total")},
    ),
]

POPULATION = [
    Panel(
        "Members",
        "The raw score of each member's present weights. It jumps when a member takes another's.",
        {"{{stage}} member {{member}} ({{game}})": level("member_score", "stage, member, game")},
    ),
    Panel(
        "Lineage",
        "How often each member has gone on from each other's weights.",
        {"{{member}} from {{source}}": level("member_takeovers", "stage, member, source")},
    ),
    Panel(
        "Hyperparameters",
        "Each member's values of the keys that evolve.",
        {"{{key}}, member {{member}}": level("member_hyperparameter", "stage, member, key")},
        kind="logarithmic",
    ),
    Panel(
        "Elo",
        "In a league. The weights that all began with are at 1000.",
        {"{{player}}": level("player_elo", "stage, player")},
    ),
    Panel(
        "Nash weights",
        "The mixture that no player of the league beats.",
        {"{{player}}": level("player_nash_ratio", "stage, player")},
        "percentunit", kind="stacked",
    ),
    Panel(
        "Archive",
        "The rating of each cell's elite.",
        {"{{cell}}": level("elite_elo", "stage, cell")},
    ),
    Panel(
        "Payoffs",
        "The row's share of the points against the column.",
        {"": latest("payoff_ratio", "player, opponent")},
        "percentunit", 24, "matrix",
    ),
]  # fmt: skip

ROWS = {
    "Curriculum": CURRICULUM,
    "Learning": LEARNING,
    "Fleet": FLEET,
    "Storage": STORAGE,
    "Population": POPULATION,
}
