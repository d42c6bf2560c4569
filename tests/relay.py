"""An HTTP server on loopback whose answers a test decides, as a rule by asking a real server."""

import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import requests

_OF_ONE_HOP = ("expect", "content-length", "transfer-encoding", "content-encoding", "connection")


@dataclass
class Request:
    method: str
    path: str
    headers: dict
    body: bytes

    def forward(self, url, **options):
        """S3 signs the name of the host, so there it stays."""
        is_signed = self.headers.get("Authorization", "").startswith("AWS4")
        headers = {k: v for k, v in self.headers.items() if is_signed or k.lower() != "host"}
        answer = requests.request(
            self.method, url + self.path, headers=headers, data=self.body, **options
        )
        return Answer(answer.status_code, answer.content, _passed_on(answer.headers))


@dataclass
class Answer:
    status: int
    body: bytes = b"{}"
    headers: dict = field(default_factory=lambda: {"Content-Type": "application/json"})


@contextmanager
def serving(answer):
    """Gives the URL of a server that responds with `answer(request)`."""

    class Handler(BaseHTTPRequestHandler):
        def respond(self):
            if self.headers.get("Expect"):  # Or S3's client would wait a second for it.
                self.wfile.write(b"HTTP/1.1 100 Continue\r\n\r\n")
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            reply = answer(Request(self.command, self.path, _passed_on(self.headers), body))
            self.send_response(reply.status)
            for name, value in {**reply.headers, "Content-Length": len(reply.body)}.items():
                self.send_header(name, value)
            self.end_headers()
            with suppress(ConnectionError):  # The client may have given up.
                self.wfile.write(reply.body)

        do_GET = do_HEAD = do_POST = do_PUT = do_PATCH = do_DELETE = respond

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


def _passed_on(headers):
    return {name: value for name, value in headers.items() if name.lower() not in _OF_ONE_HOP}
