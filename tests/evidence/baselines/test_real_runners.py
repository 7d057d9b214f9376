"""The reports of real runners: each notices a test that stops running, and nothing else."""

import sys
from pathlib import Path

import pytest

from tests.support.runners import NODE_MODULES, runner
from tests.symbols.test_surfaces import reported

JARS = (
    *("junit-jupiter-api", "junit-jupiter-engine", "junit-platform-commons", "junit-platform-console"),
    *("junit-platform-engine", "junit-platform-launcher", "junit-platform-reporting", "apiguardian-api", "picocli"),
    *("opentest4j", "opentest4j-reporting-events", "opentest4j-reporting-schema"),
)
DESCRIBED = """
describe('parse', () => { it('works', () => {}); it('stays', () => {}); });
describe('print', () => { it('works', function () {}); });
"""


def after_edit(box, command, file, old, new, report="r.xml"):
    box.commit().json("baseline capture", "--junit", report, "--tests", command, code=0)
    return reported(box.write({file: box.read(file).replace(old, new, 1)}))


def test_pytest(box):
    text = "import pytest\n@pytest.mark.parametrize('p', [__file__])\ndef test_p(p): ...\ndef test_a(): ...\n"
    box.write({"test_x.py": text})
    command = f"{sys.executable} -m pytest --junitxml r.xml"
    found = after_edit(box, command, "test_x.py", "test_a(): ...", "test_a(): pytest.xfail()")
    assert found == "broken test test_x::test_a"


@pytest.mark.parametrize(
    ("old", "new", "subject"),
    [
        ("it('works'", "it.todo('works'", "parse::test::works"),
        ("/* end */", "throw new Error()", "(a failure outside any test)"),
    ],
)
def test_node(box, old, new, subject):
    parent = "it('parent', async (t) => { await t.test('child', () => {}); /* end */ });"
    box.write({"a.test.js": f"const {{ describe, it }} = require('node:test');{DESCRIBED}{parent}", "b.test.js": "\n"})
    command = f"{runner('node')} --test --test-reporter=junit > r.xml"
    assert after_edit(box, command, "a.test.js", old, new) == f"broken test {subject}"


@pytest.mark.parametrize(
    ("new", "expected"),
    [
        ("it.todo('works');", "broken test (a test that is marked todo)"),
        ("it('works', () => {}); it.todo('later');", "added test parse later::parse later"),
    ],
)
def test_jest_lists_a_todo_as_passed(box, new, expected):
    box.write({"a.test.js": DESCRIBED, "package.json": "{}"})
    command = f"{runner('jest')} --no-cache --reporters={NODE_MODULES}/jest-junit"
    assert after_edit(box, command, "a.test.js", "it('works', () => {});", new, "junit.xml") == expected


def test_vitest_lists_a_failed_hook_as_a_new_test(box):
    box.write({"a.test.js": DESCRIBED, "package.json": "{}"})
    command = f"{runner('vitest')} run --globals --reporter=junit --outputFile=r.xml"
    hook = "afterAll(() => { throw new Error(); }); it('stays'"
    assert after_edit(box, command, "a.test.js", "it('stays'", hook) == "broken test a.test.js::parse"


def test_mocha_leaves_a_pending_test_out(box):
    box.write({"a.js": DESCRIBED})
    command = f"{runner('mocha')} --reporter {NODE_MODULES}/mocha-junit-reporter a.js"
    found = after_edit(box, command, "a.js", "it('works'", "it.skip('works'", "test-results.xml")
    assert found == "broken test works::parse works"


def test_gotestsum_with_a_package_that_does_not_build(box):
    text = 'package a\nimport "testing"\nfunc TestA(t *testing.T) {}\n'
    box.write({"go.mod": "module m\ngo 1.20\n", "a/a_test.go": text, "b/a_test.go": text})
    command = f'PATH="{Path(runner("go")).parent}:$PATH" {runner("gotestsum")} --junitfile r.xml -- -vet=off ./...'
    found = after_edit(box, command, "b/a_test.go", "{}", "{ gone() }")
    assert "broken test m/b::TestA" in found and "m/a" not in found


def test_nextest_leaves_an_ignored_test_out(box):
    runner("cargo")
    box.write({"Cargo.toml": '[package]\nname = "m"\nversion = "0.1.0"\nedition = "2021"\n'})
    box.write({".config/nextest.toml": '[profile.default.junit]\npath = "r.xml"\n'})
    box.write({"src/lib.rs": "#[test] fn a() {}\n#[test] fn b() {}\n"})
    command = f"{runner('cargo-nextest')} nextest run --offline"
    found = after_edit(box, command, "src/lib.rs", "fn a", "#[ignore] fn a", "target/nextest/default/r.xml")
    assert found == "broken test m::a"


def test_the_console_launcher_of_junit(box):
    jars = [Path(f"/usr/share/java/{name}.jar") for name in JARS]
    if not all(jar.exists() for jar in jars):
        pytest.skip("no JUnit 5")
    box.write({"T.java": "import org.junit.jupiter.api.*;\nclass T { @Test void a() {} @Test void b() {} }\n"})
    class_path = ":".join([*map(str, jars), "."])
    launcher = f"{runner('java')} -cp {class_path} org.junit.platform.console.ConsoleLauncher -c T --reports-dir out"
    command = f"{runner('javac')} -J-XX:TieredStopAtLevel=1 -cp {class_path} T.java && {launcher}"
    found = after_edit(box, command, "T.java", "a() {}", "a() { Assumptions.assumeTrue(false); }", "out/*.xml")
    assert found == "broken test T::a()"
