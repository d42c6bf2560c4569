"""How a population changes when a turn ends, or when a player's weights are lost."""

from collections.abc import Mapping

from sc2academy.population import league
from sc2academy.population.pbt import Contender, loses, mutated, ranges_of, score_lead
from sc2academy.population.scheduler import rng_for
from sc2agent.checkpoints import Counters
from sc2agent.runs.population import START, Estimate, Match, Player, Population, Takeover
from sc2agent.runs.turns import Outcome, Turn
from sc2agent.settings import StageSettings


def record_outcome(
    population: Population,
    stage: StageSettings,
    slot: int,
    outcome: Outcome,
    under_way: Mapping[int, Counters],
) -> Takeover | None:
    """Ends a slot's turn, and returns the tournament that followed, if it had a loser.

    `under_way` is what each slot has spent on its turn so far. A loser's turn is cut off there.
    """
    turn = population.running.pop(slot)
    if turn.confirms:
        # These episodes enter no ranking. If they helped to choose, they would be biased too.
        population.players[turn.player].confirmed = outcome.score
        if population.best != population.leader:
            population.best = turn.player
    else:
        _record_evaluation(population, stage, turn, outcome)
        _rank(population, stage)
    takeover, member = None, None if turn.member is None else population.members[turn.member]
    if member and league.has_exploited(member, population, stage):
        # Its player stays, for the others to learn to beat. It looks for the next weakness.
        population.hall_of_fame.append(member.player)
        member.go_on_from(START)
    elif turn.member is not None and stage.selection:
        takeover = _tournament(population, stage, turn.member, under_way)
    _release_weights(population)
    return takeover


def drop_player(population: Population, stage: StageSettings, lost: str) -> None:
    """Goes on without a player's weights. Its members take the highest-scoring ones left."""
    population.players[lost].checkpoint = None
    heir = _highest_scoring(population) or START
    for member in population.members:
        if member.player == lost:
            member.go_on_from(heir)
    running = population.running.items()
    population.running = {slot: turn for slot, turn in running if lost not in turn.checkpoints}
    population.best = None if population.best == lost else population.best
    population.leader = None if population.leader == lost else population.leader
    population.hall_of_fame = [name for name in population.hall_of_fame if name != lost]
    population.finalists = [name for name in population.finalists if name != lost]
    population.elites = {cell: name for cell, name in population.elites.items() if name != lost}
    population.nash.pop(lost, None)
    _rank(population, stage)


def _record_evaluation(
    population: Population, stage: StageSettings, turn: Turn, outcome: Outcome
) -> None:
    name = turn.player
    if turn.member is not None:
        name = _add_player(population, turn, turn.member, outcome)
    player = population.players[name]
    if not turn.is_playoff:
        player.score, player.behaviour = outcome.score, outcome.behaviour
    elif population.finalists:
        population.playoffs.append((name, next(iter(turn.matches))))
    if stage.league:
        tallies = outcome.tallies.items()
        population.matches += [Match(player=name, opponent=n, tally=tally) for n, tally in tallies]
        if turn.member is not None and turn.player not in (START, *population.hall_of_fame):
            population.hall_of_fame.append(turn.player)


def _rank(population: Population, stage: StageSettings) -> None:
    """Finds the leader. It becomes the best at once only if it has been confirmed before."""
    if stage.league:
        league.update_standings(population, stage)
    else:
        population.leader = _highest_scoring(population)
    if population.leader and population.players[population.leader].confirmed:
        population.best = population.leader


def _highest_scoring(population: Population) -> str | None:
    """Among the players whose weights are kept. A tie goes to the newest."""
    scores = {n: p.score.mean for n, p in population.players.items() if p.checkpoint and p.score}
    return max(reversed(scores), key=scores.__getitem__, default=None)


def _add_player(population: Population, turn: Turn, index: int, outcome: Outcome) -> str:
    member, name = population.members[index], f"m{index}-t{turn.number}"
    population.counters += outcome.spent
    member.player, member.steps = name, member.steps + outcome.spent.steps
    population.players[name] = Player(
        checkpoint=outcome.checkpoint,
        member=index,
        parent=turn.player,
        steps=member.steps,
        stage_steps=population.counters.steps,
        values=turn.values,
        objective=member.objective,
    )
    return name


def _tournament(
    population: Population, stage: StageSettings, ready: int, under_way: Mapping[int, Counters]
) -> Takeover | None:
    members, rng = population.members, rng_for(population, stage, 2, ready)
    others = [
        index
        for index, each in enumerate(members)
        if each.player not in (START, members[ready].player)
        and league.niche_of(index, stage) == league.niche_of(ready, stage)
    ]
    if not others:
        return None
    other = int(rng.choice(others))
    contenders = {index: _contender(population, stage, index) for index in (ready, other)}
    value, error = _lead(population, stage, members[ready].player, members[other].player)
    for loser, winner, lead in ((ready, other, value), (other, ready, -value)):
        margin = stage.tournament_margin
        if loses(contenders[loser], contenders[winner], Estimate(lead, error), margin):
            _interrupt(population, stage, loser, under_way)
            members[loser].go_on_from(members[winner].player)
            ranges = ranges_of(stage)
            members[loser].values = mutated(
                members[winner].values, ranges, stage.mutation_step, rng
            )
            takeover = Takeover(
                winner=winner,
                loser=loser,
                player=members[winner].player,
                steps=members[loser].steps,
            )
            population.takeovers.append(takeover)
            return takeover
    return None


def _lead(population: Population, stage: StageSettings, player: str, other: str) -> Estimate:
    """A player's fitness minus another's: in Elo in a league, and otherwise in raw score."""
    if stage.league:
        return league.fit_ratings(population).lead(player, other)
    score, theirs = population.players[player].score, population.players[other].score
    assert score and theirs
    return score_lead(score, theirs)


def _contender(population: Population, stage: StageSettings, index: int) -> Contender:
    member = population.members[index]
    turns = population.players[member.player].steps // stage.steps_per_turn
    return Contender(turns, has_turns_left=member.steps < stage.steps_per_member)


def _interrupt(
    population: Population, stage: StageSettings, index: int, under_way: Mapping[int, Counters]
) -> None:
    """Cuts off the member's turn, if any. The steps count, but it keeps at least one to train."""
    member = population.members[index]
    for slot, turn in list(population.running.items()):
        if turn.member == index:
            spent = under_way.get(slot, Counters())
            steps = min(spent.steps, stage.steps_per_member - member.steps - 1)
            population.counters += spent.model_copy(update={"steps": steps})
            member.steps += steps
            del population.running[slot]


def _release_weights(population: Population) -> None:
    """Gives up the checkpoints of players who are neither on the roster nor in a running turn."""
    in_use = (name for turn in population.running.values() for name in turn.checkpoints)
    for name in population.players.keys() - {*population.roster, *in_use}:
        population.players[name].checkpoint = None
