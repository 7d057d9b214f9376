"""What the modules for each kind of name share while they judge the citations of one project."""

import posixpath
from collections import Counter, defaultdict
from collections.abc import Callable
from functools import cache

from sayso.base.globs import Globs
from sayso.base.paths import parent
from sayso.documents.stale import sentences
from sayso.documents.stale.departures import Departures
from sayso.documents.stale.history import History
from sayso.documents.stale.premises import Trail
from sayso.documents.stale.present import Present
from sayso.documents.stale.records import Cited, Doubt, Fate, StaleName
from sayso.documents.stale.timeline import Change
from sayso.project.project import Project


class Inquiry:
    """The past and the present of one repository, and the verdicts so far. Paths are from its top."""

    def __init__(self, project: Project, history: History) -> None:
        self.project = project
        self.history = history
        self.present = Present(project, history)
        self.departures = Departures(history, self.present)
        # These are by document, from the project's root.
        self.stale: dict[str, list[StaleName]] = defaultdict(list)
        self.doubts: dict[str, Counter[str]] = defaultdict(Counter)
        self.judged_links: Counter[str] = Counter()  # the links to our own addresses
        self.clone_names: set[str] = set()  # asked about, and ours only if this checkout's folder has that name
        self.lines_of = cache(self._read_lines)

    def trail(self) -> Trail:
        """Return all that the verdicts so far rest on, beyond their documents."""
        gaps = self.history.gaps.digest if self.history.was_read else None
        return Trail(
            consulted=self.present.consulted,
            searched=self.present.searched,
            probed=self.present.probed,
            clone_names=self.clone_names,
            asked_what_is_left_out=self.present.was_asked_what_is_left_out,
            gaps=gaps,
            has_git_failed=self.history.has_failed,
        )

    def report(self, cited: Cited, fate: Fate) -> None:
        """Note that a cited name is gone, unless the document says so itself."""
        if not sentences.tells_of_change(self.lines_of(cited.document), cited.citation, fate.successor):
            document = self.project.tree.from_top(cited.document)
            self.stale[document].append(StaleName(document=document, citation=cited.citation, fate=fate))

    def sentence(self, cited: Cited) -> str:
        """Return the words around a citation. In a block there are none."""
        return sentences.sentence_around(self.lines_of(cited.document), cited.citation, only_its_cell=True)

    def may_be_absent(self, cited: Cited) -> bool:
        """Return whether the words around a name speak of making it, or of what is old or forbidden."""
        return sentences.allows_absence(self.sentence(cited))

    def is_on_a_site(self, cited: Cited) -> bool:
        """Return whether a citation is in a page of a site, whose readers mostly have projects of their own."""
        return self.project.renderers.of(self.project.tree.from_top(cited.document)).name != "github"

    def pass_over(self, cited: Cited, doubt: Doubt | None = None) -> None:
        """Note that a name was not found in history. It is unchecked if there is more history than was read."""
        doubt = self.history.doubt or doubt
        if doubt:
            self.doubts[self.project.tree.from_top(cited.document)][doubt.value] += 1

    def pass_over_if_incomplete(self, cited: Cited, is_needed: Callable[[str], bool]) -> None:
        """Note that a name is unchecked if the clone lacks commits, or old versions of a file that is needed."""
        self.pass_over(cited, Doubt.PARTIAL if self.history.lacks_content(is_needed) else None)

    def first_cited(self, cited: Cited) -> int:
        """Return the moment at which the name came into its document."""
        return self.history.first_cited(cited.document, cited.citation.name)

    def content_after(self, change: Change) -> bytes:
        """Return a file as a change left it, whether or not that is committed."""
        if change.moment >= self.history.now:
            return self.present.read(change.path)
        return self.history.read(change.new_blob)

    def content_before(self, path: str, moment: int) -> bytes:
        """Return a file as it was just before a moment."""
        if moment >= self.history.now:
            return self.history.read(self.history.committed.get(path, ""))
        version = self.history.version_at(path, moment - 1)
        return self.history.read(version.new_blob) if version else b""

    def starts(self, cited: Cited) -> list[str]:
        """Return the folders from which a citation may be meant, nearest first."""
        folder = cited.citation.folder
        if folder.startswith("<"):
            clone, _, folder = folder[1:].partition(">/")
            return [folder.rstrip("/")] if self._is_own_name(clone.lower()) else []
        starts = [parent(cited.document)]
        while starts[-1]:
            starts.append(parent(starts[-1]))
        if not folder:
            return starts
        entered = [joined(start, folder) for start in starts]
        first, _, rest = folder.partition("/")
        if self._is_own_name(first.lower()):
            entered.append(rest)
        return [path for path in entered if path is not None]

    def made_or_left_out(self, paths: list[str]) -> set[str]:
        """Return those of the missing paths that git ignores, that a build makes, or that are not checked out."""
        excused = set()
        generated = Globs(self.project.config.generated)
        for path in paths:
            own_path = self.project.tree.from_top(path)
            is_generated = generated.match(own_path) or generated.match(f"{own_path}/")
            if is_generated or self.present.is_meant_to_be_absent(path):
                excused.add(path)
        return excused

    def _read_lines(self, document: str) -> list[str]:
        return self.project.text_or_nothing(self.project.tree.from_top(document)).split("\n")

    def _is_own_name(self, name: str) -> bool:
        """Return whether a clone of this repository gets this name."""
        if name in self.history.checkout.repository_names:
            return True
        self.clone_names.add(name)
        return name == self.history.top.name.lower()


def joined(folder: str, path: str) -> str | None:
    """Return where a path leads from a folder, or None if that is outside the repository."""
    result = posixpath.normpath(posixpath.join(folder, path))
    if result.startswith(("../", "/")) or result == "..":
        return None
    return "" if result == "." else result
