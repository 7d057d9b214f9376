"""The context that every rule for documents receives."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from sayso import git
from sayso.base.config import DEFAULT_KB
from sayso.base.findings import Finding
from sayso.documents.checking.causes import LinkCauses
from sayso.documents.checking.sparing import Sparing
from sayso.documents.checking.suppressing import SuppressionTracker
from sayso.documents.instructions.mentions import PathMention, find_mentions, is_dead_path
from sayso.documents.instructions.skills import Skill, find_skills
from sayso.documents.links.audit import LinkAudit
from sayso.documents.links.hints import RECENT_COMMITS
from sayso.documents.links.references import ProjectLinks
from sayso.documents.stale.records import NOTHING_STALE, Doubt, StaleReport
from sayso.markdown.page import DefectKind, Page
from sayso.project.project import Project
from sayso.rules.catalogue import all_rules, families_of, rule_levels

if TYPE_CHECKING:
    from sayso.documents.checking.role_schema import RoleSchemaFault
    from sayso.documents.checking.sections import SectionedDocument
    from sayso.documents.checking.spec_code import DescribedCode
    from sayso.documents.knowledge.base import KnowledgeBase
    from sayso.documents.knowledge.document import Document
    from sayso.documents.upstream.compare import RuleSelection, UpstreamComparison
    from sayso.evidence.ledger.record import Record

# How many characters at the start of a document are taken for its front matter, when that does not parse.
_UNPARSED_LENGTH = 2000
# The families of rules that have nothing to say about most projects.
_FOR_GOVERNED_DOCUMENTS = ("role", "owner", "topic", "supersession")
_KINDS_OF_DOCUMENT = ("plan", "report", "spec")


class CheckContext:
    """Everything that the rules look at during one run.

    Each part is worked out once, when a rule first asks for it. The parts that most runs never need also import
    their modules only then, to keep start-up quick.
    """

    def __init__(
        self,
        project: Project,
        command: str = "check",
        *,
        scope: Sequence[str] = (),
        all_history: bool = False,
        selection: "RuleSelection | None" = None,
    ) -> None:
        """Prepare a run of the rules that belong to `command`.

        `scope` holds the paths that the user named, if any.
        `all_history` looks for renamed files in every commit, and not only in the recent ones.
        `selection` narrows which consumed rules are compared.
        """
        self.project = project
        self.scope = scope
        self.links = ProjectLinks(project)
        self.suppressions = SuppressionTracker(project)
        self._command = command
        self.unchecked: Counter[str] = Counter()  # what the rules pass over, by reason
        self.obstacles: set[str] = set()  # what kept a check that the team asked for from running
        self._all_history = all_history
        self._selection = selection
        self._documents_by_kind: dict[str, list[SectionedDocument]] = {}
        # The families that have something to look at here, and the level of each of their rules that is to run.
        self.families = [family for family in families_of(command) if self._has_subject(family)]
        levels = rule_levels(project.config, self.families)
        self.levels = {name: level for name, level in levels.items() if level != "off"}

    @cached_property
    def knowledge(self) -> "KnowledgeBase":
        """The roles of the documents, and the relations between them."""
        from sayso.documents.knowledge.base import KnowledgeBase

        return KnowledgeBase(self.project)

    @cached_property
    def governed(self) -> "dict[str, Document]":
        """The governed documents, by path. Most projects have no folder for them, and need no knowledge base."""
        if not self.project.config.kb and not self.project.tree.is_folder(DEFAULT_KB):
            return {}
        return self.knowledge.governed

    @cached_property
    def historical(self) -> set[str]:
        """The governed documents that are kept only as history."""
        if not self.governed:
            return set()
        from sayso.documents.knowledge.vocabulary import Role

        return self.governed.keys() & self.knowledge.paths_with_role(Role.HISTORICAL)

    @cached_property
    def sparing(self) -> Sparing:
        """The fixtures, vendored code and other files whose findings are left out."""
        return Sparing(self.project, self.governed, self.scope)

    @cached_property
    def link_audit(self) -> LinkAudit:
        """The broken links, and the numbers of checked and unchecked ones."""
        commits = None if self._all_history else RECENT_COMMITS
        return LinkAudit(self.links, commits, uncounted=self.sparing.documents)

    @cached_property
    def causes(self) -> LinkCauses:
        """What the broken links have in common."""
        return LinkCauses(self.links, self.link_audit)

    @cached_property
    def upstream(self) -> "UpstreamComparison":
        """The rules that are consumed from source projects. Asking for them may fetch."""
        from sayso.documents.upstream.compare import RuleSelection, UpstreamComparison

        return UpstreamComparison(self.knowledge, self._selection or RuleSelection())

    @cached_property
    def governed_pages(self) -> dict[str, Page]:
        """The page of each governed document, by path."""
        return {path: self.project.pages[path] for path in self.governed}

    @cached_property
    def unparsed_front_matter(self) -> dict[str, str]:
        """The start of each governed document whose front matter cannot be read. It may hold what seems missing."""
        from sayso.documents.knowledge.vocabulary import Role

        return {
            path: self.project.text_or_nothing(path)[:_UNPARSED_LENGTH]
            for path, document in self.governed.items()
            if document.declared_role is Role.UNKNOWN
        }

    @cached_property
    def schema_faults(self) -> "list[RoleSchemaFault]":
        """The ways in which governed documents fail Sayso's schema for front matter."""
        if not self.governed:
            return []
        from sayso.documents.checking.role_schema import find_role_schema_faults

        return list(find_role_schema_faults(self.governed.values()))

    @cached_property
    def skills(self) -> list[Skill]:
        """The project's skills."""
        return list(find_skills(self.project))

    @cached_property
    def mentions(self) -> list[PathMention]:
        """The paths that agents' instructions and skills name or import."""
        return list(find_mentions(self.project))

    @cached_property
    def dead_paths(self) -> list[PathMention]:
        """The paths in agents' instructions and skills that should exist, and do not."""
        return [mention for mention in self.mentions if is_dead_path(self.project.tree, mention)]

    @cached_property
    def stale(self) -> StaleReport:
        """The names that the repository once had. There are none if no rule asks for them."""
        if not any(name.startswith("stale/") for name in self.levels):
            return NOTHING_STALE
        from sayso.documents.stale.audit import find_stale_names

        return find_stale_names(self.project)

    @cached_property
    def dormant_rules(self) -> set[str]:
        """The rules that cannot show whether a suppression is still needed: they did not run, or saw too little."""
        levels = rule_levels(self.project.config, families_of(self._command))
        switched_off = {name for name in all_rules() if levels.get(name, "off") == "off"}
        if self.stale.unchecked.keys() <= {Doubt.LONG_HISTORY}:
            return switched_off
        return switched_off | {name for name in self.levels if name.startswith("stale/")}

    @cached_property
    def ledger_records(self) -> "list[Record]":
        """The records of the ledger. Outside a repository there are none."""
        from sayso.evidence.ledger.notes import Ledger
        from sayso.git.repository import Repository

        if not git.find_top(self.project.root):
            return []
        ledger = Ledger(Repository(self.project.root))
        return ledger.read().records

    @cached_property
    def documents_with_pins(self) -> "list[Document]":
        """The documents that pin definitions in the code."""
        return list(self._documents_with_key("pins"))

    @cached_property
    def code(self) -> "DescribedCode":
        """The code that the specs and the pins describe."""
        from sayso.documents.checking.spec_code import DescribedCode

        return DescribedCode(
            self.project,
            specs=self.documents_of_kind("spec"),
            documents_with_pins=self.documents_with_pins,
            unchecked=self.unchecked,
            obstacles=self.obstacles,
        )

    def documents_of_kind(self, kind: str) -> "list[SectionedDocument]":
        """Return the plans, the reports or the specs."""
        if kind not in self._documents_by_kind:
            self._documents_by_kind[kind] = list(self._read_documents_of_kind(kind))
        return self._documents_by_kind[kind]

    def defect_findings(self, kind: DefectKind) -> Iterator[Finding]:
        """Yield a finding for each defect of this kind that was noticed when the pages were parsed."""
        for path, page in self.project.pages.remarkable.items():
            for defect in page.defects:
                if defect.kind == kind:
                    yield Finding(path=path, line=defect.line, column=1, message=defect.message, fix=defect.fix)

    def _has_subject(self, family: str) -> bool:
        """Return whether the project has anything that a family of rules is about. If not, those are never loaded."""
        if family in _FOR_GOVERNED_DOCUMENTS:
            return bool(self.project.config.kb or self.governed)
        if family in _KINDS_OF_DOCUMENT:
            return bool(self.documents_of_kind(family))
        if family == "pin":
            return bool(self.documents_with_pins)
        return True

    def _read_documents_of_kind(self, kind: str) -> "Iterator[SectionedDocument]":
        for document in self._documents_with_key("kind"):
            from sayso.documents.checking.sections import SectionedDocument
            from sayso.markdown.outline import read_sections

            if document.text("kind").lower() != kind:
                continue
            # Other tools have a `kind` too, so a document that is not governed needs a role.
            if document.declared_role or document.path in self.governed_pages:
                text = self.project.text_or_nothing(document.path)
                yield SectionedDocument(document, read_sections(text))

    def _documents_with_key(self, key: str) -> "Iterator[Document]":
        for path, page in self.project.pages.remarkable.items():
            if key in map(str.lower, page.meta):
                from sayso.documents.knowledge.document import Document

                yield Document.of(path, page)
