"""Turns a scenario into a map's layout, and into the tables that `scenario.py` plays."""

import math
from functools import partial
from typing import Any

import numpy as np

from sc2sim.catalog import LOOPS_PER_GAME_SECOND
from sc2sim.engine.script import Behaviour, Formation, Place, Script, Shape, Squad, Wave
from sc2sim.engine.state import NEUTRAL, Ground
from sc2sim.maps.layout import Grid, Layout, flat_terrain
from sc2sim.maps.scripting import AGENT, DEFEAT, ENEMY, TIE, VICTORY
from sc2sim.reading.names import fold
from sc2sim.rules.units import UNIT_TYPES
from sc2sim.scenarios import schema
from sc2sim.scenarios.schema import PLACEABLE, SCORABLE, Box, Ring, Scenario

_OWNERS = {"agent": AGENT, "enemy": ENEMY, "neutral": NEUTRAL}
_OUTCOMES = {"victory": VICTORY, "tie": TIE, "defeat": DEFEAT}


def layout_of(scenario: Scenario) -> Layout:
    (left, bottom), (width, height) = _origin(scenario), scenario.field
    camera = Layout.camera
    if not scenario.fits_screen:
        camera = _in_world(scenario, scenario.camera or _middle(scenario, scenario.agent[0].at))
    return Layout(
        playable=(left, bottom, left + width, bottom + height),
        camera=camera,
        camera_locked=scenario.fits_screen,
        fog=scenario.fog,
        terrain=partial(_terrain, scenario),
    )


def tables_of(scenario: Scenario) -> Script:
    names = list(scenario.places)
    places = [_place(scenario, each) for each in scenario.places.values()]
    squads: list[Squad] = []
    waves = []
    for cast in scenario.casts:
        first = len(squads)
        for side, _, squad in cast.squads():
            if isinstance(squad.at, str):
                place = names.index(scenario.place(squad.at))
            else:
                place = len(places)
                places.append(_place(scenario, squad.at))
            squads.append(_squad(scenario, squad, _OWNERS[side], place))
        timing: dict[str, Any] = {"times": 1}
        if isinstance(cast, schema.Wave):
            timing = {
                "delay": cast.when != "cleared" and math.ceil(cast.when * LOOPS_PER_GAME_SECOND),
                "times": cast.times != "forever" and cast.times,
                "regroup": cast.regroup,
            }
        waves.append(Wave(first=first, end=len(squads), **timing))

    script, worth, end = Script.zeros(1)[0], scenario.score, scenario.end
    script.places[: len(places)] = Place.table(dict(enumerate(places)))  # type: ignore[assignment]
    script.squads[: len(squads)] = Squad.table(dict(enumerate(squads)))  # type: ignore[assignment]
    script.waves[: len(waves)] = Wave.table(dict(enumerate(waves)))  # type: ignore[assignment]
    script.wave_count, script.minerals, script.gas = len(waves), scenario.minerals, scenario.gas
    for index, name in enumerate(scenario.swap or ()):
        script.swapped[index] = names.index(scenario.place(name))
    script.has_hunters = any(squad.behaviour == Behaviour.hunt for squad in squads)
    script.ends_without_agent = end.no_agent
    script.ends_without_enemy = end.no_enemy and scenario.has_enemy
    script.winning_score, script.outcome_on_time = end.score or 0, _OUTCOMES[end.on_time]
    for event in ("kill", "lose", "make"):
        for unit, points in getattr(worth, event).items():
            getattr(script.scoring, event)[SCORABLE[unit]] = points
    for event in ("damage", "minerals", "gas", "victory", "defeat"):
        setattr(script.scoring, event, getattr(worth, event))
    script.scoring.loop = worth.second / LOOPS_PER_GAME_SECOND
    return script


def _origin(scenario: Scenario) -> tuple[int, int]:
    """The field's bottom left corner. It is centred where the minigames of its size are."""
    width, height = scenario.field
    return (33 if scenario.fits_screen else 32) - width // 2, 28 - height // 2


def _in_world(scenario: Scenario, point: tuple[float, float]) -> tuple[float, float]:
    left, bottom = _origin(scenario)
    return round(left + point[0], 9), round(bottom + point[1], 9)  # Without the sum's error.


def _middle(scenario: Scenario, place: schema.Place) -> tuple[float, float]:
    if isinstance(place, str):
        return _middle(scenario, scenario.places[scenario.place(place)])
    if isinstance(place, Box):
        return sum(place.x) / 2, sum(place.y) / 2
    return place.around if isinstance(place, Ring) else place


def _terrain(scenario: Scenario) -> tuple[Grid, Grid]:
    (ground, elevation), (left, bottom) = flat_terrain(), _origin(scenario)
    field = np.s_[bottom : bottom + scenario.field[1], left : left + scenario.field[0]]
    ground[field] = 0
    for obstacle in scenario.obstacles:
        cells = tuple(slice(int(low), math.ceil(high)) for low, high in (obstacle.y, obstacle.x))
        ground[field][cells] = Ground.unwalkable | Ground.unbuildable
        elevation[field][cells] = obstacle.height
    return ground, elevation


def _place(scenario: Scenario, place: schema.Place) -> Place:
    if isinstance(place, Box):
        (x, y), (right, top) = (_in_world(scenario, (place.x[i], place.y[i])) for i in range(2))
        return Place(shape=Shape.box, x=x, y=y, right=right, top=top)
    x, y = _in_world(scenario, _middle(scenario, place))
    if isinstance(place, Ring):
        return Place(shape=Shape.ring, x=x, y=y, inner=place.radius[0], outer=place.radius[1])
    return Place(shape=Shape.point, x=x, y=y)


def _squad(scenario: Scenario, squad: schema.Squad, owner: int, place: int) -> Squad:
    kind, away = PLACEABLE[squad.unit], squad.away_from
    body = UNIT_TYPES[kind]
    cells = body.width if squad.formation == "row" else body.height
    away_x, away_y = _in_world(scenario, away if isinstance(away, tuple) else (0, 0))
    to_x, to_y = _in_world(scenario, squad.to or (0, 0))
    return Squad(
        kind=kind,
        owner=owner,
        units=squad.count,
        place=place,
        formation=Formation[squad.formation],
        spacing=cells or max(1, 2 * body.radius),
        offset_x=squad.offset[0],
        offset_y=squad.offset[1],
        spread=squad.spread,
        apart=squad.apart,
        away_by=squad.away_by,
        away_from=_OWNERS[fold(away)] if isinstance(away, str) else -1,
        away_x=away_x,
        away_y=away_y,
        behaviour=Behaviour[squad.behaviour],
        to_x=to_x,
        to_y=to_y,
    )
