"""Reading the code that specs and pins describe. This module is imported only for a project that has some."""

from collections import Counter
from functools import cached_property
from typing import NamedTuple

from sayso.documents.checking.sections import SectionedDocument
from sayso.documents.checking.spec_comparison import SpecComparison
from sayso.documents.checking.spec_tests import ProjectTests
from sayso.documents.knowledge.document import Document
from sayso.project.project import Project
from sayso.symbols import pins
from sayso.symbols.model import Symbol
from sayso.symbols.sources import SourceFiles, UnparsedFile
from sayso.symbols.specified import SpecifiedCode


class ResolvedPin(NamedTuple):
    """A document's pin, with the symbols that it names in the code."""

    document: Document
    pin: pins.Pin
    symbols: list[Symbol]  # empty if the definition is gone


class DescribedCode:
    """The code that a project's specs and pins describe.

    Code that cannot be read is counted in `unchecked`, and the reason is added to `obstacles`.
    """

    def __init__(
        self,
        project: Project,
        *,
        specs: list[SectionedDocument],
        documents_with_pins: list[Document],
        unchecked: Counter[str],
        obstacles: set[str],
    ) -> None:
        self._specs = specs
        self._documents_with_pins = documents_with_pins
        self._unchecked = unchecked
        self._obstacles = obstacles
        self._sources = SourceFiles.in_working_tree(project)
        self.tests = ProjectTests(project, self._sources)
        self.definitions = pins.DefinitionFinder(self._sources)

    @cached_property
    def spec_comparisons(self) -> list[SpecComparison]:
        """Each spec compared with its code, unless all of that code is in languages that Sayso does not read."""
        comparisons = []
        for spec in self._specs:
            if not spec.document.scope:
                continue
            code = SpecifiedCode(self._sources, spec.document.scope)
            for file in code.surface.unparsed:
                self._note_unparsed(file)
            files_in_other_languages = sum(code.surface.not_covered.values())
            if files_in_other_languages:
                self._unchecked["other-language"] += files_in_other_languages
            if code.surface.entries or not files_in_other_languages:
                comparisons.append(SpecComparison(spec, code))
        return comparisons

    @cached_property
    def resolved_pins(self) -> list[ResolvedPin]:
        """Every well-formed pin, except those into a file that cannot be parsed."""
        resolved = []
        for document in self._documents_with_pins:
            for written in document.items("pins"):
                pin = pins.parse_pin(written)
                if pin is None:
                    continue
                symbols = self.definitions.find(pin.path, pin.name)
                if isinstance(symbols, UnparsedFile):
                    self._note_unparsed(symbols)
                else:
                    resolved.append(ResolvedPin(document=document, pin=pin, symbols=symbols))
        self._sources.parse_cache.save()
        return resolved

    def _note_unparsed(self, file: UnparsedFile) -> None:
        if file.lacks_parser:
            self._unchecked["no-parser"] += 1
            self._obstacles.add(f"Specs and pins need the extra `code`. {file.fix}")
        else:
            self._unchecked["unparsed-code"] += 1
            self._obstacles.add(f"{file}. {file.fix}")
