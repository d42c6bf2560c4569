"""The protocol's states, and what each request does."""

from contextlib import nullcontext
from functools import partial
from typing import Any

from s2clientprotocol import sc2api_pb2 as api

from sc2sim.api import actions, debug, descriptions
from sc2sim.api.link import Host, host_guest
from sc2sim.api.match import Match
from sc2sim.api.queries import answer_queries
from sc2sim.api.refusals import RefusedError
from sc2sim.api.seat import Seat
from sc2sim.api.sights import Observer
from sc2sim.catalog import MAPS
from sc2sim.installation import BUILD, DATA_VERSION, VERSION, map_path_of

_PLAYING = (api.in_game, api.ended)
_ANY = (api.launched, api.init_game, *_PLAYING)

#: The requests that are served, each by the method of its name, and the states that allow it.
_STATES = {
    "ping": _ANY,
    "quit": _ANY,
    "available_maps": _ANY,
    "save_map": _ANY,
    "create_game": _ANY,
    "join_game": (api.launched, api.init_game),
    "restart_game": _PLAYING,
    "leave_game": _PLAYING,
    "game_info": _PLAYING,
    "data": _PLAYING,
    "observation": _PLAYING,
    "save_replay": _PLAYING,
    "query": _PLAYING,
    "quick_save": (api.in_game,),
    "quick_load": _PLAYING,
    "action": (api.in_game,),
    "step": (api.in_game,),
    "debug": (api.in_game,),
}
_ALWAYS_OURS = ("quit", "create_game")


class Session:
    """One process's side of the conversation. The world is a `Match`, seen from a `Seat`."""

    _match: Match
    _seat: Seat
    _observer: Observer

    def __init__(self, guest_of: Match | None = None) -> None:
        self.status = api.init_game if guest_of else api.launched
        self._is_guest = guest_of is not None
        self._host: Host | None = None  # Set while our client is a guest in another process.
        if guest_of:
            self._match = guest_of

    def respond(self, request: Any) -> Any:
        name = request.WhichOneof("request")
        if self._host and name not in _ALWAYS_OURS:
            return self._heard(self._host.respond(request))
        with self._match.lock if self.status in _PLAYING and not self._host else nullcontext():
            return self._answer(name, request)

    def _heard(self, response: Any) -> Any:
        self.status = response.status
        if self.status not in _PLAYING:
            self._hang_up()
        return response

    def _hang_up(self) -> None:
        if self._host:
            self._host.close()
            self._host, self.status = None, api.launched

    def _answer(self, name: str, request: Any) -> Any:
        response = api.Response(id=request.id)
        try:
            self._check(name)
            answer = getattr(response, name)
            answer.SetInParent()
            if self.status == api.launched and name == "join_game":
                self._host = Host(_port_of(request.join_game))
                return self._heard(self._host.respond(request))
            if self.status == api.in_game and not self._host:
                self._match.keep_time()
            getattr(self, f"_{name}")(getattr(request, name), answer)
        except RefusedError as refusal:
            if refusal.name:
                answer.error, answer.error_details = answer.Error.Value(refusal.name), str(refusal)
            else:
                response.error.append(str(refusal))
        if self.status == api.in_game and not self._host and self._match.game.over:
            self.status = api.ended
        response.status = self.status
        return response

    def _check(self, name: str | None) -> None:
        if name not in _STATES:
            hint = " `sc2academy watch FILE` plays its replays." * ("replay" in (name or ""))
            raise RefusedError(f"The simulator doesn't serve {name or 'empty'} requests.{hint}")
        if self.status == api.ended and api.ended not in _STATES[name]:
            raise RefusedError("Game has already ended")  # pysc2 looks for these words.
        if self.status not in _STATES[name]:
            raise RefusedError(
                f"{name} is not allowed in the state {api.Status.Name(self.status)}."
            )

    def _ping(self, request: Any, answer: Any) -> None:
        answer.game_version, answer.data_version = VERSION, DATA_VERSION
        answer.base_build = answer.data_build = BUILD

    def _quit(self, request: Any, answer: Any) -> None:
        self.status = api.quit

    def _available_maps(self, request: Any, answer: Any) -> None:
        answer.local_map_paths.extend(map_path_of(name, MAPS[name].players) for name in MAPS)

    def _save_map(self, request: Any, answer: Any) -> None:
        """The maps are built in, so there is nothing to keep."""

    def _create_game(self, request: Any, answer: Any) -> None:
        match = Match(request)
        self._leave_game(request, answer)
        self._match, self.status = match, api.init_game

    def _join_game(self, request: Any, answer: Any) -> None:
        match = self._match
        self._seat = Seat(match, match.agents[self._is_guest], request)
        if len(match.agents) == 2 and not self._is_guest:
            leave = partial(match.leave, match.agents[1])
            host_guest(_port_of(request), Session(match).respond, leave)
        with match.lock:
            match.join(self._seat.player, self._seat.race)
        answer.player_id = self._seat.player + 1
        self._observer, self.status = Observer(self._seat), api.in_game

    def _restart_game(self, request: Any, answer: Any) -> None:
        if len(self._match.agents) == 2:
            raise RefusedError("A game of two agents can't be restarted. Create another.")
        self._match.start()
        self._observer, self.status = Observer(self._seat), api.in_game

    def _leave_game(self, request: Any, answer: Any) -> None:
        self._hang_up()
        if self.status in _PLAYING:
            self._match.leave(self._seat.player)
        self.status = api.launched

    def _game_info(self, request: Any, answer: Any) -> None:
        descriptions.describe_match(self._match, self._seat, answer)

    def _data(self, request: Any, answer: Any) -> None:
        descriptions.describe_rules(request, answer)

    def _observation(self, request: Any, answer: Any) -> None:
        if request.disable_fog and self._match.game.setup.fog:
            raise RefusedError(
                "The simulator lifts the fog only for a whole game: ask at creation."
            )
        self._match.wait_for(request.game_loop)
        self._observer.observe(answer)

    def _save_replay(self, request: Any, answer: Any) -> None:
        answer.data = self._match.replay(self._seat.player)

    def _query(self, request: Any, answer: Any) -> None:
        answer_queries(self._seat, request, answer)

    def _quick_save(self, request: Any, answer: Any) -> None:
        self._match.quick_save()

    def _quick_load(self, request: Any, answer: Any) -> None:
        self._match.quick_load()
        self._observer, self.status = Observer(self._seat), api.in_game

    def _action(self, request: Any, answer: Any) -> None:
        for action in request.actions:
            result = actions.perform(self._seat, action)
            answer.result.append(result)
            self._observer.note(action, result)

    def _step(self, request: Any, answer: Any) -> None:
        self._match.step(self._seat.player, request.count or 1)
        answer.simulation_loop = self._match.game.loop

    def _debug(self, request: Any, answer: Any) -> None:
        for command in request.debug:
            debug.obey(self._seat, command)


def _port_of(join: Any) -> int:
    if not join.server_ports.game_port:
        raise RefusedError("Create a game first or, for two agents, name its ports.")
    return join.server_ports.game_port
