"""The cache never changes an answer."""

import os
import random
import shutil
import subprocess
import sys

import pytest

from sayso.documents.links.references import ProjectLinks
from sayso.markdown import parse
from tests.support.sandbox import Sandbox

PATHS = ["a.md", "b.md", "d/README.md", "docs/a.md", "docs/b.md", "part.md", "m.py", "node_modules/x/a.md"]
LINES = [
    *("# One", "# Two", "## In / Out", "plain", '--8<-- "part.md"', "<!-- sayso-ignore -->"),
    *(f"[x]({path}{anchor})" for path in [*PATHS, "d", "../a.md", "link.md", ""] for anchor in ("", "#one", "#L3")),
    *("[x](b.md#in-out)", "[x](B.md)"),
]
OTHERS = {
    "mkdocs.yml": [
        "site_name: x\n",
        "site_name: x\nmarkdown_extensions: [pymdownx.snippets]\n",
        "exclude_docs: b.md\n",
    ],
    ".gitignore": ["b.md\n", "d/\n"],
    "sayso.toml": ['generated = ["d/**"]\n', 'dialect = "obsidian"\n', 'exclude = ["b.md"]\n'],
    "link.md": ["-> a.md", "-> b.md"],
}


def random_edit(box, chance):
    path = chance.choice([*PATHS, *PATHS, *PATHS, *OTHERS])
    if os.path.lexists(box.root / path) and chance.random() < 0.15:
        return {path: ""}
    return {path: chance.choice(OTHERS[path]) if path in OTHERS else "\n\n".join(chance.choices(LINES, k=6)) + "\n"}


@pytest.mark.parametrize("seed", range(6))
def test_cached_answers_equal_fresh_ones_after_random_edits(box, seed, tmp_path, monkeypatch):
    chance = random.Random(seed)
    box.write({"keep.md": "# Keep\n"})
    for step in range(45):
        box.write(random_edit(box, chance))
        if seed % 2 and step % 9 == 0:
            box.commit()
        box.settle()
        monkeypatch.setenv("SAYSO_CACHE_DIR", str(tmp_path / "kept"))
        cached = box.json("check")
        monkeypatch.setenv("SAYSO_CACHE_DIR", str(tmp_path / f"fresh{step}"))
        assert cached == box.json("check"), step


def test_only_what_an_edit_touches_is_worked_out_again(box, monkeypatch):
    box.write({"a.md": "[x](b.md#one)\n", "b.md": "# One\n", "c.md": "[x](a.md)\n"}).settle()
    assert box.findings() == []
    parsed, judged, real_parse, real_on = [], [], parse.parse_file, ProjectLinks.on_page
    monkeypatch.setattr(parse, "parse_file", lambda *job: parsed.append(job[1]) or real_parse(*job))
    monkeypatch.setattr(ProjectLinks, "on_page", lambda self, page: judged.append(page) or real_on(self, page))
    was = (box.root / "b.md").stat()
    box.write({"b.md": "# Two\n"})
    os.utime(box.root / "b.md", ns=(was.st_atime_ns, was.st_mtime_ns))
    assert box.findings() == [("a.md", 1, "link/missing-anchor")]
    assert (parsed, judged) == (["b.md"], ["a.md"])


@pytest.mark.parametrize(
    "damage",
    [lambda data: b"", lambda data: data[:-9], lambda data: data.replace(b"gone", b"here"), lambda data: b"\xff"],
)
def test_a_damaged_cache(box, tmp_path, damage):
    box.write({"a.md": "[x](gone.md)\n", "here.md": "# Here\n"}).settle()
    before = box.json("check")
    files = [path for path in (tmp_path / "cache").rglob("*") if path.is_file()]
    assert files
    for path in files:
        path.write_bytes(damage(path.read_bytes()))
    assert box.json("check") == before


def test_a_cache_that_cannot_be_written(box, tmp_path):
    (tmp_path / "cache").write_text("a file, where the folder should be")
    box.write({"a.md": "[x](gone.md)\n"}).settle()
    assert box.findings() == [("a.md", 1, "link/missing-file")]


