"""The base of every link site. It follows links as GitHub does, and other renderers override what differs."""

import os
import posixpath
import re
from collections.abc import Callable, Iterable, Sequence
from urllib.parse import unquote

from sayso.base.files import Unreadable
from sayso.base.globs import Globs
from sayso.base.paths import child, is_markdown, parent, relative
from sayso.filetree import EntryKind
from sayso.markdown.page import Heading, Link, LinkKind, Page
from sayso.renderers.contract import ProjectView, Renderer
from sayso.renderers.verdicts import LinkAddress, LinkProblem, LinkStyle, LinkVerdict, Reference, UncheckedReason

_TEMPLATE_EXPRESSION = re.compile(
    r"\{[^{}]*\}|\{[{%]"  # {name}, {{ name }}, {% tag %}
    r"|<%|<\?"  # ERB, PHP
    r"|\$[A-Z_({]"  # $NAME, $(name), ${name}
    r"|^%\w+%|<[\w -]+>|^__\w+__/|^@@"  # %NAME%, <name>, __NAME__/, @@name
)
_LINE_ANCHOR = re.compile(r"L(?P<first>\d{1,9})(?:C\d+)?(?:-L?(?P<last>\d{1,9})(?:C\d+)?)?")
# Few projects need the next patterns, and compiling them is slow, so that is left to their first use.
_PLACEHOLDER = r"(?i)(?:url|link|path|\.\.\.|…)|(?:\./)?path/to/.*"
_ISSUE_OR_PULL_TEMPLATE = r"(?i)(?:^|/)(?:issue|pull_request|discussion|merge_request)_templates?[./]"
_REPOSITORY_PAGES = (
    "actions|archive|blob|branches|commits?|compare|contributors|discussions|edit|fork|forks|graphs|issues|labels|"
    "milestones?|network|packages|projects|pulls?|pulse|raw|releases|security|settings|stargazers|tags|tree|wiki"
)
# A page's URL is /owner/repository/blob/branch/path, so `..` past the top leads to other pages of GitHub.
_OTHER_GITHUB_PAGE = (
    r"\.\./\.\.(?:"
    rf"/(?:{_REPOSITORY_PAGES})(?:/|$)"  # one of the repository's pages
    r"|$"  # its front page
    r"|(?:/\.\.){1,2}/[\w-]"  # another repository or owner
    r")|\.\./(?:main|master)/"  # another branch
)
_ID_PREFIX = "user-content-"  # GitHub puts this before every id, and a link may leave it out
_PROBLEMS = {
    EntryKind.MISSING: LinkProblem.MISSING,
    EntryKind.IGNORED: LinkProblem.IGNORED,
    EntryKind.DANGLING: LinkProblem.DANGLING,
    EntryKind.OUTSIDE: LinkProblem.OUTSIDE,
}


