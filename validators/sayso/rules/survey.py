"""What the rules look at. Each part is worked out once, when a rule first asks for it."""

from collections.abc import Iterator
from functools import cached_property

from sayso.findings import Finding
from sayso.links import Links
from sayso.links.audit import Audit
from sayso.links.hints import RECENT_COMMITS
from sayso.markdown.page import DefectKind, Page
from sayso.paths import is_within
from sayso.project import Project
from sayso.rules.catalogue import levels
from sayso.rules.suppressions import Suppressions
from sayso.skillset import instructions, skills


class Survey:
    def __init__(self, project: Project, *, all_history: bool = False) -> None:
        self.project = project
        self.links = Links(project)
        self.audit = Audit(self.links, None if all_history else RECENT_COMMITS)
        self.suppressions = Suppressions(project)
        self.levels = levels(project.config)
        self.switched_off = {name for name, level in self.levels.items() if level == "off"}

    @cached_property
    def governed(self) -> dict[str, Page]:
        pages, folders = self.project.pages, self.project.config.kb
        if folders is None:
            declared = any("role" in pages[path].meta for path in pages if path.startswith("kb/"))
            folders = ("kb",) if declared else ()
        return {path: pages[path] for folder in folders for path in pages if is_within(path, folder)}

    @cached_property
    def skills(self) -> list[skills.Skill]:
        return list(skills.skills(self.project))

    @cached_property
    def mentions(self) -> list[instructions.Mention]:
        names = tuple(f"/{name}" for name in (*instructions.IMPORTING, skills.FILE_NAME, "copilot-instructions.md"))
        pages = self.project.pages
        files = [path for path in pages if f"/{path}".endswith(names) and pages.is_readable(path)]
        return list(instructions.mentions(self.project, files)) if files else []

    def defects(self, kind: DefectKind) -> Iterator[Finding]:
        for path, page in self.project.pages.remarkable.items():
            for defect in page.defects:
                if defect.kind == kind:
                    yield Finding(path, defect.line, 1, defect.message, defect.fix)
