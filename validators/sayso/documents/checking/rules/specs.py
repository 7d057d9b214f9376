"""Rules for specs, which are compared with their code both ways, and for pins, which notice a changed definition."""

import shlex
from collections.abc import Iterator
from typing import TYPE_CHECKING

from sayso.base.findings import Finding, Location
from sayso.documents.checking.context import CheckContext
from sayso.rules.catalogue import rule
from sayso.rules.examples import document_text

if TYPE_CHECKING:
    from sayso.documents.checking.spec_code import ResolvedPin
    from sayso.documents.checking.spec_comparison import SpecComparison
    from sayso.symbols.model import Symbol

_EXAMPLE_CODE = {"src/api.py": "def fetch(url, retries=3): ...\n", "tests/test_api.py": "def test_retries(): ...\n"}


def _example_spec(*signatures: str, test: str = "test_retries", errors: str = "None.") -> dict[str, str]:
    if not signatures:
        signatures = ("fetch(url, retries=3)",)
    api = "\n".join(f"- `{signature}`" for signature in signatures)
    body = f"## Purpose\nFetching.\n## Public API\n{api}\n## Invariants\nIt retries (`{test}`).\n## Errors\n{errors}"
    return {"kb/api.md": document_text("draft", "kind: spec", "applies_to: src/api.py", body=body)}


def _example_pin(pin: str) -> dict[str, str]:
    return {"kb/retries.md": document_text("reference", f"pins: [{pin}]")}


@rule("spec/incomplete", example=_EXAMPLE_CODE | _example_spec(errors=""), repair=_example_spec())
def incomplete(context: CheckContext) -> Iterator[Finding]:
    """A spec lacks `applies_to`, its purpose, its public API, its invariants or its errors.

    The exact requirements are in `schemas/spec.schema.json`.
    """
    for spec in context.documents_of_kind("spec"):
        content = spec.statements_by_section("purpose", "public api", "invariants", "errors")
        content["public api"] += [block.text for _, block in spec.section("public api").fences]
        yield from spec.schema_findings("spec", content)
        if not spec.document.scope:
            yield spec.finding(
                line=spec.document.line("kind"),
                message="The spec does not say which code it describes.",
                fix="Add `applies_to` with globs of that code.",
                subject="applies_to",
            )


@rule(
    "spec/unknown-symbol",
    example=_EXAMPLE_CODE | _example_spec("fetch(url, retries=3)", "load(url)"),
    repair=_example_spec(),
)
def unknown_symbol(context: CheckContext) -> Iterator[Finding]:
    """A spec lists a symbol that the code does not have, or does not make public."""
    for comparison in _spec_comparisons(context):
        for symbol in comparison.unknown_symbols:
            yield comparison.spec.finding(
                line=symbol.line,
                message=f"The code has no public `{symbol.name}`.",
                fix=symbol.fix,
                subject=symbol.name,
            )


@rule("spec/signature", example=_EXAMPLE_CODE | _example_spec("fetch(url, retries=5)"), repair=_example_spec())
def signature(context: CheckContext) -> Iterator[Finding]:
    """A symbol's signature in a spec differs from its signature in the code.

    Types, defaults and the result are compared only where they are stated.
    Both `fetch` and `fetch(...)` state nothing but the name.
    """
    for comparison in _spec_comparisons(context):
        for listed, entry in comparison.mismatches:
            yield comparison.spec.finding(
                line=listed.line,
                message=f"The code has `{comparison.code.signature_of(entry)}`.",
                fix="If the code is right, write that here. If the spec is, repair the code.",
                subject=listed.text,
                related=[_location_of(entry.symbol, "the declaration")],
            )


@rule(
    "spec/omitted-symbol",
    example=_EXAMPLE_CODE | {"src/api.py": "def fetch(url, retries=3): ...\nLIMIT = 1\n"} | _example_spec(),
    repair=_EXAMPLE_CODE,
)
def omitted_symbol(context: CheckContext) -> Iterator[Finding]:
    """The code has a public symbol that its spec does not list.

    In a spec, `Name.*` stands for all the members of a type.
    """
    for comparison in _spec_comparisons(context):
        spec = comparison.spec
        for entry in comparison.omitted_entries():
            name = comparison.code.short_name(entry)
            yield spec.finding(
                line=spec.section("public api").line,
                message=f"The spec omits `{name}`.",
                fix=f"Add `{comparison.code.signature_of(entry)}`, or make it private.",
                subject=name,
                related=[_location_of(entry.symbol, "the declaration")],
            )


@rule("spec/missing-test", example=_EXAMPLE_CODE | _example_spec(test="test_gives_up"), repair=_example_spec())
def missing_test(context: CheckContext) -> Iterator[Finding]:
    """An invariant of a spec names a test that does not exist.

    An invariant names a test in a code span, as `test_name`, `TestName`, `PATH::NAME` or the path of a test file.
    """
    for spec in context.documents_of_kind("spec"):
        for invariant in spec.section("invariants").statements:
            for code_span in invariant.code:
                if context.code.tests.is_missing(code_span):
                    yield spec.finding(
                        line=invariant.line,
                        message=f"There is no test `{code_span}`.",
                        fix="Name the test that guards it now, or write one.",
                        subject=code_span,
                    )


@rule(
    "pin/changed",
    example=_EXAMPLE_CODE | _example_pin("src/api.py#fetch@0123456789"),
    repair={"$": "sayso pin kb/retries.md"},
)
def changed(context: CheckContext) -> Iterator[Finding]:
    """A pinned definition has changed since someone confirmed the document, or nobody has confirmed it yet.

    A change to the body of the definition counts. Changes to formatting and comments do not.
    """
    for document, pin, symbols in _resolved_pins(context):
        if not symbols or context.code.definitions.digest(symbols) == pin.digest:
            continue
        problem = "has changed since this was confirmed" if pin.digest else "is not confirmed"
        command = shlex.join(["sayso", "pin", document.path])
        yield Finding(
            path=document.path,
            line=document.line("pins"),
            column=1,
            message=f"`{pin.name}` {problem}.",
            fix=f"Read it, bring this document in line, and run `{command}`.",
            subject=f"{pin.path}#{pin.name}",
            target=pin.path,
            related=[_location_of(symbols[0], "the definition")],
        )


@rule("pin/gone", example=_EXAMPLE_CODE | _example_pin("src/api.py#load@0123456789"), repair=_example_pin(""))
def gone(context: CheckContext) -> Iterator[Finding]:
    """A document pins a symbol that is no longer in the pinned file."""
    for document, pin, symbols in _resolved_pins(context):
        if not symbols:
            yield Finding(
                path=document.path,
                line=document.line("pins"),
                column=1,
                message=f"{pin.path} has no `{pin.name}`.",
                fix="Bring this document in line. Then remove the pin, or point it at what took its place.",
                subject=f"{pin.path}#{pin.name}",
                target=pin.path,
            )


def _spec_comparisons(context: CheckContext) -> list["SpecComparison"]:
    """Return each spec compared with its code. If there is no spec, the code is not loaded."""
    if not context.documents_of_kind("spec"):
        return []
    return context.code.spec_comparisons


def _resolved_pins(context: CheckContext) -> list["ResolvedPin"]:
    """Return each pin with its symbols. If there is no pin, the code is not loaded."""
    if not context.documents_with_pins:
        return []
    return context.code.resolved_pins


def _location_of(symbol: "Symbol", note: str) -> Location:
    return Location(path=symbol.path, line=symbol.line, note=note)
