"""What an agent should hear before it stops: the faults that it brought in, and evidence that it lacks."""

import os
import re
from collections.abc import Iterator

from sayso.agents.hooks.session import Session
from sayso.base.findings import Finding, Severity
from sayso.base.wording import counted
from sayso.documents.checking import run as rules
from sayso.evidence.verify import Checks, Status
from sayso.git.objects import Version, read_all
from sayso.git.repository import Repository
from sayso.git.snapshot import Snapshot
from sayso.project.project import Project

_MOST_TOLD = 8
_FRONT_MATTER = re.compile(r"(?s)---\n.*?\n---")

Before = dict[str, list[str]]  # the lines that each changed file had


def objections(project: Project, session: Session) -> str:
    repository = Repository(project.root) if project.tree.repository else None
    before, tree = _changes(project, repository, session) if repository else (_touched(project, session), "")
    session.note(is_working=False)
    faults = session.untold(dict(_faults(project, before))) if before != {} and project.documents else []
    lines = [f"`sayso check` has {counted(len(faults), 'new error')}:", *faults[:_MOST_TOLD]] if faults else []
    if repository and project.config.checks and (before != {} or "start" not in session.facts):
        _, checks = Checks(repository, project.root, project.config.checks).status()
        quiet = (Status.PASSED, *[Status.MISSING] * (before == {}))
        lacking = {
            f"{tree} {check.name}": f"{check.name} is {check.status}" for check in checks if check.status not in quiet
        }
        if untold := session.untold(lacking):
            lines.append(f"Evidence for these files: {', '.join(untold)}. `sayso verify` runs the checks.")
    return "\n".join([*lines, "Put this right, or say in your answer that it is open."]) if lines else ""


def _changes(project: Project, repository: Repository, session: Session) -> tuple[Before | None, str]:
    """Since the prompt. None if that cannot be known."""
    began = session.facts.get("began") or 0
    base = repository.resolve(f"{session.facts.get('start') or 'HEAD'}^{{tree}}")
    with Snapshot(repository) as snapshot:
        if not base:
            return _touched(project, session), snapshot.tree
        old = {project.tree.from_top(delta.old.path): delta.old for delta in snapshot.since(base)}
    old = {path: version for path, version in old.items() if _is_touched(project, path, began)}
    pages: dict[str, Version] = {
        path: version for path, version in old.items() if version.is_file and path in project.documents
    }
    texts = zip(pages, read_all(repository, [version.blob for version in pages.values()]), strict=True)
    lines = {path: text.decode("utf-8-sig", "replace").splitlines() for path, text in texts}
    return {path: lines.get(path, []) for path in old}, snapshot.tree


def _touched(project: Project, session: Session) -> Before | None:
    """With no commit to compare with, only the times of the files tell."""
    began = session.facts.get("began")
    return {path: [] for path in project.tree.files if _is_touched(project, path, began)} if began else None


def _is_touched(project: Project, path: str, since: float) -> bool:
    """Work that lay uncommitted before is not. A file that is gone has left its time on the folder."""
    file = project.root / path
    status = next(place for place in (file, *file.parents) if os.path.lexists(place)).lstat()
    return max(status.st_mtime, status.st_ctime) >= since


def _faults(project: Project, before: Before | None) -> Iterator[tuple[str, str]]:
    for found in rules.check(project).findings:
        if found.severity is Severity.ERROR and (before is None or _is_new(project, found, before)):
            text = " ".join(f"{found.path}:{found.line}: {found.message} {found.fix}".split())
            yield f"{found.path} {found.rule} {found.subject or found.message}", f"- {text[:300]}"


def _is_new(project: Project, found: Finding, before: Before) -> bool:
    """A link on a line that was there, to a file that has not changed, was broken before."""
    if any(path in before for path in (found.target, *(other.path for other in found.related))):
        return True
    if found.path not in before:
        return not found.rule.startswith("link/") and any(found.subject and found.subject in path for path in before)
    text = project.text_or_nothing(found.path)
    if (front := _FRONT_MATTER.match(text)) and found.line <= front[0].count("\n") + 1:
        return not "\n".join(before[found.path]).startswith(front[0])
    line = text.split("\n")[found.line - 1 : found.line]
    return not found.rule.startswith("link/") or not set(before[found.path]).issuperset(line)
