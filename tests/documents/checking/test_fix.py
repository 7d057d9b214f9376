import pytest

GUIDE = "# Guide\n\n## In / Out\n\nEnough text for git to know the file again.\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_repairs_change_nothing_else(box, encoding):
    text = 'é [a](My%20GUIDE.md#in-out "t") <a href="./DOCS/">d</a>\r\n\r\n[r]\n\n[r]: <my Guide.md>'
    box.write({"a.md": text.encode(encoding), "my guide.md": GUIDE, "docs/x.txt": "x"})
    assert len(box.json("check", "--fix", code=0)["fixed"]) == 4
    mended = 'é [a](my%20guide.md#in--out "t") <a href="./docs/">d</a>\r\n\r\n[r]\n\n[r]: <my guide.md>'
    assert (box.root / "a.md").read_bytes() == mended.encode(encoding)


def test_renames_are_followed_through_history_and_the_index(box):
    box.commit({"a.md": "[g](guide.md#guide)\n", "guide.md": GUIDE + "[back](a.md)\n", "docs/x.txt": "x"})
    box.git("mv", "guide.md", "manual.md")
    box.commit().git("mv", "manual.md", "docs/the manual.md")
    assert box.run("check", "--fix").exit_code == 0
    assert box.read("a.md") == "[g](docs/the%20manual.md#guide)\n"
    assert box.read("docs/the manual.md").endswith("[back](../a.md)\n")


def test_the_navigation_is_repaired(box):
    box.write({"mkdocs.yml": "nav:\n  - Guide.md: Guide.md # first\n", "docs/guide.md": GUIDE}).run("check", "--fix")
    assert box.read("mkdocs.yml") == "nav:\n  - Guide.md: guide.md # first\n"


def test_guesses_are_offered_and_never_made(box):
    box.write(
        {"a.md": "[a](guied.md) [b](guide.md#guid) [c](Twin.md)\n", "guide.md": GUIDE, "twin.md": "a", "TWIN.md": "b"}
    )
    before = box.snapshot()
    fixes = [found["fix"] for found in box.json("check", "--fix", code=1)["findings"]]
    assert fixes == ["Did you mean `guide.md`?", "Did you mean `guide.md#guide`?", "Did you mean `TWIN.md`?"]
    assert box.snapshot() == before


def test_a_dry_run_writes_nothing(box):
    before = box.write({"a.md": "[a](A.md)\n"}).snapshot()
    assert "Would fix a.md:1: A.md -> a.md" in box.run("check", "--fix", "--dry-run").output
    assert box.snapshot() == before


def test_targets_in_awkward_places(box):
    text = '> [q](\n> {0}) [t]({0} "a](b)")\n\n> [r]:\n> {0}\n\n[r]\n'
    box.write({"a.md": text.format("Guide.md"), "guide.md": GUIDE}).run("check", "--fix")
    assert box.read("a.md") == text.format("guide.md")


def test_what_git_only_seems_to_have_renamed(box):
    box.write({"a.md": "[e](p/empty.py) [s](setup.md)\n", "setup.md": GUIDE, "p/x": "x", "q/x": "y"})
    (box.root / "p/empty.py").touch()
    box.commit().git("mv", "setup.md", "old.md")
    box.git("mv", "p/empty.py", "q/.gitkeep")
    box.commit().commit({"setup.md": "Another page.\n"}).commit({"setup.md": ""})
    assert box.json("check", "--fix", code=1)["fixed"] == []
