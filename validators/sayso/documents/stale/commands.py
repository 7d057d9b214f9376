"""Judging the targets of make and just, and the scripts of packages."""

import re
from fnmatch import fnmatchcase
from functools import cache

from sayso.base.paths import basename, child, is_within, parent
from sayso.documents.stale import past
from sayso.documents.stale.inquiry import Inquiry, joined
from sayso.documents.stale.manifests import RUNNERS, Runner, package_json
from sayso.documents.stale.records import Citation, Cited, Fate
from sayso.documents.stale.timeline import Change

# Any project may have these, so in a guide they are the reader's own.
_CONVENTIONAL = ("build", "dev", "start", "test", "deploy", "lint", "preview", "serve", "install", "format", "clean")
_SETTINGS = re.compile(r"local|env|config|override|custom|user")
_LINES_NEARBY = 15
_INCLUDE = re.compile(rb"^[-s]?(?:include|import\??) +(.+)", re.MULTILINE)


def judge_commands(inquiry: Inquiry, citations: list[Cited]) -> None:
    """Report the cited targets and scripts that are gone."""
    judge = _CommandJudge(inquiry)
    for cited in citations:
        judge.judge(cited)


class _CommandJudge:
    """Looks for commands in the files that declare them, as those are and as they were."""

    def __init__(self, inquiry: Inquiry) -> None:
        self._inquiry = inquiry
        self._history = inquiry.history
        self._present = inquiry.present
        self._content = cache(inquiry.present.read)
        self._old_content = cache(inquiry.history.read)
        self._runs = cache(self._file_runs)
        self._files_now = cache(self._list_files)
        self._removal = cache(self._find_removal)

    def judge(self, cited: Cited) -> None:
        """Report a command if it is gone from the files that it would be looked for in."""
        citation = cited.citation
        runner = RUNNERS[citation.qualifier]
        files = self._files_for(cited, runner)
        if not files or any(self._runs(runner, file, citation.name) for file in files):
            return
        if any(not self._present.has(file) and self._present.is_left_out(file) for file in files):
            return
        for file in files:
            removal = self._removal(runner, file, citation.name)
            if removal:
                if self._is_meant(cited, runner, removal):
                    self._inquiry.report(cited, self._fate(runner, citation.name, removal))
                return
        self._inquiry.pass_over_if_incomplete(cited, files.__contains__)

    def _files_for(self, cited: Cited, runner: Runner) -> list[str]:
        """Return the files in which a command may be declared, nearest first. They need not exist now."""
        citation = cited.citation
        if citation.workspaces:
            selected = [file for file in self._files_now(runner) if _selects(citation, file, self._content(file))]
            return selected or self._former_workspaces(citation, runner)
        starts = self._inquiry.starts(cited)
        if citation.folder:
            starts = self._where_it_runs(citation, runner, starts)
        files = [child(start, name) for start in starts for name in runner.file_names]
        for file in files:
            if runner.included_suffix and self._present.has(file):
                files += [included for included in self._included_by(runner, file) if included not in files]
        return files

    def _where_it_runs(self, citation: Citation, runner: Runner, folders: list[str]) -> list[str]:
        """Return the first of the folders that has or had the runner's file. All but make also look above."""
        looks_above = citation.qualifier != "make"
        for folder in folders:
            files = [child(folder, name) for name in runner.file_names]
            if any(map(self._present.has, files)):
                return [folder]
            if looks_above and folder and self._present.has(folder):
                return self._where_it_runs(citation, runner, [parent(folder)])
            if any(map(self._history.changes, files)):
                return [folder]
        return []

    def _former_workspaces(self, citation: Citation, runner: Runner) -> list[str]:
        """Return the files of the packages that a command selected, and that are gone."""
        files = []
        for file in filter(runner.reads, self._history.paths):
            versions = [change.new_blob for change in self._history.changes(file) if change.new_blob]
            is_gone = bool(versions) and not self._present.has(file)
            if is_gone and _selects(citation, file, self._old_content(versions[-1])):
                files.append(file)
        return files

    def _included_by(self, runner: Runner, file: str) -> list[str]:
        included = []
        for name in b" ".join(_INCLUDE.findall(self._content(file))).decode(errors="replace").split():
            if "$" in name or "*" in name:
                included += [path for path in self._files_now(runner) if basename(path) not in runner.file_names]
            path = joined(parent(file), name.strip("'\")"))
            if path and "*" in path:
                included += [other for other in self._present.files if fnmatchcase(other, path)]
            elif path:
                included.append(path)
        return included

    def _list_files(self, runner: Runner) -> list[str]:
        return [path for path in self._present.files if runner.reads(path)]

    def _file_runs(self, runner: Runner, file: str, name: str) -> bool:
        content = self._content(file)
        return name in runner.commands(content) or runner.may_run(content, name)

    def _is_meant(self, cited: Cited, runner: Runner, removal: Change) -> bool:
        """Return whether the author meant the command that this file had."""
        citation = cited.citation
        folder = parent(removal.path)
        if citation.qualifier == "make" and self._present.has(child(folder, citation.name)) and "." in citation.name:
            return False
        if self._includes_what_is_made(runner, removal.path):
            return False
        if citation.folder or citation.workspaces:
            return True
        is_beside = folder == parent(cited.document)
        is_conventional = citation.name in _CONVENTIONAL
        is_on_site = self._inquiry.is_on_a_site(cited)
        if is_conventional and is_on_site and not past.is_for_contributors(cited.document):
            return False
        # The text may have sent the reader to another package in words.
        lines = self._inquiry.lines_of(cited.document)
        nearby = "\n".join(lines[max(citation.line - _LINES_NEARBY, 0) : citation.line + 1])
        for file in self._files_now(runner):
            if citation.name in runner.commands(self._content(file)):
                if citation.qualifier == "yarn" and ":" in citation.name and self._present.has(".yarnrc.yml"):
                    return False  # since version 2, yarn finds such a script in any workspace
                is_named = basename(parent(file)) in nearby
                if is_named or (not is_beside and is_within(file, parent(cited.document))):
                    return False
        if self._inquiry.may_be_absent(cited) or is_on_site or (is_conventional and not is_beside):
            version = self._history.version_at(removal.path, self._inquiry.first_cited(cited))
            return version is not None and self._declares(runner, version.new_blob, citation.name)
        return True

    def _includes_what_is_made(self, runner: Runner, file: str) -> bool:
        """Return whether a file brings in one that only a build has, which may declare any command."""
        included = self._included_by(runner, file) if runner.included_suffix else []
        absent = [path for path in included if runner.reads(path) and not self._present.has(path)]
        # Settings of one's own machine are optional, and declare none.
        return bool(self._inquiry.made_or_left_out([path for path in absent if not _SETTINGS.search(path)]))

    def _declares(self, runner: Runner, blob: str, name: str) -> bool:
        content = self._old_content(blob)
        return name.encode() in content and name in runner.commands(content)

    def _find_removal(self, runner: Runner, file: str, name: str) -> Change | None:
        """Return the last change that took a command out of a file."""
        history = self._history
        changes = history.changes(file)
        if not changes:
            return None
        committed = history.committed.get(file, "")
        if self._declares(runner, committed, name):
            return Change(moment=history.now, path=file, old_blob=committed, new_blob="")

        key = f"command {runner.file_names[0]} {file} {name}"
        searched_to, found = history.progress(key)
        unsearched = history.unsearched(searched_to)
        for change in reversed(changes):
            if change == found:
                break
            if unsearched is not None and change.moment not in unsearched:
                continue
            if self._declares(runner, change.old_blob, name) and not self._declares(runner, change.new_blob, name):
                found = change
                break
        history.note_progress(key, found)
        return found

    def _fate(self, runner: Runner, name: str, removal: Change) -> Fate:
        """A command was renamed if the same change brought in exactly one with the same body."""
        if not self._history.shows(removal):
            return Fate(file=removal.path)
        fate = self._history.fate(removal.path, removal.moment)
        old = runner.commands(self._old_content(removal.old_blob))
        now = runner.commands(self._content(removal.path))
        new = now if fate.is_uncommitted else runner.commands(self._old_content(removal.new_blob))
        body = old[name].strip()
        successors = [other for other in new if other not in old and new[other].strip() == body]
        if not body or len(successors) != 1 or successors[0] not in now:
            return fate
        # `npm test` has no such short form for another name.
        is_certain = name not in ("test", "start", "stop", "restart") or runner.included_suffix is not None
        is_plain = bool(re.fullmatch(r"[\w:./-]+", successors[0]))
        return fate._replace(successor=successors[0], is_certain=is_certain and is_plain)


def _selects(citation: Citation, file: str, content: bytes) -> bool:
    """Return whether a command's choice of workspaces takes in the package with this file."""
    name = str((package_json(content) or {}).get("name", ""))
    for selector in citation.workspaces.split():
        pattern = selector.removeprefix("...").removesuffix("...").strip("^{}").removeprefix("./").rstrip("/")
        if any(fnmatchcase(candidate, pattern) for candidate in (name, basename(name), parent(file))):
            return True
    return False
