"""A link site whose pages include other files, so that a page has the links and headings of all its parts."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from sayso.base.files import Unreadable
from sayso.base.paths import parent, relative
from sayso.markdown.page import Heading, Include, Link, Page
from sayso.renderers.contract import ProjectView, Renderer
from sayso.renderers.site import LinkSite
from sayso.renderers.verdicts import LinkProblem, LinkStyle, LinkVerdict, Reference, Unspellable

_MAX_DEPTH = 16
_MAX_PARTS = 2000
# One generator or another reads each of these as the end of the path.
_NEVER_IN_AN_INCLUDE = re.compile(r"""["'`#?!:{}<>%]""")


class Composition(NamedTuple):
    """A page together with all that it includes."""

    path: str
    parts: list[tuple[str, Page]]  # the page itself first, then each file that it includes
    headings: list[Heading]  # in the order in which a reader meets them
    includes: list[Reference]
    unread: list[Include]  # those that would bring Markdown, which cannot be had here


class IncludeStart(NamedTuple):
    """The folder at which the path of an include starts, and the prefix that says so, such as `@/`."""

    folder: str
    prefix: str = ""


class ComposingLinkSite(LinkSite):
    """Follows the `includes` of each page. Anchors keep their case, and a part's links start at the page."""

    rehearses_moves = True
    allows_spaces_in_includes = False

    def __init__(self, project: ProjectView, renderer: Renderer) -> None:
        super().__init__(project, renderer)
        self._compositions: dict[str, Composition] = {}
        self._excerpts: dict[tuple[str, str, str], Page | None] = {}

    def include_start(self, page: str, file: str, link: Link) -> IncludeStart:
        """Return where the path of an include starts. It is written in `file`, and its `form` is the link's label."""
        return IncludeStart(parent(file))

    def locate_include(self, page: str, file: str, link: Link) -> LinkVerdict:
        """Return the file that an include names."""
        start = self.include_start(page, file, link)
        target = self.tree.join(start.folder, link.target.removeprefix(start.prefix).lstrip("/"))
        if target is None:
            return LinkVerdict(problem=LinkProblem.OUTSIDE)
        verdict = self.at(target)
        if verdict.problem is not LinkProblem.MISSING:
            return verdict
        if self.tree.is_meant_to_be_absent(target) and not self.tree.may_exist_elsewhere(target):
            return verdict._replace(problem=LinkProblem.IGNORED)  # a build step makes it
        return _refused(verdict, "does not exist")

    def excerpt(self, text: str, include: Include) -> str | None:
        """Return a file's text with all but the include's `part` blanked, or None if it has no such part."""
        return text

    def parse_part(self, text: str, file: str, include: Include) -> Page:
        """Return the page of the text that an include takes from a file."""
        from sayso.markdown.parse import parse_text

        return parse_text(text, file, self.renderer.dialect)

    def spell_include(self, reference: Reference, moved: Callable[[str], str]) -> str | None:
        page, file, link, verdict = reference
        if verdict.target is None or verdict.problem:
            return None
        start = self.include_start(moved(page), moved(file), link)
        folder = moved(start.folder)
        target = moved(verdict.target)
        if self.tree.join(folder, link.target.removeprefix(start.prefix).lstrip("/")) == target:
            return None
        path = relative(target, folder)
        if _NEVER_IN_AN_INCLUDE.search(path) or (" " in path and not self.allows_spaces_in_includes):
            raise Unspellable("An include")
        if not start.prefix and link.target.startswith(("./", "../")) and not path.startswith("../"):
            return f"./{path}"
        return start.prefix + path

    def composition(self, path: str) -> Composition:
        """Return a page with all that it includes."""
        if path not in self._compositions:
            composition = Composition(path=path, parts=[], headings=[], includes=[], unread=[])
            self._add_part(composition, path, self.page(path), chain=((path, ""),))
            self._compositions[path] = composition
        return self._compositions[path]

    def parts_of(self, page: str) -> set[str]:
        if not self.page(page).includes:
            return set()
        return {file for file, _ in self.composition(page).parts} - {page}

    def collect_anchors(self, path: str) -> Iterable[str]:
        page = self.page(path)
        if not page.includes:
            return page.anchors
        composition = self.composition(path)
        anchors = self.renderer.dialect.slugs(composition.headings)
        for _, part in composition.parts:
            anchors += part.ids
        return anchors

    def has_anchor(self, path: str, anchor: str) -> bool:
        return anchor in self.anchors(path)

    def may_generate(self, path: str, anchor: str) -> bool:
        """Return whether some part of the page is dynamic, or could not be read."""
        composition = self.composition(path)
        if any(part.dynamic for _, part in composition.parts):
            return True
        return bool(composition.unread)

    def shown_at(self, target: str) -> str | None:
        return target

    def references(self, path: str) -> Iterable[Reference]:
        if self.page(path).includes:
            return self._references_of_all_parts(path)
        return super().references(path)

    def judge_from_file(self, page: str, file: str, link: Link) -> LinkVerdict:
        """Return the verdict on a link whose path starts at the file that holds it, wherever that is included."""
        verdict = self.judge(file, link)
        if file != page and verdict.style is LinkStyle.RELATIVE:
            return verdict._replace(style=LinkStyle.FROM_FILE)
        return verdict

    def inputs(self, page: str, references: Iterable[Reference]) -> set[str] | None:
        return None  # any page may claim a route or a label

    def _references_of_all_parts(self, page: str) -> Iterator[Reference]:
        """A label may be used in one part of the page and defined in another."""
        composition = self.composition(page)
        yield from composition.includes

        defined_labels: set[str] = set()
        wanted_labels: set[str] = set()
        for _, part in composition.parts:
            defined_labels.update(part.labels)
            wanted_labels.update(link.label for link in part.links if link.kind == "undefined")

        for file, part in composition.parts:
            for link in part.links:
                if link.kind == "undefined" and link.label in defined_labels:
                    continue
                if link.kind == "unused" and link.label in wanted_labels:
                    link = link._replace(kind="link")
                if link.kind == "unused" and file != page:
                    continue
                yield Reference(page=page, file=file, link=link, verdict=self.judge_in_part(page, file, link))

    def _add_part(self, composition: Composition, file: str, part: Page, chain: tuple[tuple[str, str], ...]) -> None:
        """Add a file and what it includes. The `chain` holds the files that led to it, each with the part taken."""
        composition.parts.append((file, part))
        items: list[Heading | Include] = [*part.headings, *part.includes]
        for item in sorted(items, key=lambda item: item.line):
            if isinstance(item, Heading):
                composition.headings.append(item)
                continue
            link = item.as_link()
            verdict = self.locate_include(composition.path, file, link)
            if verdict.sound:
                verdict = self._include(composition, verdict, item, chain)
            if verdict.problem:
                verdict = self.excused(composition.path, link, verdict)
            if _is_unknown(verdict) and not item.in_code:
                composition.unread.append(item)
            composition.includes.append(Reference(page=composition.path, file=file, link=link, verdict=verdict))

    def _include(
        self, composition: Composition, verdict: LinkVerdict, include: Include, chain: tuple[tuple[str, str], ...]
    ) -> LinkVerdict:
        """Add the file that was found if that is possible, and return the verdict on the line that asks for it."""
        file = verdict.target or ""
        if include.in_code and not include.part:
            return verdict
        if (file, include.part) in chain and not include.in_code:
            return verdict  # its links and headings are already on the page
        if len(chain) > _MAX_DEPTH:
            return _refused(verdict, f"is nested over {_MAX_DEPTH} deep, which is the limit")
        if len(composition.parts) > _MAX_PARTS:
            return _refused(verdict, f"is one of over {_MAX_PARTS:,}, which is the limit")
        try:
            part = self._parse(file, include)
        except Unreadable as error:
            return _refused(verdict, error.reason)
        if part is None:
            return _refused(verdict, f"has no part `{include.part}`")
        if not include.in_code:
            self._add_part(composition, file, part, chain=(*chain, (file, include.part)))
        return verdict

    def _parse(self, file: str, include: Include) -> Page | None:
        """Return what an include takes from a file, or None if the file has no such part. Raises `Unreadable`."""
        key = (file, include.form, include.part)
        if key not in self._excerpts:
            text = self.excerpt(self.project.read(file).text, include)
            self._excerpts[key] = None if text is None else self.parse_part(text, file, include)
        return self._excerpts[key]


def only_lines(text: str, wanted: Iterable[int]) -> str:
    """Return a text in which all but the wanted lines, counted from 1, are empty. The others keep their numbers."""
    lines = text.split("\n")
    kept = [""] * len(lines)
    for number in wanted:
        if number > len(lines):
            break
        if number > 0:
            kept[number - 1] = lines[number - 1]
    return "\n".join(kept)


def _refused(verdict: LinkVerdict, reason: str) -> LinkVerdict:
    return verdict._replace(problem=LinkProblem.BAD_INCLUDE, detail=reason)


def _is_unknown(verdict: LinkVerdict) -> bool:
    return verdict.unchecked is not None or verdict.problem is LinkProblem.IGNORED
