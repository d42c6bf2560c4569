"""Real templates, and the copies that they fork."""

import signal
import subprocess
import sys
from contextlib import closing

import psutil
import pytest
from tests.cli.commands import is_alive
from tests.waiting import wait_for

from sc2academy.processes import template
from sc2academy.processes.template import CAN_FORK, Template

pytestmark = pytest.mark.skipif(not CAN_FORK, reason="Only Linux forks.")


@pytest.fixture
def servers():
    with closing(Template("server")) as servers:
        yield servers


def serving(bench, servers):
    bench.launch()
    copy = servers.fork(bench.assignment.arguments())
    wait_for(bench.stage.server_port)
    return copy, psutil.Process(copy.pid)


def test_each_copy_has_its_own_arguments_log_and_exit_code(servers):
    helped, refused = servers.fork(["--help"]), servers.fork(["--port=Zoë"])
    assert helped.wait(120) and refused.wait(120)
    assert (helped.exit_code, refused.exit_code) == (0, 2)
    assert "Zoë" in refused.end() and "Zoë" not in helped.end()


def test_a_copy_looks_like_the_program_and_stops_like_it(bench, servers):
    copy, process = serving(bench, servers)
    words = [word for word in process.cmdline() if word]
    assert words == [sys.executable, "-P", "-m", "sc2agent.server", *bench.assignment.arguments()]
    copy.ask_to_stop()
    assert copy.wait(120) and copy.exit_code == 0
    assert "its server was told to stop" in copy.end()


def test_a_copy_ends_with_its_template_and_the_next_has_a_new_one(bench, servers):
    copy, process = serving(bench, servers)
    process.parent().kill()
    assert wait_for(lambda: copy.exit_code) == -signal.SIGKILL
    successor = servers.fork(["--help"])
    assert "Listening" in copy.end() and not is_alive(process)
    assert successor.wait(120) and "usage" in successor.end()


def test_a_frozen_template_counts_as_a_frozen_copy_and_is_replaced(bench, servers, monkeypatch):
    monkeypatch.setattr(template, "FROZEN_SECONDS", 0.2)
    copy, process = serving(bench, servers)
    (frozen := process.parent()).suspend()
    wait_for(lambda: copy.seconds_frozen() > 0.2)
    copy.end()
    assert copy.exit_code == -signal.SIGKILL and not is_alive(process)
    assert servers.start().pid != frozen.pid and not is_alive(frozen)


def test_a_copy_that_is_ended_while_its_template_loads_never_runs(bench, servers):
    bench.launch()
    (loading := psutil.Process(servers.start().pid)).suspend()
    servers.fork(bench.assignment.arguments()).end()
    later = servers.fork(["--help"])
    loading.resume()
    assert later.wait(120) and "usage" in later.end()
    wait_for(lambda: not loading.children())
    assert bench.stage.writer.latest() is None


def test_a_template_ends_with_a_killed_launcher():
    program = (
        "from sc2academy.processes.template import Template\n"
        "print((servers := Template('server')).start().pid, flush=True); input()"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", program], **pipes) as launcher:
        process = psutil.Process(int(launcher.stdout.readline()))
        launcher.kill()
    assert wait_for(lambda: not is_alive(process))


@pytest.mark.parametrize("role", ["server", "actor"])
def test_loading_starts_no_thread_whose_locks_a_copy_would_inherit(role):
    with closing(Template(role)) as loaded:
        copy = loaded.fork(["--help"])
        assert copy.wait(500) and "usage" in copy.end()
        # The second only waits for the launcher's death.
        assert psutil.Process(loaded.start().pid).num_threads() == 2
