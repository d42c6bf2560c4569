"""Nash distributions, ratings and matchmaking, on games whose answers are known."""

from collections import Counter

import numpy as np
import pytest

from sc2academy.population.evolution import record_outcome
from sc2academy.population.league import draw, elo_match_weight, pfsp_weight, rating_lcb
from sc2academy.population.map_elites import Grid
from sc2academy.population.ratings import BASE, EloRatings, expected_points, nash_distribution
from sc2agent.checkpoints import Counters, Score
from sc2agent.runs.population import START, Match, Member, Player, Population
from sc2agent.runs.turns import Outcome, Tally, Turn
from sc2agent.settings import with_defaults

CYCLE = np.array([[0, 1, -1], [-1, 0, 1], [1, -1, 0]])


def solve(edges):
    return nash_distribution(0.5 + np.asarray(edges, float) / (2 * max(np.abs(edges).max(), 1)))


@pytest.mark.parametrize(
    ("edges", "weights"),
    [
        ([[0]], [1]),
        (np.zeros((4, 4)), [0.25] * 4),
        ([[0, 1, 2], [-1, 0, 1], [-2, -1, 0]], [1, 0, 0]),
        (CYCLE, [1 / 3] * 3),
        # In a cycle, each is played as much as the other two are apart.
        ([[0, 1, -2], [-1, 0, 3], [2, -3, 0]], [3 / 6, 2 / 6, 1 / 6]),
        (CYCLE[np.ix_([0, 1, 2, 2], [0, 1, 2, 2])], [1 / 3, 1 / 3, 1 / 6, 1 / 6]),
        (CYCLE[np.ix_([0, 0, 0, 1, 2], [0, 0, 0, 1, 2])], [1 / 9] * 3 + [1 / 3] * 2),
        # The last beats one of the three, and loses more to the others.
        ([[0, 1, -1, -1], [-1, 0, 1, 1], [1, -1, 0, 1], [1, -1, -1, 0]], [1 / 3] * 3 + [0]),
    ],
)
def test_the_nash_distribution_of_a_known_game(edges, weights):
    assert solve(edges) == pytest.approx(weights, abs=1e-4)


@pytest.mark.parametrize("seed", range(10))
def test_nobody_beats_the_mixture_and_a_copy_only_splits_its_originals_weight(seed):
    rng = np.random.default_rng(seed)
    count = rng.integers(2, 14)
    edges = rng.normal(size=(count, count))
    edges -= edges.T
    weights = solve(edges)
    assert (edges @ weights).max() < 1e-4
    order = [*range(count), weights.argmax()]
    with_copy = solve(edges[np.ix_(order, order)])
    assert np.bincount(order, with_copy) == pytest.approx(weights, abs=1e-3)
    assert with_copy[-1] == pytest.approx(weights.max() / 2, abs=1e-3)


def match(player, opponent, wins, ties, losses):
    return Match(player=player, opponent=opponent, tally=Tally(wins=wins, ties=ties, losses=losses))


def test_ratings_recover_the_odds_whatever_the_order_of_games():
    matches = [match("b", "a", 7000, 1000, 2000), match("b", "c", 2500, 0, 7500)]
    ratings = EloRatings(matches, {}, anchor="a").table()
    step = 400 * np.log10(3)  # Three points of four.
    values = [ratings[name].value for name in "abc"]
    assert values == pytest.approx([BASE, BASE + step, BASE + 2 * step], abs=0.5)
    assert expected_points(*values[1::-1]) == pytest.approx(0.75, abs=1e-3)
    backwards = EloRatings(matches[::-1], {}, "a").table()
    assert backwards["c"] == pytest.approx(ratings["c"], abs=0.01)


def test_few_games_leave_a_player_near_its_parent_and_in_doubt():
    matches = [match("parent", "a", 900, 0, 100), match("child", "a", 2, 0, 0)]
    ratings = EloRatings(matches, {"parent": "a", "child": "parent"}, "a").table()
    assert 0 < ratings["child"].value - ratings["parent"].value < 50
    assert ratings["child"].error > 5 * ratings["parent"].error


