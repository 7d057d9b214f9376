"""A scripted model on loopback, beside the agent that talks to it: python -m tests.live.model COMMAND...

It reads the script from standard input, and prints what the agent sent and how it ended. Both are JSON.
"""

import json
import os
import ssl
import subprocess
import sys
import tempfile
import threading
import time
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

from tests.live import wires

ADDRESS = ("127.0.0.1", 8600)
URL = "http://127.0.0.1:8600"
SECURE_ADDRESS = ("127.0.0.1", 8601)  # it is served if MODEL_CERTIFICATE names a file with a certificate and its key
SECURE_HOST = "model.test"
KEY = "no-key-is-needed"
MOST_REPEATS = 40

_KEY_HEADERS = ("Authorization", "x-api-key", "x-goog-api-key")


def strings_in(value):
    """Yield every string in a JSON value."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict):
        yield from strings_in(list(value.values()))
    elif isinstance(value, list):
        for part in value:
            yield from strings_in(part)


def offers_tools(request):
    """Tell a turn of the conversation from a request on the side, such as one for a title."""
    return any(holder.get("tools") for holder in [request, *request.get("input", [])])


class Script:
    """The calls that the model has yet to make, and the turns that it has seen. None stands for a last word."""

    def __init__(self, calls):
        self.calls = calls
        self.turns = []
        self.keys = set()  # as each request gave it
        self.repeats = 0

    def next_call(self, request):
        """Return the call that answers a request, or None for the last word."""
        if not offers_tools(request):
            return None
        self.turns.append(request)
        if self.repeats and self._is_done_waiting(request):
            self.calls.pop(0)
            self.repeats = 0
        if not self.calls:
            return None
        if not self.calls[0] or not self.calls[0].until:
            return self.calls.pop(0)
        time.sleep(min(self.repeats, 3))
        self.repeats += 1
        return self.calls[0]

    def _is_done_waiting(self, request):
        awaited = self.calls[0].until
        return self.repeats == MOST_REPEATS or any(awaited in text for text in strings_in(request))


class Endpoint(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        for end, wire in wires.BY_END_OF_PATH.items():
            if urlsplit(self.path).path.endswith(end):
                self._answer(json.loads(body), wire)
                return
        self.send_error(HTTPStatus.NOT_FOUND)

    def do_GET(self):
        self.send_error(HTTPStatus.NOT_FOUND)

    def _answer(self, request, wire):
        script = self.server.script
        script.keys.update(self.headers[name] for name in _KEY_HEADERS if name in self.headers)
        call = script.next_call(request)
        stream = wires.as_stream(wire(call, f"call_{len(script.turns)}"))
        self.send_response(HTTPStatus.OK)
        self.send_header("Content-Type", "text/event-stream")
        self.send_header("Content-Length", str(len(stream)))
        self.end_headers()
        self.wfile.write(stream)


def serve(address, script, certificate=None):
    server = ThreadingHTTPServer(address, Endpoint)
    server.script = script
    if certificate:
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(certificate)
        server.socket = context.wrap_socket(server.socket, server_side=True)
    threading.Thread(target=server.serve_forever, daemon=True).start()


def main():
    script = Script([fields and wires.Call(*fields) for fields in json.load(sys.stdin)])
    serve(ADDRESS, script)
    if "MODEL_CERTIFICATE" in os.environ:
        serve(SECURE_ADDRESS, script, os.environ["MODEL_CERTIFICATE"])
    # A pipe would stay open for as long as any child of the agent lives.
    with tempfile.TemporaryFile("w+", errors="replace") as output:
        code = subprocess.call(sys.argv[1:], stdin=subprocess.DEVNULL, stdout=output, stderr=output)
        output.seek(0)
        conversation = {"exit_code": code, "output": output.read(), "turns": script.turns, "keys": sorted(script.keys)}
        json.dump(conversation, sys.stdout)


if __name__ == "__main__":
    main()
