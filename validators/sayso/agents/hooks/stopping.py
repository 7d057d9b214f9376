"""What an agent should hear before it stops: errors that it brought in, names that it outdated, evidence it lacks."""

import os
import re
from collections.abc import Callable
from functools import cache, partial
from typing import NamedTuple

from sayso.agents.hooks.context import HookContext
from sayso.agents.hooks.session import Session
from sayso.base.findings import Finding, Severity
from sayso.base.paths import is_within
from sayso.base.wording import counted
from sayso.documents.checking.context import CheckContext
from sayso.documents.checking.run import build_report
from sayso.documents.stale.records import StaleName
from sayso.evidence.verify import Checks, CheckState
from sayso.git.objects import FileVersion, read_blobs
from sayso.git.repository import Repository
from sayso.git.snapshot import Snapshot
from sayso.project.project import Project

_MOST_ERRORS = 8
_LONGEST_ERROR = 300
_FRONT_MATTER = re.compile(r"---\n.*?\n---", re.DOTALL)

OldLines = dict[str, list[str]]  # for each changed file, the lines that it had, if it was a document


class _Turn(NamedTuple):
    """What the agent has done since the prompt."""

    changed: OldLines | None  # None if that cannot be known
    tree: str = ""  # git's id for the files as they are now
    commits: frozenset[str] = frozenset()  # those that the turn has made

    @property
    def changed_nothing(self) -> bool:
        return self.changed == {}


class _Edit(NamedTuple):
    """What the turn has done to one file."""

    front_matter_lines: int
    changes_front_matter: bool
    new_line_numbers: set[int]


def objections(context: HookContext) -> str:
    """Return what the agent should put right before it stops. Each objection is made once in a session."""
    project = Project(context.folder)
    session = context.session()
    if project.tree.repository:
        repository = Repository(project.root)
        turn = _turn_from_git(project, repository, session)
    else:
        repository = None
        turn = _Turn(_touched_files(project, session))
    session.note(is_working=False)
    lines = _new_findings(project, session, turn)
    if repository:
        lines += _lacking_evidence(project, repository, session, turn)
    if not lines:
        return ""
    return "\n".join([*lines, "Put this right, or say in your answer that it is open."])


def _turn_from_git(project: Project, repository: Repository, session: Session) -> _Turn:
    began = session.facts.get("began") or 0
    start = session.facts.get("start") or "HEAD"
    start_tree = repository.resolve(f"{start}^{{tree}}")
    with Snapshot(repository) as snapshot:
        if not start_tree:
            return _Turn(_touched_files(project, session), snapshot.tree)
        versions = {project.tree.from_top(delta.old.path): delta.old for delta in snapshot.changes_since(start_tree)}
    # Work that lay uncommitted before the prompt is not the agent's.
    touched = {path: version for path, version in versions.items() if _is_touched(project, path, began)}
    commits = frozenset(repository.lines("rev-list", "--ignore-missing", f"{start}..HEAD", "--"))
    return _Turn(_old_lines(project, repository, touched), snapshot.tree, commits)


def _old_lines(project: Project, repository: Repository, versions: dict[str, FileVersion]) -> OldLines:
    documents = [path for path, version in versions.items() if version.is_file and path in project.documents]
    contents = read_blobs(repository, [versions[path].blob for path in documents])
    lines: OldLines = {path: [] for path in versions}
    for path, content in zip(documents, contents, strict=True):
        lines[path] = content.decode("utf-8-sig", "replace").splitlines()
    return lines


def _touched_files(project: Project, session: Session) -> OldLines | None:
    """Return the changed files by their times alone, for when there is no commit to compare with."""
    began = session.facts.get("began")
    if not began:
        return None
    return {path: [] for path in project.tree.files if _is_touched(project, path, began)}


def _is_touched(project: Project, path: str, since: float) -> bool:
    """Return whether the file has changed since that time. A file that is gone has left its time on the folder."""
    file = project.root / path
    nearest = next(place for place in (file, *file.parents) if os.path.lexists(place))
    status = nearest.lstat()
    return max(status.st_mtime, status.st_ctime) >= since