def test_parallel_runs_on_every_core_agree(box, tmp_path):
    box.write({f"d{n % 7}/p{n}.md": f"# P{n}\n\n[x](p{n + 7}.md#p{n + 7})\n" for n in range(320)}).settle()
    command = [sys.executable, "-m", "sayso", "-C", box.root, "check", "--json"]
    runs = [subprocess.Popen(command, stdout=subprocess.PIPE) for _ in range(3)]
    outputs = {run.communicate()[0] for run in runs} | {subprocess.run(command, capture_output=True).stdout}
    shutil.rmtree(tmp_path / "cache")
    assert outputs == {box.run("check", "--json").stdout_bytes}
    assert len(box.findings()) == 7


@pytest.fixture
def judged(monkeypatch):
    """The pages whose links are judged, as they come."""
    pages = []
    on_page = ProjectLinks.on_page
    monkeypatch.setattr(ProjectLinks, "on_page", lambda self, page: pages.append(page) or on_page(self, page))
    return pages


def new_worktree(box, name):
    worktree = Sandbox(box.root.with_name(name))
    box.git("worktree", "add", "--quiet", "--detach", str(worktree.root))
    worktree.settle()
    return worktree


def test_a_new_worktree_judges_nothing_though_it_lacks_what_was_built(box, judged):
    site = {"mkdocs.yml": "site_name: !ENV NAME\n", "docs/index.md": "[x](a.md#a) [x](gone.md)\n", "docs/a.md": "# A\n"}
    box.commit({**site, "AGENTS.md": "See `dist/app.js` and [x](docs/lost.md).\n", ".gitignore": "dist/\n*.pyc\n"})
    box.write({"dist/app.js": "built\n", "docs/a.pyc": "built\n"}).settle()
    expected = box.findings()
    judged.clear()
    assert new_worktree(box, "other").findings() == expected
    assert judged == []


def test_a_verdict_on_an_ignored_file_stays_in_the_checkout_that_has_it(box):
    box.commit({".obsidian/app.json": "{}\n", "a.md": "[x](note)\n", ".gitignore": "/note\n"})
    box.write({"note": "built\n"})
    assert new_worktree(box, "other").findings() == [("a.md", 1, "link/missing-file")]
    assert box.findings() == [("a.md", 1, "link/ignored-file")]


def test_a_folder_beyond_the_project_is_part_of_what_a_verdict_rests_on(box):
    box.commit({"inner/sayso.toml": "\n", "inner/a.md": "# A\n", "README.md": "[x](inner/a.md)\n"})
    other = new_worktree(box, "other")
    assert box.findings() == []
    other.write({"inner/a.md": ""}).settle()
    assert other.findings() == [("README.md", 1, "link/missing-file")]


def test_worktrees_with_different_edits_keep_their_own_verdicts(box, judged):
    box.commit({f"p{number}.md": "[x](#top)\n" for number in range(20)})
    other = new_worktree(box, "other")
    assert box.findings() == []
    box.write({"p1.md": "[x](#one)\n"}).settle()
    other.write({"p1.md": "\n[x](#two)\n"}).settle()
    for _ in range(2):
        judged.clear()
        assert box.findings() == [("p1.md", 1, "link/missing-anchor")]
        assert other.findings() == [("p1.md", 2, "link/missing-anchor")]
    assert judged == []


def test_a_file_that_comes_or_goes_leaves_the_sound_pages_that_do_not_link_to_it(box, judged):
    box.write({"a.md": "[x](b.md#b) [x](d)\n", "b.md": "# B\n\n[x](d/old.py)\n", "c.md": "[x](new.py)\n"})
    box.write({"d/old.py": "\n", "d/README.md": "# One\n", "e.md": "[x](d#one)\n"}).settle()
    assert box.findings() == [("c.md", 1, "link/missing-file")]
    judged.clear()
    box.write({"new.py": "\n", "d/old.py": ""}).settle()
    assert box.findings() == [("b.md", 3, "link/missing-file")]
    assert judged == ["b.md", "c.md", "e.md"]
