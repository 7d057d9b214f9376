"""A user with a home and a project, who runs the real `sayso` program. Every server is the test's own."""

import json
import os
import pty
import ssl
import subprocess
import sys
import threading
import time
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

import psutil

from tests.support.sandbox import program, published

SAYSO = [sys.executable, "-m", "sayso"]
VALUE = "not-a-real-key-0123456789"
PASSPHRASE = "correct horse"
HUNG_SECONDS = 120


class User:
    python = sys.executable

    def __init__(self, box, *, needs_sandbox=True):
        if needs_sandbox:
            for name in ("srt", "bwrap", "socat", "rg", "curl"):
                program(name)
        self.box = box
        self.home = box.root.parent / "home"
        self.home.mkdir(exist_ok=True)
        self.state = box.root.parent / "state"
        self.env = {name: value for name, value in os.environ.items() if not name.lower().endswith("_proxy")}
        self.env |= {"HOME": str(self.home), "SAYSO_VAULT_PASSPHRASE": PASSPHRASE}

    def start(self, *args, cwd=None):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        command = [*SAYSO, *map(str, args)]
        return subprocess.Popen(command, cwd=cwd or self.box.root, env=self.env, encoding="utf-8", **pipes)

    def sayso(self, *args, stdin="", cwd=None):
        return finish(self.start(*args, cwd=cwd), stdin)

    def json(self, command, *args, stdin=""):
        """Return the output, held to its published schema."""
        document = json.loads(self.sayso(*command.split(), "--json", *args, stdin=stdin).stdout)
        assert document.get("error", {}).get("code") != "internal", document
        published("output/error" if "error" in document else f"output/{command.replace(' ', '-')}").validate(document)
        return document

    def inside(self, script, *options, cwd=None):
        return self.sayso("sandbox", *options, "--", "sh", "-c", script, cwd=cwd)

    def set_key(self, name, *options, value=VALUE):
        done = self.sayso("key", "set", name, *options, stdin=value)
        assert done.returncode == 0, done.stderr

    def install(self, path, script):
        """Put a shell script into the home, and return its file."""
        file = self.home / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(f"#!/bin/sh\n{script}\n")
        file.chmod(0o755)
        return file

    def put_on_path(self, folder):
        self.env["PATH"] = f"{folder}{os.pathsep}{self.env['PATH']}"


def finish(process, stdin=""):
    stdout, stderr = process.communicate(stdin, timeout=HUNG_SECONDS)
    assert "Sayso itself failed" not in stderr, stderr
    return subprocess.CompletedProcess(process.args, process.returncode, stdout, stderr)


def wait_until(condition):
    deadline = time.monotonic() + HUNG_SECONDS
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return result


def descendants(process):
    return psutil.Process(process.pid).children(recursive=True)


def have_ended(processes):
    def is_alive(process):
        try:
            return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    return not any(map(is_alive, processes))


class Server(NamedTuple):
    address: str  # HOST:PORT
    seen: list  # the Authorization header and the body of each request


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        self.server.seen.append((self.headers.get("Authorization"), body))
        self.send_response(200)
        self.send_header("Content-Length", "5")
        self.end_headers()
        self.wfile.write(b"hello")

    def do_POST(self):
        self.do_GET()

    def log_message(self, *_):
        pass


@contextmanager
def serving(host="127.0.0.1", certificate=None):
    with ThreadingHTTPServer((host, 0), _Handler) as server:
        server.seen = []
        if certificate:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(certificate)
            server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield Server(f"{host}:{server.server_port}", server.seen)
        finally:
            server.shutdown()


def at_a_terminal(user, words, answers):
    """Run Sayso at a terminal, and paste each answer after its question. Return the exit code and the screen."""
    terminal, its_end = pty.openpty()
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), its_end)
    process = subprocess.Popen([*SAYSO, *words], cwd=user.box.root, env=user.env, start_new_session=True, **streams)
    os.close(its_end)
    shown = b""
    for question, answer in answers:
        while question.encode() not in shown or not shown.rstrip(b" ").endswith(b":"):
            shown += os.read(terminal, 1000)
        os.write(terminal, f"{answer}\n".encode())
    with suppress(OSError):  # which is how a terminal says that everyone has left it
        while chunk := os.read(terminal, 1000):
            shown += chunk
    os.close(terminal)
    return process.wait(HUNG_SECONDS), shown.decode()
