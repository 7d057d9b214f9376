"""What the cases of Go and Java cannot show: named paths, baselines of version 1, and code that stands for much."""

import json

import pytest

from tests.support.baselines import version_1

MODULE = {
    "src/main/java/module-info.java": "module shop { exports shop; }\n",
    "src/main/java/shop/Cart.java": "package shop;\npublic class Cart {}\n",
    "src/main/java/shop/inner/Sums.java": "package shop.inner;\npublic class Sums { public void add() {} }\n",
}
OLD_CODE = {
    "lib/api.go": "package lib\ntype Name = string\nconst Size = 1 << 4\nfunc Get(name Name) *client { return nil }\n"
    "type client struct{}\nfunc (c *client) Close() {}\ntype Key struct{ ID int }\n",
    "lib/Shape.java": "public class Shape { public static class Dot extends Shape { public int size; } }\n",
}
VERSION_1 = version_1(
    ["lib"],
    {
        "lib/Shape.java": [
            {"names": ["Shape"], "kind": "class"},
            {"names": ["Shape.Dot", "Shape.Dot.Dot"], "kind": "class", "traits": ["static"], "bases": ["Shape"]},
            {"names": ["Shape.Dot.constructor", "Shape.Dot.Dot.constructor"], "kind": "function", "parameters": []},
            {"names": ["Shape.Dot.size", "Shape.Dot.Dot.size"], "kind": "field", "type": "int"},
            {"names": ["Shape.constructor"], "kind": "function", "parameters": []},
        ],
        "lib/api.go": [
            {"names": ["lib.Get"], "kind": "function", "parameters": ["name: Name"], "type": "*client"},
            {"names": ["lib.Key"], "kind": "class"},
            {"names": ["lib.Key.ID"], "kind": "field", "type": "int"},
            {"names": ["lib.Name"], "kind": "type", "value": "string", "traits": ["alias"]},
            {"names": ["lib.Size"], "kind": "constant", "value": "1<<4", "traits": ["readonly"]},
        ],
    },
)


def reported(box, *args):
    changes = box.json("baseline compare", *args)["changes"]
    return [f"{change['kind']} {change['subject']}" for change in changes]


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("src", []),
        ("src/main/java/shop", []),
        ("src/main/java/shop/inner", ["broken shop.inner.Sums.add"]),
        ("src/main/java/shop/inner/Sums.java", ["broken shop.inner.Sums.add"]),
    ],
)
def test_a_package_that_is_not_exported_counts_where_it_is_named(box, path, expected):
    box.commit(MODULE).write({"src/main/java/shop/inner/Sums.java": "package shop.inner;\npublic class Sums {}\n"})
    assert reported(box, "--against", "HEAD", path) == expected


def test_a_damaged_module_hides_nothing(box):
    box.commit(MODULE | {"src/main/java/module-info.java": "module shop { exports shop\n"})
    box.write({"src/main/java/shop/inner/Sums.java": "package shop.inner;\npublic class Sums {}\n"})
    assert "broken shop.inner.Sums.add" in reported(box, "--against", "HEAD")


def test_a_type_from_another_package_is_shown_in_full(box):
    code = "import java.util.Date;\npublic class Api { public Date get() { return null; } }\n"
    box.commit({"Api.java": code}).write({"Api.java": code.replace("util", "sql")})
    [change] = box.json("baseline compare", "--against", "HEAD", code=1)["changes"]
    assert change["before"] == "Date get(); type = java.util.Date"
    assert change["after"] == "Date get(); type = java.sql.Date"


def test_constants_that_double_each_other_stay_small(box):
    lines = [f"const C{number + 1} = C{number} + C{number}" for number in range(80)]
    code = "\n".join(["package lib", 'const C0 = "a"', *lines, ""])
    box.commit({"api.go": code}).write({"api.go": code.replace('"a"', '"b"')})
    assert "broken lib.C0" in reported(box, "--against", "HEAD")


def test_types_that_lead_back_to_themselves_are_read(box):
    go = "package lib\ntype A = B\ntype B = A\ntype C D\ntype D C\ntype E struct{ E }\nconst F = F\nvar G = G\n"
    java = "public class A extends A.B { public class B extends A {} public static final int C = C; }\n"
    box.commit({"api.go": go, "A.java": java})
    assert reported(box, "--against", "HEAD") == []


def test_a_baseline_of_version_1_is_compared_as_it_was_written(box):
    box.commit(OLD_CODE | {".sayso/baselines/default.json": json.dumps(VERSION_1)})
    assert reported(box) == []
    box.write({path: code.replace("size", "width").replace("name Name", "id int") for path, code in OLD_CODE.items()})
    assert reported(box) == [
        "broken Shape.Dot.size",
        "broken lib.Get",
        "added Shape.Dot.width",
    ]


@pytest.mark.parametrize(
    ("path", "code"),
    [
        ("examples/basic/main.go", 0),
        ("_tools/generate.go", 0),
        ("internal/sums/sums.go", 3),
        ("samples/src/main/java/app/Main.java", 0),
        ("examples/Main.java", 0),
        ("src/main/java/com/example/Cart.java", 3),
    ],
)
def test_an_example_need_not_parse(box, path, code):
    box.commit({**OLD_CODE, path: "func {{ template\n"})
    box.json("baseline compare", "--against", "HEAD", code=code)


def test_an_example_must_parse_if_the_library_uses_its_types(box):
    api = 'package shop\nimport "example.org/shop/samples"\nfunc Read() samples.Frame { panic(0) }\n'
    box.commit({"go.mod": "module example.org/shop\n", "api.go": api, "samples/frame.go": "func {{ template\n"})
    box.json("baseline compare", "--against", "HEAD", code=3)


@pytest.mark.parametrize("manifest", [{}, {"docs/package.json": '{"name": "manual", "main": "index.js"}'}])
def test_the_scripts_of_a_manual_are_not_public(box, manifest):
    config = "docs/.vuepress/config.js"
    box.commit({**OLD_CODE, **manifest, config: 'module.exports = {title: "Shop"}\n'})
    box.write({config: "module.exports = {}\n"})
    assert box.json("baseline compare", "--against", "HEAD", code=0)["changes"] == []


@pytest.mark.parametrize(
    ("import_path", "code"), [("example.org/shop/v4", 1), ("example.org/shop", 0), ("example.org/shop.v4", 0)]
)
def test_a_first_go_mod_breaks_imports_if_its_path_ends_in_a_version(box, import_path, code):
    box.commit({"api.go": "package shop\nfunc Get() {}\n"}).write({"go.mod": f"module {import_path}\n"})
    changes = box.json("baseline compare", "--against", "HEAD", code=code)["changes"]
    assert [change["subject"] for change in changes] == ["go.mod"] * code


@pytest.mark.parametrize("manifest", [{}, {"go.mod": "module example.org/shop\n"}])
def test_the_import_path_is_not_counted_as_a_symbol(box, manifest):
    box.commit({"shop.go": "package shop\nfunc Total() {}\n"} | manifest)
    assert box.json("baseline capture", ".")["covered"]["symbols"] == 1
    assert box.json("baseline compare", "--against", "HEAD")["covered"]["symbols"] == 1
