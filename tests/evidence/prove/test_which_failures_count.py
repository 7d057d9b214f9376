"""Each failure without the fix is judged by itself, and one must be the test's own."""

import re

import pytest

from tests.support.proofs import PACKAGE, assert_proven, assert_refused, proof_of

PYTEST = "python -m pytest -q"
UNITTEST = "python -m unittest"
BUGGY = "def half(n):\n    return n // 2\nclass Box: pass\n"
FIXED = "def half(n, exact=True):\n    return n / 2\ndef slug(): pass\nclass Box:\n    LIMIT = 3\n"
TRUE_FAILURE = "assert calc.half(3) == 1.5"
ASKING = [
    "calc.slug()",
    "self.assertTrue(hasattr(calc, 'slug'))",
    "self.assertIn('slug', dir(calc))",
    "assert hasattr(calc.Box, 'LIMIT')",
    "assert 'slug' in vars(calc)",
    "slug = getattr(calc, 'slug', None)\n        assert callable(slug)",
    "self.assertTrue(\n            hasattr(calc, 'slug'),\n        )",
    "assert 'exact' in inspect.signature(calc.half).parameters",
    "assert importlib.util.find_spec('extra')",
    "assert os.path.exists('extra.py')",
    "try: from calc import slug\n        except ImportError: slug = None\n        assert slug",
]


def unit(bodies, set_up="pass"):
    source = "import importlib.util, inspect, os, unittest, calc\nclass T(unittest.TestCase):\n"
    for number, body in enumerate(bodies):
        source += f"    def test_{number}(self):\n        {body}\n"
    return source + f"    def setUp(self):\n        {set_up}\n"


def python_proof(box, test, command):
    return proof_of(box, {"calc.py": BUGGY}, {"calc.py": FIXED, "extra.py": "A = 1\n", "test_a.py": test}, command)


@pytest.mark.parametrize("command", [UNITTEST, PYTEST, PYTEST + " --tb=short", PYTEST + " --tb=no test_a.py"])
def test_many_ways_to_find_a_name_absent_in_python(box, command):
    assert_refused(python_proof(box, unit(ASKING), command), "absent")


@pytest.mark.parametrize("command", [UNITTEST, PYTEST])
def test_the_proof_names_the_test_that_counts(box, command):
    proof = python_proof(box, unit([*ASKING[:2], f"assert hasattr(calc, 'half')\n        {TRUE_FAILURE}"]), command)
    assert_proven(proof)
    assert "test_2" in proof["why"]
    assert "test_1" not in proof["why"]
    assert "Other failures do not count" in proof["why"]


def test_a_script_that_asks_for_a_name_and_says_nothing(box):
    script = "import calc, sys\nsys.exit(not hasattr(calc, 'slug'))\n"
    assert_refused(python_proof(box, script, "python test_a.py"), "`slug` absent")


def test_a_name_that_is_the_parameter_of_a_test(box):
    test = "import calc, pytest\n@pytest.mark.parametrize('name', ['slug'])\n"
    test += "def test_a(name):\n    assert hasattr(calc, name)\n"
    assert_refused(python_proof(box, test, PYTEST), "`slug` absent")


@pytest.mark.parametrize("line", ["type slug >/dev/null || exit 1", '[ "$(slug)" = a ]'])
def test_a_function_that_a_shell_script_lacked(box, line):
    after = {"lib.sh": "slug() { echo a; }\n", "a.sh": f". ./lib.sh\n{line}\n"}
    assert_refused(proof_of(box, {"lib.sh": "true\n"}, after, "sh a.sh"), "`slug` absent")


def test_a_variable_of_the_test_is_not_its_new_namesake(box):
    after = {
        "lib.js": "function value(n) { return n }\nexports.f = value;\n",
        "a.js": "const value = require('./lib').f(1);\nrequire('assert').notEqual(value, undefined);\n",
    }
    assert_proven(proof_of(box, {"lib.js": "exports.f = () => {};\n"}, after, "node a.js"))


FIXTURE = f"import calc, pytest\n@pytest.fixture\ndef ready():\n    {TRUE_FAILURE}\ndef test_a(ready): pass\n"


@pytest.mark.parametrize(
    ("test", "command"),
    [
        (unit(["pass", "pass"], set_up=TRUE_FAILURE), UNITTEST),
        (unit(["pass"], set_up=TRUE_FAILURE), PYTEST),
        (FIXTURE, PYTEST),
        (FIXTURE, PYTEST + " --tb=no"),
    ],
    ids=["unittest", "setUp", "fixture", "no traceback"],
)
def test_a_failure_in_the_set_up_in_python(box, test, command):
    assert_refused(python_proof(box, test, command), "set-up")


def test_errors_beside_a_true_failure_are_mentioned(box):
    proof = python_proof(box, FIXTURE + f"def test_b():\n    {TRUE_FAILURE}\n", PYTEST)
    assert_proven(proof)
    assert "rests on test_a.py::test_b. Other failures do not count" in proof["why"]


JAVASCRIPT = "exports.half = n => n.toInt() / 2;\nexports.Box = class {\n};\n"
JAVASCRIPT_FIXED = "exports.half = n => n / 2;\nexports.Box = class {\n  open() {}\n};\nexports.slug = () => 1;\n"
NOTHING_COUNTS = """const assert = require('assert'), lib = require('./lib.js');
describe('names', () => {
  it('one', () => {
    assert.ok('slug' in lib);
  });
  it('two', () => {
    assert.equal(typeof new lib.Box().open, 'function');
  });
  it('three', () => {
    assert.ok(Object.keys(lib).includes('slug'));
  });
  it('four', () => {
    assert.ok(lib.slug);
  });
  it('five', () => {
    lib.slug();
  });
});
describe('hooks', () => {
  beforeEach(() => {
    assert.equal(lib.half(3), 1.5);
  });
  it('six', () => {});
});
"""
CRASH = "it('seven', () => {\n  lib.half(3);\n});\n"


def javascript_proof(box, test, command):
    if command.startswith("node"):
        test = "const { beforeEach, describe, it } = require('node:test');\n" + test
    before = {"package.json": PACKAGE, "lib.js": JAVASCRIPT}
    return proof_of(box, before, {"lib.js": JAVASCRIPT_FIXED, "a.test.js": test}, command)


def test_absent_names_and_hooks_in_javascript(box):
    assert_refused(javascript_proof(box, NOTHING_COUNTS, "node --test"), "absent")


@pytest.mark.parametrize(
    "command", ["node --test", "node --test --test-reporter=spec", "jest", "mocha a.test.js", "vitest run --globals"]
)
def test_of_these_only_a_crash_that_the_fix_repairs_counts(box, command):
    proof = javascript_proof(box, NOTHING_COUNTS + CRASH, command)
    assert_proven(proof)
    assert re.search(r"rests on (a.test.js > )?seven\.", proof["why"]), proof
