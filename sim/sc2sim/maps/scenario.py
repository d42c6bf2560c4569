"""Plays any scenario, from the tables in `game.script`."""

import math

from sc2sim.engine.chance import choice, uniform
from sc2sim.engine.ground import OBSTACLES, flags_within, footprint, nearest_open
from sc2sim.engine.harvest import quietest_field
from sc2sim.engine.lifecycle import create, remove
from sc2sim.engine.orders import add_order
from sc2sim.engine.script import Behaviour, Formation, Place, Shape, Squad, Wave
from sc2sim.engine.state import NEUTRAL, Game, Unit
from sc2sim.engine.units import FAR, clamp, distance, has, is_mobile, is_own, is_present, length
from sc2sim.jit import kernel
from sc2sim.maps.scripting import (
    AGENT,
    DEFEAT,
    ENEMY,
    MAX_DRAWS,
    VICTORY,
    end,
    is_any_within,
    random_point,
)
from sc2sim.rules.kinds import KIND_COUNT, Ability
from sc2sim.rules.unit_type import Trait
from sc2sim.rules.units import UNIT_TYPES

_HUNTING_PERIOD = 8
_MOST_POINTS = 2e9  # The protocol's score has 32 bits.


@kernel
def start(game: Game) -> None:
    script, agent = game.script, game.players[AGENT]
    script.next_wave = script.repeats = 0
    script.unearned, script.counted_at = 0, -1
    agent.minerals, agent.gas = script.minerals, script.gas
    _send_next_wave(game)


@kernel
def judge(game: Game) -> None:
    script = game.script
    if script.next_wave < script.wave_count:
        delay = script.waves[script.next_wave].delay
        if game.loop >= script.last_wave_at + delay if delay else game.players[ENEMY].units == 0:
            _send_next_wave(game)
    if script.has_hunters and game.loop % _HUNTING_PERIOD == 1:
        _hunt(game)
    points = _points(game)
    is_last_wave = script.next_wave == script.wave_count
    agent = game.players[AGENT]  # Its last Drone may have turned into an unfinished structure.
    if script.ends_without_agent and agent.units == 0 and agent.structures == 0:
        end(game, DEFEAT)
    elif (script.ends_without_enemy and is_last_wave and game.players[ENEMY].units == 0) or (
        0 < script.winning_score <= points + 0.5
    ):
        end(game, VICTORY)
    elif game.loop == game.setup.time_limit:
        end(game, script.outcome_on_time)
    outcome = game.players[AGENT].outcome
    points += script.scoring.victory * (outcome > 0) + script.scoring.defeat * (outcome < 0)
    game.score = math.floor(clamp(points, -_MOST_POINTS, _MOST_POINTS) + 0.5)


@kernel
def _points(game: Game) -> float:
    script, agent, enemy = game.script, game.players[AGENT], game.players[ENEMY]
    worth, tally = script.scoring, agent.tally
    if script.counted_at != game.census:
        script.counted_at, script.points_for_units = game.census, 0.0
        for kind in range(KIND_COUNT):
            script.points_for_units += (
                worth.kill[kind] * enemy.lost[kind]
                + worth.lose[kind] * agent.lost[kind]
                + worth.make[kind] * tally.made[kind]
            )
    points = worth.loop * game.loop - script.unearned + script.points_for_units
    points += worth.damage * (tally.damage_dealt + tally.shield_damage_dealt)
    return points + worth.minerals * tally.collected_minerals + worth.gas * tally.collected_gas


@kernel
def _send_next_wave(game: Game) -> None:
    script = game.script
    wave = script.waves[script.next_wave]
    _bring(game, wave)
    if wave.regroup or script.next_wave == 0:
        game.missile_count = 0
        for unit in game.units[1 : game.slots]:
            unit.selected_by = (is_own(unit, AGENT) and has(unit, Trait.army)) << AGENT
    script.last_wave_at = game.loop
    script.repeats += 1
    if script.repeats == wave.times:
        script.next_wave, script.repeats = script.next_wave + 1, 0


@kernel
def _bring(game: Game, wave: Wave) -> None:
    script = game.script
    one, other = script.swapped[0], script.swapped[1]
    is_swapped = one != other and choice(game, 2) == 1
    for place in script.places:
        place.is_drawn = False
    for squad in script.squads[wave.first : wave.end]:
        index = squad.place
        if is_swapped and index in (one, other):
            index = one + other - index
        survivors = _recall(game, squad.kind) if wave.regroup and squad.owner == AGENT else 0
        for number in range(survivors + squad.units):
            x, y = _position(game, squad, script.places[index], number)
            unit = create(game, squad.kind, squad.owner, x, y)
            if not is_present(unit):  # The world is full.
                break
            if squad.owner == NEUTRAL:
                unit.remembered_progress[:] = 1  # Everyone knows the map.
            if number < survivors:
                unit.health = game.crew[number]
            if squad.owner == AGENT:
                script.unearned += script.scoring.make[squad.kind]
            _give_orders(game, squad, unit)