def _new_findings(project: Project, session: Session, turn: _Turn) -> list[str]:
    if turn.changed_nothing or not project.documents:
        return []
    edit_of = cache(partial(_edit_of, project, turn.changed or {}))
    context = CheckContext(project)
    findings = build_report(context).findings
    stale_names = {(stale.document, stale.citation.line, stale.citation.name): stale for stale in context.stale.names}
    errors = []
    outdated = []
    for finding in findings:
        stale = stale_names.get((finding.path, finding.line, finding.subject))
        if stale and not finding.rule.startswith("link/"):
            if _is_newly_stale(project, stale, turn, edit_of):
                outdated.append(finding)
        elif finding.severity is Severity.ERROR and _is_new(finding, turn.changed, edit_of):
            errors.append(finding)
    return _untold(session, errors, "new error") + _untold(session, outdated, "new stale name")


def _untold(session: Session, findings: list[Finding], noun: str) -> list[str]:
    """Return a heading and a line for each of the findings that the session has not heard of."""
    texts = {}
    for finding in findings:
        key = f"{finding.path} {finding.rule} {finding.subject or finding.message}"
        text = " ".join(f"{finding.path}:{finding.line}: {finding.message} {finding.fix}".split())
        texts[key] = f"- {text[:_LONGEST_ERROR]}"
    untold = session.tell_once(texts)
    if not untold:
        return []
    return [f"`sayso check` has {counted(len(untold), noun)}:", *untold[:_MOST_ERRORS]]


def _is_newly_stale(project: Project, stale: StaleName, turn: _Turn, edit_of: Callable[[str], _Edit]) -> bool:
    """Return whether the turn took the name away, or wrote the line that cites it."""
    if turn.changed is None:
        return stale.fate.is_uncommitted
    if stale.document in turn.changed and stale.citation.line in edit_of(stale.document).new_line_numbers:
        return True
    home = project.tree.from_top(stale.fate.file)
    is_recent = stale.fate.is_uncommitted or stale.fate.commit in turn.commits
    return is_recent and any(is_within(path, home) for path in turn.changed)


def _edit_of(project: Project, changed: OldLines, path: str) -> _Edit:
    text = project.text_or_nothing(path)
    match = _FRONT_MATTER.match(text)
    front_matter = match[0] if match else ""
    old_lines = set(changed[path])
    return _Edit(
        front_matter_lines=front_matter.count("\n") + 1 if match else 0,
        changes_front_matter=not "\n".join(changed[path]).startswith(front_matter),
        new_line_numbers={number for number, line in enumerate(text.split("\n"), 1) if line not in old_lines},
    )


def _is_new(finding: Finding, changed: OldLines | None, edit_of: Callable[[str], _Edit]) -> bool:
    """Return whether the turn may have caused the finding."""
    if changed is None:
        return True
    if finding.target in changed or any(related.path in changed for related in finding.related):
        return True
    is_about_link = finding.rule.startswith("link/")
    if finding.path not in changed:
        if is_about_link or not finding.subject:
            return False
        return any(finding.subject in path for path in changed)

    edit = edit_of(finding.path)
    if edit.front_matter_lines and finding.line <= edit.front_matter_lines:
        return edit.changes_front_matter
    if not is_about_link:
        return True
    # A link on a line that was there, to a file that has not changed, was broken before.
    return finding.line in edit.new_line_numbers


def _lacking_evidence(project: Project, repository: Repository, session: Session, turn: _Turn) -> list[str]:
    has_seen_prompt = "start" in session.facts
    if not project.config.checks or (turn.changed_nothing and has_seen_prompt):
        return []
    acceptable = [CheckState.PASSED]
    if turn.changed_nothing:
        acceptable.append(CheckState.MISSING)
    _, results = Checks(repository, project.root, project.config.checks).status()
    lacking = {
        f"{turn.tree} {result.name}": f"{result.name} is {result.status}"
        for result in results
        if result.status not in acceptable
    }
    untold = session.tell_once(lacking)
    if not untold:
        return []
    return [f"Evidence for these files: {', '.join(untold)}. `sayso verify` runs the checks."]
