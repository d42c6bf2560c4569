"""A population as rows of text, for `status` and the report."""

from collections.abc import Mapping
from dataclasses import dataclass

from sc2academy import wording
from sc2agent.checkpoints import Score
from sc2agent.runs.population import START, Objective, Population

MOST_ANCESTORS = 6


@dataclass(frozen=True)
class Listing:
    title: str
    columns: list[str]
    rows: list[list[str]]


def tables_of(population: Population) -> list[Listing]:
    tables = [_result(population), _members(population)]
    if population.ratings:
        tables += [_players(population), _payoffs(population), _archive(population)]
    return [table for table in tables if table.rows]


def whose_score(population: Population) -> str | None:
    """The player that the stage's score belongs to. A league as an agent is a mixture of more."""
    if population.best is None:
        return None
    name = f"player {population.best}" + " (the first weights)" * (population.best == START)
    share = population.nash.get(population.best, 0)
    if population.nash and share < 1:
        return f"{name} alone, who is {share:.0%} of the league's Nash mixture"
    return name


def ranked(population: Population) -> list[str]:
    """The players who are kept, and the bots, from the best rated down."""
    ratings, roster = population.ratings, population.roster
    names = [name for name in ratings if name in roster or name not in population.players]
    return sorted(names, key=lambda name: -ratings[name].value)


def lineage(population: Population, name: str | None) -> list[int]:
    """The members that have trained a player's weights, first to last."""
    members: list[int] = []
    while name and (player := population.players[name]).member is not None:
        if player.member not in members[:1]:
            members.insert(0, player.member)
        name = player.parent
    return members


def _result(population: Population) -> Listing:
    rows = []
    if population.best and (whose := whose_score(population)):
        player = population.players[population.best]
        confirmed = _score(player.confirmed) if player.confirmed else "unconfirmed"
        rows.append([whose, _score(player.score), confirmed])
    return Listing("Best", ["the stage's score is of", "when chosen", "on fresh episodes"], rows)


def _members(population: Population) -> Listing:
    keys = list(dict.fromkeys(key for member in population.members for key in member.values))
    rows = []
    for index, member in enumerate(population.members):
        score, line = population.players[member.player].score, lineage(population, member.player)
        shown = ["…"] * (len(line) > MOST_ANCESTORS) + list(map(str, line[-MOST_ANCESTORS:]))
        rows.append(
            [
                str(index),
                f"{member.steps:,}",
                member.player + " (best)" * (member.player == population.best),
                " → ".join(shown) or "-",
                _score(score),
                *(f"{member.values[key]:.3g}" if key in member.values else "-" for key in keys),
            ]
        )
    return Listing("Members", ["member", "steps", "weights", "lineage", "score", *keys], rows)


def _players(population: Population) -> Listing:
    rows = []
    for name in ranked(population):
        player, rating = population.players.get(name), population.ratings[name]
        weight = f"{population.nash[name]:.0%}" if name in population.nash else ""
        aim = _aim(player.objective) if player and player.member is not None else ""
        rows.append([name, f"{rating.value:.0f} ± {rating.error:.0f}", weight, aim])
    return Listing("Players", ["player", "Elo", "Nash weight", "was trained to"], rows)


def _payoffs(population: Population) -> Listing:
    names, payoffs = ranked(population), population.payoffs()

    def cell(player: str, opponent: str) -> str:
        tally = payoffs.get((player, opponent))
        return f"{tally.points:g}/{tally.games}" if tally else ""

    rows = [[f"{i} {a}", *(cell(a, b) for b in names)] for i, a in enumerate(names, 1)]
    columns = ["player", *map(str, range(1, len(names) + 1))]
    return Listing("Payoffs: the row's points, of so many games", columns, rows)


def _archive(population: Population) -> Listing:
    rows = [
        [
            cell,
            name,
            f"{population.ratings[name].value:.0f}",
            _descriptors(population.players[name].behaviour),
        ]
        for cell, name in population.elites.items()
    ]
    return Listing("Archive", ["cell", "elite", "Elo", "its play"], rows)


def _score(score: Score | None) -> str:
    if score is None:
        return "-"
    mean = wording.estimate(score.mean, score.error)
    if score.win_rate is None:
        return mean
    against = f" against {score.opponent}" if score.opponent else ""
    return f"{mean} ({wording.wins(score.win_rate, score.win_rate_error)}{against})"


def _aim(objective: Objective) -> str:
    aims = [
        f"build {'more' if n > 0 else 'fewer'} {unit}s" for unit, n in objective.unit_bonus.items()
    ]
    aims += [f"play {objective.opening}"] * bool(objective.opening)
    return (
        " and ".join(aims + [f"beat {', '.join(objective.beat)}"] * bool(objective.beat)) or "win"
    )


def _descriptors(behaviour: Mapping[str, float]) -> str:
    return ", ".join(f"{name} {value:.1f}" for name, value in sorted(behaviour.items()) if value)