@kernel
def _recall(game: Game, kind: int) -> int:
    """Takes the agent's units of a kind away, and notes their health in `crew`.

    New units take their place, as in the game's minigames, so orders and groups are lost.
    """
    survivors = 0
    for unit in game.units[1 : game.slots]:
        if is_own(unit, AGENT) and unit.kind == kind:
            game.crew[survivors] = max(round(unit.health), 1)
            survivors += 1
            remove(game, unit)
    return survivors


@kernel
def _position(game: Game, squad: Squad, place: Place, number: int) -> tuple[float, float]:
    if squad.formation == Formation.scatter:
        x, y = _scatter(game, squad, place)
    else:
        if not place.is_drawn:
            place.is_drawn = True
            place.drawn_x, place.drawn_y = _draw(game, place)
        step = (number + 1) // 2 * (1 if number % 2 else -1) * squad.spacing
        x = place.drawn_x + step * (squad.formation == Formation.row)
        y = place.drawn_y + step * (squad.formation == Formation.column)
    if squad.spread:
        x, y = _around(game, x, y, 0.0, squad.spread)
    return x + squad.offset_x, y + squad.offset_y


@kernel
def _scatter(game: Game, squad: Squad, place: Place) -> tuple[float, float]:
    """A point that keeps the distances. With no room, `apart` is given up, and then the rest."""
    x, y = place.x, place.y
    is_structure = UNIT_TYPES[squad.kind].traits & Trait.structure != 0
    for draw in range(2 * MAX_DRAWS):
        x, y = _draw(game, place)
        if is_structure and flags_within(game, footprint(squad.kind, x, y)) & OBSTACLES:
            continue
        if squad.away_from < 0:
            away = length(x - squad.away_x, y - squad.away_y)
        else:
            nearest = _nearest(game, squad.away_from, x, y)
            away = distance(nearest, x, y) if nearest.tag else FAR
        if away >= squad.away_by and (
            draw > MAX_DRAWS or not is_any_within(game, squad.kind, x, y, squad.apart)
        ):
            break
    return x, y


@kernel
def _draw(game: Game, place: Place) -> tuple[float, float]:
    if place.shape == Shape.box:
        return random_point(game, (place.x, place.y, place.right, place.top))
    if place.shape == Shape.ring:
        return _around(game, place.x, place.y, place.inner, place.outer)
    return place.x, place.y


@kernel
def _around(game: Game, x: float, y: float, inner: float, outer: float) -> tuple[float, float]:
    radius, angle = uniform(game, inner, outer), uniform(game, 0.0, math.tau)
    return x + radius * math.cos(angle), y + radius * math.sin(angle)


@kernel
def _give_orders(game: Game, squad: Squad, unit: Unit) -> None:
    unit.hunts = squad.behaviour == Behaviour.hunt
    if squad.behaviour == Behaviour.hold:
        add_order(game, unit, Ability.hold, 0, unit.x, unit.y, False)
    elif squad.behaviour == Behaviour.patrol:
        x, y = nearest_open(game, squad.to_x, squad.to_y)
        add_order(game, unit, Ability.patrol, 0, x, y, False)
    elif squad.behaviour == Behaviour.gather:
        field = _nearest_field(game, unit)
        quietest = quietest_field(game, unit, field.x, field.y)
        field = quietest if quietest.tag else field
        add_order(game, unit, Ability.gather, field.tag, field.x, field.y, False)


@kernel
def _hunt(game: Game) -> None:
    """Hunters know where their prey is, even in the fog."""
    for unit in game.units[1 : game.slots]:
        if unit.hunts and is_present(unit) and is_mobile(unit) and not unit.order_count:
            prey = _nearest(game, 1 - unit.owner, unit.x, unit.y)
            if prey.tag and not unit.victim:
                x, y = nearest_open(game, prey.x, prey.y)
                is_armed = UNIT_TYPES[unit.kind].weapon.damage > 0
                add_order(game, unit, Ability.attack if is_armed else Ability.move, 0, x, y, False)


@kernel
def _nearest(game: Game, owner: int, x: float, y: float) -> Unit:
    """Of those on the ground."""
    best, least = game.units[0], FAR
    for unit in game.units[1 : game.slots]:
        if is_own(unit, owner) and not has(unit, Trait.flies) and distance(unit, x, y) < least:
            best, least = unit, distance(unit, x, y)
    return best


@kernel
def _nearest_field(game: Game, worker: Unit) -> Unit:
    best, least = game.units[0], FAR
    for unit in game.units[1 : game.slots]:
        is_field = is_present(unit) and has(unit, Trait.minerals)
        if is_field and distance(unit, worker.x, worker.y) < least:
            best, least = unit, distance(unit, worker.x, worker.y)
    return best
