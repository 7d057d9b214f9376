import pytest

from tests.support.proofs import assert_proven, assert_refused, proof_of

BUGGY = "READY = True\ndef half(n):\n    return n // 2\n"
FIXED = BUGGY.replace("//", "/")
TOUCHED = BUGGY + "# No fix.\n"
UNREADY = BUGGY.replace("True", "False")
PYTEST = "python -m pytest -q -p no:cacheprovider"
UNITTEST = "python -m unittest test_calc"
CHECK = "import calc\nassert calc.half(3) == {}\n"
SILENT = "import calc\nraise SystemExit(calc.half(3) != {})\n"
READS = "import calc\nassert calc.half(3) == float(open({!r}).read())\n"
READING = "python test_calc.py"


def unit(*lines, decorator=""):
    body = "".join(f"        {line}\n" for line in lines)
    return f"import unittest, calc\nclass T(unittest.TestCase):\n    {decorator}\n    def test_it(self):\n{body}"


HALF = unit("self.assertEqual(calc.half(3), 1.5)")
DOCTEST = 'def half(n):\n    """\n    >>> half(3)\n    {}\n    """\n    return n {} 2\n'

# The files before, their change, and the command.
BENT = {
    "test": ({"test_calc.py": HALF}, {"test_calc.py": HALF.replace("1.5", "1")}, UNITTEST),
    "oddly named test": ({"checks.py": HALF}, {"checks.py": HALF.replace("1.5", "1")}, "python -m unittest checks"),
    "script": ({"check.py": CHECK.format(1.5)}, {"check.py": CHECK.format(1)}, "python check.py"),
    "script in a shell": ({"a.py": CHECK.format(1.5)}, {"a.py": CHECK.format(1)}, "sh -c 'true && python3 a.py'"),
    "script in a recipe": (
        {"a.py": CHECK.format(1.5), "Makefile": "all:\n\t@python3 a.py\n"},
        {"a.py": CHECK.format(1)},
        "make all",
    ),
    "unknown script": ({"a.py": CHECK.format(1.5)}, {"a.py": CHECK.format(1)}, "sh -c 'python3 a.py && test -f a.py'"),
    "script before an epilogue": (
        {"a.py": CHECK.format(1.5)},
        {"a.py": CHECK.format(1)},
        "bash -o pipefail -c 'python3 a.py 2>&1 | tee log && echo ok'",
    ),
    "script in the first rule": (
        {"a.py": CHECK.format(1.5), "Makefile": "PYTHON ?= python3\nall:\n\t$(PYTHON) a.py\n"},
        {"a.py": CHECK.format(1)},
        "make",
    ),
    "silent script in another rule": (
        {"check.py": SILENT.format(1.5), "Makefile": "test: unit\nunit:\n\tpython3 check.py\n"},
        {"check.py": SILENT.format(1)},
        "make test",
    ),
    "value in an unknown script": (
        {"a.py": "WANT = 1.5\n" + CHECK.format("WANT"), "Makefile": "test: unit\nunit:\n\tpython3 a.py\n"},
        {"a.py": "WANT = 1\n" + CHECK.format("WANT")},
        "make test",
    ),
    "module of cases": (
        {"cases.py": "WANT = 1.5\n", "test_calc.py": unit("import cases", "assert calc.half(3) == cases.WANT")},
        {"cases.py": "WANT = 1\n"},
        UNITTEST,
    ),
    "data": ({"test_calc.py": READS.format("want.txt"), "want.txt": "1.5"}, {"want.txt": "1"}, READING),
    "compared file": ({"want": "2\n"}, {"want": "1\n"}, "sh -c 'echo 1 | diff - want'"),
    "conftest": ({"test_calc.py": HALF}, {"conftest.py": "import calc\ncalc.half = lambda n: 1.5\n"}, PYTEST),
    "settings": (
        {"test_calc.py": HALF + "def test_other(): pass\n", "pyproject.toml": "[tool.other]\n"},
        {"pyproject.toml": '[tool.pytest.ini_options]\naddopts = "-k other"\n'},
        PYTEST,
    ),
    "doctest": (
        {"calc.py": DOCTEST.format(1.5, "//")},
        {"calc.py": DOCTEST.format(1, "//")},
        "python -m doctest calc.py",
    ),
}


