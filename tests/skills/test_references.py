"""The code in the skills' references, run as written.

A block with `title="PATH"` is a file. If it is a diff, it shows that file before and after a change.
"""

import json
import re
import subprocess
import sys

import pytest
from markdown_it import MarkdownIt

from tests.support import transcripts
from tests.support.runners import NODE_MODULES, runner
from tests.support.sandbox import REPOSITORY

FAMILIES = sorted(REPOSITORY.glob("skills/sanity-check/references/*.md"))
CONTRACTS = ("errors", "lifecycle", "stored-formats", "ownership")


def blocks_of(page):
    return [token for token in MarkdownIt().parse(page.read_text(encoding="utf-8")) if token.type == "fence"]


def files_of(page, *, changed):
    """Return the page's files, as they are before or after its diffs."""
    dropped = "-" if changed else "+"
    files = {}
    for block in blocks_of(page):
        title = re.search(r'title="(.+)"', block.info)
        if not title:
            continue
        lines = block.content.splitlines()
        if block.info.startswith("diff"):
            lines = [line[1:] for line in lines if not line.startswith(dropped)]
        files[title[1]] = "\n".join(lines) + "\n"
    return files


def shell_lines_of(page):
    return [line for block in blocks_of(page) if block.info == "sh" for line in block.content.splitlines()]


@pytest.mark.parametrize("page", FAMILIES, ids=lambda page: page.stem)
def test_the_signs_find_both_bugs(box, page):
    files = files_of(page, changed=False)
    code = {path: text for path, text in files.items() if "test" not in path}
    box.commit(code)
    found = "".join(transcripts.run(line, box.root) for line in shell_lines_of(page))
    assert "fatal" not in found
    assert [path for path in code if f"{path}:" not in found] == []


@pytest.mark.parametrize("page", FAMILIES, ids=lambda page: page.stem)
def test_the_python_guard_is_proven(box, page):
    box.commit(files_of(page, changed=False)).write(files_of(page, changed=True))
    [test] = box.root.glob("test_*.py")
    fix = box.root / test.name.removeprefix("test_")
    proof = box.json("prove", "--fix", fix, "--", sys.executable, "-m", "unittest", test.name)
    assert (proof["proven"], proof["doubt"]) == (True, None)
    assert "AssertionError" in proof["without_fix"]["output"]


@pytest.mark.parametrize("changed", [False, True])
def test_each_typescript_test_fails_until_the_guard_is_there(box, changed):
    vitest = runner("vitest")
    for page in FAMILIES:
        box.write(files_of(page, changed=changed))
    (box.root / "node_modules").mkdir()
    (box.root / "node_modules/vitest").symlink_to(NODE_MODULES / "vitest")
    printed = subprocess.run([vitest, "run", "--reporter=json"], cwd=box.root, capture_output=True, text=True).stdout

    files = json.loads(printed)["testResults"]
    assert len(files) == len(FAMILIES)
    for file in files:
        assert file["assertionResults"], file
        for test in file["assertionResults"]:
            assert test["status"] == ("passed" if changed else "failed"), test


@pytest.mark.parametrize("name", CONTRACTS)
def test_the_probe_notices_a_cut_that_signatures_hide(box, name):
    page = REPOSITORY / f"skills/refactor-baseline/references/{name}.md"
    box.commit(files_of(page, changed=False))
    [capture] = shell_lines_of(page)
    assert transcripts.run(capture, box.root).startswith("Wrote")
    assert transcripts.run("sayso baseline compare", box.root).startswith("No change.")

    box.write(files_of(page, changed=True))
    assert box.json("baseline compare", "--against", "HEAD", code=0)["changes"] == []
    assert transcripts.run("sayso baseline compare", box.root).startswith("broken: probe python -m probes.")
