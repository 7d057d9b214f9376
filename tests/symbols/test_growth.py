"""Code that stands for far more than its size gets the right answer, or names a limit. It never passes unread."""

import pytest

from sayso.symbols.languages.typescript.breaks.finder import TypeScriptBreakFinder
from sayso.symbols.table import load_language


def numbered(template, count):
    return "".join(template.replace("#", str(number)).replace("^", str(number + 1)) for number in range(count))


def compare(box, files, code):
    """Compare the files with a version in which each `OLD` has become `NEW`."""
    box.commit(files).write({name: text.replace("OLD", "NEW") for name, text in files.items()})
    return box.json("baseline compare", "--against", "HEAD", code=code)


def test_diamonds_of_classes_are_followed(box):
    source = "class A0:\n    def f(self, OLD): ...\n" + numbered("class A^(A#, B#): ...\nclass B^(A#, B#): ...\n", 40)
    assert "`OLD` is gone" in str(compare(box, {"api.py": source}, code=1)["changes"])


def test_diamonds_of_modules_are_followed(box):
    files = {"_a40.ts": "export function f(a: OLD, b: Gone) {}\n", "index.ts": 'export * from "./_a0"\nexport let a: X'}
    for level in range(40):
        for side in "ab":
            files[f"_{side}{level}.ts"] = f'export * from "./_a{level + 1}"\nexport * from "./_b{level + 1}"\n'
    assert [change["subject"] for change in compare(box, files, code=1)["changes"]] == ["index.f"]


def test_aliases_that_stand_for_a_great_deal_are_followed(box):
    source = "type A0 = OLD\n" + numbered(f"type A^ = [{'A#, ' * 200}]\n", 8) + "export let a: A8"
    compare(box, {"api.ts": source}, code=1)


def test_types_too_deep_to_compare_are_unknown(box):
    compare(box, {"api.ts": "export let a: " + "{a: " * 400 + "OLD" + "}" * 400}, code=3)


@pytest.mark.parametrize(
    ("files", "limit"),
    [
        ({"api.py": numbered("class A^(A#): ...\n", 1500)}, "100 generations"),
        ({"api.py": numbered(f"_A^ = tuple[{'_A#, ' * 20}]\n", 8) + "a: _A8"}, "1,000 private aliases"),
        ({"api.ts": numbered("export const a^ = a# + a#\n", 60)}, "20,000,000 characters"),
        ({f"a{n}.ts": f'export {{a}} from "./a{n + 1}"' for n in range(400)}, "nested too deeply"),
        (
            {"lib.rs": numbered("pub mod m# { pub use super::*; }\n", 12) + numbered("pub const C#: u8 = 1;\n", 1000)},
            "100,000 repeated names",
        ),
    ],
    ids=["bases", "aliases", "constants", "imports", "names"],
)
def test_code_too_complex_to_follow_is_never_unchanged(box, files, limit):
    assert limit in str(compare(box, files, code=3))


@pytest.mark.parametrize("changed", ["{f(a: OLD): A, f(a: B): B}", "{f(a: B): B, f(a: OLD): A}"])
def test_every_overload_of_a_shape_counts(box, changed):
    compare(box, {"api.ts": f"export function make(): {changed} {{}}"}, code=1)


@pytest.mark.parametrize(
    ("source", "names"),
    [
        ('D = {"a": 1}\ndel D["a"]', ["D"]),
        ("a = 1\ndel other.a", ["a"]),
        ("a = b = c = 1\ndel (a, b)", ["c"]),
        ("try:\n    a = 1\nexcept* OSError:\n    b = 2", ["a", "b"]),
    ],
)
def test_what_python_statements_leave_declared(source, names):
    assert list(load_language("python").read(source.encode(), "api.py").exported) == names


@pytest.mark.parametrize("value", ["--1", "9" * 5000], ids=["signs", "digits"])
def test_a_variant_after_an_odd_number_has_no_known_value(value):
    [enum] = load_language("typescript").read(f"enum E {{A={value}, B}}".encode(), "api.ts").declared
    assert [member.value for member in enum.members] == [value, ""]


def test_an_import_of_namesakes_finds_the_nearest_and_else_the_first():
    files = {f"p{number}/src/util.py" for number in range(30)} | {"util.py"}
    assert load_language("python", files).locate("util", "p7/src/app.py") == "p7/src/util.py"
    assert load_language("python", files - {"util.py"}).locate("util", "app.py") == "p0/src/util.py"


def test_each_pair_of_overloads_is_compared_once(box, monkeypatch):
    pairs = []
    faults = TypeScriptBreakFinder.faults

    def noting_faults(finder, old, new, outer):
        pairs.append((old.line, new.line))
        return faults(finder, old, new, outer)

    monkeypatch.setattr(TypeScriptBreakFinder, "faults", noting_faults)
    compare(box, {"api.ts": numbered('export function get(mode: "OLD#"): void\n', 5)}, code=1)
    assert len(pairs) == len(set(pairs)) == 25
