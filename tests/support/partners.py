"""The members of a team: clones of one remote."""

import socketserver
import subprocess
import threading
from contextlib import contextmanager

from click.testing import CliRunner

from sayso.cli.main import main
from tests.support.sandbox import Sandbox


def clone_of(box, name, url=None):
    """Return another clone of the box's remote."""
    clone = Sandbox(box.root.with_name(name))
    clone.git("clone", url or box.git("remote", "get-url", "origin"), ".")
    return clone


def try_to_join(box, name, pasted):
    return CliRunner().invoke(main, ["-C", str(box.root), "team", "join", name], input=pasted)


def join(box, name, secret):
    result = try_to_join(box, name, secret)
    assert result.exit_code == 0, result.output
    return box


@contextmanager
def git_server(folder):
    """Serve the repositories in a folder on loopback, with git's own daemon. Yield its URL."""

    class Connection(socketserver.BaseRequestHandler):
        def handle(self):
            daemon = ["git", "daemon", "--inetd", "--log-destination=none", "--export-all", "--enable=receive-pack"]
            subprocess.run([*daemon, f"--base-path={folder}"], stdin=self.request, stdout=self.request)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Connection) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield f"git://127.0.0.1:{server.server_address[1]}"
        finally:
            server.shutdown()


def post(box, text, kind="plan"):
    return box.json("team post", kind, text, code=0)["message"]


def texts(box, *options):
    """Return what the inbox shows."""
    return [message["text"] for message in box.json("team inbox", *options, code=0)["messages"]]
