"""Links as GitHub follows them. The other sites change what they must of this."""

import os
import posixpath
import re
from collections.abc import Iterable
from urllib.parse import unquote

from sayso.base.files import Unreadable
from sayso.base.globs import Globs
from sayso.base.paths import child, is_markdown, parent, relative
from sayso.filetree import Kind
from sayso.markdown.page import Link, LinkKind, Page
from sayso.renderers.contract import ProjectView, Renderer
from sayso.renderers.verdicts import Address, Problem, Reference, Style, Unchecked, Verdict

_TEMPLATE = re.compile(r"\{.*\}|\{[{%]|<%|<\?|\$[A-Z_({]|^%\w+%|<[\w -]+>|^__\w+__/|^@@")
_PLACEHOLDER = re.compile(r"(?:url|link|path|\.\.\.|…)|(?:\./)?path/to/.*", re.IGNORECASE)
_LINES = re.compile(r"L(\d{1,9})(?:C\d+)?(?:-L?(\d{1,9})(?:C\d+)?)?")
_REPOSITORY_PAGES = (
    "actions|archive|blob|branches|commits?|compare|contributors|discussions|edit|fork|forks|graphs|issues|labels|"
    "milestones?|network|packages|projects|pulls?|pulse|raw|releases|security|settings|stargazers|tags|tree|wiki"
)
# A page's URL is /owner/repository/blob/branch/path, so `..` past the top leads to other pages of GitHub.
_GITHUB_PAGE = re.compile(
    rf"\.\./\.\.(?:/(?:{_REPOSITORY_PAGES})(?:/|$)|$|(?:/\.\.){{1,2}}/[\w-])|\.\./(?:main|master)/"
)
_FORM = re.compile(r"(?:^|/)(?:issue|pull_request|discussion|merge_request)_templates?[./]", re.IGNORECASE)
_PROBLEMS = {
    Kind.MISSING: Problem.MISSING,
    Kind.IGNORED: Problem.IGNORED,
    Kind.DANGLING: Problem.DANGLING,
    Kind.OUTSIDE: Problem.OUTSIDE,
}


