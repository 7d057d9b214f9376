"""Comparing the signatures that a spec lists with the public surface of its code."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from sayso.base.wording import did_you_mean
from sayso.documents.checking.sections import SectionedDocument
from sayso.markdown.outline import Section
from sayso.symbols.model import SurfaceEntry
from sayso.symbols.specified import SpecifiedCode
from sayso.symbols.stated import StatedSignature

_COMMENT_OR_STRING = re.compile(
    r"""
      "{3}.*?"{3}                       # a docstring
    | (?P<string>"[^"\n]*"|'[^'\n]*')   # a string, which may hold what looks like a comment
    | /\*.*?\*/                         # a block comment
    | (?<!\S)(?:\#|//)[^\n]*            # a comment to the end of the line
    """,
    re.VERBOSE | re.DOTALL,
)
_STARTS_WITH_WORD = re.compile(r"\w")
_NOT_A_DECLARATION = re.compile(r"pass$|(?:import|from|package|use|impl) +[\w.{*\"(]|impl<")
# What may follow a signature in a fenced block: `...`, `pass`, an opening or empty pair of braces, or a comma.
_EMPTY_BODY = re.compile(r"(?:\.\.\.|(?<=:) pass|(?<= )\{[ .]*\}?|,)$")


class ListedSignature(NamedTuple):
    """A signature as a spec has it."""

    line: int
    text: str


class UnknownSymbol(NamedTuple):
    """A name that the spec lists and the code does not have."""

    line: int
    name: str
    fix: str


class SignatureMismatch(NamedTuple):
    """A signature in the spec, with the entry of the public surface that disagrees with it."""

    listed: ListedSignature
    entry: SurfaceEntry


class SpecComparison:
    """The differences between one spec and its code."""

    def __init__(self, spec: SectionedDocument, code: SpecifiedCode) -> None:
        self.spec = spec
        self.code = code
        self.unknown_symbols: list[UnknownSymbol] = []
        self.mismatches: list[SignatureMismatch] = []
        self._listed_ids: set[int] = set()  # the `id()` of each entry that the spec lists
        self._wildcard_prefixes: list[str] = []  # "Name." for each `Name.*` that the spec lists
        for listed in _listed_signatures(spec.section("public api")):
            self._compare(listed)

    def omitted_entries(self) -> Iterator[SurfaceEntry]:
        """Yield what the spec should list and does not. An omitted type stands for its members."""
        wildcard_prefixes = tuple(self._wildcard_prefixes)
        for entry in self.code.worth_stating:
            if self._is_listed(entry) or any(name.startswith(wildcard_prefixes) for name in entry.names):
                continue
            enclosing = self.code.owner(entry)
            if not enclosing or self._is_listed(enclosing):
                yield entry

    def _compare(self, listed: ListedSignature) -> None:
        stated = StatedSignature.parse(listed.text)
        if not stated:
            return
        name = stated.name.removesuffix(".*")
        entries = self.code.entries_named(name)
        if not entries:
            self._note_unknown(listed.line, name)
            return

        if stated.name.endswith(".*"):
            for entry in entries:
                self._wildcard_prefixes.extend(f"{entry_name}." for entry_name in entry.names)

        symbol = entries[0].symbol
        if "(" in stated.after and symbol.parameters is None:
            self._mark_listed(entries)
            if symbol.kind in ("class", "enum"):
                # Parameters after the name of a type are those of its constructor.
                entries = self.code.constructors(entries[0])

        agreeing = [entry for entry in entries if stated.agrees_with(entry)]
        if agreeing:
            self._mark_listed(agreeing)
        elif entries:
            self._mark_listed(entries)
            self.mismatches.append(SignatureMismatch(listed, entries[0]))

    def _note_unknown(self, line: int, name: str) -> None:
        if self.code.surface.unparsed:
            return  # the symbol may be in a file that could not be parsed
        known_names = [self.code.short_name(entry) for entry in self.code.surface.entries]
        fix = did_you_mean(name, known_names, "Remove it here, or restore it there.")
        self.unknown_symbols.append(UnknownSymbol(line=line, name=name, fix=fix))

    def _mark_listed(self, entries: list[SurfaceEntry]) -> None:
        self._listed_ids.update(id(entry) for entry in entries)

    def _is_listed(self, entry: SurfaceEntry) -> bool:
        return id(entry) in self._listed_ids


def _listed_signatures(section: Section) -> Iterator[ListedSignature]:
    """Yield each code span in a row's first cell, the span that opens an item, and each declaration in a fence."""
    for row in section.rows:
        cells = list(row.cells.values())
        if cells:
            yield from (ListedSignature(row.line, span) for span in cells[0].code)
    for passage in section.passages:
        if passage.code and passage.text.startswith(passage.code[0]):
            yield ListedSignature(passage.line, passage.code[0])
    for _, block in section.fences:
        yield from _declarations(block.text, first_line=block.line + 1)


def _declarations(code: str, first_line: int) -> Iterator[ListedSignature]:
    """Yield the signatures in a fenced block, where they may stand among comments, imports and empty bodies."""
    for line, statement in _statements(_without_comments(code), first_line):
        if _STARTS_WITH_WORD.match(statement) and not _NOT_A_DECLARATION.match(statement):
            yield ListedSignature(line, _EMPTY_BODY.sub("", statement).rstrip())


def _without_comments(code: str) -> str:
    # Each `/*` that nothing closes would start a search to the end, so it is hidden. Parsed Markdown holds no NUL.
    closed, last_closing, rest = code.rpartition("*/")
    code = closed + last_closing + rest.replace("/*", "/\0")
    return _COMMENT_OR_STRING.sub(_blank_out_comment, code).replace("\0", "*")


def _blank_out_comment(match: re.Match[str]) -> str:
    """Keep a string. Of a comment, keep only the line breaks, so that line numbers stay right."""
    if match["string"]:
        return match["string"]
    return "\n" * match.group().count("\n")


def _statements(code: str, first_line: int) -> Iterator[tuple[int, str]]:
    """Yield each statement after the number of its first line. Lines are joined while a parenthesis is open."""
    start = first_line
    parts: list[str] = []
    open_parentheses = 0
    for line, text in enumerate(code.split("\n"), first_line):
        if not text.strip():
            continue
        if not parts:
            start = line
        parts.append(text.rstrip())
        open_parentheses += text.count("(") - text.count(")")
        if open_parentheses <= 0:
            yield start, " ".join(parts).lstrip()
            parts = []
            open_parentheses = 0
    if parts:
        yield start, " ".join(parts).lstrip()