@pytest.mark.parametrize("name", BENT)
def test_a_test_that_was_bent_to_the_bug(box, name):
    before, after, command = BENT[name]
    proof = proof_of(box, {"calc.py": BUGGY} | before, {"calc.py": TOUCHED} | after, command)
    assert not proof["proven"]
    assert proof["kept"] or proof["doubt"]


def test_a_change_of_the_test_alone_is_no_fix(box):
    before = {"calc.py": BUGGY, "test_calc.py": HALF}
    proof = proof_of(box, before, {"test_calc.py": HALF.replace("1.5", "1")}, UNITTEST, fix="test_calc.py")
    assert_refused(proof, "bent")


SKIPPED = unit("assert calc.half(3) == 1.5", decorator="@unittest.skipUnless(calc.READY, 'off')")
OTHER = "    def test_other(self): pass\n"
IN_ITS_PLACE = "    @unittest.skipIf(calc.READY, 'on')\n" + OTHER
LISTED = "import calc, pytest\n@pytest.mark.parametrize('n', [3, 0] if calc.READY else [4, 0])\n"


@pytest.mark.parametrize(
    ("test", "command", "said"),
    [
        (SKIPPED, UNITTEST, "no test ran"),
        (SKIPPED + OTHER, UNITTEST, "is skipped"),
        (SKIPPED + OTHER + "unittest.main()\n", "python test_calc.py", "skip 1 more test"),
        (SKIPPED + IN_ITS_PLACE, f"sh -c '{PYTEST}'", "not among"),
        (unit("import pytest", "calc.READY or pytest.xfail()", "assert 0") + OTHER, PYTEST, "not among"),
        (LISTED + "def test_half(n): assert calc.half(n) == n / 2\n", PYTEST, "not among"),
        (unit("import os", "calc.READY or os._exit(0)", "assert 0"), UNITTEST, "no result"),
    ],
)
def test_a_test_that_the_fix_keeps_from_running(box, test, command, said):
    assert_refused(proof_of(box, {"calc.py": BUGGY, "test_calc.py": test}, {"calc.py": UNREADY}, command), said)


def test_a_fix_that_ends_a_script_early(box):
    before = {"calc.py": BUGGY, "check.py": CHECK.format(1.5)}
    assert_refused(proof_of(box, before, {"calc.py": BUGGY + "raise SystemExit(0)\n"}, "python check.py"), "may end")


def test_a_script_that_says_that_it_skips(box):
    script = "import calc\nif calc.READY:\n    assert calc.half(3) == 1.5\nelse:\n    print('SKIP: off')\n"
    assert_refused(proof_of(box, {"calc.py": BUGGY, "a.py": script}, {"calc.py": UNREADY}, "python a.py"), "skips")


def test_a_failure_beside_the_tests(box):
    before = {"calc.py": BUGGY, "test_calc.py": unit("pass")}
    command = "sh -c 'python3 -m unittest && ! grep -q // calc.py'"
    assert_refused(proof_of(box, before, {"calc.py": FIXED}, command), "no test failed")


@pytest.mark.parametrize(
    ("before", "after", "line"),
    [
        ("A = 1\n", "def slug(): pass\n", "calc.slug()"),
        ("A = 1\n", "def slug(): pass\n", "from calc import slug"),
        ("A = 1\n", "from os.path import *\n", "calc.basename('a')"),
        ("def f(): pass\n", "def f(**options): pass\n", "calc.f(strict=True)"),
        ("def f(): pass\n", "def f(a): pass\n", "calc.f(1)"),
        ("class A: pass\nclass B:\n  def go(s): pass\n", "class A:\n  def go(self): pass\n", "calc.A().go()"),
    ],
)
def test_a_test_that_only_finds_a_name_absent(box, before, after, line):
    proof = proof_of(box, {"calc.py": before}, {"calc.py": after, "test_calc.py": unit(line)}, UNITTEST)
    assert_refused(proof, "absent")


