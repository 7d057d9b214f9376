"""What the rules look at. Each part is worked out once, when a rule first asks for it."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from sayso import git
from sayso.base.findings import Finding
from sayso.documents.checking.sections import Outlined
from sayso.documents.checking.suppressing import Suppressions
from sayso.documents.instructions import instructions, skills
from sayso.documents.knowledge.base import Knowledge
from sayso.documents.knowledge.document import Document
from sayso.documents.knowledge.vocabulary import Role
from sayso.documents.links.audit import Audit
from sayso.documents.links.hints import RECENT_COMMITS
from sayso.documents.links.references import Links
from sayso.markdown.outline import sections
from sayso.markdown.page import DefectKind, Page
from sayso.project.project import Project
from sayso.rules.catalogue import levels, rules

if TYPE_CHECKING:
    from sayso.documents.checking.role_schema import Fault
    from sayso.documents.checking.spec_code import Code
    from sayso.documents.upstream.compare import Selection, Upstream
    from sayso.evidence.ledger.record import Record


class Survey:
    def __init__(
        self,
        project: Project,
        command: str = "check",
        *,
        all_history: bool = False,
        selection: "Selection | None" = None,
    ) -> None:
        self.project = project
        self.links = Links(project)
        self.knowledge = Knowledge(project)
        self.suppressions = Suppressions(project)
        self.levels = {
            name: level if rules()[name].command == command else "off" for name, level in levels(project.config).items()
        }
        self.switched_off = {name for name, level in self.levels.items() if level == "off"}
        self.unchecked: Counter[str] = Counter()  # what rules pass over, by reason
        self.obstacles: set[str] = set()  # what kept a check that the team asked for from running
        self._outlined: dict[str, list[Outlined]] = {}
        self._all_history, self._selection = all_history, selection

    @cached_property
    def audit(self) -> Audit:
        return Audit(self.links, None if self._all_history else RECENT_COMMITS)

    @cached_property
    def upstream(self) -> "Upstream":
        from sayso.documents.upstream.compare import Selection, Upstream

        return Upstream(self.knowledge, self._selection or Selection())

    @cached_property
    def governed(self) -> dict[str, Page]:
        return {path: self.project.pages[path] for path in self.knowledge.governed}

    @cached_property
    def unparsed(self) -> dict[str, str]:
        """The text of each governed document whose front matter cannot be read. It may hold what seems missing."""
        paths = (path for path, found in self.knowledge.governed.items() if found.declared is Role.UNKNOWN)
        return {path: self.project.text_or_nothing(path)[:2000] for path in paths}

    @cached_property
    def schema_faults(self) -> "list[Fault]":
        if not self.knowledge.governed:
            return []
        from sayso.documents.checking.role_schema import faults

        return list(faults(self.knowledge.governed.values()))

    @cached_property
    def skills(self) -> list[skills.Skill]:
        return list(skills.skills(self.project))

    @cached_property
    def mentions(self) -> list[instructions.Mention]:
        return list(instructions.mentions(self.project))

    @cached_property
    def records(self) -> "list[Record]":
        """The ledger's. Outside a repository there are none."""
        from sayso.evidence.ledger.notes import Ledger
        from sayso.git.repository import Repository

        return Ledger(Repository(self.project.root)).read().records if git.find_top(self.project.root) else []

    @cached_property
    def pinning(self) -> list[Document]:
        pages = self.project.pages.remarkable
        return [Document.of(path, page) for path, page in pages.items() if "pins" in map(str.lower, page.meta)]

    @cached_property
    def code(self) -> "Code":
        from sayso.documents.checking.spec_code import Code

        return Code(self.project, self.of_kind("spec"), self.pinning, self.unchecked, self.obstacles)

    def of_kind(self, kind: str) -> list[Outlined]:
        """The plans, reports or specs. Other tools have a `kind` too, so one that is not governed needs a role."""
        if kind not in self._outlined:
            pages = self.project.pages.remarkable
            found = (Document.of(path, page) for path, page in pages.items() if "kind" in map(str.lower, page.meta))
            self._outlined[kind] = [
                Outlined(document, sections(self.project.text_or_nothing(document.path)))
                for document in found
                if document.text("kind").lower() == kind and (document.declared or document.path in self.governed)
            ]
        return self._outlined[kind]

    def defects(self, kind: DefectKind) -> Iterator[Finding]:
        for path, page in self.project.pages.remarkable.items():
            for defect in page.defects:
                if defect.kind == kind:
                    yield Finding(path, defect.line, 1, defect.message, defect.fix)
