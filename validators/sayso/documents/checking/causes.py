"""What broken links have in common, and the one setting or repair that resolves all which share it."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import cache, cached_property
from json.encoder import encode_basestring as quoted

from sayso.base.findings import Cause
from sayso.base.paths import basename, child, is_markdown, parent, stem
from sayso.documents.links.audit import LinkAudit
from sayso.documents.links.hints import Hint, HintCause
from sayso.documents.links.references import ProjectLinks
from sayso.renderers.contract import Renderer
from sayso.renderers.targets import slug_skeleton
from sayso.renderers.verdicts import LinkProblem, LinkStyle, LinkVerdict, Reference

WRONG_SPELLING = Cause(
    message="Links differ from their files' names in letter case or Unicode form.",
    fix="Spell each as its file is named.",
)

_GLOB_SYNTAX = re.compile(r"[*?\[\]]")
_MOST_NAMES_IN_A_GLOB = 8
_MANY_ANCHORS = 5
# Looking up a member of an enum costs as much as calling a function, and these are needed for every finding.
_BY_NAME = LinkStyle.NAME
_ROOTED = LinkStyle.ROOTED


class LinkCauses:
    """Finds the cause that a broken link may share with others."""

    def __init__(self, links: ProjectLinks, audit: LinkAudit) -> None:
        self._audit = audit
        self._sites = links.sites
        self._tree = links.project.tree
        self._github = links.project.renderers.github
        # A large project has thousands of links into the same few places.
        self._absent_folder = cache(self._find_absent_folder)
        self._of_absent_folder = cache(self._find_cause_of_absent_folder)
        self._of_lone_file = cache(_missing_file)
        self._of_unknown_generator = cache(_unknown_generator)
        self._is_folder = cache(self._tree.is_folder)
        self._may_have_generator = cache(self._find_whether_may_have_generator)

    def of_missing_file(self, reference: Reference, hint: Hint | None) -> Cause | None:
        """Return the widest cause that fits: a move, an unknown generator, a missing folder, or just this file."""
        verdict = reference.verdict
        target = verdict.target
        if verdict.style is _BY_NAME:
            return None
        if target is None:
            return self._of_foreign_route(verdict.detail)
        if hint and hint.cause is HintCause.RENAMED:
            return _moved(target, hint.target)
        if self._is_written_as_route(verdict, target, hint) and self._may_have_generator(reference.page):
            return self._of_unknown_generator(_top_folder(reference.page))

        folder = self._absent_folder(parent(target))
        if not folder:
            return self._of_lone_file(verdict, hint.target if hint else None)
        likely_folder = parent(hint.target) if hint else None
        return self._of_absent_folder(folder, likely_folder, _rooted_prefix(reference.link.target, folder))

    def of_missing_anchor(self, reference: Reference, hint: Hint | None) -> Cause:
        """Return another renderer's way of spelling, or a rewriting of the page, or else just this anchor."""
        _, _, anchor = reference.link.target.partition("#")
        meant = hint.written.partition("#")[2] if hint else ""
        if hint and hint.cause is HintCause.CASE:
            return Cause(message="Anchors differ from their headings' in letter case.", fix="Change their case.")
        if hint and slug_skeleton(anchor) == slug_skeleton(meant):
            return _other_dialect(self._sites.of(reference.page).renderer)
        target = reference.verdict.target
        if not hint and len(self._lost_anchors[target]) >= _MANY_ANCHORS:
            return _rewritten(target)
        fix = "Restore the heading, or link to one that exists."
        if meant:
            fix = f"Did you mean `#{meant}`?"
        return Cause(message=f"{name_of_page(target)} has no anchor `#{anchor}`.", fix=fix)

    def of_unpublished(self, reference: Reference, hint: Hint | None) -> Cause:
        """Return what is true of every link whose target is unpublished for the same reason."""
        renderer = self._sites.of(reference.page).renderer
        message = (
            f"Links are dead on the built site{_in(renderer.folder)}: each one's target {reference.verdict.detail}."
        )
        fix = "Publish the targets, or link to their URLs in the repository."
        if hint:
            fix = "Link to the address at which the site serves each target."
        if hint and is_markdown(reference.link.target.partition("#")[0]):
            fix += f"\nOr set {renderer.title} up to rewrite links to Markdown files."
        return Cause(message=message, fix=fix)

    def of_build_output(self, targets: Iterable[str]) -> dict[str, Cause]:
        """Return, for each target that git ignores, a cause that it shares with its neighbours."""
        places = {target: self._absent_folder(parent(target)) or target for target in targets}
        names_by_folder = defaultdict(set)
        for target, place in places.items():
            name = _escaped(basename(place))
            names_by_folder[parent(place)].add(name if place == target else f"{name}/**")
        causes = {folder: _build_output(folder, names) for folder, names in names_by_folder.items()}
        return {target: causes[parent(place)] for target, place in places.items()}

    def _find_whether_may_have_generator(self, page: str) -> bool:
        """Return whether a page is read on GitHub, and lies in a folder that an unknown generator may publish."""
        if "/" not in page or page.startswith("."):
            return False
        return self._sites.of(page).renderer is self._github

    def _is_written_as_route(self, verdict: LinkVerdict, target: str, hint: Hint | None) -> bool:
        """Return whether a link is the address of a page on some site, rather than the path of a file."""
        if verdict.style is _ROOTED and not self._is_folder(_top_folder(target)):
            return True
        if hint is None or not is_markdown(hint.target):
            return False
        return basename(target).removesuffix(".html") == stem(hint.target)

    def _find_cause_of_absent_folder(self, folder: str, likely_folder: str | None, rooted_prefix: str | None) -> Cause:
        cousins = self._absent_cousins.get(_family_of(folder), set())
        if likely_folder is not None and folder not in cousins:
            return _moved_without_proof(folder, likely_folder)
        if folder in cousins and len(cousins) > 1:
            return _missing_folders(cousins)
        return _missing_folder(folder, rooted_prefix)

    def _find_absent_folder(self, folder: str) -> str:
        """Return the outermost folder on this path that a fresh clone lacks, or "" if it has them all."""
        absent = ""
        while folder and not self._tree.names_in(folder):
            absent = folder
            folder = parent(folder)
        return absent

    def _of_foreign_route(self, route: str) -> Cause | None:
        first, slash, _ = route.lstrip("/").partition("/")
        if not slash or first in self._folder_names:
            return None
        return Cause(
            message=f"The site has no page below `/{first}/`.",
            fix=f"Correct the links.\n{_if_served_elsewhere(f'/{first}/')}",
        )

    @cached_property
    def _absent_cousins(self) -> dict[tuple[str, str], set[str]]:
        """The absent folders that some link without a hint leads into. `v1/examples` goes with `v2/examples`."""
        missing = self._audit.broken[LinkProblem.MISSING]
        targets = {reference.verdict.target or "" for reference, hint in missing if not hint}
        folders = set(map(parent, targets))
        cousins = defaultdict(set)
        for folder in set(map(self._absent_folder, folders)) - {""}:
            cousins[_family_of(folder)].add(folder)
        return cousins

    @cached_property
    def _lost_anchors(self) -> defaultdict[str | None, set[str]]:
        """The anchors that links seek on each page, and that are like none of its own."""
        anchors = defaultdict(set)
        for reference, hint in self._audit.broken[LinkProblem.NO_ANCHOR]:
            if not hint:
                anchors[reference.verdict.target].add(reference.link.target.partition("#")[2])
        return anchors

    @cached_property
    def _folder_names(self) -> set[str]:
        return set(map(basename, self._tree.folders))


