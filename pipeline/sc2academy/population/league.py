"""A league: its standings, its matchmaking, and what each member aims at."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence

import numpy as np

from sc2academy.population.map_elites import Grid
from sc2academy.population.ratings import BASE, EloRatings, expected_points, nash_distribution
from sc2agent.runs.population import START, Member, Objective, Population
from sc2agent.runs.turns import Tally
from sc2agent.settings import StageSettings
from sc2agent.settings.population import COUNTED_UNITS, EXPLOITERS, Role

#: A pair's expected result counts its own games, and this many more that went as Elo predicts.
PRIOR_GAMES = 4
_LEAST_NASH_WEIGHT = 0.005
_LEAST_DRAW_WEIGHT = 1e-3  # Any opponent may be drawn, since an expected result may be wrong.


def fit_ratings(population: Population) -> EloRatings:
    parents = {name: player.parent for name, player in population.players.items()}
    return EloRatings(population.matches, parents, START)


def rating_lcb(ratings: EloRatings, names: Sequence[str]) -> dict[str, float]:
    """Lower confidence bounds, by which a lucky few games don't outrank many good ones.

    Each is the lead over the mean of `names`, less its standard error. Errors relative to the
    anchor would favour the anchor and its close relatives.
    """
    leads = {name: ratings.lead(name, *names) for name in names}
    return {name: lead.value - lead.error for name, lead in leads.items()}


def update_standings(population: Population, stage: StageSettings) -> None:
    """Updates the ratings, the elites, the Nash mixture, the hall of fame and the leader."""
    players, ratings = population.players, fit_ratings(population)
    population.ratings = ratings.table()
    lcb = rating_lcb(ratings, population.roster)
    behaviours = {
        name: players[name].behaviour for name in population.roster if players[name].behaviour
    }
    population.elites = Grid(stage.archive).elites(behaviours, lcb)
    nash = population.nash = _nash(population, population.finalists or population.roster)

    def standing(name: str) -> tuple[float, float]:
        return nash.get(name, 0), lcb[name]

    hall = sorted(population.hall_of_fame, key=standing, reverse=True)
    population.hall_of_fame = hall[: stage.hall_of_fame]
    population.leader = max(
        (name for name in population.roster if players[name].score), key=standing, default=None
    )


def finalists(population: Population, stage: StageSettings) -> list[str]:
    """The players of the closing play-off: the best rated, and the first weights."""
    lcb = rating_lcb(fit_ratings(population), population.roster)
    trained = sorted(lcb.keys() - {START}, key=lambda name: (-lcb[name], name))
    return [*trained[: stage.finalists], START]


def expectations(
    population: Population, players: Sequence[str], opponents: Sequence[str]
) -> np.ndarray:
    """[players, opponents]: the mean points to be expected, from 0 to 1."""
    payoffs = population.payoffs()
    elo = {name: rating.value for name, rating in population.ratings.items()}

    def expected(player: str, opponent: str) -> float:
        prior = expected_points(elo.get(player, BASE), elo.get(opponent, BASE))
        tally = payoffs.get((player, opponent), Tally())
        return (tally.points + PRIOR_GAMES * prior) / (tally.games + PRIOR_GAMES)

    return np.array([[expected(player, each) for each in opponents] for player in players])


def pfsp_weight(points: float) -> float:
    """Prioritised fictitious self-play (PFSP; Vinyals et al. 2019) prefers opponents that win."""
    return (1 - points) ** 2


def elo_match_weight(points: float) -> float:
    """Highest for an equal rating, and a tenth of that 275 Elo away."""
    return (4 * points * (1 - points)) ** 4


def draw(
    candidates: Mapping[str, float],
    weight_of: Callable[[float], float],
    count: int,
    rng: np.random.Generator,
) -> list[str]:
    """Up to `count` different names, each in proportion to `weight_of` its value."""
    if not candidates:
        return []
    weights = np.array([weight_of(value) + _LEAST_DRAW_WEIGHT for value in candidates.values()])
    probabilities = weights / weights.sum()
    return rng.choice(list(candidates), min(count, len(weights)), False, probabilities).tolist()


def training_opponents(
    member: Member, population: Population, stage: StageSettings, rng: np.random.Generator
) -> dict[str, float]:
    """The agents and the bot of a member's next turn, each with its share of the games."""
    by_elo = stage.matchmaking == "elo" or (stage.matchmaking == "both" and rng.random() < 0.5)
    pool = _against(member, member.objective.beat or population.roster, population)
    agents = draw(pool, elo_match_weight if by_elo else pfsp_weight, stage.opponents_per_turn, rng)
    bots = draw(_against(member, stage.league_bots, population), pfsp_weight, 1, rng)
    shares = dict.fromkeys(agents, (1 - stage.bot_share * len(bots)) / len(agents))
    return {
        name: share
        for name, share in (shares | dict.fromkeys(bots, stage.bot_share)).items()
        if share
    }


