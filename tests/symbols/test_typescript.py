"""What the cases of TypeScript cannot show: paths that the user names, odd manifests, and baselines of version 1."""

import json

import pytest

from sayso.symbols.languages.typescript.breaks import finder
from tests.support.baselines import version_1

PACKAGE = {
    "package.json": '{"name": "shop", "exports": "./dist/index.js"}',
    "src/index.ts": 'export { total } from "./sums/total"\n',
    "src/sums/total.ts": "export function total(a: string) {}\nexport function add(a: string) {}\n",
}
CHANGED = {"src/sums/total.ts": PACKAGE["src/sums/total.ts"].replace("string", "number")}


def broken(box, *args, code=1):
    changes = box.json("baseline compare", *args, code=code)["changes"]
    return [change["subject"] for change in changes if change["kind"] != "added"]


@pytest.mark.parametrize(
    ("paths", "subjects"),
    [
        ([], ["shop.total"]),
        (["src"], ["shop.total"]),
        (["src/sums"], ["src/sums/total.add", "src/sums/total.total"]),
        (["src/sums/total.ts"], ["src/sums/total.add", "src/sums/total.total"]),
    ],
)
def test_a_path_without_an_entry_point_counts_as_it_is(box, paths, subjects):
    box.commit(PACKAGE).write(CHANGED)
    assert broken(box, "--against", "HEAD", *paths) == subjects


@pytest.mark.parametrize(
    "manifest",
    [
        "[]",
        "[" * 5000,
        '{"name": 1, "exports": 2, "main": [], "imports": 3}',
        '{"name": "shop", "exports": {".": {"import": 7}}}',
        '{"name": "shop", "exports": {".": "../../elsewhere.js"}}',
        '{"name": "shop", "exports": {".": "./dist/index.js", "./extra": "./dist/nowhere.js"}}',
        '\ufeff{"name": "shop",\r\n"exports": {"./*": "./dist/*.js"}}',
    ],
    ids=["list", "deep", "types", "condition", "outside", "untraced", "bom"],
)
def test_an_odd_manifest_hides_nothing(box, manifest):
    files = {"package.json": manifest, "src/sums.ts": "export function add(a: string) {}\n"}
    box.commit(files).write({"src/sums.ts": "export function add(a: number) {}\n"})
    [subject] = broken(box, "--against", "HEAD")
    assert subject.endswith("sums.add")


def test_a_file_that_nobody_can_import_need_not_parse(box):
    box.commit(PACKAGE | {"examples/flow.js": "export default (a: ?string) => {{{\n"})
    assert broken(box, "--against", "HEAD", code=0) == []


SUMS = """\
interface Hooks { on(...all: string[]); size }
/** @internal */
export function add(a: string, hooks: Hooks) {}
export const plus = add
"""
VERSION_1 = version_1(
    ["src"],
    {
        "src/sums.ts": [
            {
                "names": ["src/sums.add"],
                "kind": "function",
                "parameters": ["a: string", "hooks: Hooks"],
                "meanings": ["Hooks = {on: (*all: string[]) => , size: }"],
            },
            {"names": ["src/sums.plus"], "kind": "constant"},
        ]
    },
)


def test_a_baseline_of_version_1_still_holds_what_it_held(box):
    box.commit(PACKAGE | {"src/sums.ts": SUMS, ".sayso/baselines/default.json": json.dumps(VERSION_1)})
    assert broken(box, code=0) == []
    assert broken(box.write({"src/sums.ts": SUMS.replace("size", "size, name?: string")}), code=0) == []
    assert broken(box.write({"src/sums.ts": SUMS.replace("size", "size, name: string")})) == ["src/sums.add"]


@pytest.mark.parametrize(
    ("packed", "subjects"),
    [
        (["lib"], ["shop/lib/cart.total"]),
        (["./lib/*.js", "!lib/old.js"], ["shop/lib/cart.total"]),
        (["*.js"], ["shop/lib/cart.total", "shop/tidy.total"]),
        (["{lib,tidy.js}"], ["shop/lib/cart.total", "shop/tidy.total"]),
        ("lib", ["shop/lib/cart.total", "shop/tidy.total"]),
    ],
)
def test_a_pattern_offers_only_the_files_that_are_packed(box, packed, subjects):
    manifest = json.dumps({"name": "shop", "exports": {"./*": "./*"}, "files": packed})
    before = "export function total() {}\nexport function kept() {}\n"
    after = "export function kept() {}\n"
    box.commit({"package.json": manifest, "lib/cart.js": before, "tidy.js": before})
    box.write({"lib/cart.js": after, "tidy.js": after})
    assert broken(box, "--against", "HEAD") == subjects


def test_a_file_that_does_not_parse_is_blamed_past_what_the_grammar_lacks(box):
    box.commit({"api.ts": "export const A = 1\n"})
    box.write({"api.ts": "export interface Box<out T> {}\n\nexport const A = = 1\n"})
    [change] = box.json("baseline compare", "--against", "HEAD", code=3)["changes"]
    assert change["line"] == 3
    assert "syntax that Sayso's parser does not know" in change["why"]


def test_each_overload_is_compared_with_each_other_only_once(box, monkeypatch):
    def overloads(extra):
        return "".join(f'export function on(event: "e{number}", data?: string{extra}): void\n' for number in range(12))

    pairs = []
    find_faults = finder.declaration_faults
    monkeypatch.setattr(finder, "declaration_faults", lambda pair: pairs.append(pair) or find_faults(pair))
    box.commit({"api.d.ts": overloads("")}).write({"api.d.ts": overloads("[]")})
    assert set(broken(box, "--against", "HEAD")) == {"api.on"}
    assert 0 < len(pairs) <= 4 * 12 * 12
