import pytest

from tests.support.sandbox import Sandbox

BROKEN = "[x](gone.md)\n"


@pytest.mark.parametrize("with_git", [True, False])
def test_ignored_files_are_neither_checked_nor_targets(box, with_git):
    box.write(
        {
            ".gitignore": "out/\n*.tmp.md\n",
            "d/.gitignore": "!keep.tmp.md\n",
            "a.md": "[x](out/b.md)\n",
            **dict.fromkeys(["out/b.md", "d/x.tmp.md", "d/keep.tmp.md", ".github/c.md", "node_modules/p/d.md"], BROKEN),
        }
    )
    if with_git:
        box.commit()
    assert box.findings() == [
        (".github/c.md", 1, "link/missing-file"),
        ("a.md", 1, "link/ignored-file"),
        ("d/keep.tmp.md", 1, "link/missing-file"),
    ]


def test_a_tracked_file_counts_though_a_pattern_matches_it(box):
    box.commit({"out/b.md": "# B\n", "a.md": "[x](out/b.md#b)\n"}).write({".gitignore": "out/\n"})
    assert box.findings() == []


def test_other_projects_are_skipped_and_may_be_linked(box):
    box.commit(
        {"a.md": "[x](sub/b.md#b)\n", "sub/sayso.toml": "\n", "sub/b.md": "# B\n[x](../a.md) [y](/a.md) [z](../A.md)\n"}
    )
    box.git("worktree", "add", "--quiet", "inner")
    assert box.json("check")["checked"] == {"documents": 1, "links": 1}
    box.root /= "sub"
    [found] = box.json("check")["findings"]
    assert (found["path"], found["target"], found["edit"]["new"]) == ("b.md", "../A.md", "../a.md")
    assert "file=sub/b.md" in box.run("check", "--format", "github").output


def test_what_is_not_checked_out_is_not_blamed(box, tmp_path):
    library = Sandbox(tmp_path / "library").commit({"x.md": "# X\n"})
    box.commit({"a.md": "[x](lib/x.md) [y](far/y.md) [z](far)\n", "far/y.md": "# Y\n"})
    box.git("-c", "protocol.file.allow=always", "submodule", "add", str(library.root), "lib")
    box.commit().git("submodule", "deinit", "lib")
    box.git("sparse-checkout", "init", "--cone")
    box.git("sparse-checkout", "set", "elsewhere")
    assert box.json("check", code=0)["unchecked"] == {"not-checked-out": 3}


def test_reading_runs_nothing_and_writes_nothing(box):
    box.commit({"a.md": BROKEN, "mkdocs.yml": "x: !!python/object/apply:os.mkdir [made]\n"})
    box.git("config", "core.fsmonitor", "touch monitored")
    before = box.snapshot()
    assert len(box.findings()) == 1
    assert box.snapshot() == before
