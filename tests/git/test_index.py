"""An id from git's index is always that of the bytes on disk."""

import os

import pytest

from sayso.base import content_ids
from sayso.base.content_ids import blob_id
from sayso.filetree import FileTree
from sayso.git import index
from tests.support.sandbox import Sandbox

TEXT = "one line\nand another\n"
FILES = {"docs/a.txt": TEXT, "plain.md": "plain\n"}
ONLY_PLAIN = {"plain.md"}
BOTH = set(FILES)


@pytest.fixture(autouse=True)
def always_worth_asking(monkeypatch):
    for name in ("_BYTES_FOR_EACH_FILE", "_BYTES_FOR_EACH_ENTRY", "_BYTES_TO_START"):
        monkeypatch.setattr(index, name, 0)


def checked_out(box, *settings, files=()):
    """Return a new clone, none of whose entries is racy."""
    box.commit(FILES | dict(files) | {"z": "written last\n"})
    clone = Sandbox(box.root.with_name("clone"))
    clone.git("clone", *(f"--config={setting}" for setting in settings), str(box.root), ".")
    return clone


def vouched_for(clone):
    """Return the files that get an id, each of which must be right."""
    clone.settle()
    os.utime(clone.root / clone.git("rev-parse", "--git-path", "index"))
    sizes = {path: (clone.root / path).stat().st_size for path in FILES}
    ids = index.recorded_ids(clone.root, sizes, file_count=len(sizes))
    assert ids == {path: blob_id((clone.root / path).read_bytes()) for path in ids}
    return set(ids)


def test_a_new_clone_is_vouched_for_and_left_as_it_is(box):
    clone = checked_out(box)
    before = (clone.root / ".git/index").read_bytes()
    assert vouched_for(clone) == BOTH
    assert (clone.root / ".git/index").read_bytes() == before


def test_a_linked_worktree_has_its_own_index(box):
    linked = Sandbox(box.root.with_name("linked"))
    box.commit(FILES | {"z": "written last\n"}).git("worktree", "add", "--detach", str(linked.root))
    assert vouched_for(linked) == BOTH


def test_a_tree_hashes_only_what_the_index_does_not_vouch_for(box, monkeypatch):
    large = "x" * 200_000
    clone = checked_out(box, files={"docs/large.txt": large, "docs/edited.txt": large})
    clone.write({"docs/edited.txt": large.upper()})
    vouched_for(clone)
    hashed = []
    monkeypatch.setattr(content_ids, "blob_id", lambda content: hashed.append(content) or blob_id(content))
    tree = FileTree(clone.root / "docs")
    assert tree.content_ids(tree.files) == {path: blob_id((tree.root / path).read_bytes()) for path in tree.files}
    assert hashed == [TEXT.encode(), large.upper().encode()]


def test_little_content_is_not_worth_asking_for(box, monkeypatch):
    monkeypatch.setattr(index, "_BYTES_TO_START", 1000)
    assert vouched_for(checked_out(box)) == set()


def test_autocrlf(box):
    clone = checked_out(box, "core.autocrlf=true", files={"plain.md": "no line end"})
    assert vouched_for(clone) == ONLY_PLAIN


@pytest.mark.parametrize(
    ("attribute", "text"),
    [
        ("eol=crlf", TEXT),
        ("ident", "$Id$\n"),
        ("working-tree-encoding=UTF-16LE", "日ab".encode("utf-16-le")),
        ("working-tree-encoding=UTF-16LE", "日本ab".encode("utf-16-le")),  # as long as in UTF-8
    ],
)
def test_a_converting_attribute(box, attribute, text):
    clone = checked_out(box, files={"docs/a.txt": text, ".gitattributes": f"*.txt {attribute}\n"})
    assert vouched_for(clone) == ONLY_PLAIN


def test_a_filter_that_keeps_the_size_is_not_run_or_trusted(box, tmp_path):
    filters = ("filter.up.smudge=tr a-z A-Z", f"filter.up.clean=touch {tmp_path}/ran; tr A-Z a-z")
    clone = checked_out(box, *filters, files={".gitattributes": "*.txt filter=up\n"})
    (tmp_path / "ran").unlink(missing_ok=True)
    assert clone.read("docs/a.txt") == TEXT.upper()
    assert vouched_for(clone) == set()
    assert not (tmp_path / "ran").exists()
    clone.git("config", "--remove-section", "filter.up")
    assert vouched_for(clone) == ONLY_PLAIN


@pytest.mark.parametrize(
    "removal", ["rm docs/.gitattributes", "echo > docs/.gitattributes", "git rm docs/.gitattributes"]
)
@pytest.mark.parametrize("attribute", ["eol=crlf", "filter=up"])
def test_an_attribute_that_was_removed_after_the_checkout(box, attribute, removal):
    clone = checked_out(box, "filter.up.smudge=tr a-z A-Z", files={"docs/.gitattributes": f"*.txt {attribute}\n"})
    clone.settle()
    clone.write({"$": f"{removal} && git config --remove-section filter.up"})
    assert vouched_for(clone) == ONLY_PLAIN


def test_an_edit_with_the_same_size_and_time(box):
    clone = checked_out(box, "core.trustctime=false")
    status = (clone.root / "docs/a.txt").stat()
    clone.settle()
    clone.write({"docs/a.txt": TEXT.upper()})
    os.utime(clone.root / "docs/a.txt", ns=(status.st_atime_ns, status.st_mtime_ns))
    assert vouched_for(clone) == ONLY_PLAIN


def test_a_racily_clean_entry(box):
    clone = checked_out(box)
    status = (clone.root / "docs/a.txt").stat()
    os.utime(clone.root / ".git/index", ns=(status.st_ctime_ns, status.st_ctime_ns))
    assert index.recorded_ids(clone.root, {"docs/a.txt": status.st_size}, file_count=1) == {}


@pytest.mark.parametrize("flag", ["--assume-unchanged", "--skip-worktree"])
def test_a_flagged_entry(box, flag):
    clone = checked_out(box)
    clone.git("update-index", flag, "docs/a.txt")
    assert vouched_for(clone) == ONLY_PLAIN


def test_an_entry_that_is_only_meant_to_be_added(box):
    clone = checked_out(box).write({"$": "git rm --cached docs/a.txt && git add --intent-to-add docs/a.txt"})
    assert vouched_for(clone) == ONLY_PLAIN


def test_a_symlink(box):
    assert vouched_for(checked_out(box, files={"docs/a.txt": "-> ../plain.md"})) == ONLY_PLAIN


def test_sha256(box):
    box.git("init", "--object-format=sha256")
    assert vouched_for(checked_out(box)) == set()


def test_a_file_system_monitor_is_not_started(box, tmp_path):
    clone = checked_out(box)
    clone.git("config", "core.fsmonitor", f"touch {tmp_path}/ran #")
    assert vouched_for(clone) == BOTH
    assert not (tmp_path / "ran").exists()
