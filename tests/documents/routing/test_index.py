import json
import random
import sqlite3
import subprocess
import sys

import pytest

from sayso.documents.routing import entries
from tests.support.documents import BASE, page

WORDS = ["canary", "cookie", "queue", "backup", "token", "shard"]


def ask(box):
    return box.json("route", "canary cookie backup", "--path", "src/a.py")


@pytest.mark.parametrize("seed", range(3))
def test_an_updated_index_answers_as_a_new_one(box, seed, tmp_path, monkeypatch):
    chance = random.Random(seed)
    box.write(BASE)
    for step in range(25):
        keys = chance.choice(
            [{}, {}, {"status": "rejected"}, {"replaces": f"{chance.randrange(4)}-d"}, {"applies_to": "src/**"}]
        )
        text = page("T", "\n\n## ".join(" ".join(chance.choices(WORDS, k=4)) for _ in range(3)), **keys)
        path = f"{chance.randrange(4)}-d.md"
        box.write({path: "" if (box.root / path).exists() and chance.random() < 0.25 else text})
        box.write({"CODEOWNERS": f"* @team{step // 6}\n"}).settle()
        monkeypatch.setenv("SAYSO_CACHE_DIR", str(tmp_path / "kept"))
        updated = ask(box)
        monkeypatch.setenv("SAYSO_CACHE_DIR", str(tmp_path / f"new{step}"))
        assert updated == ask(box), step


def test_only_the_changed_file_is_read_again(box, monkeypatch):
    box.write(BASE).settle()
    ask(box)
    read, real = [], entries.read_entry
    monkeypatch.setattr(entries, "read_entry", lambda job: read.append(job.path) or real(job))
    box.write({"kb/0003-rollout.md": BASE["kb/0003-rollout.md"].replace("first", "twice")}).settle()
    assert "twice" in str(ask(box)) and "twice" in str(ask(box))
    assert read == ["kb/0003-rollout.md"]


def overwrite(file):
    file.write_bytes(b"damaged" * 999)


def truncate(file):
    file.write_bytes(file.read_bytes()[:9000])


def lose_rows(file):
    connection = sqlite3.connect(file, isolation_level=None)
    connection.execute("DELETE FROM standings")
    connection.close()


def block(file):
    file.unlink()
    file.mkdir()


@pytest.mark.parametrize("damage", [overwrite, truncate, lose_rows, block])
def test_a_damaged_index(box, tmp_path, damage):
    box.write(BASE).settle()
    before = box.json("route", "canary")
    damage(next((tmp_path / "cache").rglob("index.sqlite")))
    assert box.json("route", "canary") == before


def test_parallel_callers_after_one_was_killed_midway(box, tmp_path):
    box.write({f"{n}.md": page(f"Page {n}", f"word{n} " * 400) for n in range(320)}).settle()
    arguments = ["-C", box.root, "route", "--json", "word7"]
    dying = "import os, sayso.cli; sayso.Project.report_progress = lambda _, n, __: n > 250 and os.kill(os.getpid(), 9)"
    killed = subprocess.run(
        [sys.executable, "-c", f"{dying}; sayso.cli.run()", *arguments], capture_output=True, timeout=60
    )
    assert killed.returncode == -9
    assert list((tmp_path / "cache").rglob("index.sqlite-journal"))
    runs = [subprocess.Popen([sys.executable, "-m", "sayso", *arguments], stdout=subprocess.PIPE) for _ in range(3)]
    [output] = {run.communicate()[0] for run in runs}
    assert [found["path"] for found in json.loads(output)["documents"]] == ["7.md"]
