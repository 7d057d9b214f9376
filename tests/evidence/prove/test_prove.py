import shutil
import sys
import venv

import pytest

from sayso.base.run_command import CommandResult
from sayso.evidence.prove.command import naming_each_test
from sayso.evidence.prove.doubts import find_interruption
from tests.support.sandbox import program

BUGGY, FIXED = "def half(n):\n    return n // 2\n", "def half(n):\n    return n / 2\n"
TEST = "from calc import half\nassert half(3) == 1.5\n"
FINDER = """import sys, importlib.util
class _EditableFinder:
    @classmethod
    def find_spec(cls, name, path=None, target=None):
        return importlib.util.spec_from_file_location(name, {file!r}) if name == "calc" else None
sys.meta_path.append(_EditableFinder)
"""


def prove(box, *args, code):
    before = box.snapshot()
    proof = box.json("prove", *args, code=code)
    assert box.snapshot() == before
    return proof


@pytest.mark.parametrize("place", [".venv", "../venv"])
@pytest.mark.parametrize("style", ["path", "finder"])
def test_an_editable_install_imports_from_the_copy(box, place, style):
    box.commit({"src/calc/__init__.py": BUGGY, ".gitignore": ".venv\n"})
    venv.create(box.root / place, symlinks=True)
    packages = next((box.root / place).glob("lib/*/site-packages"))
    (packages / "finder.py").write_text(FINDER.format(file=str(box.root / "src/calc/__init__.py")))
    (packages / "calc.pth").write_text("import finder" if style == "finder" else str(box.root / "src"))
    box.write({"src/calc/__init__.py": FIXED, "test_calc.py": TEST})
    proof = prove(
        box, "--fix", "src", "--", (box.root / place).resolve() / "bin/python", box.root / "test_calc.py", code=0
    )
    assert "AssertionError" in proof["without_fix"]["output"] and not proof["doubt"]
    assert box.json("evidence list")["records"][0]["id"] == proof["record"]


@pytest.mark.skipif(not shutil.which("node"), reason="no `node` on the PATH")
def test_installed_and_workspace_packages_of_node(box):
    box.commit({"packages/calc/index.js": "exports.half = n => n >> 1", ".gitignore": "node_modules\n"})
    box.write({"node_modules/@app/calc": "-> ../../packages/calc", "node_modules/three/index.js": "exports.n = 3"})
    box.write({"packages/calc/index.js": "exports.half = n => n / 2"})
    test = "require('assert').equal(require('@app/calc').half(require('three').n), 1.5)"
    prove(box, "--fix", "packages/calc/index.js", "--", "node", "-e", test, code=0)


def test_a_committed_fix_of_several_files(box):
    box.commit({"calc.py": BUGGY, "old.txt": "x"}).commit({"calc.py": FIXED, "old.txt": "", "test_calc.py": TEST})
    command = ("--fix", "calc.py", "old.txt", "--", sys.executable, "test_calc.py")
    assert "--base" in prove(box, "--fix", "calc.py", "--", "true", code=3)["why"]
    assert prove(box, "--base", "HEAD~1", *command, code=0)["paths"] == ["calc.py", "old.txt"]
    prove(box, "--fix", "clac.py", "--", "true", code=2)


def test_an_import_error_is_doubted(box):
    box.commit().write({"calc.py": FIXED, "test_calc.py": TEST})
    proof = prove(box, "--fix", "calc.py", "--", sys.executable, "test_calc.py", code=3)
    assert proof["proven"] is None
    assert "import" in proof["doubt"]
    assert box.json("evidence list")["records"][0]["passed"] is False


@pytest.mark.parametrize(
    ("command", "proven", "said"),
    [
        (["true"], False, "passes without"),
        (["false"], False, "with the fix too"),
        (["grep", "-q", "//", "calc.py"], False, "only with the fix"),
        (["no-such-program"], None, "could not be started"),
        (["sh", "-c", "no-such-program"], None, "could not start"),
    ],
)
def test_what_proves_nothing(box, command, proven, said):
    box.commit({"calc.py": BUGGY}).write({"calc.py": FIXED})
    proof = prove(box, "--fix", "calc.py", "--repeat", "2", "--", *command, code=3 if proven is None else 1)
    assert (proof["proven"], said in proof["why"]) == (proven, True)


def test_a_shared_environment_is_never_taken_back(box):
    box.commit({"calc.py": BUGGY, "test_calc.py": TEST}).write({"calc.py": FIXED, "env/pyvenv.cfg": "home = x\n"})
    prove(box, "--fix", ".", "--", sys.executable, "-B", "test_calc.py", code=0)


def test_a_new_test_runs_on_both_sides_and_a_missing_runner_proves_nothing(box):
    box.commit({"calc.py": BUGGY}).write({"calc.py": FIXED, "check.sh": "true\n"})
    assert prove(box, "--fix", ".", "--", "sh", "check.sh", code=1)["kept"] == ["check.sh"]
    prove(box, "--fix", "calc.py", "--", sys.executable, "-m", "no_such_runner", code=3)


@pytest.mark.parametrize("fix", ["a.txt", "."])
def test_a_plain_command_is_proven_in_words_that_claim_no_test(box, fix):
    box.commit({"a.txt": "old\n"}).write({"a.txt": "new\n"})
    assert "No test runner" in prove(box, "--fix", fix, "--", "grep", "-q", "new", "a.txt", code=0)["why"]


