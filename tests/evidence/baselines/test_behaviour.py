import json
import os
import sys

import pytest

from tests.support.sandbox import published
from tests.symbols.test_surfaces import API, reported

TOOL = f"{sys.executable} tool.py"
FILE = ".sayso/baselines/default.json"


def junit(**cases):
    rows = (f'<testcase classname="t" name="{name}">{inner}</testcase>' for name, inner in cases.items())
    return f"<testsuites><testsuite>{''.join(rows)}</testsuite></testsuites>"


@pytest.mark.parametrize(
    ("after", "part"),
    [
        ("print('b'); open('out', 'a').write('1')", "stdout"),
        ("print('a', end=''); open('out', 'a').write('1')", "stdout"),
        ("print('a'); open('out', 'a').write('2')", "file out"),
        ("print('a')", "file out"),
        ("print('a'); open('out', 'a').write('1'); exit(4)", "exit code"),
        ("import os; print('a'); open('out', 'a').write('1'); os.remove('data')", "file data"),
    ],
)
def test_a_probe_notices_and_leaves_the_tree_alone(box, after, part):
    box.commit({"tool.py": "print('a'); open('out', 'a').write('1')", "data": "x"})
    box.json("baseline capture", "--probe", TOOL, "--invariant", "It greets", "tool.py", code=0)
    before = box.write({"tool.py": after}).snapshot()
    assert reported(box) == f"broken invariant It greets; broken probe {TOOL}: {part}"
    assert box.snapshot() == before


def test_an_unstable_probe_needs_a_mask(box):
    box.commit({"tool.py": "import os, time; print(os.getcwd(), 'took', time.time_ns())"})
    error = box.json("baseline capture", "--probe", TOOL, code=2)["error"]
    assert "--mask" in error["fix"] and "<root> took" in error["message"] and not (box.root / FILE).exists()
    box.json("baseline capture", "--probe", TOOL, "--mask", r"\d{10,}", code=0)
    assert reported(box) == ""


def test_an_ignored_file_counts_when_asked_for(box):
    box.commit({".gitignore": "out*\n", "word": "a"})
    box.json("baseline capture", "--probe", "cp word out1; cp word out2", "--writes", "out1", code=0)
    assert reported(box.write({"word": "b"})).endswith("out2: file out1")


def test_a_probe_that_cannot_run_is_unknown(box):
    box.commit({"tool": "#!/bin/sh\necho a\n"}).root.joinpath("tool").chmod(0o755)
    box.json("baseline capture", "--probe", "./tool", code=0)
    assert box.write({"tool": ""}).run("baseline", "compare").exit_code == 3
    box.json("baseline capture", "--name", "other", "--probe", "./tool", code=3)


def test_a_listing_may_grow(box):
    box.commit({"list": "a\nb\n"}).json("baseline capture", "--listing", "cat list", code=0)
    assert reported(box.write({"list": "c\na\n"})) == "broken line b; added line c"


def test_formats(box):
    box.write({"f/a.json": '{"a": 1, "b": 2}', "f/b.csv": "a\nb\n", "f/c.bin": b"\0\1", "f/d.txt": "d"})
    box.json("baseline capture", "--format", "f/**", code=0)
    assert reported(box.write({"f/a.json": '{\n"b": 2, "a": 1}', "f/b.csv": "a\r\nb\r\n"})) == ""
    box.write({"f/a.json": '{"a": 1}', "f/c.bin": b"\0\2", "f/d.txt": "", "f/e.txt": "e"})
    assert reported(box) == "broken format f/a.json; broken format f/c.bin; broken format f/d.txt; added format f/e.txt"


def test_tests_that_vanish_skip_or_fail(box):
    box.write({"lib/api.py": API, "r.xml": junit(a="", b="", c="", d="<failure/>")})
    ties = ("--invariant", "It is so", "::c", "--invariant", "It looks right", "manual")
    box.json("baseline capture", "lib", "--junit", "r.xml", *ties, code=0)
    published("baseline").validate(json.loads(box.read(FILE)))
    box.write({"r.xml": junit(b="<skipped/>", c="<error/>", d="")})
    expected = "broken invariant It is so; broken test t::a; broken test t::b; broken test t::c; added test t::d"
    assert reported(box) == expected
    os.utime(box.root / "r.xml", (0, 0))
    assert reported(box) == "unknown invariant It is so; unknown tests"
    assert box.json("baseline compare")["manual"] == ["It looks right"]