def evaluation_opponents(
    member: Member, population: Population, stage: StageSettings, rng: np.random.Generator
) -> list[str]:
    """One of its targets or of the Nash mixture, and the rest of like Elo, which tell the most."""
    targets = {name: population.nash.get(name, 1.0) for name in member.objective.beat}
    from_nash = draw(targets or population.nash, lambda weight: weight, 1, rng)
    others = _against(member, (n for n in population.roster if n not in from_nash), population)
    return from_nash + draw(
        others, elo_match_weight, stage.opponents_per_turn - len(from_nash), rng
    )


def objective_for(index: int, population: Population, stage: StageSettings) -> Objective:
    """What a member aims at in its next turn."""
    role = _role_of(index, stage)
    rivals = _rivals(index, population)
    beat = {"exploit": rivals[:1], "counter": rivals, "mix": rivals}.get(role, [])
    builds = role in ("build", "mix")
    bonus = _toward_a_poor_cell(index, population, stage) if builds else {}
    opening = _opening_of(index, stage)
    return Objective(role=role, opening=opening, beat=tuple(beat), unit_bonus=bonus)


def niche_of(index: int, stage: StageSettings) -> tuple[str, bool]:
    """Tournaments stay within one, or the strongest strategy would replace all others."""
    return _opening_of(index, stage), _role_of(index, stage) in EXPLOITERS


def has_exploited(member: Member, population: Population, stage: StageSettings) -> bool:
    """Whether it is an exploiter whose latest player beat all targets that it has met."""
    aim, payoffs = member.objective, population.payoffs()
    tallies = [payoffs.get((member.player, target)) for target in aim.beat]
    least = min((tally.wins / tally.games for tally in tallies if tally), default=0)
    return aim.role in EXPLOITERS and not aim.opening and least >= stage.exploiter_win_rate


def _rivals(index: int, population: Population) -> list[str]:
    """Others' players in the Nash mixture, heaviest first. With none, the others' latest."""
    nash, players = population.nash, population.players
    mixture = sorted((n for n in nash if players[n].member != index), key=lambda n: -nash[n])
    latest = {each.player for i, each in enumerate(population.members) if i != index}
    ratings = {name: population.ratings[name].value for name in latest & population.ratings.keys()}
    return mixture or sorted(ratings, key=lambda name: (-ratings[name], name))


def _role_of(index: int, stage: StageSettings) -> Role:
    return stage.objectives[index % len(stage.objectives)]


def _opening_of(index: int, stage: StageSettings) -> str:
    return stage.openings[index] if index < len(stage.openings) else ""


def _toward_a_poor_cell(
    index: int, population: Population, stage: StageSettings
) -> dict[str, float]:
    """A unit bonus toward an empty adjacent cell, or else the one with the weakest elite.

    Ties go to the bonus that the fewest other members have.
    """
    grid, members = Grid(stage.archive), population.members
    behaviour = population.players[members[index].player].behaviour
    cell = grid.cell_of(behaviour) if behaviour else (0,) * len(stage.archive)
    taken = [other.objective.unit_bonus for other in members if other is not members[index]]
    choices = []
    for neighbour, name, sign in grid.neighbours(cell):
        if name in COUNTED_UNITS:
            elite, bonus = (
                population.elites.get(grid.label(neighbour)),
                {name: sign * stage.unit_bonus},
            )
            quality = population.ratings[elite].value if elite else -math.inf
            choices.append(((quality, taken.count(bonus)), bonus))
    return min(choices, key=lambda choice: choice[0])[1]


def _against(member: Member, opponents: Iterable[str], population: Population) -> dict[str, float]:
    names = list(opponents)
    return dict(zip(names, expectations(population, [member.player], names)[0], strict=True))


def _nash(population: Population, names: Sequence[str]) -> dict[str, float]:
    weights = nash_distribution(expectations(population, names, names))
    weights[weights < min(_LEAST_NASH_WEIGHT, weights.max())] = 0
    return {name: float(w / weights.sum()) for name, w in zip(names, weights, strict=True) if w}
