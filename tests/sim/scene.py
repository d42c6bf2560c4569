"""One game played through the batched API, with a way to stage units and to look behind the fog."""

import numpy as np

from sc2sim.actions import FUNCTIONS, call
from sc2sim.batch import Batch
from sc2sim.engine.commands import command
from sc2sim.engine.lifecycle import create, kill
from sc2sim.engine.state import Status
from sc2sim.interface import Interface, Player, Score
from sc2sim.rules.messages import Refusal

SIZE = 96  # Four pixels to a world unit on the screen, and one on Simple64's minimap.
INTERFACE = Interface(screen=(SIZE, SIZE), minimap=(SIZE, SIZE))


class Scene:
    def __init__(self, map, interface=INTERFACE, **options):
        self.batch = Batch(map, 1, interface, **{"opponent": None, "step_mul": 1, **options})
        self.game, self.observation = self.batch.games[0], self.batch.observation
        self.me = self.game.players[0]

    @classmethod
    def field(cls):
        """The flat ground of a minigame, emptied, with no script to end the game."""
        scene = cls("CollectMineralsAndGas")
        scene.kill(*scene.units(owner=0), *scene.units(owner=2))
        return scene

    @classmethod
    def melee(cls, **options):
        """Simple64 for two agents, with the first in the north-west."""
        scene = cls("Simple64", **options)
        while scene.me.camera_x > 44:
            scene.batch.reset()
        return scene

    def do(self, name, seat=0, **arguments):
        """One step with this call, which must be available."""
        assert name in self.available(seat)
        actions = np.array([call("no_op")] * self.batch.seats)
        actions[seat] = call(name, **arguments)
        return self.batch.step(actions)

    def wait(self, steps):
        actions = np.array([call("no_op")] * self.batch.seats)
        for _ in range(steps):
            step = self.batch.step(actions)
        return step

    def until(self, condition, limit=3000):
        """How many steps it takes."""
        for steps in range(limit):
            if condition():
                return steps
            self.wait(1)
        raise AssertionError(f"still waiting after {limit} steps")

    def available(self, seat=0):
        return {FUNCTIONS[id].name for id in np.flatnonzero(self.observation.available[seat])}

    def pixel(self, x, y):
        return int((x - self.me.camera_x + 12) * 4), int((self.me.camera_y - y + 12) * 4)

    def at(self, unit):
        return self.pixel(unit.x, unit.y)

    def on_minimap(self, x, y):
        scale = SIZE / self.game.setup.height
        return int(x * scale), int(SIZE - y * scale)

    def tell(self, unit, ability, target=None):
        """A raw command, at a unit or a point. Returns its `Refusal`."""
        tag, (x, y) = (target.tag, (0, 0)) if hasattr(target, "tag") else (0, target or (0, 0))
        order = int(ability), int(tag), float(x), float(y), False
        return Refusal(command(self.game, int(unit.owner), np.array([unit.tag], np.int32), *order))

    def select(self, unit):
        self.do("select_point", screen=self.at(unit))

    def select_all(self):
        self.do("select_rect", screen=(0, 0), screen2=(SIZE - 1, SIZE - 1))

    def units(self, kind=None, owner=0):
        return [
            unit
            for unit in self.game.units[1 : self.game.slots]
            if unit.status in (Status.present, Status.inside)
            and unit.owner == owner
            and kind in (None, unit.kind)
        ]

    def one(self, kind, owner=0):
        return self.units(kind, owner)[0]

    def selected(self):
        return {unit.tag for unit in self.game.units[: self.game.slots] if unit.selected_by & 1}

    def add(self, kind, x, y, owner=0):
        tag = create(self.game, int(kind), owner, float(x), float(y))["tag"]
        return next(unit for unit in self.units(kind, owner) if unit.tag == tag)

    def kill(self, *units):
        for unit in units:
            kill(self.game, unit)
        self.wait(1)

    def grant(self, minerals, gas=0):
        self.me.minerals, self.me.gas = minerals, gas
        self.wait(1)

    def figure(self, name):
        if name in Player.__members__:
            return self.observation.player[0, Player[name]]
        return self.observation.score[0, Score[name]]


def distance(unit, x, y):
    return np.hypot(unit.x - x, unit.y - y)
