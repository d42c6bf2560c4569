"""The protocol's `ui_data`: control groups, and the panel of what is selected."""

from typing import Any

from sc2sim.api.raw_units import TYPE_IDS, unit_of
from sc2sim.api.snapshot import Snapshot
from sc2sim.engine.orders import progress_of
from sc2sim.engine.spells import MOST_ENERGY
from sc2sim.engine.state import Game
from sc2sim.interface import Panel
from sc2sim.rules.abilities import ABILITIES
from sc2sim.rules.unit_type import Trait
from sc2sim.rules.units import UNIT_TYPES
from sc2sim.view.sightings import Sighting


def fill_ui(game: Game, snapshot: Snapshot, sightings: list[Sighting], ui: Any) -> None:
    ui.SetInParent()
    for index, (leader, count) in enumerate(snapshot.control_groups.tolist()):
        if count:
            ui.groups.add(control_group_index=index, leader_unit_type=leader, count=count)
    by_tag = {seen.tag: seen for seen in sightings}
    selected = [
        by_tag[tag] for tag in snapshot.selection[: snapshot.panel[Panel.selected]].tolist()
    ]
    if snapshot.panel[Panel.queue_length]:
        _fill_production(game, selected[0], ui.production)
    elif len(selected) == 1:
        _describe(selected[0], ui.single.unit)
        if selected[0].buff:
            ui.single.buffs.append(selected[0].buff)
    else:
        for seen in selected:
            _describe(seen, ui.multi.units.add())
    shown = list(ui.multi.units) or [
        ui.production.unit if ui.HasField("production") else ui.single.unit
    ]
    for seen, info in zip(selected, shown, strict=False):
        if seen.addon_tag:
            _describe(by_tag[seen.addon_tag], info.add_on)


def _describe(seen: Sighting, info: Any) -> None:
    info.unit_type, info.player_relative = TYPE_IDS[seen.kind], seen.alliance
    info.health, info.max_health = int(seen.health), int(seen.health_max)
    if shield := UNIT_TYPES[seen.kind].shield:
        info.shields, info.max_shields = int(seen.shield), int(shield)
    if UNIT_TYPES[seen.kind].first_energy:
        info.energy, info.max_energy = int(seen.energy), int(MOST_ENERGY)
    if seen.build_progress < 1:
        info.build_progress = seen.build_progress


def _fill_production(game: Game, producer: Sighting, panel: Any) -> None:
    _describe(producer, panel.unit)
    for order in unit_of(game, producer.tag).orders[: producer.order_count]:
        product, progress = UNIT_TYPES[ABILITIES[order.ability].product], progress_of(order)
        panel.production_queue.add(ability_id=product.recipe.ability_id, build_progress=progress)
        unit_type = 0 if product.traits & Trait.upgrade else product.type_id
        panel.build_queue.add(
            unit_type=unit_type, player_relative=producer.alliance, build_progress=progress
        )
