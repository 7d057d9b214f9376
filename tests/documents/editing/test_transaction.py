import pytest

from sayso import Project, SaysoError
from sayso.documents.editing.transaction import Transaction


def test_a_failure_midway_leaves_every_file_as_it_was(box):
    before = box.write({"a.md": "old", "b.md": "b", "plain": "a file, not a folder"}).snapshot()
    change = Transaction(Project(box.root))
    change.write("a.md", b"new")
    change.write("fresh/folder/c.md", b"new")
    change.move("a.md", "moved/a.md")
    change.move("b.md", "plain/b.md")
    with pytest.raises(SaysoError, match="Every file is as it was"):
        change.commit()
    assert box.snapshot() == before


def test_someone_elses_edit_is_not_overwritten(box):
    change = Transaction(Project(box.write({"a.md": "old", "b.md": "old"}).root))
    change.write("a.md", b"ours")
    change.write("b.md", b"ours")
    box.write({"b.md": "theirs"})
    with pytest.raises(SaysoError, match="changed while"):
        change.commit()
    assert (box.read("a.md"), box.read("b.md")) == ("old", "theirs")


def test_permissions_and_symlinks_survive(box):
    box.write({"a.md": "old", "link.md": "-> a.md"})
    (box.root / "a.md").chmod(0o750)
    change = Transaction(Project(box.root))
    change.write("link.md", b"new")
    change.commit()
    assert (box.read("a.md"), (box.root / "a.md").stat().st_mode & 0o777) == ("new", 0o750)
    assert (box.root / "link.md").is_symlink()
