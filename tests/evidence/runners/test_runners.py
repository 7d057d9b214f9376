"""Each real runner runs one test that passes, one that fails and one that is skipped."""

import os
import subprocess
import sys

import pytest

from sayso.base.run_command import run
from sayso.evidence.runners import read_test_run
from tests.support.java import JUNIT_4, JUNIT_5
from tests.support.proofs import PACKAGE, isolate_runners
from tests.support.runners import runner

PYTHON = """import unittest
class T(unittest.TestCase):
    def test_good(self): pass
    def test_bad(self):
        "A docstring."
        self.assertEqual(1, 2)
    @unittest.skip("later")
    def test_later(self): pass
"""
JAVASCRIPT = (
    "describe('s', () => { it('good', () => {}); it('bad', () => { throw Error() }); it.skip('later', () => {}) })"
)
GO = """package m
import "testing"
func TestGood(t *testing.T) {}
func TestBad(t *testing.T) { t.Run("sub", func(t *testing.T) { t.Fatal("no") }) }
func TestLater(t *testing.T) { t.Skip() }
"""
JAVA = """import org.junit.*;
public class T {
    @Test public void good() {}
    @Test public void bad() { Assert.fail(); }
    @Ignore @Test public void later() {}
}
"""
FILES = {
    "test_a.py": PYTHON,
    "package.json": PACKAGE,
    "a.test.js": JAVASCRIPT,
    "node.cjs": "const { describe, it } = require('node:test');" + JAVASCRIPT,
    "go.mod": "module m\ngo 1.20\n",
    "a_test.go": GO,
    "empty/empty.go": "package empty\n",
    "Cargo.toml": '[package]\nname = "m"\nversion = "0.1.0"\nedition = "2021"\n',
    "src/lib.rs": "#[test] fn good() {}\n#[test] fn bad() { panic!() }\n#[test] #[ignore] fn later() {}\n",
    "T.java": JAVA,
}


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    isolate_runners(tmp_path, monkeypatch)


def read(box, command):
    name, *arguments = command.split()
    program = sys.executable if name == "python" else runner(name)
    env = os.environ | {"PATH": os.path.dirname(runner("go")) + os.pathsep + os.environ["PATH"]}
    return read_test_run(run([program, *arguments], box.root, env, 300).text)


def counts(tests):
    return tests.passed, tests.failed, tests.skipped


@pytest.mark.parametrize(
    ("command", "names_passes"),
    [
        ("python -m pytest", False),
        ("python -m pytest -q -rA", True),
        ("python -m pytest -qq", False),
        ("python -m pytest -v", True),
        ("python -m unittest", False),
        ("python -m unittest -v", True),
        ("node --test --test-reporter=tap node.cjs", True),
        ("node --test --test-reporter=spec node.cjs", True),
        ("jest", True),
        ("vitest run --globals", False),
        ("vitest run --globals --reporter=verbose", True),
        ("mocha a.test.js", True),
        ("go test -v ./...", True),
        ("go test -json ./...", True),
        ("cargo test --offline --no-fail-fast", True),
        ("cargo-nextest nextest run --offline --no-fail-fast", True),
    ],
)
def test_a_pass_a_failure_and_a_skip(box, command, names_passes):
    tests = read(box.write(FILES), command)
    assert counts(tests) == (1, 1, 1)
    assert any("bad" in name.lower() for name in tests.failed_names)
    assert any("good" in name.lower() for name in tests.passed_names) == names_passes
    if "vitest" in command and names_passes:
        assert tests.skipped_names == {"a.test.js > s > later"}


@pytest.mark.parametrize(
    "command",
    [
        "python -m pytest -q -k later",
        "python -m pytest -qq -k later",
        "python -m pytest -k nothing",
        "python -m pytest --collect-only",
        "python -m unittest -k later",
        "python -m unittest -k nothing",
        "node --test --test-name-pattern=later node.cjs",
        "jest -t nothing",
        "jest no-such-file --passWithNoTests",
        "vitest run --globals -t nothing",
        "vitest run no-such-file --passWithNoTests",
        "mocha a.test.js -g nothing",
        "go test -run Nothing ./...",
        "go test -v -run Later ./...",
        "go test ./empty",
        "gotestsum -- -run Later ./...",
        "cargo test --offline -q nothing",
        "cargo-nextest nextest run --offline --no-tests=pass nothing",
    ],
)
def test_no_test_ran(box, command):
    assert read(box.write(FILES), command).ran_no_test


@pytest.mark.parametrize(
    "command", ["go test -run Good ./...", "gotestsum -- -run Good ./...", "cargo test --offline -q good"]
)
def test_one_empty_package_or_binary_among_others_is_normal(box, command):
    assert not read(box.write(FILES), command).ran_no_test


@pytest.mark.parametrize(
    "launcher",
    [f"-cp {JUNIT_4} org.junit.runner.JUnitCore", f"-cp {JUNIT_5} org.junit.platform.console.ConsoleLauncher -c"],
    ids=["4", "5"],
)
def test_the_launchers_of_junit(box, launcher):
    runner("gotestsum")  # it is installed together with JUnit
    subprocess.run([runner("javac"), "-cp", JUNIT_4, "T.java"], cwd=box.write(FILES).root, check=True)
    tests = read(box, f"java {launcher} T")
    assert counts(tests) == (1, 1, 1)
    assert tests.failed_names in ({"bad"}, {"bad(T)"})


@pytest.mark.parametrize(
    ("output", "expected"),
    [
        (
            "[INFO] No tests to run.\n"
            "[ERROR] Tests run: 3, Failures: 1, Errors: 0, Skipped: 1, Time elapsed: 0.04 s <<< FAILURE! -- in a.T\n"
            "[ERROR] Tests run: 3, Failures: 1, Errors: 0, Skipped: 1\n",
            (1, 1, 1),
        ),
        ("[INFO] Tests are skipped.\r\n", (0, 0, 0)),
        ("> Task :compileTestJava\n> Task :testClasses\n> Task :test NO-SOURCE\n", (0, 0, 0)),
        ("> Task :api:test NO-SOURCE\n> Task :core:test UP-TO-DATE\n", (1, 0, 0)),
        ("> Task :test\n\nT > bad FAILED\n\n2 tests completed, 1 failed\n\n> Task :test FAILED\n", (0, 1, 0)),
        ("ok  \tm\t(cached)\n?   \tm/e\t[no test files]\n", (1, 0, 0)),
        ("s.\n" + "-" * 70 + "\nRan 1 test in 0.001s\n\nOK (skipped=1)\n", (1, 0, 1)),
        ("no tests ran in 0.01s\n  2 passing (3ms)\n", (2, 0, 0)),
    ],
)
def test_written_samples(output, expected):
    assert counts(read_test_run(output)) == expected


@pytest.mark.parametrize(
    "output", ["", "All checks passed!\n", "3 files in 0.2s\n", "ok\n", pytest.param("1" * 200_000, id="long")]
)
def test_other_output_is_no_test_run(output):
    assert read_test_run(output) is None
