"""The scratch copy, under the git settings that users have. `sayso prove` drives it."""

import pytest

from tests.support.sandbox import Sandbox

# It passes only on the new content, and only where git works. The old content must be exactly `old`.
CHECK = "git log -1 >/dev/null && git describe --tags >/dev/null || exit 9; od -An -c a.txt; grep -qx new a.txt"
OLD = r"o   l   d  \n"


def assert_proven(box, old=OLD):
    proof = box.json("prove", "--fix", "a.txt", "--", "sh", "-c", CHECK, code=0)
    assert proof["without_fix"] == {"exit_codes": [1, 1], "output": old}


def committed(box):
    box.commit({"a.txt": "first\n", "far/b.txt": "b\n"}).commit({"a.txt": "old\n"})
    box.git("tag", "v1")
    return box


@pytest.mark.parametrize(
    "setting",
    [
        "clone.defaultRemoteName upstream",
        "clone.rejectShallow true",
        "core.autocrlf true",
        "core.eol crlf",
        "core.sparseCheckout true",
        "core.splitIndex true",
        "core.fileMode false",
        "submodule.recurse true",
        "safe.bareRepository explicit",
        "protocol.file.allow never",
        "url./nowhere/.insteadOf /",
        "init.defaultObjectFormat sha256",
        "color.ui always",
        "grep.patternType perl",
    ],
)
def test_a_global_setting(box, setting):
    committed(box).write({"a.txt": "new\n"}).git("config", "--global", *setting.split())
    assert_proven(box)


@pytest.mark.parametrize(("setting", "folder"), [("core.hooksPath", "hooks"), ("init.templateDir", "")])
def test_no_hook_runs_in_the_copy(box, tmp_path, setting, folder):
    committed(box).write({"a.txt": "new\n"})
    (tmp_path / "template/hooks").mkdir(parents=True)
    for name in ("post-checkout", "post-index-change", "reference-transaction"):
        hook = tmp_path / "template/hooks" / name
        hook.write_text(f'#!/bin/sh\ntest "$PWD" = {box.root} || touch {tmp_path}/ran\n')
        hook.chmod(0o755)
    box.git("config", "--global", setting, str(tmp_path / "template" / folder))
    assert_proven(box)
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("options", ["--depth=1", "--filter=blob:none", "--filter=tree:0", "--sparse", "--branch=v1"])
def test_a_kind_of_clone(box, tmp_path, options):
    committed(box).git("config", "uploadpack.allowFilter", "true")
    clone = Sandbox(tmp_path / "clone")
    clone.git("clone", options, box.root.as_uri(), ".")
    assert_proven(clone.write({"a.txt": "new\n"}))


def test_a_linked_worktree(box, tmp_path):
    linked = Sandbox(tmp_path / "linked")
    committed(box).git("worktree", "add", str(linked.root))
    assert_proven(linked.write({"a.txt": "new\n"}))


def test_sha256(box):
    box.git("init", "--object-format=sha256")
    assert_proven(committed(box).write({"a.txt": "new\n"}))


def test_a_filter_that_only_the_repository_knows(box):
    box.commit({".gitattributes": "a.txt filter=secret\n"})
    for direction in ("clean", "smudge"):
        box.git("config", f"filter.secret.{direction}", "tr a-z n-za-m")
    assert_proven(committed(box).write({"a.txt": "new\n"}))


def test_the_old_file_has_the_line_ends_of_the_present_one(box):
    committed(box).git("config", "core.autocrlf", "input")
    assert_proven(box.write({"a.txt": "new\nmore\r\n"}), old=r"o   l   d  \r  \n")


def test_content_that_lfs_lacks_is_no_failure_of_the_test(box):
    box.commit({"a.txt": "version https://git-lfs.github.com/spec/v1\n"}).write({"a.txt": "new\n"})
    assert "LFS" in box.json("prove", "--fix", "a.txt", "--", "grep", "-q", "new", "a.txt", code=3)["why"]


def test_a_folder_a_link_and_a_mode_are_taken_back(box):
    box.commit({"a": "file\n", "b/c": "in a folder\n", "link": "-> a", "tool": "true\n", "$": "chmod +x tool"})
    box.write({"$": "rm -r a b && chmod -x tool", "a/c": "in a folder\n", "b": "file\n", "link": "-> b"})
    is_old = "test -f a && test -f b/c && test $(readlink link) = a && test -x tool"
    box.json("prove", "--fix", ".", "--", "sh", "-c", f"! ({is_old})", code=0)
