"""Real servers in a real run, with the test in the place of launcher and actors."""

import os
import signal
import subprocess
import sys
import threading
from contextlib import ExitStack
from copy import deepcopy

import numpy as np
from tests.waiting import wait_for

from sc2academy.processes.template import Template
from sc2agent.actor.client import RemoteSession
from sc2agent.checkpoints import Layout
from sc2agent.results import Episode, Evaluation, Update
from sc2agent.runs import Assignment, Plan, Run
from sc2agent.server.checkpointing import flat_weights
from sc2agent.server.credentials import Credentials
from sc2agent.server.serve import listening, serve
from sc2agent.settings import with_defaults
from sc2agent.tasks import Evaluate, InitWeights, Learn

SHAPES = {"body": (3, 4), "head": (5,)}
STEPS = 10  # Of each made-up update.
FIRST_SCORE = -1  # What the first weights get, unless a test judges them itself.


_SERVERS = Template("server")  # A new process would take seconds to load. It ends with this one.


class ForkedServer:
    """A server's process, with the methods of `subprocess.Popen` that tests use."""

    def __init__(self, arguments):
        self._fork = _SERVERS.fork(arguments)
        self.pid, self.printed = wait_for(lambda: self._fork.pid), self._fork.printed

    def poll(self):
        return self._fork.exit_code

    def wait(self, timeout=120):
        assert self._fork.wait(timeout)
        return self.poll()

    def send_signal(self, number):
        if self.poll() is None:
            os.kill(self.pid, number)

    def kill(self):
        self.send_signal(signal.SIGKILL)

    def end(self):
        print(self._fork.end())


class Bench(ExitStack):
    def __init__(self, folder):
        super().__init__()
        self.run = Run(str(folder))

    def launch(self, name="stage", **keys):
        """Does a launcher's part, and starts no process."""
        usual = {"name": name, "map": "MoveToBeacon", "steps": 10**6, "eval_episodes": 4}
        self.settings = with_defaults(usual | keys)
        self.run.write_plan(Plan(name="test", stages=(self.settings,), given={name: ()}))
        self.stage = self.run.stage(name)
        self.lease = self.enter_context(self.stage.lease.acquire())
        self.stage.write_settings(self.lease, self.settings)
        self.assignment = Assignment(self.run.location, name, self.lease.epoch)

    def start(self, name="stage", **keys):
        self.launch(name, **keys)
        return self.start_server()

    def start_server(self):
        self.server = ForkedServer(self.assignment.arguments())
        self.callback(self.server.end)
        self.address = f"127.0.0.1:{wait_for(self.stage.server_port)}"
        return self.server

    def start_server_here(self):
        """In a thread, where a test's patches reach it."""
        stop, token = threading.Event(), Credentials(self.run.token())
        arguments = (
            self.assignment,
            lambda queue: listening(queue, token, "127.0.0.1", 0),
            None,
            stop,
        )
        thread = threading.Thread(target=serve, args=arguments)
        thread.start()
        self.callback(thread.join)
        self.callback(stop.set)
        self.address = f"127.0.0.1:{wait_for(self.stage.server_port)}"

    def spawn(self, module, *options, **popen):
        command = [sys.executable, "-m", module, *self.assignment.arguments(), *options]
        process = self.enter_context(subprocess.Popen(command, **popen))
        self.callback(process.kill)
        return process

    def join(self, index=0, shapes=SHAPES, token=None, fresh_seed=0, first_score=FIRST_SCORE):
        layout, token = Layout(shapes), Credentials(token or self.run.token())
        session = RemoteSession(self.address, token, self.settings.name, index, layout)
        client = Client(self.enter_context(session), layout, fresh_seed, first_score)
        client.is_first = self._are_first_weights
        return client

    def _are_first_weights(self, weights):
        first = self.stage.checkpoints.all()[0]
        is_unjudged = not first.manifest.counters.steps and not first.manifest.score
        return is_unjudged and np.array_equal(weights, flat_weights(first))

    def stop(self):
        """Stops the stage as a launcher does, and returns its last status."""
        self.lease.release()
        assert self.server.wait(120) == 0
        return self.stage.status()

    def status_when(self, condition):
        return wait_for(lambda: condition(status := self.stage.status()) and status)


class Client:
    """An actor's real session, which sends made-up results.

    On the way to the task that a test waits for, it gives fresh weights, scores the first weights,
    and confirms any weights with the scores that it gave them before. With `first_score` None, it
    leaves all scoring to the test.
    """

    def __init__(self, session, layout, fresh_seed, first_score=FIRST_SCORE):
        self.session, self.layout, self._first_score = session, layout, first_score
        self.fresh = np.random.default_rng(fresh_seed).standard_normal(layout.size, np.float32)
        self._task, self._has_just_begun, self.scores_given = None, False, {}
        self.is_first = lambda weights: False  # For first weights that a successor asks about.

    @property
    def task(self):
        """The task that awaits an answer."""
        while self._task is None:
            task = deepcopy(self.session.next_task())  # The session reuses its vector.
            is_first = self._has_just_begun
            self._task, self._has_just_begun = [task], isinstance(task, InitWeights)
            if isinstance(task, InitWeights):
                self._answer(self.fresh)
            elif isinstance(task, Evaluate) and self._first_score is not None:
                if is_confirmation(task) and task.weights.tobytes() in self.scores_given:
                    scores, version = self.scores_given[task.weights.tobytes()]
                    self.score(*scores, game_version=version)
                elif is_first or self.is_first(task.weights):
                    self.score(self._first_score)
        return self._task[0]

    def push(self, gradient=1.0, steps=STEPS, episodes=(), functions=(0,), **more):
        assert isinstance(self.task, Learn)
        update = Update(
            gradient=np.broadcast_to(np.float32(gradient), self.layout.size),
            steps=steps,
            finished=len(episodes),
            episodes=list(episodes),
            losses={"policy": 0.5},
            seconds={"game": 0.1},
            functions_seen=frozenset(functions),
            **more,
        )
        self._answer(update)

    def play(self, *gradient, **more):
        """Pushes, and returns the next task."""
        self.push(*gradient, **more)
        return self.task

    def score(self, *scores, game_version=None):
        task = self.task
        assert isinstance(task, Evaluate)
        self.scores_given[task.weights.tobytes()] = scores, game_version
        episodes = [
            Episode(float(s), 100, int(np.sign(s))) for s in np.resize(scores, task.episodes)
        ]
        self._answer(Evaluation(episodes, game_version))

    def play_until_evaluation(self, steps, gradient=1.0):
        """Plays `steps` steps, then plays none until it is asked to evaluate."""
        task = self.play(gradient, steps=steps)
        while isinstance(task, Learn):
            task = self.play(gradient, steps=0)
        return task

    def _answer(self, result):
        self.session.submit(result)
        self._task = None


def is_confirmation(task):
    return isinstance(task, Evaluate) and task.seed >= 7 * 2**28