class Site:
    def __init__(self, project: ProjectView, renderer: Renderer) -> None:
        self.project, self.tree, self.renderer = project, project.tree, renderer
        self._generated = Globs(project.config.generated)
        self._located: dict[tuple[str, str, LinkKind], Verdict] = {}
        self._anchors: dict[str, set[str]] = {}

    def judge(self, page: str, link: Link) -> Verdict:
        address = self.split(link)
        if not address.path:
            verdict = Verdict(page)
        else:
            key = self.vantage(page), address.path, link.kind
            verdict = self._located.get(key) or self._located.setdefault(key, self._locate(page, address.path, link))
        if address.fragment and verdict.sound and link.kind not in ("image", "src"):
            verdict = self.follow_fragment(verdict, address)
        return self._excused(page, link, verdict) if verdict.problem else verdict

    def split(self, link: Link) -> Address:
        return Address.of(link.target)

    def vantage(self, page: str) -> str:
        """Pages with the same vantage resolve a path alike."""
        return parent(page)

    def locate(self, page: str, path: str, kind: LinkKind) -> Verdict:
        """What a decoded path, without query or fragment, leads to."""
        target = self.tree.join(parent(page), path)
        if target is not None:
            return self.at(target, Style.ROOTED if path.startswith("/") else Style.RELATIVE)
        beyond = posixpath.normpath(path[1:] if path[0] == "/" else child(self.tree.to_top(parent(page)), path))
        # Without a repository, nothing says that the project ends at this folder.
        if _GITHUB_PAGE.match(beyond) or (not self.tree.repository and os.path.exists(self.tree.location(beyond))):
            return Verdict(unchecked=Unchecked.BEYOND)
        return Verdict(problem=Problem.OUTSIDE)

    def spell(self, page: str, target: str, like: str, verdict: Verdict) -> str:
        """A path from `page` to `target` in the manner of `like`, which got `verdict`. Neither need exist yet."""
        slash = "/" if like.endswith("/") and like != "/" and not is_markdown(target) else ""
        if verdict.style is Style.ROOTED:
            return f"/{self.tree.to_top(target)}" + slash
        path = relative(target, parent(page))
        return "./" * (like.startswith("./") and not path.startswith(".")) + path + slash

    def at(self, target: str, style: Style = Style.RELATIVE) -> Verdict:
        return Verdict(target, _PROBLEMS.get(self.tree.find(target).kind), style=style)

    def follow_fragment(self, verdict: Verdict, address: Address) -> Verdict:
        anchor, shown = address.anchor, self.shown_at(verdict.target or "")
        if anchor.lower() in ("", "top"):
            return verdict
        if shown is None:
            return verdict._replace(problem=Problem.NO_ANCHOR)
        lines = _LINES.fullmatch(anchor) if self.renderer.name == "github" else None
        if lines and (not is_markdown(shown) or "plain=1" in address.query):
            return self._follow_lines(verdict, shown, max(int(lines[1]), int(lines[2] or 0)))
        if not is_markdown(shown):
            return verdict._replace(unchecked=Unchecked.OPAQUE)
        if self.page(shown).has("unreadable"):
            return verdict._replace(unchecked=Unchecked.UNREADABLE)
        if self.has_anchor(shown, anchor):
            return verdict
        if self.may_generate(shown, anchor):
            return verdict._replace(unchecked=Unchecked.GENERATED_ANCHOR)
        return verdict._replace(problem=Problem.NO_ANCHOR)

    def shown_at(self, target: str) -> str | None:
        """The file that a reader sees there. For a folder that is its README."""
        entry = self.tree.find(target)
        if entry.kind is Kind.FILE:
            return target if target in self.project.documents else entry.path
        for folder in (entry.path, child(entry.path, ".github"), child(entry.path, "docs"))[: 1 if target else 3]:
            names = [name for name in self.tree.names_in(folder) if name.lower().partition(".")[0] == "readme"]
            if names:
                return child(folder, min(names, key=lambda name: (not is_markdown(name), len(name), name)))
        return None

    def page(self, path: str) -> Page:
        """The page as this site's reader gets it."""
        return self.project.page(path)

    def anchors(self, path: str) -> set[str]:
        if path not in self._anchors:
            self._anchors[path] = set(self.collect_anchors(path))
        return self._anchors[path]

    def collect_anchors(self, path: str) -> Iterable[str]:
        page = self.page(path)
        if self.project.renderers.of(path).name != "github":  # a site's page, seen from the repository
            page = self.project.page_as(path, self.renderer)
        return (*page.slugs, *(name.lower().removeprefix("user-content-") for name in page.ids))

    def has_anchor(self, path: str, anchor: str) -> bool:
        anchor = anchor.lower().removeprefix("user-content-")
        return anchor in self.anchors(path) or anchor in ("readme", "readme-ov-file")

    def may_generate(self, path: str, anchor: str) -> bool:
        return False

    def references(self, path: str) -> Iterable[tuple[str, Link, Verdict]]:
        """Each link that the page shows, with the file that it is written in."""
        for link in self.page(path).links:
            yield path, link, self.undefined(path, link) if link.kind == "undefined" else self.judge(path, link)

    def navigation(self) -> Iterable[Reference]:
        return ()

    def inputs(self, page: str, references: Iterable[Reference]) -> set[str] | None:
        """The other files whose content decided these verdicts, or None if more than files did."""
        files = set()
        for _, _, link, verdict in references:
            if (
                verdict.unchecked is Unchecked.BEYOND or verdict.problem is Problem.OUTSIDE
            ) and not self.tree.repository:
                return None
            if verdict.unchecked is Unchecked.UNREADABLE:
                return None
            if "#" in link.target and verdict.target not in (None, page) and (shown := self._shown_file(verdict)):
                files.add(shown)
        return files

    def _shown_file(self, verdict: Verdict) -> str | None:
        shown = self.shown_at(verdict.target or "")
        return shown if self.tree.is_file(shown) else None

    def undefined(self, page: str, link: Link) -> Verdict:
        return Verdict(unchecked=Unchecked.TEMPLATE) if "{{" in link.target else Verdict(problem=Problem.UNDEFINED)

    def _locate(self, page: str, path: str, link: Link) -> Verdict:
        if path.startswith(self.project.config.foreign):
            return Verdict(unchecked=Unchecked.FOREIGN)
        return self.locate(page, path if link.kind == "wiki" else unquote(path, errors="surrogateescape"), link.kind)

    def _excused(self, page: str, link: Link, verdict: Verdict) -> Verdict:
        """The reason, if there is one, why what looks broken cannot be judged."""
        target, absent = verdict.target, verdict.problem in (Problem.MISSING, Problem.OUTSIDE)
        if _TEMPLATE.search(link.target) or (_PLACEHOLDER.fullmatch(link.target) and "skills/" in page):
            return Verdict(target, unchecked=Unchecked.TEMPLATE)
        if target and self._generated and (self._generated.match(target) or self._generated.match(f"{target}/")):
            return Verdict(target, unchecked=Unchecked.GENERATED_PAGE)
        if absent and target and self.tree.may_exist_elsewhere(target):
            return Verdict(unchecked=Unchecked.NOT_CHECKED_OUT)
        if absent and link.target.startswith(("../", "/")) and _FORM.search(page):
            return Verdict(unchecked=Unchecked.BEYOND)  # shown in an issue or a pull request, under that one's URL
        return verdict

    def _follow_lines(self, verdict: Verdict, file: str, last: int) -> Verdict:
        try:
            count = len(self.project.read(file).lines())
        except Unreadable:
            return verdict._replace(unchecked=Unchecked.UNREADABLE)
        return verdict if last <= count else verdict._replace(problem=Problem.NO_LINE, detail=str(count))
