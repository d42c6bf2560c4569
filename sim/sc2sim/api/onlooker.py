"""One row of a `Batch`, as the protocol would show it."""

from typing import Any

from s2clientprotocol import sc2api_pb2 as api

from sc2sim.api.descriptions import describe_match
from sc2sim.api.match import Match
from sc2sim.api.seat import Seat
from sc2sim.api.sights import Observer
from sc2sim.batch import Batch


class Onlooker:
    def __init__(self, batch: Batch, row: int) -> None:
        game, player = divmod(row, batch.seats)
        players = [{"type": api.Participant}] * batch.map.players
        create = api.RequestCreateGame(player_setup=players)
        self._match = Match(create, batch.map, batch.games[game : game + 1])
        sizes = batch.viewport
        layers = {
            "width": sizes.camera_width,
            "resolution": {"x": sizes.screen_width, "y": sizes.screen_height},
            "minimap_resolution": {"x": sizes.minimap_width, "y": sizes.minimap_height},
        }
        options = {"raw": True, "score": True, "feature_layer": layers}
        join = api.RequestJoinGame(race=batch.games[game].setup.races[player], options=options)
        self._seat, self._episode = Seat(self._match, player, join), -1

    def respond(self) -> tuple[Any, Any]:
        """A `ResponseGameInfo`, and a `ResponseObservation` of the present state."""
        if (episode := int(self._match.game.setup.episode)) != self._episode:
            self._match.note_start()
            self._episode, self._observer = episode, Observer(self._seat)
            self._info = api.ResponseGameInfo()
            describe_match(self._match, self._seat, self._info)
        self._observer.observe(answer := api.ResponseObservation())
        return self._info, answer