def test_errors_add_up_along_a_chain_and_cancel_between_relatives():
    matches = [match("b", "a", 200, 0, 200), match("c", "b", 200, 0, 200)]
    ratings = EloRatings(matches, {"b": "a", "c": "b"}, "a")
    # 400 even games have a precision of 400 / 4 in logits, and the prior adds 1.
    link = 400 / np.log(10) / np.sqrt(101)
    errors = [each.error for each in ratings.table().values()]
    assert errors == pytest.approx([0, link, link * np.sqrt(2)])
    assert ratings.lead("c", "b").error == pytest.approx(link)
    bounds = rating_lcb(ratings, "abc")
    assert bounds["a"] == pytest.approx(bounds["c"]) and bounds["b"] > bounds["a"]


def equal_lineages(rng):
    """Two members of the same strength. Each has had six turns, and the second's last just ends."""
    key, score = "slot-0/checkpoints/0-0", Score(mean=1, std=0, min=1, max=1, episodes=32)
    population = Population(members=[], players={START: Player(checkpoint=key, score=score)})
    for index in range(2):
        parent = START
        for number in range(6 * index + 1, 6 * index + 7):
            wins, name = int(rng.binomial(32, 0.5)), f"m{index}-t{number}"
            tallies = {"very_easy": Tally(wins=32), parent: Tally(wins=wins, losses=32 - wins)}
            if number < 12:
                steps = number - 6 * index
                player = Player(checkpoint=key, parent=parent, score=score, steps=steps)
                population.players[name], parent = player, name
                population.matches += [
                    Match(player=name, opponent=other, tally=each)
                    for other, each in tallies.items()
                ]
        population.members.append(Member(player=parent, steps=6 - index, values={}))
    matches = dict.fromkeys(tallies, 32)
    turn = Turn(number=12, member=1, player=parent, checkpoints={parent: key}, matches=matches)
    population.running[0] = turn
    fields = {"score": score, "tallies": tallies, "behaviour": {}}
    return population, Outcome(turn=12, checkpoint=key, spent=Counters(steps=1), **fields)


def test_equal_lineages_pass_a_margin_of_one_error_about_a_third_of_the_time():
    keys = {"map": "Simple64", "league": True, "members": 2, "steps": 20, "turn_steps": 1}
    keys["opponent"] = "very_easy"
    settings, rng = with_defaults({"name": "a", **keys}), np.random.default_rng(0)
    decided = 0
    for _ in range(100):
        population, outcome = equal_lineages(rng)
        decided += record_outcome(population, settings, 0, outcome, {}) is not None
    assert 20 <= decided <= 40  # A normal difference is over one error from 0 in 32% of cases.


def test_matchmaking_prefers_equals_or_the_unbeaten():
    expected, rng = {"weak": 0.9, "equal": 0.5, "strong": 0.1}, np.random.default_rng(0)
    by_elo, by_pfsp = (
        Counter(draw(expected, rule, 1, rng)[0] for _ in range(2000))
        for rule in (elo_match_weight, pfsp_weight)
    )
    assert by_elo["equal"] > 1850
    assert by_pfsp["strong"] / 2000 == pytest.approx(0.81 / 1.07, abs=0.03)
    assert sorted(draw(expected, pfsp_weight, 5, rng)) == sorted(expected)


def test_the_archive_keeps_the_best_of_each_cell():
    grid = Grid({"SCV": [20, 30], "first_attack": [8]})
    plays = {"a": (12, 9), "b": (19.9, 11), "c": (20, 5), "d": (44, 8)}
    behaviours = {name: dict(zip(grid.edges, play, strict=True)) for name, play in plays.items()}
    assert grid.elites(behaviours, {"a": 3, "b": 2, "c": 1, "d": 0}) == {
        "SCV <20, first_attack 8+": "a",
        "SCV 20-30, first_attack <8": "c",
        "SCV 30+, first_attack 8+": "d",
    }