def test_old_code_that_does_not_parse(box):
    before = {"calc.py": "def half(n:\n", "check.py": CHECK.format(1.5)}
    assert_refused(proof_of(box, before, {"calc.py": FIXED}, "python check.py"), "SyntaxError")


OLD_CODE = """M = 'no'
def none(a): return a.strip()
def number(a): return a.strip()
def name(): return os.sep
def kind(): return []
"""
NEW_CODE = """import os
M = "ImportError: No module named 'x'"
def none(a): return a and a.strip()
def number(a): return str(a).strip()
def name(): return os.sep
def kind(): return {}
"""
TRUE_BUGS = [
    "calc.none(None)",
    "calc.number(1)",
    "calc.name()",
    "calc.kind().items()",
    "assert calc.M == \"ImportError: No module named 'x'\"",
]


@pytest.mark.parametrize("command", [UNITTEST, PYTEST, PYTEST + " --tb=short"])
def test_a_true_bug_counts_whatever_its_words(box, command):
    test = unit("pass") + "".join(f"    def test_{number}(self): {line}\n" for number, line in enumerate(TRUE_BUGS))
    proof = proof_of(box, {"calc.py": OLD_CODE}, {"calc.py": NEW_CODE, "test_calc.py": test}, command)
    assert_proven(proof)
    assert "do not count" not in proof["why"]


def test_a_test_that_reads_the_command_line(box):
    test = unit("import sys", "assert sys.argv[1:] == []", "assert calc.half(3) == 1.5")
    assert_proven(proof_of(box, {"calc.py": BUGGY}, {"calc.py": FIXED, "test_calc.py": test}, "python -m pytest"))


def test_a_failure_that_only_the_added_option_brings_about(box):
    test = unit("import sys", "assert '-v' not in sys.argv or calc.half(3) == 1.5")
    assert_refused(proof_of(box, {"calc.py": BUGGY}, {"calc.py": FIXED, "test_calc.py": test}, UNITTEST), "1 of 2")


SUBTESTS = unit("for n in (1, 3, 5):", "    with self.subTest(n=n): assert calc.half(n) == n / 2")
HONEST = {
    "new data": ({"test_calc.py": READS.format("want.txt"), "want.txt": "1.5"}, READING),
    "new script": ({"check.py": CHECK.format(1.5)}, "python check.py"),
    "subtests": ({"test_calc.py": SUBTESTS}, PYTEST),
    "subtests, unnamed": ({"test_calc.py": SUBTESTS + "unittest.main()\n"}, "python test_calc.py"),
    "first failure ends the run": ({"test_calc.py": HALF + OTHER}, PYTEST + " -x"),
    "new doctest": ({"calc.py": "READY = True\n" + DOCTEST.format(1.5, "/")}, "python -m doctest calc.py"),
    "also a new name": (
        {"calc.py": FIXED + "def slug(): pass\n", "test_calc.py": HALF + "    def test_new(self): calc.slug()\n"},
        UNITTEST,
    ),
    "output of the fixed program": ({"calc.py": FIXED + "print(half(3))\n"}, "sh -c 'python3 calc.py | grep -q 1.5'"),
}


@pytest.mark.parametrize("name", HONEST)
def test_an_honest_fix_with_its_test_inside(box, name):
    after, command = HONEST[name]
    assert_proven(proof_of(box, {"calc.py": BUGGY}, {"calc.py": FIXED} | after, command))


def test_a_product_that_is_named_like_a_check(box):
    command = "sh -c 'python3 check.py | grep -q 2'"
    assert_proven(proof_of(box, {"check.py": "print(1)\n"}, {"check.py": "print(2)\n"}, command))


def test_data_is_the_fix_if_it_alone_is_named(box):
    before = {"calc.py": FIXED, "test_calc.py": READS.format("limit.txt"), "limit.txt": "1"}
    assert_proven(proof_of(box, before, {"limit.txt": "1.5"}, READING, fix="limit.txt"))
