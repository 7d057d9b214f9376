"""The anchors that the Vue components on a page may add to it."""

import re
from collections import defaultdict
from functools import cached_property

from sayso.base.paths import basename, parent
from sayso.markdown.scan import Scan
from sayso.renderers.contract import ProjectView

_TAG_NAME = re.compile(r"<(?P<name>[A-Z]\w*|[a-z]\w*-[\w-]+)")
_IMPORT = re.compile(r"""\bimport (?P<name>\w+) from ['"](?P<path>\.[^'"\n]*\.(?:vue|md))['"]""")
_LITERAL_ID = re.compile(r"""\sid=["'](?P<id>[^"'\n]+)""")
# A computed id, a script that reads the fragment, or Markdown from elsewhere.
_COMPUTED_ID = re.compile(r":id=|location\.hash|hashchange|<Content\b|\.md['\"]")
# The components of VitePress and Vue, and those whose name says that they show no more than a widget.
_WITHOUT_ANCHORS = re.compile(
    r"vp.*|clientonly|suspense|transition.*|teleport|keepalive"
    r"|.*(?:badges?|icon|link|button|video|youtube|player|image|img|card|tabs?|tag|banner|mermaid)"
)

# Icons are named after their collection, as in `<mdi-github />`.
_ICON = re.compile(r"(?:i|icon|carbon|mdi|ri|uil|ph|logos|lucide|tabler|ic|codicon|simple-icons|twemoji)-")


class Components:
    """Reads the templates of the components that are in the repository. Any other may add any anchor."""

    def __init__(self, project: ProjectView) -> None:
        self._project = project
        self._used: dict[str, list[str | None]] = {}

    def may_add(self, file: str, anchor: str) -> bool:
        """Return whether a component that a Markdown file uses may have an element with this id."""
        if file not in self._used:
            self._used[file] = self._templates_used_by(file)
        for template in self._used[file]:
            if template is None or _COMPUTED_ID.search(template) or anchor in _LITERAL_ID.findall(template):
                return True
        return False

    def _templates_used_by(self, file: str) -> list[str | None]:
        """Return the text of each component, with None for one that is not in the repository."""
        text = self._project.text_or_nothing(file)
        scan = Scan(text, text)
        imports = {_key(match["name"]): match["path"] for match, _ in scan.in_prose(_IMPORT)}
        templates: list[str | None] = []
        if any(":id" in tag.attributes for tag in scan.tags):
            templates.append(None)
        tags = [_TAG_NAME.match(scan.source_of(tag)) for tag in scan.tags]
        names = [tag["name"] for tag in tags if tag and not _ICON.match(tag["name"])]
        for key in sorted({_key(name) for name in names}):
            imported = self._project.tree.join(parent(file), imports[key]) if key in imports else None
            sources = [imported] if imported else self._files_by_key.get(key, [])
            if not sources and _WITHOUT_ANCHORS.fullmatch(key):
                continue
            if not sources or sources[0].endswith(".md"):
                templates.append(None)
            templates += map(self._project.text_or_nothing, sources)
        return templates

    @cached_property
    def _files_by_key(self) -> dict[str, list[str]]:
        files = defaultdict(list)
        for file in self._project.tree.files:
            if file.endswith(".vue"):
                name = basename(file.removesuffix("/index.vue")).removesuffix(".vue")
                files[_key(name)].append(file)
        return files


def _key(name: str) -> str:
    """Vue takes `my-card` and `MyCard` for the same."""
    return name.replace("-", "").lower()
