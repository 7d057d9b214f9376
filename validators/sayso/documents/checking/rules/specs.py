"""A spec is held to the code both ways, and a pin notices when a definition changes."""

import shlex
from collections.abc import Iterator

from sayso.base.findings import Finding, Location
from sayso.documents.checking.context import Survey
from sayso.rules.catalogue import rule
from sayso.rules.examples import document

_CODE = {"src/api.py": "def fetch(url, retries=3): ...\n", "tests/test_api.py": "def test_retries(): ...\n"}


def _spec(*api: str, test: str = "test_retries", errors: str = "None.") -> dict[str, str]:
    rows = "\n".join(f"- `{written}`" for written in api or ["fetch(url, retries=3)"])
    body = f"## Purpose\nFetching.\n## Public API\n{rows}\n## Invariants\nIt retries (`{test}`).\n## Errors\n{errors}"
    return {"kb/api.md": document("draft", "kind: spec", "applies_to: src/api.py", body=body)}


def _pinned(pin: str) -> dict[str, str]:
    return {"kb/retries.md": document("reference", f"pins: [{pin}]")}


@rule("spec/incomplete", example=_CODE | _spec(errors=""), repair=_spec())
def incomplete(survey: Survey) -> Iterator[Finding]:
    """A spec lacks `applies_to`, its purpose, its public API, its invariants or its errors.

    `schemas/spec.schema.json` is what is enforced.
    """
    for spec in survey.of_kind("spec"):
        content = spec.texts("purpose", "public api", "invariants", "errors")
        content["public api"] += [fence.text for _, fence in spec.section("public api").fences]
        yield from spec.against_schema("spec", content)
        if not spec.document.scope:
            message, fix = "The spec does not say which code it describes.", "Add `applies_to` with globs of that code."
            yield spec.finding(spec.document.line("kind"), message, fix, "applies_to")


@rule("spec/unknown-symbol", example=_CODE | _spec("fetch(url, retries=3)", "load(url)"), repair=_spec())
def unknown_symbol(survey: Survey) -> Iterator[Finding]:
    """A spec lists a symbol that the code does not have, or does not make public."""
    for held in survey.code.specs if survey.of_kind("spec") else ():
        for line, name, fix in held.unknown:
            yield held.spec.finding(line, f"The code has no public `{name}`.", fix, name)


@rule("spec/signature", example=_CODE | _spec("fetch(url, retries=5)"), repair=_spec())
def signature(survey: Survey) -> Iterator[Finding]:
    """A spec gives a symbol another signature than the code does.

    Types, defaults and the result are compared where they are stated. `fetch` and `fetch(...)` state only the name.
    """
    for held in survey.code.specs if survey.of_kind("spec") else ():
        for line, written, entry in held.differing:
            fix = "If the code is right, write that here. If the spec is, repair the code."
            finding = held.spec.finding(line, f"The code has `{held.code.written(entry)}`.", fix, written)
            yield finding._replace(related=[Location(entry.symbol.path, entry.symbol.line, "the declaration")])


@rule(
    "spec/omitted-symbol",
    example=_CODE | {"src/api.py": "def fetch(url, retries=3): ...\nLIMIT = 1\n"} | _spec(),
    repair=_CODE,
)
def omitted_symbol(survey: Survey) -> Iterator[Finding]:
    """The code has a public symbol that its spec does not list. `Name.*` stands for all members of a type."""
    for held in survey.code.specs if survey.of_kind("spec") else ():
        for entry in held.omitted:
            name, fix = held.code.short_name(entry), f"Add `{held.code.written(entry)}`, or make it private."
            finding = held.spec.finding(held.spec.section("public api").line, f"The spec omits `{name}`.", fix, name)
            yield finding._replace(related=[Location(entry.symbol.path, entry.symbol.line, "the declaration")])


@rule("spec/missing-test", example=_CODE | _spec(test="test_gives_up"), repair=_spec())
def missing_test(survey: Survey) -> Iterator[Finding]:
    """An invariant names a test that does not exist.

    A test is a code span such as `test_name`, `TestName`, `PATH::NAME` or the path of a test file.
    """
    for spec in survey.of_kind("spec"):
        for passage in spec.section("invariants").statements:
            for name in (span for span in passage.code if survey.code.tests.lacks(span)):
                yield spec.finding(
                    passage.line, f"There is no test `{name}`.", "Name the test that guards it now, or write one.", name
                )


@rule("pin/changed", example=_CODE | _pinned("src/api.py#fetch@0123456789"), repair={"$": "sayso pin kb/retries.md"})
def changed(survey: Survey) -> Iterator[Finding]:
    """A definition that a document pins has changed since someone confirmed the document, or nobody has yet.

    Its body counts. Formatting and comments do not.
    """
    for pinning, pin, symbols in survey.code.pins if survey.pinning else ():
        if symbols and survey.code.definitions.digest(symbols) != pin.digest:
            message = f"`{pin.name}` " + (
                "has changed since this was confirmed." if pin.digest else "is not confirmed."
            )
            fix = f"Read it, bring this document in line, and run `{shlex.join(['sayso', 'pin', pinning.path])}`."
            related = [Location(symbols[0].path, symbols[0].line, "the definition")]
            yield Finding(
                pinning.path, pinning.line("pins"), 1, message, fix, f"{pin.path}#{pin.name}", pin.path, related
            )


@rule("pin/gone", example=_CODE | _pinned("src/api.py#load@0123456789"), repair=_pinned(""))
def gone(survey: Survey) -> Iterator[Finding]:
    """A document pins a symbol that its file no longer has."""
    for pinning, pin, symbols in survey.code.pins if survey.pinning else ():
        if not symbols:
            fix = "Bring this document in line. Then remove the pin, or point it at what took its place."
            yield Finding(
                pinning.path,
                pinning.line("pins"),
                1,
                f"{pin.path} has no `{pin.name}`.",
                fix,
                f"{pin.path}#{pin.name}",
                pin.path,
            )
