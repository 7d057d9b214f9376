"""A stored answer is not used once something has changed that no document shows."""

import pytest

from sayso.base import cache
from sayso.base.cache import stamps
from tests.support.sandbox import Sandbox

SNIPPETS = "site_name: x\nmarkdown_extensions: [pymdownx.snippets]\n"


def checked(box):
    """Return the report, which must be the one that no cache gives."""
    box.settle()
    report = box.json("check")
    with cache.switched_off():
        assert report == box.json("check")
    return report


def test_a_snippet_that_is_deleted_and_one_that_is_not_checked_out(box):
    pages = {"docs/a.md": "[x](b.md#one)\n", "docs/b.md": '--8<-- "part.txt"\n'}
    box.commit({"mkdocs.yml": SNIPPETS, "part.txt": "## One\n", **pages})
    sparse = Sandbox(box.root.with_name("sparse"))
    box.git("worktree", "add", "--detach", str(sparse.root))
    sparse.git("sparse-checkout", "set", "--no-cone", "/*", "!/part.txt")
    box.write({"part.txt": ""})
    assert checked(sparse)["findings"] == []
    assert len(checked(box)["findings"]) == 2


def test_a_hint_that_rests_on_what_a_namesake_includes(box):
    pages = {"docs/a.md": "[x](b.md#one)\n", "docs/new/b.md": '--8<-- "part.txt"\n'}
    box.commit({"mkdocs.yml": SNIPPETS, "part.txt": "## One\n", **pages})
    before = checked(box)
    box.write({"part.txt": "## Two\n"})
    assert checked(box) != before


def test_a_chapter_that_leaves_its_book(box):
    book = {"book.toml": '[book]\nsrc = "."\n', "SUMMARY.md": "- [A](a.md)\n", "a.md": "Run `make build`.\n"}
    box.commit({**book, "Makefile": "build:\n\ttrue\n"}).commit({"Makefile": "other:\n\tfalse\n"})
    assert checked(box)["findings"] == []
    box.write({"SUMMARY.md": "# Summary\n"})
    assert [finding["path"] for finding in checked(box)["findings"]] == ["a.md"]


def test_a_link_to_a_chapter_that_leaves_its_book(box):
    book = {"book.toml": '[book]\nsrc = "."\n', "SUMMARY.md": "- [A](a.md)\n", "a.md": "# A {#one}\n"}
    box.commit({**book, "vault/.obsidian/app.json": "{}\n", "vault/b.md": "[x](../a.md#one)\n"})
    assert checked(box)["findings"] == []
    box.write({"SUMMARY.md": "# Summary\n"})
    assert [finding["path"] for finding in checked(box)["findings"]] == ["vault/b.md"]


def test_an_address_that_is_redirected_to_a_post(box):
    plugins = "plugins: [blog, {redirects: {redirect_maps: {old.md: blog/posts/a.md}}}]\n"
    site = {"mkdocs.yml": f"site_name: x\nsite_url: https://example.org/\n{plugins}", "docs/old.md": "# Old\n"}
    box.commit({**site, "README.md": "[x](https://example.org/old/)\n"})
    box.commit({"docs/old.md": "", "docs/blog/posts/a.md": "---\ndate: 2020-01-01\n---\n# A\n"})
    before = checked(box)
    box.write({"docs/blog/posts/a.md": "---\ndate: 2020-01-01\ndraft: true\n---\n# A\n"})
    assert checked(box) != before


@pytest.fixture
def one_tick(monkeypatch):
    """All files were written within one tick of the clock, as those of a small checkout are."""
    monkeypatch.setattr(stamps, "change_time", lambda _: 1)


def test_two_folders_that_swap_their_names(box, one_tick):
    files = {"blue/Makefile": "seed:\n\ttrue\n", "green/Makefile": "test:\n\ttrue\n"}
    box.commit({**files, "AGENTS.md": "Run `make -C blue seed`.\n"})
    assert checked(box)["findings"] == []
    box.write({"$": "mv blue spare && mv green blue && mv spare green"})
    assert [finding["path"] for finding in checked(box)["findings"]] == ["AGENTS.md"]


def test_a_role_that_only_makes_its_folder_governed(box):
    def routed():
        box.settle()
        answer = box.json("route", "queue")
        with cache.switched_off():
            assert answer == box.json("route", "queue")
        return answer

    namesakes = {"kb/early/old.md": "# Queue\n", "notes/old.md": "# Token\n"}
    box.write({**namesakes, "kb/new.md": "---\nsupersedes: old\n---\n# New\n", "kb/s/SKILL.md": "# Skill\n"})
    before = routed()
    box.write({"kb/s/SKILL.md": "---\nrole: reference\n---\n# Skill\n"})
    assert routed() != before