def name_of_page(path: str | None) -> str:
    """Return how a sentence about the page at a path begins."""
    return f"`{path}`" if path else "The project's front page"


def _moved(old: str, new: str) -> Cause:
    message = f"Git shows moves, and what these links seek{_in(parent(old))} is now{_in(parent(new))}."
    if parent(old) == parent(new):
        message = f"Git shows that files{_in(parent(old))} were renamed."
    return Cause(message=message, fix="Point each link at the file's new path.")


def _moved_without_proof(folder: str, other_folder: str) -> Cause:
    return Cause(
        message=f"The folder `{folder}` does not exist, and files of the same names are{_in(other_folder)}.",
        fix=f"If those are meant, point the links there.\n{_if_built(f'{_escaped(folder)}/**')}",
    )


def _missing_folder(folder: str, rooted_prefix: str | None) -> Cause:
    steps = ["Restore the folder, or correct the links.", _if_built(f"{_escaped(folder)}/**")]
    if rooted_prefix:
        steps.append(_if_served_elsewhere(rooted_prefix))
    return Cause(message=f"Links lead into the folder `{folder}`, which does not exist.", fix="\n".join(steps))


def _missing_folders(cousins: Collection[str]) -> Cause:
    grandparent, name = _family_of(min(cousins))
    parents = _any_of({_escaped(basename(parent(folder))) for folder in cousins}, otherwise="*")
    glob = child(_escaped(grandparent), f"{parents}/{_escaped(name)}")
    return Cause(
        message=f"Links lead into the folders `{glob}`, which do not exist.",
        fix=f"Restore the folders, or correct the links.\n{_if_built(f'{glob}/**')}",
    )


