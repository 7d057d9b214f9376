"""The real `mkdocs serve`: after each edit it shows what a fresh build would, and redoes little."""

import queue
import random
import re
import socket
import subprocess
import sys
import threading
from contextlib import contextmanager
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import pytest

from tests.support.documents import BASE, page
from tests.support.sites import SITE

PATIENCE = 60  # seconds
NAMES = ("a", "b", "c", "d", "e")


def record(name, body="", **keys):
    keys = {"role": "canonical", "owner": "platform", "topics": f"[{name}]"} | keys
    return page(f"Record {name}", f"Words of {name}. {body}", **keys)


class Server:
    """A running `mkdocs serve`, which builds into a folder below `scratch`."""

    def __init__(self, box, process, scratch, address):
        self.address = address
        self._box = box
        self._lines = queue.Queue()
        threading.Thread(target=lambda: list(map(self._lines.put, process.stdout)), daemon=True).start()
        self._read_until("Serving on")
        (self.folder,) = scratch.glob("mkdocs_*")

    def edit(self, path, text):
        """Write or remove a file, wait for the build, and return how many documents were decorated for it."""
        file = self._box.root / path
        if text is None:
            file.unlink()
        else:
            draft = self._box.root / "draft.tmp"
            draft.write_text(text)
            draft.replace(file)
        return int(re.search(r"Decorated (\d+) of", self._read_until("Reloading browsers"))[1])

    def get(self, url):
        with build_opener(ProxyHandler({})).open(self.address + url, timeout=PATIENCE) as response:
            return response.read().decode()

    def times_of_writing(self):
        return {file.parent.name: file.stat().st_mtime_ns for file in self.folder.glob("*/index.html")}

    def _read_until(self, words):
        log = ""
        while words not in log:
            log += self._lines.get(timeout=PATIENCE)
            assert "An error happened" not in log, log
        return log


@contextmanager
def serving(box, scratch, monkeypatch, flags, site=SITE):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        host = f"127.0.0.1:{probe.getsockname()[1]}"
    box.write(BASE | {f"kb/{name}.md": record(name) for name in NAMES})
    box.write({"kb/index.md": page("Home", "See [this](a.md).", role="reference")})
    box.write({"mkdocs.yml": f"{site}site_url: http://{host}/\n"})
    monkeypatch.setenv("TMPDIR", str(scratch))
    command = [sys.executable, "-m", "mkdocs", "serve", "--livereload", "--dev-addr", host, *flags]
    with subprocess.Popen(
        command, cwd=box.root, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ) as process:
        try:
            yield Server(box, process, scratch, f"http://{host}/")
        finally:
            process.kill()


def contents(folder: Path):
    files = [file for file in folder.rglob("*") if file.suffix in (".html", ".md", ".json", ".txt", ".xml")]
    return {str(file.relative_to(folder)): file.read_text() for file in files}


@pytest.mark.parametrize("flags", [[], ["--dirty"]])
def test_an_edit_redoes_little_and_a_replacement_shows_everywhere(box, tmp_path_factory, monkeypatch, flags):
    with serving(box, tmp_path_factory.mktemp("serve"), monkeypatch, flags) as server:
        before = server.times_of_writing()
        assert server.edit("kb/c.md", record("c", "More.")) == 1
        assert "Words of c. More." in server.get("c/")
        if flags:
            assert [name for name, time in server.times_of_writing().items() if time != before[name]] == ["c"]
        assert server.edit("kb/c.md", record("c", "See [it](d.md).")) == 2

        assert "History" not in server.get("a.md")
        server.edit("kb/b.md", record("b", supersedes="a.md"))
        assert "This page is history" in server.get("a/")
        assert "This page is history" in server.get("a.md")
        assert re.search(r'this <span class="sayso-mark sayso-history"', server.get(""))
        assert re.search(r"sayso-history[^\n]* Record a", server.get("e/"))
        assert "#replaces-" in server.get("search/search_index.json")
        assert "Record a" in server.get("sayso/history/").partition("<article")[2]
        assert "Record a" not in server.get("llms.txt")


@pytest.mark.parametrize(("flags", "theme"), [([], "material"), (["--dirty"], "material"), (["--dirty"], "mkdocs")])
def test_the_site_equals_a_fresh_build_after_random_edits(box, tmp_path_factory, monkeypatch, flags, theme):
    chance = random.Random(f"{flags}{theme}")
    scratch = tmp_path_factory.mktemp("serve")
    kinds = ["replace", "prose", "link", "draft", "prose", "consume", "remove", "link"]
    with serving(box, scratch, monkeypatch, flags, SITE.replace("material", theme)) as server:
        for step, kind in enumerate(kinds):
            name, other = chance.sample([name for name in NAMES if (box.root / f"kb/{name}.md").exists()], 2)
            present = box.read(f"kb/{name}.md")
            edits = {
                "prose": f"{present}\nStep {step}.\n",
                "link": f"{present}\nSee [{step}]({other}.md).\n",
                "replace": record(name, supersedes=f"{other}.md"),
                "draft": record(name, role="draft"),
                "consume": record(name, consumes=f"[{other}]"),
                "remove": None,
            }
            server.edit(f"kb/{name}.md", edits[kind])
            if kind in ("link", "consume"):
                command = [sys.executable, "-m", "mkdocs", "build", "--quiet", "--site-dir", scratch / "fresh"]
                subprocess.run(command, cwd=box.root, check=True)
                assert without_times(contents(server.folder)) == without_times(contents(scratch / "fresh"))


def without_times(texts):
    return {name: re.sub(r"Build Date UTC : .*", "", text) for name, text in texts.items()}