class LinkSite:
    """Judges and spells the links of the pages that one renderer shows."""

    never_decoded = ""  # the characters that a link must not percent-encode
    # Whether `mv` asks the site as it will be after the move, since more than paths decides where a link leads.
    rehearses_moves = False

    def __init__(self, project: ProjectView, renderer: Renderer) -> None:
        self.project = project
        self.tree = project.tree
        self.renderer = renderer
        self.has_line_anchors = renderer is project.renderers.github  # such as `#L10-L20`
        self._generated = Globs(project.config.generated)
        self._located: dict[tuple[str, str, LinkKind], LinkVerdict] = {}
        self._anchors: dict[str, set[str]] = {}

    def judge(self, page: str, link: Link) -> LinkVerdict:
        """Return the verdict on a link, for a reader who follows it from `page`."""
        address = self.split(link)
        if address.path:
            key = (self.vantage(page), address.path, link.kind)
            verdict = self._located.get(key)
            if verdict is None:
                verdict = self._located[key] = self._locate_encoded(page, address.path, link.kind)
        else:
            verdict = LinkVerdict(page)
        if address.fragment and verdict.sound and link.kind not in ("image", "src"):
            verdict = self.follow_fragment(verdict, address)
        if verdict.problem:
            return self.excused(page, link, verdict)
        return verdict

    def split(self, link: Link) -> LinkAddress:
        """Split a link's target into its path, query and fragment."""
        return LinkAddress.of(link.target)

    def vantage(self, page: str) -> str:
        """Return a key that is the same for all pages that resolve a path alike."""
        return parent(page)

    def locate(self, page: str, path: str, kind: LinkKind) -> LinkVerdict:
        """Return what a decoded path, without query or fragment, leads to."""
        is_rooted = path.startswith("/")
        target = self.tree.join(parent(page), path)
        if target is not None:
            return self.at(target, LinkStyle.ROOTED if is_rooted else LinkStyle.RELATIVE)

        if is_rooted:
            from_top = posixpath.normpath(path.removeprefix("/"))
        else:
            from_top = posixpath.normpath(child(self.tree.to_top(parent(page)), path))
        if re.match(_OTHER_GITHUB_PAGE, from_top):
            return LinkVerdict(unchecked=UncheckedReason.BEYOND)
        # Without a repository, nothing says that the project ends at this folder.
        if not self.tree.repository and os.path.exists(self.tree.location(from_top)):
            return LinkVerdict(unchecked=UncheckedReason.BEYOND)
        return LinkVerdict(problem=LinkProblem.OUTSIDE)

    def spell(self, page: str, target: str, like: str, verdict: LinkVerdict) -> str:
        """Return a path from `page` to `target` in the manner of `like`, which got `verdict`.

        Neither the page nor the target need exist yet.
        """
        if verdict.style is LinkStyle.ROOTED:
            path = f"/{self.tree.to_top(target)}"
        else:
            path = relative(target, parent(page))
            if like.startswith("./") and not path.startswith("."):
                path = f"./{path}"
        if like.endswith("/") and like != "/" and not is_markdown(target):
            path += "/"
        return path

    def spell_include(self, reference: Reference, moved: Callable[[str], str]) -> str | None:
        """Return how an include is written once each path is `moved`, or None to leave it. Raises `Unspellable`."""
        return None

    def other_names(self, file: str) -> dict[str, str]:
        """Return what the site's settings and templates may call a file apart from its path, by the form of name."""
        return {}

    def is_own(self, renderer: Renderer) -> bool:
        """Return whether a renderer stands for a folder of this site."""
        site_id = self.renderer.site_id
        return renderer is self.renderer or (site_id is not None and renderer.site_id == site_id)

    def parts_of(self, page: str) -> set[str]:
        """Return the other files whose text a page shows as a part of its own."""
        return set()

    def is_read_alone(self, file: str) -> bool:
        """Return whether people read a file as a page of its own, though another page includes it."""
        return self.renderer is not self.project.renderers.github

    def style_for(self, kind: LinkKind, target: str) -> LinkStyle:
        """Return the style in which a link of this kind best reaches `target`."""
        return LinkStyle.RELATIVE

    def can_name(self, target: str, *, like: str) -> bool:
        """Return whether a route, a name or a rooted path that reaches `like` can be changed to reach `target`."""
        renderers = self.project.renderers
        if self.renderer is renderers.github or renderers.of(like) is not self.renderer:
            return True
        return renderers.of(target) is self.renderer

    def at(self, target: str, style: LinkStyle = LinkStyle.RELATIVE) -> LinkVerdict:
        """Return the verdict on a link that leads to this path of the project."""
        problem = _PROBLEMS.get(self.tree.find(target).kind)
        return LinkVerdict(target, problem=problem, style=style)

    def follow_fragment(self, verdict: LinkVerdict, address: LinkAddress) -> LinkVerdict:
        """Return the verdict on a link whose path is sound, once its fragment is followed too."""
        anchor = address.anchor
        shown = self.shown_at(verdict.target or "")
        if anchor.lower() in ("", "top"):
            return verdict
        if shown is None:
            return verdict._replace(problem=LinkProblem.NO_ANCHOR)
        lines = _LINE_ANCHOR.fullmatch(anchor) if self.has_line_anchors else None
        if lines and (not is_markdown(shown) or "plain=1" in address.query):
            last_line = max(int(lines["first"]), int(lines["last"] or 0))
            return self._follow_lines(verdict, shown, last_line)
        if not is_markdown(shown):
            return verdict._replace(unchecked=UncheckedReason.OPAQUE)
        if self.page(shown).has_defect("unreadable"):
            return verdict._replace(unchecked=UncheckedReason.UNREADABLE)
        if self.has_anchor(shown, anchor):
            return verdict
        if self.may_generate(shown, anchor):
            return verdict._replace(unchecked=UncheckedReason.GENERATED_ANCHOR)
        return verdict._replace(problem=LinkProblem.NO_ANCHOR)

    def shown_at(self, target: str) -> str | None:
        """Return the file that a reader sees at a path. For a folder that is its README."""
        entry = self.tree.find(target)
        if entry.kind is EntryKind.FILE:
            return target if target in self.project.documents else entry.path
        folders = [entry.path]
        if not self.tree.to_top(target):  # the README of the whole repository has two more places
            folders = [child(entry.path, ".github"), entry.path, child(entry.path, "docs")]
        for folder in folders:
            readmes = [name for name in self.tree.names_in(folder) if name.lower().partition(".")[0] == "readme"]
            if readmes:
                return child(folder, min(readmes, key=_readme_rank))
        return None

    def page(self, path: str) -> Page:
        """Return the page as this site's reader gets it."""
        return self.project.page(path)

    def anchors(self, path: str) -> set[str]:
        """Return the anchors of a page, which are collected once."""
        if path not in self._anchors:
            self._anchors[path] = set(self.collect_anchors(path))
        return self._anchors[path]

    def collect_anchors(self, path: str) -> Iterable[str]:
        """Return the anchors of a page, in the form that `has_anchor` compares."""
        page = self.page(path)
        renderers = self.project.renderers
        if renderers.of(path) is not renderers.github:  # a site's page, seen from the repository
            page = self.project.page_as(path, self.renderer)
        ids = [name.lower().removeprefix(_ID_PREFIX) for name in page.ids]
        return [*page.slugs, *ids]

    def has_anchor(self, path: str, anchor: str) -> bool:
        anchor = anchor.lower().removeprefix(_ID_PREFIX)
        return anchor in self.anchors(path) or anchor in ("readme", "readme-ov-file")

    def may_generate(self, path: str, anchor: str) -> bool:
        """Return whether building the site might add this anchor, which the page's text lacks."""
        return False

    def spell_headings(self, headings: Sequence[Heading], *, wikilink: bool) -> list[str]:
        """Return, for each heading of a page, the anchor as an author writes it in a link."""
        return self.renderer.dialect.slugs(headings)

    def spell_anchors(self, path: str, *, wikilink: bool) -> list[str]:
        """Return the anchors of a page that a hint may suggest, as an author writes them in a link."""
        return sorted(self.anchors(path))

    def references(self, path: str) -> Iterable[Reference]:
        """Yield each link that the page shows, with its verdict."""
        for link in self.page(path).links:
            verdict = self.judge_undefined(path, link) if link.kind == "undefined" else self.judge(path, link)
            yield Reference(path, path, link, verdict)  # keywords would be slower, and this runs for every link

    def navigation(self) -> Iterable[Reference]:
        """Return the links in the site's configuration, with their verdicts."""
        return ()

    def inputs(self, page: str, references: Iterable[Reference]) -> set[str] | None:
        """Return the other files whose content decided these verdicts, or None if more than files did."""
        files = set()
        for _, _, link, verdict in references:
            leaves_project = verdict.unchecked is UncheckedReason.BEYOND or verdict.problem is LinkProblem.OUTSIDE
            if leaves_project and not self.tree.repository:
                return None
            if verdict.unchecked is UncheckedReason.UNREADABLE:
                return None
            if "#" in link.target and verdict.target is not None and verdict.target != page:
                shown = self.shown_at(verdict.target)
                if shown and self.tree.is_file(shown):
                    files.add(shown)
        return files

    def judge_in_part(self, page: str, file: str, link: Link) -> LinkVerdict:
        """Return the verdict on a link that is written in `file`, which is `page` or a part of it."""
        if link.kind == "undefined":
            return self.judge_undefined(page, link)
        return self.judge(page, link)

    def judge_undefined(self, page: str, link: Link) -> LinkVerdict:
        """Return the verdict on a `[text][label]` whose label has no definition."""
        if "{{" in link.target:
            return LinkVerdict(unchecked=UncheckedReason.TEMPLATE)
        return LinkVerdict(problem=LinkProblem.UNDEFINED)

    def excused(self, page: str, link: Link, verdict: LinkVerdict) -> LinkVerdict:
        """Return the verdict as unchecked if there is a reason why what looks broken cannot be judged."""
        target = verdict.target
        is_placeholder = "skills/" in page and re.fullmatch(_PLACEHOLDER, link.target)
        if is_placeholder or _TEMPLATE_EXPRESSION.search(link.target):
            return LinkVerdict(target, unchecked=UncheckedReason.TEMPLATE)
        if target and self._generated and (self._generated.match(target) or self._generated.match(f"{target}/")):
            return LinkVerdict(target, unchecked=UncheckedReason.GENERATED_PAGE)
        if verdict.problem not in (LinkProblem.MISSING, LinkProblem.OUTSIDE, LinkProblem.BAD_INCLUDE):
            return verdict
        if target and self.tree.may_exist_elsewhere(target):
            return LinkVerdict(unchecked=UncheckedReason.NOT_CHECKED_OUT)
        if link.target.startswith(("../", "/")) and re.search(_ISSUE_OR_PULL_TEMPLATE, page):
            return LinkVerdict(unchecked=UncheckedReason.BEYOND)  # it is shown under the URL of an issue
        return verdict

    def _locate_encoded(self, page: str, path: str, kind: LinkKind) -> LinkVerdict:
        if path.startswith(self.project.config.foreign):
            return LinkVerdict(unchecked=UncheckedReason.FOREIGN)
        if kind != "wiki":
            path = unquote(path, errors="surrogateescape")
        return self.locate(page, path, kind)

    def _follow_lines(self, verdict: LinkVerdict, file: str, last_line: int) -> LinkVerdict:
        try:
            line_count = len(self.project.read(file).lines())
        except Unreadable:
            return verdict._replace(unchecked=UncheckedReason.UNREADABLE)
        if last_line > line_count:
            return verdict._replace(problem=LinkProblem.NO_LINE, detail=str(line_count))
        return verdict


def _readme_rank(name: str) -> tuple[bool, int, str]:
    """Sort Markdown first, and `README.md` before `README.de.md`."""
    return not is_markdown(name), len(name), name
