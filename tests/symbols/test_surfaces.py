"""Each case in the folder `cases`.

A case is a file's name, and then its text. `[old|new]` marks an edit, `+ FILE` starts another file, and `= ` gives what
is reported. ⟦ ⟧ and ¦ stand for the brackets and bars of the code itself.
"""

import re
from pathlib import Path

import pytest

from sayso.base.errors import MissingExtra
from sayso.symbols import sources, treesitter

CASE_FILES = sorted(Path(__file__).with_name("cases").glob("*.txt"))
CASES = [
    pytest.param(case, id=f"{file.stem}: {' '.join(case.split())[:70]}")
    for file in CASE_FILES
    for case in file.read_text(encoding="utf-8").strip().split("\n\n")
]
API = "def fetch(url: str, retries: int = 3) -> bytes: ...\n"


def side(case, number):
    text = re.sub(r"\[([^|\]]*)\|([^\]]*)\]", rf"\{number}", case).translate(str.maketrans("⟦⟧¦", "[]|"))
    parts = (part.partition("\n") for part in text.split("\n+ "))
    return {f"lib/{name}": f"{content}\n" for name, _, content in parts}


def reported(box, *args):
    return "; ".join(f"{found['kind']} {found['subject']}" for found in box.json("baseline compare", *args)["changes"])


@pytest.mark.parametrize("case", CASES)
def test_case(box, case):
    text, _, expected = case.rpartition("\n=")
    box.write(side(text, 1)).json("baseline capture", "lib", code=0)
    assert reported(box) == ""
    assert reported(box.write(side(text, 2))) == expected.strip()


def test_a_change_shows_before_and_after(box):
    box.commit({"lib/api.py": API}).write({"lib/api.py": f"\nasync {API}"})
    [change] = box.json("baseline compare", "--against", "HEAD", code=1)["changes"]
    assert (change["before"], change["after"]) == (API[4:-6], f"async {API[4:-6]}")
    assert (change["path"], change["line"]) == ("lib/api.py", 2)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize("name", ["api.py", "api.ts"])
def test_how_a_file_is_saved_is_no_change(box, name, encoding):
    text = 'GREETING = """é\nb"""\n' if name == "api.py" else 'export const A = "é"\n'
    box.commit({name: text}).write({name: text.replace("\n", "\r\n").encode(encoding)})
    assert reported(box, "--against", "HEAD") == ""


def test_a_package_may_move_to_another_folder(box):
    box.commit({"app/__init__.py": API}).run("baseline", "capture", "app")
    (box.root / "src").mkdir()
    box.git("mv", "app", "src/app")
    assert reported(box) == "broken app.fetch"
    assert reported(box, "src") == reported(box, "--against", "HEAD") == ""


def test_other_languages_are_counted(box):
    box.write({"lib/api.py": API, "lib/a.rb": "def a; end\n", "lib/b.rb": "\n", "lib/notes.txt": "x"})
    assert (
        box.json("baseline capture", "lib")["not_covered"] == box.json("baseline compare")["not_covered"] == {".rb": 2}
    )


def test_no_content_is_parsed_twice(box, monkeypatch):
    parsed, parse = [], sources._parse
    monkeypatch.setattr(sources, "_parse", lambda job: parsed.append(job[0]) or parse(job))
    box.commit({"lib/a.py": API, "lib/b.go": "package lib\n"}).run("baseline", "capture", "lib")
    box.write({"lib/a.py": API + "A = 1\n"})
    assert reported(box) == reported(box, "--against", "HEAD") == "added lib.a.A"
    assert parsed == ["lib/a.py", "lib/b.go", "lib/a.py"]


def test_without_the_extra_nothing_is_guessed(box, monkeypatch):
    def missing(_):
        raise MissingExtra("code")

    box.write({"lib/a.go": "package lib\nfunc A() {}\n"}).run("baseline", "capture", "lib")
    monkeypatch.setattr(treesitter, "parser", missing)
    [change] = box.write({"lib/a.go": "package lib\n"}).json("baseline compare", code=3)["changes"]
    assert "`code`" in change["why"]
    box.write({"a.md": "---\npins: [lib/a.go#A@1]\n---\n"})
    assert box.json("check", code=3)["unchecked"] == {"no-parser": 1}
