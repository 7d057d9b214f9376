import shutil
import sys
import venv

import pytest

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
    assert "import" in prove(box, "--fix", "calc.py", "--", sys.executable, "test_calc.py", code=0)["doubt"]


@pytest.mark.parametrize(
    ("command", "proven", "said"),
    [
        (["true"], False, "passes without"),
        (["false"], False, "with the fix too"),
        (["sh", "-c", "grep -q // calc.py && exit 1; test -e seen && exit 1; touch seen"], False, "flaky"),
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


def test_a_test_that_was_only_absent_is_doubted_and_a_missing_runner_proves_nothing(box):
    box.commit({"calc.py": BUGGY}).write({"calc.py": FIXED, "check.sh": "true\n"})
    assert "only absent" in prove(box, "--fix", ".", "--", "sh", "check.sh", code=0)["doubt"]
    prove(box, "--fix", "calc.py", "--", sys.executable, "-m", "no_such_runner", code=3)
