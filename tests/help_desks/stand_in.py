"""What the stand-ins for help desks share: a server on loopback, whose calls a test can make fail."""

import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Refusal(Exception):
    def __init__(self, status, body=None, headers=None):
        self.answer = status, body or {}, headers or {}


class StandIn:
    """`faults` has, by a method and the end of a path, what to do to the next such calls.

    That is a `Refusal` to give in its place, "lose" to drop the connection once it has had its effect, or a function
    to run just before it.
    """

    def __init__(self, clock):
        self.clock, self.calls, self.faults, self.client = clock, [], {}, None
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.stand_in, self.url = self, f"http://127.0.0.1:{self._server.server_port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def answer(self, method, path, headers, body):
        self.calls.append((method, path))
        due = next(
            (own for (verb, end), own in self.faults.items() if own and verb == method and path.endswith(end)), []
        )
        fault = due.pop(0) if due else None
        try:
            if isinstance(fault, Refusal):
                raise fault
            if callable(fault):
                fault()
            given = self.handle(method, path, headers, body)
        except Refusal as refusal:
            return refusal.answer
        return None if fault == "lose" else (200, given, {})


class _Handler(BaseHTTPRequestHandler):
    def respond(self):
        raw = self.rfile.read(int(self.headers["Content-Length"] or 0))
        body = json.loads(raw) if self.headers["Content-Type"] == "application/json" else None
        if answer := self.server.stand_in.answer(self.command, self.path, self.headers, body):
            self.send_response(answer[0])
            for name, value in answer[2].items():
                self.send_header(name, value)
            self.end_headers()
            with suppress(ConnectionError):
                self.wfile.write(b"" if answer[1] is None else json.dumps(answer[1]).encode())

    do_GET = do_POST = do_PUT = respond

    def log_message(self, *_):
        pass
