"""Whether the components that a page imports may give it an anchor, as far as their sources show."""

import re

from sayso.base.paths import is_markdown, parent
from sayso.markdown.scan import Scan
from sayso.renderers.contract import ProjectView
from sayso.renderers.scripts import find_module
from sayso.renderers.starlight.config import StarlightConfig
from sayso.renderers.targets import slug_skeleton

_IMPORT = re.compile(r"""^import\s(?P<names>[\w$\s,{}*]{1,500}?)\sfrom\s*['"](?P<module>[^'"\n]+)""", re.MULTILINE)
_RE_EXPORT = re.compile(r"""^export [^'"\n]{1,200} from ['"]([^'"\n]+)""", re.MULTILINE)
_PACKAGES_WITHOUT_ANCHORS = re.compile(
    r"astro[:/]|@astrojs/|starlight-|react$|.*(?:embed|icon|lucide|youtube|mermaid|expressive-code)"
)
# Rendered Markdown, or a heading with a computed id.
_ANY_ANCHOR = re.compile(
    r"""<\w*+(?<=Content)\s*/>|from ['"](?:marked|markdown-it|remark|@astrojs/markdown-)"""
    r"|<AnchorHeading|<(?:h[1-6]|Heading)\b[^<>]{0,200}\bid=[{`]"
)
_COMPUTED_ID = re.compile(r"\sid=[{`]|\s\{id\}")
_PROPERTY = re.compile(r"""=["']([\w .-]{3,80})["']""")
_MAX_COMPONENTS = 50


class Components:
    """Reads the components of one site's pages."""

    def __init__(self, project: ProjectView, config: StarlightConfig) -> None:
        self._project = project
        self._config = config
        self._by_page: dict[str, list[str] | None] = {}

    def may_add_anchor(self, page: str, anchor: str) -> bool:
        """Return whether a component on the page, or one within such a component, may have this id."""
        if page not in self._by_page:
            self._by_page[page] = self._texts_of_components(page)
        texts = self._by_page[page]
        if texts is None:
            return True
        page_text = self._project.text_or_nothing(page)
        return any(_may_have_id(text, anchor, page_text) for text in texts)

    def _texts_of_components(self, page: str) -> list[str] | None:
        """Return the text of each component, or None if one of them is unknown."""
        files = [page]
        for file in files:
            for module in self._modules_used_by(file):
                source = self._source_of(file, module)
                if source is None:
                    if not _PACKAGES_WITHOUT_ANCHORS.match(module):
                        return None
                elif is_markdown(source):
                    if file != page:  # the page's own partials are read as parts of it
                        return None
                elif source not in files:
                    files.append(source)
            if len(files) > _MAX_COMPONENTS:
                return None
        return [self._project.text_or_nothing(file) for file in files[1:]]

    def _modules_used_by(self, file: str) -> list[str]:
        """Return the module of each import that is used as a tag, or passed on by an index of components."""
        text = self._project.text_or_nothing(file)
        if is_markdown(file):
            scan = Scan(text, self._config.dialect.prepare(text))
            statements = [statement for statement, _ in scan.in_prose(_IMPORT)]
            modules = []
        else:
            statements = list(_IMPORT.finditer(text))
            modules = _RE_EXPORT.findall(text)
        for statement in statements:
            if any(f"<{name}" in text for name in re.findall(r"\b[A-Z]\w*", statement["names"])):
                modules.append(statement["module"])
        return modules

    def _source_of(self, importer: str, module: str) -> str | None:
        """Return the file that an import reads, or None if that is a package's or cannot be found."""
        tree = self._project.tree
        prefix, folder = self._config.alias_of(module) or ("", parent(importer))
        if not prefix and not module.startswith("."):
            return None
        path = tree.join(folder, module.removeprefix(prefix))
        if path is None:
            return None
        candidates = [path + ending for ending in ("", ".tsx", ".jsx", "/index.tsx")]
        return next(filter(tree.is_file, candidates), None) or find_module(tree, path)


def _may_have_id(component: str, anchor: str, page_text: str) -> bool:
    if f'id="{anchor}"' in component or _ANY_ANCHOR.search(component):
        return True
    if not _COMPUTED_ID.search(component):
        return False
    if ".map(" in component:
        return True  # one for each item of some data
    # Otherwise the id is made from a property that the page sets.
    return any(slug_skeleton(value) in slug_skeleton(anchor) for value in _PROPERTY.findall(page_text))
