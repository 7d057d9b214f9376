"""Read-only tools over the same core as the commands. Each call sees the files as they are then.

A tool imports what only it needs, so that the server lists its tools sooner.
"""

from pathlib import Path
from typing import Annotated, Any

from mcp.server.mcpserver.exceptions import ToolError
from pydantic import Field

from sayso import git
from sayso.base import config, json_output
from sayso.documents.knowledge import ownership
from sayso.documents.routing import reading, router
from sayso.git.repository import Repository
from sayso.project.project import Project
from sayso.workspaces import inventory

_TASK_DESCRIPTION = (
    "The task, then twice more as the documentation would say it: "
    "the feature's name, its options, abbreviations spelt out."
)
_MOST_FINDINGS = 60  # clients cut long answers

Answer = dict[str, Any]


def _omit_default(schema: dict[str, Any]) -> None:
    """An empty default tells the agent nothing, and would cost tokens in each of its requests."""
    schema.pop("default", None)


Worktree = Annotated[str, Field(description="Its folder or branch.", json_schema_extra=_omit_default)]
Paths = Annotated[tuple[str, ...], Field(description="From the project's root.", json_schema_extra=_omit_default)]


class Tools:
    """The server's tools. Clients show the docstring of each to the agent, as its description."""

    def __init__(self, folder: Path) -> None:
        self._top = git.find_top(folder.resolve())
        self._root = config.find_root(folder.resolve(), self._top)

    def route(
        self,
        task: Annotated[str, Field(description=_TASK_DESCRIPTION)],
        paths: Paths = (),
        budget: Annotated[
            int, Field(description="Tokens to spend on quoted text.", ge=0, le=15_000)
        ] = router.DEFAULT_BUDGET,
        history: Annotated[bool, Field(description="Also show superseded documents.")] = False,
        worktree: Worktree = "",
    ) -> Answer:
        """Find the current documents and sections that govern a task, best first.

        Give the files that it touches as `paths`. Canonical documents hold; drafts and historical ones do not.
        `weak`: nothing really matches. `amended_by`, `maybe_changed_by`: read those too, and the later one wins.
        `stale`: names gone from the code. `further`: more titles, for `read_section`.
        """
        route = router.route(self._project(worktree), task, paths=paths, budget=budget, history=history)
        return json_output.document(route)

    def read_section(
        self,
        path: Annotated[str, Field(description="As `route` names it.")],
        heading: Annotated[str, Field(description="By default, all.", json_schema_extra=_omit_default)] = "",
        worktree: Worktree = "",
    ) -> Answer:
        """Read a section verbatim, with its document's role, later changes and headings."""
        return json_output.document(reading.read_excerpt(self._project(worktree), path, heading))

    def owner(
        self, subject: Annotated[str, Field(description="A topic, a document or a code path.")], worktree: Worktree = ""
    ) -> Answer:
        """Say where a rule must be changed, whom to ask, and what relies on it."""
        return json_output.document(ownership.owner(self._project(worktree), subject))

    def check(self, paths: Paths = (), worktree: Worktree = "") -> Answer:
        """Find broken links, front matter, roles and specs, with repairs. It never judges truth.

        `paths` keeps the findings in, or caused by, those files. Findings with one `cause` have one repair.
        If there are `blind_spots`, say so, and do not report that there are no faults.
        Fixtures and vendored code are `spared` unless in `paths`.
        """
        from sayso.documents.checking.run import check

        report = check(self._project(worktree), paths)
        shown = report.findings[:_MOST_FINDINGS]
        answer = json_output.document(report._replace(findings=shown))
        return answer | {"holds": report.holds(), "left_out": len(report.findings) - len(shown)}

    def consolidation_report(self, worktree: Worktree = "") -> Answer:
        """Say which branches are in the remote's main, and why each may go or must stay."""
        from sayso.workspaces import consolidating
        from sayso.workspaces.judging import ConsolidationRequest

        project = self._project(worktree)
        report = consolidating.report(Repository(project.root), ConsolidationRequest(project.config.consolidate))
        return json_output.document(report)

    def evidence_status(self, worktree: Worktree = "") -> Answer:
        """Say whether each check has passed on exactly these files. `sayso verify` runs them."""
        from sayso.evidence.verify import Checks, select_checks

        project = self._project(worktree)
        checks = Checks(Repository(project.root), project.root, select_checks(project.config.checks))
        return json_output.document(checks.status())

    def _project(self, worktree: str) -> Project:
        return Project.rooted_at(self.root_of(worktree))

    def root_of(self, worktree: str) -> Path:
        """Return the project's root in the worktree that has this branch or folder. No other folder is ever read."""
        folder = (self._root / worktree).resolve()
        if folder == self._root:
            return self._root
        if not self._top:
            raise _no_such_worktree(worktree, known=[])
        trees = inventory.take_inventory(Repository(self._root)).worktrees
        candidates = [tree for tree in trees if tree.branch == worktree]
        if not candidates and folder.is_dir():
            candidates = [tree for tree in trees if tree.path.resolve() == git.find_top(folder)]
        for tree in candidates:
            root = (tree.path / self._root.relative_to(self._top)).resolve()
            if root.is_dir() and root.is_relative_to(tree.path.resolve()):
                return root
        raise _no_such_worktree(worktree, known=[tree.path for tree in trees])


def _no_such_worktree(worktree: str, known: list[Path]) -> ToolError:
    listing = ", ".join(str(path) for path in known) or "none"
    return ToolError(f"`{worktree}` is no worktree of this repository. It has: {listing}.")
