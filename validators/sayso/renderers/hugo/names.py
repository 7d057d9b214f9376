"""The verdict on a name that a `ref` or a render hook looks up in the content."""

import re

from sayso.base.paths import is_within, parent
from sayso.filetree import EntryKind, FileTree
from sayso.renderers.hugo.config import HugoConfig
from sayso.renderers.hugo.content import Content, Node, is_page_file
from sayso.renderers.hugo.hooks import Rewriting
from sayso.renderers.hugo.lookup import Found, Lookup
from sayso.renderers.routes import normal_route
from sayso.renderers.verdicts import LinkProblem, LinkStyle, LinkVerdict, UncheckedReason

RESOURCE_ENDING = re.compile(r"\.(?!html$|md$)[A-Za-z]\w{0,7}$")


class Names:
    """Judges names that are written on the page `here`."""

    def __init__(self, tree: FileTree, config: HugoConfig, content: Content, lookup: Lookup) -> None:
        self._tree = tree
        self._config = config
        self._content = content
        self._lookup = lookup

    def in_ref(self, here: Node, name: str) -> LinkVerdict:
        """Return the verdict on the argument of a `ref`."""
        found = self._lookup.page(here, name)
        if found:
            return self._verdict(found)
        namesakes = self._lookup.namesakes(here, name)
        published = [node for node in namesakes if not self._content.why_withheld(node)] or namesakes
        if len(published) > 1:
            reason = f"shares its name with `{published[1].file or published[1].path}`, so Hugo takes neither"
            return LinkVerdict(published[0].file, problem=LinkProblem.UNPUBLISHED, style=LinkStyle.NAME, detail=reason)
        if published:
            return self._verdict(Found(node=published[0], style=LinkStyle.NAME))
        is_replaced = not self._config.templates.shortcodes.keys().isdisjoint(("ref", "relref"))
        if is_replaced:
            found = self._lookup.loosely(here._replace(language=self._config.default_language), name)
        if found:
            return self._verdict(found)
        return self.not_found(here, name)

    def in_hook(self, here: Node, name: str, rewriting: Rewriting) -> LinkVerdict | None:
        """Return the verdict on the page or resource that a hook finds, or None if it finds none."""
        found = self._lookup.page(here, name.removeprefix("./"))
        if found is None and rewriting.is_embedded:
            found = self._lookup.own_resource(here, name)
        elif found is None:
            found = self._lookup.resource(here, name) or self._lookup.loosely(here, name)
        if found is None:
            return None
        return self._verdict(found)

    def not_found(self, here: Node, name: str) -> LinkVerdict:
        """Return the verdict on a name that the content lacks, with the file that it most likely means."""
        file, style = self._likely_file(here, name.rstrip("/"))
        if file is None:
            return LinkVerdict(problem=LinkProblem.OUTSIDE)
        sought = self._content.node_of(file)
        if sought and any(folder.path and is_within(sought.key, folder.key) for folder in self._content.unlisted):
            return LinkVerdict(unchecked=UncheckedReason.GENERATED_PAGE)
        if sought and self._content.may_be_downloaded(sought.key) and not self._tree.is_file(file):
            return LinkVerdict(unchecked=UncheckedReason.GENERATED_PAGE)
        kind = self._tree.find(file).kind
        if kind is EntryKind.FILE:
            reason = "is not a page that Hugo finds by this name" if sought else "is not a part of the site"
            return LinkVerdict(file, problem=LinkProblem.UNPUBLISHED, style=style, detail=reason)
        if kind is EntryKind.IGNORED:
            return LinkVerdict(file, problem=LinkProblem.IGNORED, style=style)
        return LinkVerdict(file, problem=LinkProblem.MISSING, style=style)

    def _likely_file(self, here: Node, name: str) -> tuple[str | None, LinkStyle]:
        if not is_page_file(name) and not RESOURCE_ENDING.search(name):
            name += ".md"
        from_top = self._content.file_for(here.language, normal_route(name).lstrip("/"))
        if name.startswith("/") or here.file is None:
            return from_top, LinkStyle.ROOTED
        beside = self._tree.join(parent(here.file), name)
        may_start_at_top = not name.startswith(".") and self._tree.is_folder(parent(from_top))
        if may_start_at_top and not self._tree.is_folder(parent(beside or "")):
            return from_top, LinkStyle.ROOTED
        return beside, LinkStyle.RELATIVE

    def _verdict(self, found: Found) -> LinkVerdict:
        reason = self._content.why_withheld(found.node)
        if reason:
            return LinkVerdict(found.node.file, problem=LinkProblem.UNPUBLISHED, style=found.style, detail=reason)
        return LinkVerdict(found.node.file, style=found.style)
