"""Chooses the job of a free slot: an evaluation, a turn of training, or a play-off match."""

from itertools import combinations
from typing import Any

import numpy as np

from sc2academy.population import league
from sc2academy.population.pbt import first_values, ranges_of, within_ranges
from sc2agent.runs.population import START, Member, Player, Population
from sc2agent.runs.turns import Turn
from sc2agent.settings import StageSettings


def rng_for(
    population: Population | None, stage: StageSettings, *purpose: int
) -> np.random.Generator:
    """A generator seeded by the state, so that a resumed run makes the same draws."""
    return np.random.default_rng(
        stage.seed_for("training", population.turns if population else 0, *purpose)
    )


def init_population(stage: StageSettings, first_checkpoint: str) -> Population:
    values = first_values(ranges_of(stage), stage.members, rng_for(None, stage))
    return Population(
        members=[Member(values=each) for each in values],
        players={START: Player(checkpoint=first_checkpoint)},
        nash={START: 1.0} if stage.league else {},
    )


def next_job(population: Population, stage: StageSettings) -> Turn | None:
    """None if all that is left to do is under way."""
    return (
        _first_evaluation(population, stage)
        or _confirmation(population, stage)
        or _next_training(population, stage)
        or _playoff_match(population, stage)
    )


def _first_evaluation(population: Population, stage: StageSettings) -> Turn | None:
    """The first weights get a score like any player's, and so compete for best."""
    is_under_way = any(t.member is None and t.player == START for t in population.running.values())
    if population.players[START].score or is_under_way:
        return None
    opponents = [stage.opponent, *(stage.league_bots if stage.league else ())]
    matches = dict.fromkeys(opponents, stage.eval_episodes)
    return _turn(population, member=None, player=START, matches=matches)


def _confirmation(population: Population, stage: StageSettings) -> Turn | None:
    """Fresh episodes for a new leader: each turn's matches have a seed of their own."""
    leader = population.leader
    is_under_way = any(turn.confirms for turn in population.running.values())
    if leader is None or population.players[leader].confirmed or is_under_way:
        return None
    matches = {stage.opponent: stage.eval_episodes}
    return _turn(population, member=None, player=leader, matches=matches, confirms=True)


def _next_training(population: Population, stage: StageSettings) -> Turn | None:
    """A turn for the waiting member with the fewest steps."""
    members, busy = population.members, {turn.member for turn in population.running.values()}
    waiting = [
        i for i, each in enumerate(members) if i not in busy and each.steps < stage.steps_per_member
    ]
    if not waiting:
        return None
    population.finalists, population.playoffs = [], []  # Void if the budget was raised after them.
    return _training(min(waiting, key=lambda i: members[i].steps), population, stage)


def _playoff_match(population: Population, stage: StageSettings) -> Turn | None:
    if not stage.league or any(each.steps < stage.steps_per_member for each in population.members):
        return None
    population.finalists = population.finalists or league.finalists(population, stage)
    under_way = ((turn.player, *turn.matches) for turn in population.running.values())
    met = {*population.playoffs, *under_way}
    for player, opponent in combinations(population.finalists, 2):
        if (player, opponent) not in met:
            matches = {opponent: stage.playoff_games}
            return _turn(population, member=None, player=player, matches=matches)
    return None


def _training(index: int, population: Population, stage: StageSettings) -> Turn:
    member, rng = population.members[index], rng_for(population, stage, 1)
    until = (member.steps // stage.steps_per_turn + 1) * stage.steps_per_turn
    if stage.steps_per_member - until < stage.steps_per_turn / 2:
        until = stage.steps_per_member
    member.values = within_ranges(member.values, ranges_of(stage), rng)
    opponents, evaluated_against = {}, [stage.opponent]
    if stage.league:
        member.objective = league.objective_for(index, population, stage)
        opponents = league.training_opponents(member, population, stage, rng)
        evaluated_against += league.evaluation_opponents(member, population, stage, rng)
    return _turn(
        population,
        member=index,
        player=member.player,
        values=member.values,
        first_step=member.steps,
        steps=until - member.steps,
        opponents=opponents,
        unit_bonus=member.objective.unit_bonus,
        opening=member.objective.opening,
        lineage=f"m{index}.{member.restarts}" if stage.league else "",
        matches=dict.fromkeys(evaluated_against, stage.eval_episodes),
    )


def _turn(population: Population, **fields: Any) -> Turn:
    population.turns += 1
    named = {fields["player"], *fields.get("opponents", ()), *fields["matches"]}
    checkpoints = {
        n: p.checkpoint for n, p in population.players.items() if n in named and p.checkpoint
    }
    return Turn(number=population.turns, checkpoints=checkpoints, **fields)
