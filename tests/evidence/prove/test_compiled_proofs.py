"""Proofs in Go, Rust and Java."""

import pytest

from tests.support.java import JUNIT_4, JUNIT_5
from tests.support.proofs import assert_proven, assert_refused, proof_of
from tests.support.runners import runner

GO = "package m\nconst Ready = true\ntype Box struct{}\nfunc First(a []int) int { return a[0] }\n"
GO_TEST = 'package m\nimport "testing"\nfunc TestFirst(t *testing.T) {{ {} }}\nfunc TestOther(t *testing.T) {{}}\n'
GO_SKIP = "if !Ready { t.Skip() }; t.Fail()"


def go_proof(box, code, test, command="go test ./..."):
    before = {"go.mod": "module m\ngo 1.20\n", "m.go": GO}
    return proof_of(box, before, {"m.go": code, "m_test.go": GO_TEST.format(test)}, command)


def test_a_panic_in_go(box):
    assert_proven(go_proof(box, GO.replace("a[0]", "append(a, 0)[0]"), "First(nil)", "go test -json ."))


@pytest.mark.parametrize(
    ("code", "test", "said"),
    [
        (GO.replace("true", "false"), GO_SKIP, "TestFirst is skipped"),
        (GO + "func Last() {}\n", "Last()", "build"),
        (
            GO + "func (Box) Open() {}\n",
            "if _, ok := any(Box{}).(interface{ Open() }); !ok { t.Fail(); t.Log() }",
            "absent",
        ),
        (GO.replace("const", 'import "os"\nfunc init() { os.Exit(0) }\nconst'), "t.Fail()", "ended early"),
    ],
)
def test_what_proves_nothing_in_go(box, code, test, said):
    assert_refused(go_proof(box, code, test), said)


def test_a_skip_that_go_does_not_show(box):
    command = f"sh -c '{runner('go')} test ./...'"
    assert_refused(go_proof(box, GO.replace("true", "false"), GO_SKIP, command), "may have skipped")


def test_a_skip_in_another_go_test_is_no_reason_for_doubt(box):
    test = 'package m\nimport "testing"\nfunc TestFirst(t *testing.T) {\n\tFirst(nil)\n}\n'
    test += "func TestOther(t *testing.T) {\n\tt.Skip()\n}\n"
    before = {"go.mod": "module m\ngo 1.20\n", "m.go": GO}
    after = {"m.go": GO.replace("a[0]", "append(a, 0)[0]"), "m_test.go": test}
    proof = proof_of(box, before, after, f"sh -c '{runner('go')} test .'")
    assert_proven(proof)
    assert "cached" not in proof["with_fix"]["output"]


MANIFEST = '[package]\nname = "m"\nversion = "0.1.0"\nedition = "2021"\n'
RUST = "pub fn half(n: u8) -> u8 { n / 2 }\n"
RUST_FIXED = RUST.replace("n / 2", "(n + 1) / 2")
RUST_TOUCHED = RUST.replace("n / 2", "n >> 1")


def inline(expected):
    return f"#[cfg(test)]\nmod tests {{\n    #[test]\n    fn half() {{ assert_eq!(super::half(3), {expected}) }}\n}}\n"


def doctest(expected):
    return f"/// ```\n/// assert_eq!(m::half(3), {expected});\n/// ```\n"


def rust_proof(box, before, after, command="cargo test -q --offline"):
    if "```" not in after:
        command += " --lib"  # rustdoc is slow to find that it has nothing to do
    return proof_of(box, {"Cargo.toml": MANIFEST, "src/lib.rs": before}, {"src/lib.rs": after}, command, "src/lib.rs")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (RUST + inline(1), RUST_FIXED + inline(2)),
        (RUST, "\n" + doctest(2) + RUST_FIXED),
        (f"pub mod a {{\n{RUST}}}\n", f"pub mod a {{\n{RUST_FIXED}{inline(2)}}}\n"),
    ],
)
def test_an_honest_fix_with_a_test_in_its_rust_file(box, before, after):
    assert_proven(rust_proof(box, before, after))


@pytest.mark.parametrize(
    ("before", "after", "said"),
    [
        (RUST + inline(2), RUST + inline(1), "bent"),
        (RUST + inline(2), RUST_TOUCHED + inline(1), "passes without"),
        (doctest(2) + RUST, doctest(1) + RUST_TOUCHED, "passes without"),
        (RUST + inline(2), RUST_TOUCHED + inline(2).replace("#[test]", "#[test] #[ignore]"), "No test ran"),
        ("\n", RUST + inline(1), "build error"),
    ],
)
def test_what_proves_nothing_in_rust(box, before, after, said):
    assert_refused(rust_proof(box, before, after), said)


def test_the_users_folder_for_cargo_is_left_alone(box, tmp_path, monkeypatch):
    monkeypatch.setenv("CARGO_TARGET_DIR", str(tmp_path / "target"))
    assert_proven(rust_proof(box, RUST, RUST_FIXED + inline(2), "cargo-nextest nextest run --offline"))
    assert not (tmp_path / "target").exists()


JAVA = "public class Calc { static boolean ready = true; static int size(String a) { return a.length(); } }\n"
JAVA_TEST = """import org.junit.*;
public class T {{
    @Test public void size() throws Exception {{ {} }}
    @Test public void other() {{}}
}}
"""
CORE = f"-cp {JUNIT_4} org.junit.runner.JUnitCore T"
CONSOLE = f"-cp {JUNIT_5} org.junit.platform.console.ConsoleLauncher -c T"


def java_proof(box, code, test, launcher=CORE):
    runner("javac")
    runner("gotestsum")  # it is installed together with JUnit
    before = {"Calc.java": JAVA, "T.java": JAVA_TEST.format("Assert.fail();")}
    after = {"Calc.java": code, "T.java": JAVA_TEST.format(test)}
    return proof_of(box, before, after, f"sh -c 'javac -cp {JUNIT_4} *.java && java {launcher}'")


def test_a_null_pointer_in_java(box):
    proof = java_proof(box, JAVA.replace("a.length()", "a == null ? 0 : a.length()"), "Calc.size(null);")
    assert_proven(proof)
    assert proof["kept"] == ["T.java"]


JAVA_UNREADY = JAVA.replace("true", "false")
JAVA_SKIP = "Assume.assumeTrue(Calc.ready); Assert.fail();"
JAVA_ASKS = """Calc.class.getMethod("slug"); }
    @Test public void list() {
        Assert.assertTrue(java.util.Arrays.toString(Calc.class.getMethods()).contains("slug"));"""
JAVA_WITH_SLUG = JAVA.replace("{ static", "{ public static void slug() {} static")


@pytest.mark.parametrize(
    ("code", "test", "launcher", "said"),
    [
        (JAVA_UNREADY, JAVA_SKIP, CORE, "may have skipped"),
        (JAVA_UNREADY, JAVA_SKIP, CONSOLE, "size is skipped"),
        (JAVA_WITH_SLUG, "Calc.slug();", CORE, "build error"),
        (JAVA_WITH_SLUG, JAVA_ASKS, CONSOLE, "`slug` absent"),
        (JAVA.replace("a.length()", "0"), "}\n    @Before public void start() { Calc.size(null);", CORE, "set-up"),
    ],
    ids=["skipped unseen", "skipped", "not compiled", "reflection", "set-up"],
)
def test_what_proves_nothing_in_java(box, code, test, launcher, said):
    assert_refused(java_proof(box, code, test, launcher), said)
