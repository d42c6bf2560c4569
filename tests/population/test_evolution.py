"""Whole populations, with made-up outcomes in place of a fleet."""

import itertools
import math

import numpy as np
import pytest

from sc2academy.population.evolution import drop_player, record_outcome
from sc2academy.population.pbt import Contender, Range, first_values, loses, mutated, score_lead
from sc2academy.population.scheduler import init_population, next_job
from sc2academy.population.standings import whose_score
from sc2agent.checkpoints import Counters, Score
from sc2agent.runs.population import START, Population
from sc2agent.runs.turns import Outcome, Tally
from sc2agent.settings import with_defaults


def stage(**keys):
    usual = {"name": "a", "map": "MoveToBeacon", "steps": 6000, "members": 6, "turn_steps": 100}
    return with_defaults(usual | keys)


def evolve(settings, slots, play):
    """Slots finish in any order, and the state goes through JSON after each, as in a restart."""
    population, rng = init_population(settings, key_of(0)), np.random.default_rng(0)
    while True:
        for slot in range(slots):
            if slot not in population.running and (turn := next_job(population, settings)):
                assert turn.checkpoints.keys() >= {turn.player}
                population.running[slot] = turn
        if not population.running:
            return population
        slot = int(rng.choice(list(population.running)))
        under_way = {i: Counters(steps=turn.steps // 3) for i, turn in population.running.items()}
        record_outcome(population, settings, slot, play(population.running[slot]), under_way)
        population = Population.model_validate_json(population.model_dump_json())
        assert all(population.players[n].checkpoint for n in (*population.roster, *population.nash))


def key_of(skill):
    """All that there is to these weights is in their name."""
    return f"slot-0/checkpoints/0-{round(skill * 1e6)}"


def outcome_of(turn, skill, **more):
    return Outcome(
        turn=turn.number,
        checkpoint=key_of(skill),
        spent=Counters(steps=turn.steps),
        score=Score(mean=skill, std=1, min=0, max=0, episodes=100),
        **{"tallies": {}, "behaviour": {}} | more,
    )


def skill_of(turn, player):
    return int(turn.checkpoints[player].rpartition("-")[2]) / 1e6


def climb(turn):
    """Learns best at a rate of 0.001."""
    rate = turn.values.get("learning_rate", 1)
    gain = turn.steps / 100 / (1 + math.log10(rate / 1e-3) ** 2)
    return outcome_of(turn, skill_of(turn, turn.player) + gain)


@pytest.mark.parametrize("slots", [1, 2, 6])
def test_selection_lifts_the_members_at_an_equal_budget(slots):
    wide = {"mutate": {"learning_rate": [1e-7, 1e-1]}}
    evolved, control = (evolve(stage(**wide, selection=s), slots, climb) for s in (True, False))

    def mean_score(population):
        return np.mean([population.players[each.player].score.mean for each in population.members])

    assert evolved.takeovers and not control.takeovers
    assert mean_score(evolved) > 1.3 * mean_score(control)
    for population in (evolved, control):
        assert [member.steps for member in population.members] == [1000] * 6
        assert population.counters.steps == 6000
        scores = {name: p.score.mean for name, p in population.players.items() if p.score}
        assert scores[population.best] == max(scores.values())
        kept = {name for name, player in population.players.items() if player.checkpoint}
        assert kept == set(population.roster)


def test_a_lead_within_the_noise_decides_nothing_and_the_younger_never_loses():
    def score(mean, error):
        return Score(mean=mean, std=4 * error, min=0, max=0, episodes=17)

    even, lead = Contender(2, True), score_lead(score(10, 3), score(16, 4))
    assert lead == (-6, 5)
    assert loses(even, even, lead, margin=1)
    assert not loses(even, even, lead, margin=1.3)
    assert not loses(even._replace(turns=1), even, lead, margin=1)
    assert not loses(even._replace(has_turns_left=False), even, lead, margin=1)


def test_first_values_cover_their_ranges_and_mutations_stay_within_them():
    ranges, rng = {"rate": Range(1e-6, 1e-2), "lambda": Range(0.6, 1)}, np.random.default_rng(0)
    values = first_values(ranges, 4, rng)
    assert sorted(math.floor(math.log10(each["rate"])) for each in values) == [-6, -5, -4, -3]
    assert sorted(int(10 * each["lambda"]) for each in values) == [6, 7, 8, 9]
    children = [mutated({"rate": 1e-4, "lambda": 1}, ranges, 0.25, rng) for _ in range(200)]
    rates, lambdas = np.array([list(child.values()) for child in children]).T
    assert 1e-5 <= rates.min() < 2e-5 and 5e-4 < rates.max() <= 1e-3
    assert lambdas.min() >= 0.9 and lambdas.max() == 1


def test_new_ranges_apply_from_the_next_turn():
    population = init_population(stage(mutate={"entropy": [0, 1], "discount": [0, 1]}), key_of(0))
    changed = stage(mutate={"entropy": [2, 3], "gae_lambda": [0.5, 0.5]})
    population.running[0] = next_job(population, changed)  # The first weights' evaluation.
    turn = next_job(population, changed)
    assert turn.values == {"entropy": 2, "gae_lambda": 0.5}


def test_a_confirmation_never_chooses_the_player():
    def contrary(turn):
        """The better a player, the worse its confirmation."""
        outcome = climb(turn)
        return outcome_of(turn, 100 - outcome.score.mean) if turn.confirms else outcome

    population = evolve(stage(steps=1800), 3, contrary)
    best = population.players[population.best]
    assert best.score.mean == max(player.score.mean for player in population.players.values())
    confirmed = [
        player.confirmed.mean for player in population.players.values() if player.confirmed
    ]
    assert best.confirmed.mean == min(confirmed) < max(confirmed)


def test_the_heir_of_a_lost_best_is_confirmed_before_it_is_handed_on():
    settings = stage(steps=600, selection=False)
    population = evolve(settings, 6, climb)
    for player in population.players.values():
        player.confirmed = None
    drop_player(population, settings, lost := population.best)
    turn = population.running[0] = next_job(population, settings)
    assert population.best is None and turn.confirms and turn.player != lost
    record_outcome(population, settings, 0, climb(turn), {})
    assert population.best == turn.player


def test_a_leagues_score_is_said_to_be_one_players_and_not_the_mixtures():
    population = init_population(stage(map="Simple64", league=True), key_of(0))
    population.best, population.nash = "m1-t7", {"m1-t7": 0.6, START: 0.4}
    assert whose_score(population) == "player m1-t7 alone, who is 60% of the league's Nash mixture"


@pytest.mark.parametrize("seed", range(3))
def test_a_loser_with_nash_weight_keeps_its_weights(seed):
    rng = np.random.default_rng(seed)

    def anything_goes(turn):
        wins = {name: int(rng.integers(33)) for name in turn.matches}
        tallies = {name: Tally(wins=count, losses=32 - count) for name, count in wins.items()}
        return outcome_of(turn, 0, tallies=tallies)

    settings = stage(map="Simple64", league=True, members=2, steps=800, hall_of_fame=0)
    assert evolve(settings, 2, anything_goes).takeovers


def test_a_league_fills_its_archive_spares_the_hard_bot_and_ends_with_a_play_off():
    keys = {"objectives": ["win", "build", "exploit"], "archive": {"SCV": [20], "Barracks": [6]}}
    settings = stage(
        map="Simple64", league=True, members=3, hall_of_fame=2, selection=False, **keys
    )
    builds, turns = {START: {"SCV": 19, "Barracks": 5}}, []

    def play(turn):
        turns.append(turn)
        assert {*turn.opponents, *turn.matches} <= {*turn.checkpoints, *settings.league_bots}
        skill = skill_of(turn, turn.player) + turn.steps / 1000
        build = {u: n + np.sign(turn.unit_bonus.get(u, 0)) for u, n in builds[turn.player].items()}
        builds[f"m{turn.member}-t{turn.number}"] = build
        tallies = {}
        for name, games in turn.matches.items():
            theirs = skill_of(turn, name) if name in turn.checkpoints else -1
            wins = round(games / (1 + math.exp(theirs - skill)))
            tallies[name] = Tally(wins=wins, losses=games - wins)
        return outcome_of(turn, skill, tallies=tallies, behaviour=build)

    population = evolve(settings, 2, play)
    assert len(population.elites) == 4
    assert len(population.hall_of_fame) == 2
    assert set(population.playoffs) == set(itertools.combinations(population.finalists, 2))
    assert population.best == max(population.nash, key=population.nash.get)
    ranking = [turn for turn in turns if not turn.confirms]
    assert len(population.matches) == sum(len(turn.matches) for turn in ranking)
    assert population.nash.keys() <= set(population.finalists) - {START}
    assert population.ratings[population.best].value > population.ratings[START].value + 200
    assert all(sum(turn.opponents.values()) == pytest.approx(1) for turn in turns if turn.steps)
    drop_player(population, settings, lost := population.best)
    assert lost not in (*population.roster, *population.nash, *population.elites.values())
    assert all(population.players[name].checkpoint for name in population.roster)
    exploits = [p.objective.beat for p in population.players.values() if p.member == 2]
    assert max(map(len, exploits)) == 1 and len(set(exploits)) > 2


def test_each_opening_survives_and_an_exploiter_that_has_won_begins_again():
    keys = {"teacher": "scripted", "openings": ["rush", "marauders", "rush"], "members": 4}
    settings = stage(map="Simple64", league=True, objectives=["win"] * 3 + ["exploit"], **keys)
    turns = []

    def play(turn):
        turns.append(turn)
        skill = skill_of(turn, turn.player) + {0: 0.2, 3: 0.9}.get(turn.member, 0.001)
        tallies = {}
        for name, games in turn.matches.items():
            theirs = skill_of(turn, name) if name in turn.checkpoints else 0
            wins = round(games / (1 + math.exp(theirs - skill)))
            tallies[name] = Tally(wins=wins, losses=games - wins)
        return outcome_of(turn, skill, tallies=tallies)

    population = evolve(settings, 1, play)
    assert {(each.winner, each.loser) for each in population.takeovers} == {(0, 2)}
    openings = {turn.member: turn.opening for turn in turns if turn.steps}
    assert openings == {0: "rush", 1: "marauders", 2: "rush", 3: ""}
    exploiters = [turn for turn in turns if turn.member == 3]
    fresh = [turn for turn in exploiters if turn.player == START]
    assert 1 < len(fresh) < len(exploiters)
    assert len({turn.lineage for turn in exploiters}) == len(fresh)
    assert {turn.lineage for turn in turns if turn.member == 0} == {"m0.0"}
