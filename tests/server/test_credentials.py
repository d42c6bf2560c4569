"""A server with the credentials that a launcher makes for pods."""

import socket
import subprocess
from dataclasses import replace

import pytest
from tests.server.bench import SHAPES
from tests.waiting import wait_for

from sc2agent.actor.client import ActorRefusedError, RemoteSession, ServerAwayError
from sc2agent.checkpoints import Layout
from sc2agent.errors import BadInputError
from sc2agent.server.credentials import Credentials
from sc2agent.tasks import InitWeights


def test_an_actor_needs_both_the_token_and_the_certificate(bench, tmp_path):
    ours, theirs = Credentials.new("localhost"), Credentials.new("localhost")
    for name, content in ours.files().items():
        (tmp_path / name).write_text(content)
    bench.launch()
    bench.spawn("sc2agent.server", f"--credentials={tmp_path}")
    port = wait_for(bench.stage.server_port)

    def first_task(credentials):
        with RemoteSession(f"localhost:{port}", credentials, "stage", 0, Layout(SHAPES)) as session:
            return session.next_task()

    assert isinstance(first_task(Credentials.read(tmp_path, with_key=False)), InitWeights)
    with pytest.raises(ActorRefusedError, match="token"):
        first_task(replace(ours, token=theirs.token))
    for stranger in (Credentials(ours.token), replace(theirs, token=ours.token)):
        with pytest.raises(ServerAwayError):
            first_task(stranger)
    with socket.create_connection(("127.0.0.1", port)) as plain:
        plain.sendall(b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n")
        assert plain.recv(1) in (b"", b"\x15")  # Nothing, or TLS's alert.
    assert "run.token" not in bench.run.storage.names()
    assert ours.token not in repr(ours) and "PRIVATE" not in repr(ours)


def test_an_empty_certificate_does_not_turn_tls_off(tmp_path):
    for name, content in {"token": "typed\n", "tls.crt": ""}.items():
        (tmp_path / name).write_text(content)
    with pytest.raises(BadInputError, match="crt is empty"):
        Credentials.read(tmp_path, with_key=False)


def test_a_server_does_not_listen_beyond_its_machine_without_them(bench):
    bench.launch()
    server = bench.spawn("sc2agent.server", "--host=0.0.0.0", stderr=subprocess.PIPE)
    assert server.wait() == 2 and b"--host needs --credentials" in server.stderr.read()