@pytest.mark.parametrize(
    "script",
    [
        "test -e $STATE || { touch $STATE; exit 1; }",
        "test -e $STATE && exit 1; touch $STATE",
        "if test -e $STATE; then rm $STATE; exit 1; fi; touch $STATE",
        "if test -e $STATE; then rm $STATE; exit 0; fi; touch $STATE; exit 1",
        "grep -q // calc.py && { touch $STATE; exit 1; }; test -e $STATE",
        "test -e $TMPDIR/seen && exit 1; touch $TMPDIR/seen",
    ],
)
def test_what_one_run_leaves_for_another_proves_nothing(box, tmp_path, monkeypatch, script):
    monkeypatch.setenv("STATE", str(tmp_path / "seen"))
    box.commit({"calc.py": BUGGY}).write({"calc.py": FIXED})
    prove(box, "--fix", "calc.py", "--", "sh", "-c", script, code=1)


def test_no_run_sees_the_files_of_another(box):
    box.commit({"calc.py": BUGGY}).write({"calc.py": FIXED})
    script = "mkdir made $TMPDIR/made && ! grep -q // calc.py"
    proof = prove(box, "--fix", "calc.py", "--repeat", "3", "--", "sh", "-c", script, code=0)
    assert proof["with_fix"]["exit_codes"] == [0, 0, 0]


def test_a_kill_is_no_failed_assertion(box):
    box.commit({"calc.py": BUGGY}).write({"calc.py": FIXED})
    script = "if grep -q // calc.py; then kill -9 $$; fi"
    assert "killed" in prove(box, "--fix", "calc.py", "--", "sh", "-c", script, code=3)["doubt"]


def test_a_hang_is_no_failed_assertion():
    assert "time ran out" in find_interruption(CommandResult(exit_code=None, seconds=600, digest="", tail=""))


@pytest.mark.parametrize("place", ["$HOME/.calc", "$HOME/.cache/calc", "$XDG_CONFIG_HOME/calc"])
def test_old_code_that_fails_on_what_the_fix_left_at_home(box, home, monkeypatch, place):
    (home / ".config").mkdir()
    monkeypatch.setenv("XDG_CONFIG_HOME", str(home / ".config"))
    box.commit({"calc.py": BUGGY}).write({"calc.py": FIXED})
    script = f"if grep -q // calc.py; then ! test -e {place}; else mkdir -p {place}; fi"
    assert "passes without" in prove(box, "--fix", "calc.py", "--", "sh", "-c", script, code=1)["why"]


def test_every_run_sees_what_was_at_home_before(box, home):
    (home / ".config").mkdir()
    (home / ".config/calc").touch()
    box.commit({"calc.py": BUGGY}).write({"calc.py": FIXED})
    script = "cat ~/.config/calc && mkdir ~/made && ! grep -q // calc.py"
    prove(box, "--fix", "calc.py", "--", "sh", "-c", script, code=0)
    assert (home / ".config/calc").exists()


@pytest.mark.parametrize(
    "command", ["cargo run -q -- test -q", "grep -m unittest a", "python -m unittest -- a", "go test -C=a", "pytest"]
)
def test_a_command_that_an_option_could_change_stays_as_it_is(command):
    assert naming_each_test(command.split()) == command.split()


def test_an_edit_between_the_runs_is_doubted(box):
    box.commit({"calc.py": BUGGY, "want": "0\n"}).write({"calc.py": FIXED})
    script = f"read code < want; cd {box.root.parent}; echo 1 > project/want; exit $code"
    assert not box.json("prove", "--fix", "calc.py", "--", "sh", "-c", script)["proven"]
    script = f"! grep -q // calc.py && cd {box.root.parent} && touch project/new"
    assert "files changed" in box.json("prove", "--fix", "calc.py", "--", "sh", "-c", script, code=3)["doubt"]


def test_a_command_that_leaves_the_copy_proves_nothing(box):
    box.commit({"calc.py": BUGGY}).write({"calc.py": FIXED})
    prove(box, "--fix", "calc.py", "--", "sh", "-c", f"cd {box.root.parent}; ! grep -q // project/calc.py", code=1)


def test_a_coloured_failure_is_shown_legibly_even_far_from_the_end(box):
    check = r"print('\x1b[31mAssertionError\x1b[0m' + '\nnoise' * 99); import calc; exit(calc.half(3) != 1.5)"
    box.commit({"calc.py": BUGGY}).write({"calc.py": FIXED})
    assert "  | AssertionError\n" in box.run("prove", "--fix", "calc.py", "--", sys.executable, "-c", check).stdout


def test_stale_build_output_is_built_again_on_each_side(box):
    recipe = "check: built\n\tgrep -q new built\nbuilt: source\n\tcp source built\n"
    box.commit({"Makefile": recipe, "source": "old\n", ".gitignore": "built\n"})
    box.write({"source": "new\n"}).write({"built": "stale\n"})
    prove(box, "--fix", "source", "--", program("make"), "check", code=0)


def test_a_file_that_was_only_absent_is_doubted(box):
    box.commit().write({"notes.txt": "new\n"})
    assert "absent" in prove(box, "--fix", "notes.txt", "--", "grep", "new", "notes.txt", code=3)["doubt"]
