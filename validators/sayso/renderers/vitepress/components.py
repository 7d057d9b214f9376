"""The anchors that the Vue components on a page may add to it."""

import re
from collections import defaultdict
from functools import cache, cached_property
from typing import NamedTuple

from sayso.base.paths import parent, stem
from sayso.markdown.raw_html import Tag
from sayso.markdown.scan import Scan
from sayso.renderers.contract import ProjectView
from sayso.renderers.vitepress.syntax import VitePressDialect

_TAG_NAME = re.compile(r"<(?P<name>[A-Z]\w*|[a-z]\w*-[\w-]+)")
_IMPORT = re.compile(r"""\bimport (?P<name>\w+) from ['"](?P<path>\.[^'"\n]*\.(?:vue|md))['"]""")
_LITERAL_ID = re.compile(r"""\sid=["'](?P<id>[^"'\n]+)""")
# A computed id, a script that reads the fragment, or Markdown from elsewhere.
_COMPUTED_ID = re.compile(r":id=|location\.hash|hashchange|<Content\b|\.md['\"]")
_PLAIN_LINK = re.compile(r""":href=["'](?:withBase\()?(?:props\.)?href\)?["']""")
# The components of VitePress and Vue, and those whose name says that they show no more than a widget.
_WITHOUT_ANCHORS = re.compile(
    r"vp.*|clientonly|suspense|transition.*|teleport|keepalive"
    r"|.*(?:badges?|icon|link|button|video|youtube|player|image|img|card|tabs?|tag|banner|mermaid)"
)
# Icons are named after their collection, as in `<mdi-github />`.
_ICON = re.compile(r"(?:i|icon|carbon|mdi|ri|uil|ph|logos|lucide|tabler|ic|codicon|simple-icons|twemoji)-")


class _Use(NamedTuple):
    tag: Tag
    templates: list[str | None]  # None for a component that is not in the repository


class Components:
    """Reads the templates of the components that are in the repository. Any other may add any anchor."""

    def __init__(self, project: ProjectView) -> None:
        self._project = project
        self._uses: dict[str, list[_Use]] = {}
        self._template_in = cache(self._read_template)

    def may_add(self, file: str, anchor: str) -> bool:
        """Return whether a component that a Markdown file uses may have an element with this id."""
        for template in {template for use in self._uses_in(file) for template in use.templates}:
            if template is None or _COMPUTED_ID.search(template) or anchor in _LITERAL_ID.findall(template):
                return True
        return False

    def follows_href(self, file: str, target: str) -> bool:
        """Return whether the component to which a file gives this `href` is known to link to it as it is."""
        for tag, templates in self._uses_in(file):
            if "href" in tag.attributes and tag.attributes["href"].written == target:
                return bool(templates) and all(template and _PLAIN_LINK.search(template) for template in templates)
        return False

    def _uses_in(self, file: str) -> list[_Use]:
        """Return each tag that may add an anchor or a link, with the text of its components."""
        if file not in self._uses:
            text = self._project.text_or_nothing(file)
            scan = Scan(text, text)
            imports = {_key(match["name"]): match["path"] for match, _ in scan.in_prose(_IMPORT)}
            self._uses[file] = [_Use(tag, [None]) for tag in scan.tags if ":id" in tag.attributes]
            for tag in scan.tags:
                name = _TAG_NAME.match(scan.source_of(tag))
                if name and not _ICON.match(name["name"]):
                    self._uses[file].append(_Use(tag, self._templates_of(_key(name["name"]), file, imports)))
        return self._uses[file]

    def _templates_of(self, key: str, file: str, imports: dict[str, str]) -> list[str | None]:
        imported = self._project.tree.join(parent(file), imports[key]) if key in imports else None
        sources = [imported] if imported else self._files_by_key.get(key, [])
        if not sources:
            return [] if _WITHOUT_ANCHORS.fullmatch(key) else [None]
        return [self._template_in(source) for source in sources]

    def _read_template(self, source: str) -> str:
        """Return a component's text. That of a Markdown file also spells out the ids of its headings."""
        text = self._project.text_or_nothing(source)
        if not text or not source.endswith(".md"):
            return text
        slugs = VitePressDialect().slugs(self._project.page(source).headings)
        return text + "".join(f' id="{slug}"' for slug in slugs)

    @cached_property
    def _files_by_key(self) -> dict[str, list[str]]:
        files = defaultdict(list)
        for file in self._project.tree.files:
            if file.endswith(".vue") or (file.endswith(".md") and "/theme/" in file):
                name = stem(file.removesuffix("/index.vue"))
                files[_key(name)].append(file)
        return files


def _key(name: str) -> str:
    """Vue takes `my-card` and `MyCard` for the same."""
    return name.replace("-", "").lower()