def _missing_file(verdict: LinkVerdict, likely_target: str | None) -> Cause:
    target = verdict.target or ""
    message = f"`{target}` does not exist."
    if verdict.detail and verdict.style is LinkStyle.ROUTE:
        message = f"The site has no page at `{verdict.detail}`."
    repair = "Restore the file, or correct the links."
    if likely_target:
        repair = f"Did you mean `{likely_target}`?"
    return Cause(message=message, fix=f"{repair}\n{_if_built(_escaped(target))}")


def _build_output(folder: str, names: Collection[str]) -> Cause:
    glob = _any_of(names, otherwise="**")
    place = folder
    if len(names) == 1 and glob.endswith("/**"):
        place = child(folder, glob.removesuffix("/**"))
    return Cause(
        message=f"Links lead to build output{_in(place)}: git ignores it, so a fresh clone lacks it.",
        fix=f"{_if_built(child(_escaped(folder), glob))}\nOtherwise commit it.",
    )


def _unknown_generator(folder: str) -> Cause:
    setting = f'dialect = {{ {quoted(folder)} = "generic" }}'
    return Cause(
        message=f"Links in `{folder}` are written as addresses of a site, and are dead on GitHub.",
        fix=f"Sayso found no generator for that folder. If one publishes it, add `{setting}` to sayso.toml.\n"
        "Otherwise link to the files themselves.",
    )


def _rewritten(page: str | None) -> Cause:
    return Cause(
        message=f"{name_of_page(page)} lacks many anchors that links seek, as if it had been split or rewritten.",
        fix="Link to where those sections are now, or restore their headings.",
    )


def _other_dialect(renderer: Renderer) -> Cause:
    return Cause(
        message=f"Anchors are spelt for another renderer: {renderer.title} spells those headings differently.",
        fix="Respell them.\nIf another renderer shows these pages, name it under `dialect` in sayso.toml.",
    )


def _if_built(glob: str) -> str:
    if "/" not in glob:
        glob = f"/{glob}"  # or it would match in every folder
    return f"If a build makes it, add `generated = [{quoted(glob)}]` to sayso.toml."


def _if_served_elsewhere(prefix: str) -> str:
    return f"If another application serves it, add `foreign = [{quoted(prefix)}]` to sayso.toml."


def _rooted_prefix(written: str, folder: str) -> str | None:
    """Return the start of a rooted link, up to the folder's name."""
    if not written.startswith("/"):
        return None
    before, name, _ = written.partition(f"/{basename(folder)}/")
    return before + name if name else None


def _any_of(globs: Collection[str], *, otherwise: str) -> str:
    """Return one glob for all of these, or `otherwise` if they are too many to name."""
    if len(globs) > _MOST_NAMES_IN_A_GLOB:
        return otherwise
    joined = ",".join(sorted(globs))
    return joined if len(globs) == 1 else f"{{{joined}}}"


def _family_of(folder: str) -> tuple[str, str]:
    if not parent(folder):
        return folder, ""
    return parent(parent(folder)), basename(folder)


def _top_folder(path: str) -> str:
    return path.partition("/")[0]


def _in(folder: str) -> str:
    return f" in `{folder}`" if folder else " at the root"


def _escaped(path: str) -> str:
    return _GLOB_SYNTAX.sub(lambda match: f"\\{match[0]}", path)
