"""The verdicts of routed sites are cached, and never outlive anything that they rest on."""

import time

import pytest

from sayso.documents.links.references import ProjectLinks
from tests.documents.links.test_cases import CASES, cases
from tests.support.sandbox import Sandbox

HUGO = {
    "hugo.toml": 'title = "T"\n',
    "content/a.md": "[x](/b/#one) [y](/c/)\n",
    "content/b.md": "## One\n",
    "content/other.md": "---\nurl: /c/\n---\n",
}
GENERATORS = ("docusaurus", "hugo", "jekyll", "mdbook", "mintlify", "sphinx", "starlight", "vitepress")
FIRST_CASES = [next(cases(file.stem)) for file in sorted(CASES.glob("*.txt")) if file.stem in GENERATORS]


@pytest.fixture
def judged(monkeypatch):
    """The pages whose links are judged."""
    pages = []
    real = ProjectLinks.on_page
    monkeypatch.setattr(ProjectLinks, "on_page", lambda self, page: pages.append(page) or real(self, page))
    return pages


def test_a_new_worktree_judges_nothing(box, tmp_path, judged):
    box.commit(HUGO).settle()
    assert box.findings() == []
    assert judged == ["content/a.md"]
    other = Sandbox(tmp_path / "other")
    box.git("worktree", "add", "--quiet", str(other.root))
    box.settle()
    assert other.findings() == []
    assert judged == ["content/a.md"]


def test_a_page_that_gives_up_its_route(box):
    box.commit(HUGO).settle()
    assert box.findings() == []
    box.write({"content/other.md": "---\nurl: /d/\n---\n"}).settle()
    assert box.findings() == [("content/a.md", 1, "link/missing-file")]


def test_verdicts_last_for_one_day(box, judged, monkeypatch):
    box.commit(HUGO).settle()
    box.findings()
    monkeypatch.setattr(time, "strftime", lambda *_: "2999-01-01")
    box.findings()
    assert judged == ["content/a.md", "content/a.md"]


@pytest.mark.parametrize("files", FIRST_CASES)
def test_emptying_any_file_gives_the_answer_of_an_empty_cache(box, tmp_path, monkeypatch, files):
    def check(cache):
        monkeypatch.setenv("SAYSO_CACHE_DIR", str(tmp_path / cache))
        return box.json("check")

    box.commit(files).settle()
    original = check("kept")
    for number, (path, content) in enumerate(files.items()):
        box.write({path: "\n"}).settle()
        assert check("kept") == check(f"fresh{number}"), path
        box.write({path: content}).settle()
        assert check("kept") == original, path
        assert check("kept") == original, path
