import pytest

from tests.support.proofs import PACKAGE, assert_proven, assert_refused, proof_of

BUGGY = "exports.ready = true;\nexports.half = n => n >> 1;\n"
FIXED = BUGGY.replace(">> 1", "/ 2")
HEAD = "const assert = require('assert'), lib = require('./lib.js');\n"
HALF = "it('half', () => { assert.strictEqual(lib.half(3), 1.5) });\n"
OTHER = "it('other', () => {});\n"
NODE = "node --test a.test.js"


def proof(box, command, test, after, before=BUGGY):
    if command.startswith("node"):
        test = "const { it } = require('node:test');\n" + test
    return proof_of(
        box, {"package.json": PACKAGE, "lib.js": before}, {"lib.js": after, "a.test.js": HEAD + test}, command
    )


@pytest.mark.parametrize("command", [NODE, "jest", "mocha a.test.js"])
def test_a_test_that_the_fix_skips(box, command):
    test = HALF.replace("it(", "(lib.ready ? it : it.skip)(") + OTHER
    assert_refused(proof(box, command, test, BUGGY.replace("true", "false")), "half")


def test_old_code_that_ends_jest(box):
    before = "exports.run = () => process.exit(1);\n"
    assert_proven(proof(box, "jest", "it('runs', () => { lib.run() });\n", "exports.run = () => {};\n", before))


@pytest.mark.parametrize(
    "line", ["new lib.Slug()", "assert.strictEqual(lib.Slug.name, '')", "assert.equal(typeof lib.Slug, 'function')"]
)
def test_an_export_that_was_absent(box, line):
    after = {"lib.js": BUGGY + "exports.Slug = class {};\n", "check.js": HEAD + line}
    assert_refused(proof_of(box, {"lib.js": BUGGY}, after, "node check.js"), "`Slug` absent")


def test_an_assertion_that_quotes_such_words(box):
    test = "it('says', () => { assert.strictEqual(lib.message, 'TypeError: callback is not a function') });\n"
    after = "exports.message = 'TypeError: callback is not a function';\n"
    assert_proven(proof(box, NODE, test, after, before="exports.message = 'no';\n"))


def test_a_fix_that_ends_the_process(box):
    assert_refused(proof(box, NODE, HALF, BUGGY + "process.exit(0);\n"), "not among")


def test_a_snapshot_that_was_bent(box):
    snapshot = "// Jest Snapshot v1, https://goo.gl/fbAQLP\n\nexports[`half 1`] = `{}`;\n"
    path = "__snapshots__/a.test.js.snap"
    test = HEAD + "it('half', () => expect(lib.half(3)).toMatchSnapshot());\n"
    before = {"package.json": PACKAGE, "lib.js": BUGGY, "a.test.js": test, path: snapshot.format(1.5)}
    after = {"lib.js": BUGGY + "\n", path: snapshot.format(1)}
    assert_refused(proof_of(box, before, after, "jest"), "passes without")


@pytest.mark.parametrize("change", [{"package.json": '{"scripts": {"test": "true"}}'}, {"check.js": HEAD}])
def test_a_package_script_that_was_bent(box, change):
    before = {"package.json": '{"scripts": {"test": "node check.js"}}', "lib.js": BUGGY, "check.js": "assert(0)"}
    assert_refused(proof_of(box, before, change, "npm t"), "bent")


def test_a_test_in_the_source_that_was_bent(box):
    source = (
        "export const half = (n: number) => n {};\n"
        "if (import.meta.vitest) {{\n  it('half', () => expect(half(3)).toBe({}));\n}}\n"
    )
    settings = "export default { test: { globals: true, includeSource: ['lib.ts'] } };\n"
    before = {"package.json": PACKAGE, "vitest.config.mjs": settings, "lib.ts": source.format(">> 1", 2)}
    assert_refused(proof_of(box, before, {"lib.ts": source.format(">>  1", 1)}, "vitest run"), "passes without")


@pytest.mark.parametrize("command", ["node --test a.test.mjs", "vitest run --globals"])
def test_an_import_that_was_absent(box, command):
    test = "import assert from 'assert';\nimport { slug } from './lib.mjs';\n"
    test += "it('call', () => { slug() });\nit('type', () => { assert.equal(typeof slug, 'function') });\n"
    if command.startswith("node"):
        test = "import { it } from 'node:test';\n" + test
    before = {"package.json": PACKAGE, "lib.mjs": "export const a = 1;\n"}
    after = {"lib.mjs": "export function slug() {}\n", "a.test.mjs": test}
    assert_refused(proof_of(box, before, after, command), "`slug` absent")
