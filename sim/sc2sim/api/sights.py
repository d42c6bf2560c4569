"""The answer to a request for an observation."""

from typing import Any

import numpy as np
from s2clientprotocol import error_pb2
from s2clientprotocol import sc2api_pb2 as api

from sc2sim.api.actions import RESULTS
from sc2sim.api.images import fill_image, fill_layers
from sc2sim.api.panels import fill_ui
from sc2sim.api.raw_units import (
    IDS_ON_CARD,
    add_abilities,
    add_placeholders,
    add_raw_units,
    unit_of,
    unpack,
)
from sc2sim.api.scores import fill_score
from sc2sim.api.seat import Seat
from sc2sim.api.snapshot import Snapshot, take_snapshot
from sc2sim.engine.state import KEPT_FAILURES, Status
from sc2sim.interface import Alliance, Player
from sc2sim.rules.kinds import Kind
from sc2sim.rules.messages import Alert
from sc2sim.rules.units import UNIT_TYPES, UPGRADES
from sc2sim.view.layers import MINIMAP_LAYERS, SCREEN_LAYERS
from sc2sim.view.sightings import Display, Sighting

_RESULTS = {1: api.Victory, 0: api.Tie, -1: api.Defeat}
_PLAYER_FIELDS = [column.name for column in Player]
_ALERTS = [api.Alert.Value(alert.name) for alert in Alert]


class Observer:
    """Watches one episode from one seat."""

    def __init__(self, seat: Seat) -> None:
        self._seat = seat
        may_cheat = seat.options.feature_layer.allow_cheating_layers
        self._snapshot = Snapshot.blank(seat.game, seat.viewport, seat.has_layers, may_cheat)
        self._notices = seat.game.players[seat.player].notices
        self._alerts_told = np.array(self._notices.alerts)
        self._failures_told, self._chat_told = (
            int(self._notices.failure_count),
            len(seat.match.chat),
        )
        self._executed: list[Any] = []
        self._last_visible: set[int] = set()

    def note(self, action: Any, result: int) -> None:
        """Keeps an action that took effect, for the next observation to echo."""
        # Beside feature layers pysc2 can't read a raw action back, and raises.
        unreadable = action.HasField("action_raw") and self._seat.has_layers
        if result == error_pb2.Success and action.ListFields() and not unreadable:
            action.game_loop = self._seat.game.loop + 1
            self._executed.append(action)

    def observe(self, answer: Any) -> None:
        seat, game, snapshot = self._seat, self._seat.game, self._snapshot
        count, kind = take_snapshot(game, seat.player, seat.viewport, snapshot)
        sightings, out = unpack(snapshot.sightings[:count]), answer.observation
        out.game_loop = game.loop
        for name, value in zip(_PLAYER_FIELDS, snapshot.player.tolist(), strict=True):
            setattr(out.player_common, name, value)
        if seat.options.score:
            fill_score(game, seat.player, snapshot.score.tolist(), out.score)
        if seat.options.raw:
            self._fill_raw(sightings, out.raw_data)
        if seat.has_layers:
            self._fill_interface(sightings, kind, out)
        answer.actions.extend(self._executed)
        self._executed.clear()
        self._tell_news(answer)
        if game.over:
            for player in range(2 if game.setup.melee else 1):
                result = _RESULTS[game.players[player].outcome]
                answer.player_result.add(player_id=player + 1, result=result)

    def _tell_news(self, answer: Any) -> None:
        """The alerts, the failed orders and the chat since the last observation."""
        alerts = np.array(self._notices.alerts)
        answer.observation.alerts.extend(np.repeat(_ALERTS, alerts - self._alerts_told).tolist())
        count, chat = int(self._notices.failure_count), self._seat.match.chat
        for index in range(max(self._failures_told, count - KEPT_FAILURES), count):
            failure = self._notices.failures[index % KEPT_FAILURES]
            ability_id, result = (
                IDS_ON_CARD[failure.kind][failure.ability],
                RESULTS[failure.refusal],
            )
            answer.action_errors.add(unit_tag=failure.tag, ability_id=ability_id, result=result)
        for sender, said in chat[self._chat_told :]:
            if sender == self._seat.player or said.channel != api.ActionChat.Team:
                answer.chat.add(player_id=sender + 1, message=said.message)
        self._alerts_told, self._failures_told, self._chat_told = alerts, count, len(chat)

    def _fill_interface(self, sightings: list[Sighting], kind: int, out: Any) -> None:
        snapshot, layers = self._snapshot, out.feature_layer_data
        fill_layers(layers.renders, list(SCREEN_LAYERS), snapshot.screen)
        fill_layers(layers.minimap_renders, list(MINIMAP_LAYERS), snapshot.minimap)
        fill_ui(self._seat.game, snapshot, sightings, out.ui_data)
        add_abilities(kind, self._seat.game.offered, out.abilities)

    def _fill_raw(self, sightings: list[Sighting], raw: Any) -> None:
        game, visibility = self._seat.game, self._snapshot.visibility
        viewer = game.players[self._seat.player]
        raw.player.camera.x, raw.player.camera.y = viewer.camera_x, viewer.camera_y
        add_raw_units(game, sightings, raw.units)
        if self._seat.options.show_placeholders:
            add_placeholders(game, sightings, raw.units)
        fill_image(raw.map_state.visibility, visibility[::-1], bits=8)  # Raw grids run upward.
        fill_image(raw.map_state.creep, self._snapshot.creep[::-1], bits=1)
        raw.player.upgrade_ids.extend(UNIT_TYPES[k].type_id for k in UPGRADES if viewer.owned[k])
        for seen in sightings if viewer.owned[Kind.pylon] else ():
            if (seen.kind, seen.alliance, seen.build_progress) == (Kind.pylon, Alliance.self, 1):
                radius, place = UNIT_TYPES[seen.kind].power_radius, {"x": seen.x, "y": seen.y}
                raw.player.power_sources.add(pos=place, radius=radius, tag=seen.tag)
        visible = {seen.tag for seen in sightings if seen.display == Display.visible}
        for tag in sorted(self._last_visible - visible):
            unit = unit_of(game, tag)
            if unit.tag != tag or unit.status == Status.remembered:
                raw.event.dead_units.append(tag)
        self._last_visible = visible
