"""The code that specs and pins speak of. It is loaded only for a project that has some."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property

from sayso.base.wording import did_you_mean
from sayso.documents.checking.sections import Outlined
from sayso.documents.knowledge.document import Document
from sayso.markdown.outline import Section
from sayso.project.project import Project
from sayso.symbols import pins
from sayso.symbols.languages import table as languages
from sayso.symbols.model import Symbol
from sayso.symbols.sources import Sources, Unparsed
from sayso.symbols.specified import Specified
from sayso.symbols.stated import Stated
from sayso.symbols.surface import Entry

_REMARK = re.compile(r"""(?s)"{3}.*?"{3}|(?P<text>"[^"\n]*"|'[^'\n]*')|/\*.*?\*/|(?<!\S)(?:#|//)[^\n]*""")
_NO_DECLARATION = re.compile(r"pass$|(?:import|from|package|use|impl) +[\w.{*\"(]|impl<")


class Held:
    """One spec, beside its code."""

    def __init__(self, spec: Outlined, code: Specified) -> None:
        self.spec, self.code = spec, code
        self.unknown: list[tuple[int, str, str]] = []  # each with its line and a next step
        self.differing: list[tuple[int, str, Entry]] = []
        self._listed: set[int] = set()
        self._opaque: list[str] = []
        for line, written in _signatures(spec.section("public api")):
            if stated := Stated.read(written):
                self._hold(line, written, stated)

    @property
    def omitted(self) -> Iterator[Entry]:
        for entry in self.code.worth_stating:
            owner = self.code.owner(entry)
            is_opaque = any(name.startswith(tuple(self._opaque)) for name in entry.names)
            if id(entry) not in self._listed and not is_opaque and (not owner or id(owner) in self._listed):
                yield entry

    def _hold(self, line: int, written: str, stated: Stated) -> None:
        if not (found := self.code.named(name := stated.name.removesuffix(".*"))):
            known = map(self.code.short_name, self.code.surface.entries)
            if not self.code.surface.unparsed:
                self.unknown.append((line, name, did_you_mean(name, known, "Remove it here, or restore it there.")))
            return
        if name != stated.name:
            self._opaque += (f"{known_as}." for entry in found for known_as in entry.names)
        if "(" in stated.after and found[0].symbol.parameters is None:
            self._listed.update(map(id, found))
            if found[0].symbol.kind in ("class", "enum"):
                found = self.code.constructors(found[0])
        agreeing = [entry for entry in found if stated.agrees(entry)]
        self._listed.update(map(id, agreeing or found))
        if found and not agreeing:
            self.differing.append((line, written, found[0]))


def _signatures(section: Section) -> Iterator[tuple[int, str]]:
    """Each span of a row's first cell, the span that opens an item, and each line of a fenced block."""
    for row in section.rows:
        yield from ((row.line, span) for cell in [*row.cells.values()][:1] for span in cell.code)
    for passage in section.passages:
        yield from ((passage.line, span) for span in passage.code[:1] if passage.text.startswith(span))
    for _, fence in section.fences:
        yield from _declarations(fence.text, fence.line + 1)


def _declarations(code: str, first_line: int) -> Iterator[tuple[int, str]]:
    """A signature may take several lines, and stand among comments, imports and empty bodies."""
    code = _REMARK.sub(lambda found: found["text"] or "\n" * found[0].count("\n"), code)
    start, written = first_line, ""
    for line, text in enumerate(code.split("\n"), first_line):
        start, written = start if written else line, f"{written} {text}".strip()
        if written.count("(") <= written.count(")") or line == first_line + code.count("\n"):
            if re.match(r"\w", written) and not _NO_DECLARATION.match(written):
                yield start, re.sub(r"\s*(?:\.\.\.|(?<=:) pass|(?<= )\{[ .]*\}?|,)$", "", written)
            written = ""


class Tests:
    def __init__(self, project: Project, sources: Sources) -> None:
        self._project, self._sources = project, sources

    def lacks(self, span: str) -> bool:
        path, *names = re.split(r"::|#| > ", re.sub(r"\[.*\]$|\(\)$", "", span))
        if languages.is_code(path) and (names or languages.is_test(path)):
            files = [file for file in self._sources.files if f"/{file}".endswith(f"/{path.removeprefix('./')}")]
            return not any(all(_defines(self._text(file), name) for name in names) for file in files)
        *_, name = re.split(r"[./]", names[-1] if names else path)
        return bool(re.fullmatch(r"(?:test_|[Tt]est[A-Z])\w+", name)) and not _defines(self._all, name)

    @cached_property
    def _all(self) -> str:
        return "\n".join(
            self._text(file) for file in self._sources.files if languages.is_test(file) or file.endswith(".rs")
        )

    def _text(self, path: str) -> str:
        return re.sub(r"(?m)^\s*(?:#|//).*", "", self._project.text_or_nothing(path))


def _defines(text: str, name: str) -> bool:
    """As a function, a class or a module, or as the title that a JavaScript test has."""
    word = re.escape(name.strip())
    return bool(
        re.search(rf"\b(?:def|class|fn|mod|func|fun|void)\s+(?:\(.*?\) )?{word}(?!\w)|\(\s*['\"`]{word}['\"`]", text)
    )


class Code:
    def __init__(
        self,
        project: Project,
        specs: list[Outlined],
        pinning: list[Document],
        unchecked: Counter[str],
        obstacles: set[str],
    ) -> None:
        self._specs, self._pinning, self._unchecked, self._obstacles = specs, pinning, unchecked, obstacles
        self._sources = Sources.of(project)
        self.tests, self.definitions = Tests(project, self._sources), pins.Definitions(self._sources)

    @cached_property
    def specs(self) -> list[Held]:
        held = []
        for spec in (spec for spec in self._specs if spec.document.scope):
            code = Specified(self._sources, spec.document.scope)
            for unparsed in code.surface.unparsed:
                self._pass_over(unparsed)
            if others := sum(code.surface.not_covered.values()):
                self._unchecked["other-language"] += others
            if code.surface.entries or not others:
                held.append(Held(spec, code))
        return held

    @cached_property
    def pins(self) -> list[tuple[Document, pins.Pin, list[Symbol]]]:
        found = []
        for document in self._pinning:
            for pin in filter(None, map(pins.parse, document.items("pins"))):
                if isinstance(symbols := self.definitions.find(pin.path, pin.name), Unparsed):
                    self._pass_over(symbols)
                else:
                    found.append((document, pin, symbols))
        self._sources.parses.save()
        return found

    def _pass_over(self, file: Unparsed) -> None:
        self._unchecked["no-parser" if file.lacks_parser else "unparsed-code"] += 1
        self._obstacles.add(
            f"Specs and pins need the extra `code`. {file.fix}" if file.lacks_parser else f"{file}. {file.fix}"
        )