def test_the_report_of_a_real_runner(box):
    box.commit({"test_a.py": "def test_a(): ...\n"})
    box.json("baseline capture", "--junit", "r.xml", "--tests", f"{sys.executable} -m pytest --junitxml r.xml", code=0)
    assert reported(box.write({"test_a.py": "def test_a(): assert 0\n"})) == "broken test test_a::test_a"


def test_a_break_is_accepted_once_and_never_replaced_in_silence(box):
    box.commit({"lib/api.py": API + "A = 1\n"}).run("baseline", "capture", "lib")
    stored = box.read(FILE)
    box.write({"lib/api.py": API.replace("3", "4")})
    assert box.json("baseline capture", "lib", code=1)["error"]["code"] == "exists"
    assert box.json("baseline capture", "--replace", code=1)["error"]["code"] == "open-breaks"
    assert "lib.api.fetch" in box.json("baseline accept", "lib.api.fech", "--reason", "x", code=2)["error"]["fix"]
    assert box.read(FILE) == stored
    box.json("baseline accept", "lib.api.fetch", "--reason", "Flaky networks", code=0)
    assert reported(box) == "broken lib.api.A"
    assert reported(box.write({"lib/api.py": API.replace("3", "5") + "A = 1\n"})) == "broken lib.api.fetch"
    box.write({"lib/api.py": API.replace("3", "4") + "A = 1\n"}).json("baseline capture", "--replace", code=0)
    assert "Flaky networks" in box.read(FILE)
    assert box.json("baseline compare", "--record", code=0)["record"] == box.json("evidence list")["records"][0]["id"]


@pytest.mark.parametrize("content", ["{", '{"version": 2}', '{"version": 1}', "[]"])
def test_a_damaged_baseline_is_refused_and_kept(box, content):
    box.write({"lib/api.py": API, FILE: content})
    for command in (["baseline compare"], ["baseline capture", "lib", "--replace"]):
        assert FILE in box.json(*command, code=2)["error"]["message"]
    assert box.read(FILE) == content


@pytest.mark.parametrize(
    ("args", "code"),
    [((), 2), (("gone",), 2), (("lib", "--name", "../x"), 2), (("lib", "--invariant", "a", "b"), 2), (("bad",), 3)],
)
def test_refusals(box, args, code):
    box.write({"lib/api.py": API, "bad/a.py": "def ("}).json("baseline capture", *args, code=code)
    assert box.json("baseline compare", code=3)["error"]["code"] == "no-baseline"


@pytest.mark.parametrize(
    ("part", "damaged"),
    [('"masks": []', '"masks": ["("]'), ('"globs": []', '"globs": 3'), ('["lib.api.fetch"]', "[1]"), ("600.0", '"x"')],
)
def test_a_damaged_part_of_a_baseline_is_refused(box, part, damaged):
    box.write({"lib/api.py": API}).run("baseline", "capture", "lib")
    box.write({FILE: box.read(FILE).replace(part, damaged)})
    assert "damaged" in box.json("baseline compare", code=2)["error"]["message"]


def test_a_mistyped_path_is_no_break(box):
    box.write({"lib/api.py": API}).run("baseline", "capture", "lib")
    assert box.json("baseline compare", "lbi", code=2)["error"]["code"] == "no-such-path"


def test_a_probe_needs_a_commit(box):
    box.git("init")
    assert "no commit" in box.json("baseline capture", "--probe", "echo a", code=3)["error"]["message"]


def test_replacing_keeps_what_is_not_named_again(box):
    box.commit({"lib/api.py": API, "more/b.py": API}).json("baseline capture", "lib", "--probe", "ls more", code=0)
    covered = box.json("baseline capture", "lib", "more", "--replace", code=0)["covered"]
    assert (covered["symbols"], covered["probes"]) == (2, 1)
