"""A probe must be able to show a break, and an accepted break covers no other."""

import sys

import pytest

from tests.support.runners import runner
from tests.symbols.test_surfaces import reported

PYTHON = sys.executable
PROJECT = {
    "tool.py": "import sys\nif len(sys.argv) < 2:\n    sys.exit(2)\nprint(open(sys.argv[1]).read())\n",
    "tool.js": "require(process.argv[2]);\n",
    "imports.py": "import absent\n",
    "imports.mjs": "import 'absent';\n",
    "tool.sh": 'cat "$1"\n',
    "pkg/__init__.py": "\n",
    "Makefile": "all:\n\tno-such-program\n",
    "package.json": '{"scripts": {"start": "node gone.js"}}',
    "go.mod": "module m\ngo 1.20\n",
    "Cargo.toml": '[package]\nname = "m"\nversion = "0.1.0"\nedition = "2021"\n',
    "src/main.rs": "fn main() {}\n",
    ".gitignore": "build/\n",
    "build/tool.py": "print(open('tool.py').read())\n",
}


@pytest.mark.parametrize(
    ("program", "arguments"),
    [
        (PYTHON, "tol.py"),
        (PYTHON, "tol.py 2>&1 | cat; cat tool.py"),
        (PYTHON, "-m tol"),
        (PYTHON, "-m pkg.tol"),
        (PYTHON, "-m pkg"),
        (PYTHON, "imports.py"),
        ("node", "imports.mjs"),
        ("node", "tol.js"),
        ("node", "tol.mjs"),
        ("sh", "tol.sh"),
        ("bash", "tol.sh"),
        ("cat", "tool.py | no-such-program | sort"),
        ("make", "tol"),
        ("make", "all"),
        ("npm", "run -s tol"),
        ("npm", "--no-update-notifier run tol"),
        ("npm", "--no-update-notifier start"),
        ("go", "run ./tol"),
        ("go", "run tol.go"),
        ("cargo", "run --offline --bin tol"),
        ("java", "Tol"),
        ("java", "-jar tol.jar"),
    ],
)
def test_a_probe_that_starts_nothing_is_refused(box, program, arguments):
    box.commit(PROJECT)
    error = box.json("baseline capture", "--probe", f"{runner(program)} {arguments}", code=3)["error"]
    assert error["code"] == "cannot-start"


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (("--probe", "echo same"), "says nothing"),
        (("--probe", "cat tol.txt"), "says nothing"),
        (("--probe", f"{PYTHON} tol.py 2>/dev/null"), "says nothing"),
        (("--probe", f"{PYTHON} -u build/tool.py"), "git ignores"),
        (("--probe", "cat tool.py", "--mask", ".+"), "masks hide"),
        (("--listing", "grep absent tool.py"), "lists nothing"),
    ],
)
def test_a_probe_that_can_show_nothing_is_refused(box, options, cause):
    box.commit(PROJECT)
    before = box.snapshot()
    assert cause in box.json("baseline capture", *options, code=2)["error"]["message"]
    assert box.snapshot() == before


@pytest.mark.parametrize(
    ("program", "arguments"),
    [
        (PYTHON, "tool.py"),
        (PYTHON, "tool.py gone.txt"),
        ("sh", "tool.sh gone.txt"),
        ("node", "tool.js ./gone.js"),
        ("cp", f"tool.py build/tool.py && {PYTHON} build/tool.py"),
    ],
)
def test_a_real_error_case_is_a_probe(box, program, arguments):
    box.commit(PROJECT).json("baseline capture", "--probe", f"{runner(program)} {arguments}", code=0)
    assert reported(box) == ""


def test_a_launchers_message_that_is_meant_can_be_masked(box):
    box.commit(PROJECT).json("baseline capture", "--probe", f"{PYTHON} imports.py", "--mask", "^ModuleNotFound", code=0)


def test_a_probe_that_runs_out_of_time_is_unknown(box):
    box.commit({"tool.sh": "echo a"}).json("baseline capture", "--probe", "sh tool.sh", code=0)
    file = ".sayso/baselines/default.json"
    box.write({"tool.sh": "echo a; sleep 600", file: box.read(file).replace("600.0", "0.2")})
    assert reported(box) == "unknown probe sh tool.sh"


def test_an_edit_during_the_comparison_is_unknown(box):
    box.commit({"tool.sh": "echo a"}).json("baseline capture", "--probe", "sh tool.sh", code=0)
    box.write({"tool.sh": f"echo a; echo edit > {box.root}/other"})
    assert reported(box) == "unknown the working tree"


@pytest.mark.parametrize(
    ("options", "subject"), [(("--probe", "cat f"), "probe cat f: stdout"), (("--format", "f"), "format f")]
)
def test_the_same_line_in_another_place_is_another_break(box, options, subject):
    box.commit({"f": "a\nb\n"}).json("baseline capture", *options, code=0)
    box.write({"f": "x\na\nb\n"}).json("baseline accept", subject, "--reason", "A heading", code=0)
    assert reported(box) == ""
    assert reported(box.write({"f": "a\nb\nx\n"})) == f"broken {subject}"


def test_a_line_that_is_accepted_for_one_listing_is_not_for_another(box):
    box.commit({"f": "a\nb\n", "g": "a\nb\n"})
    box.json("baseline capture", "--listing", "cat f", "--listing", "cat g", code=0)
    box.write({"f": "a\n"}).json("baseline accept", "line b", "--reason", "Unused", code=0)
    assert reported(box.write({"g": "a\n"})) == "broken line b"


def test_a_break_that_a_capture_took_in_covers_nothing_more(box):
    box.write({"f": "a"}).json("baseline capture", "--format", "f", code=0)
    for content in ("b", "a"):
        box.write({"f": content}).json("baseline accept", "format f", "--reason", "Meant", code=0)
        box.json("baseline capture", "--replace", code=0)
    assert reported(box.write({"f": "b"})) == "broken format f"


@pytest.mark.parametrize("after", ['{"a": 0.10000000000000000001}', '{"a": 5, "a": 0.1}', ""])
def test_a_format_loses_no_digit_key_or_file(box, after):
    box.write({"f.json": '{"a": 0.1}'}).json("baseline capture", "--format", "*.json", code=0)
    assert reported(box.write({"f.json": after})) == "broken format f.json"


def test_an_idle_probe_beside_other_things_is_kept_and_not_counted(box):
    box.commit({"lib.py": "def total(): ...\n"})
    captured = box.json("baseline capture", "lib.py", "--probe", "echo same", code=0)
    compared = box.json("baseline compare", code=0)
    for result in (captured, compared):
        assert (result["idle_probes"], result["covered"]["probes"]) == (["echo same"], 0)
    assert "Not counted: `echo same`" in box.run("baseline", "compare").stdout


@pytest.mark.parametrize("options", [("cat tol.txt",), ("true",), ("echo same", "--invariant", "It adds", "echo")])
def test_an_idle_probe_that_fails_or_is_relied_on_is_refused_even_then(box, options):
    box.commit({"lib.py": "def total(): ...\n"})
    assert box.json("baseline capture", "lib.py", "--probe", *options, code=2)["error"]["code"] == "idle-probe"
