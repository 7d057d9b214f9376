"""Whether the components that a page imports may give it an anchor, as far as their sources show."""

import re
from collections.abc import Iterator

from sayso.base.paths import is_markdown, parent
from sayso.renderers.contract import ProjectView
from sayso.renderers.scripts import find_module
from sayso.renderers.starlight.config import StarlightConfig

_IMPORT = re.compile(r"""^import\s(?P<names>[\w$\s,{}*]{1,500}?)\sfrom\s*['"](?P<module>[^'"\n]+)""", re.MULTILINE)
_PACKAGES_WITHOUT_ANCHORS = re.compile(r"astro[:/]|@astrojs/|starlight-|.*(?:embed|icon|lucide|youtube|mermaid)")
# Rendered Markdown, or a heading with a computed id.
_ANY_ANCHOR = re.compile(
    r"""Content\s*/>|from ['"](?:marked|markdown-it|remark|@astrojs/markdown-)"""
    r"|<AnchorHeading|<(?:h[1-6]|Heading)\b[^<>]{0,200}\bid=[{`]"
)
_COMPUTED_ID = re.compile(r"\sid=[{`]|\s\{id\}")
_MAX_COMPONENTS = 50


def may_add_anchor(project: ProjectView, config: StarlightConfig, page: str, anchor: str) -> bool:
    """Return whether a component on the page, or one within such a component, may have this id."""
    page_text = project.text_or_nothing(page)
    pending = [page]
    seen = {page}
    while pending and len(seen) < _MAX_COMPONENTS:
        file = pending.pop()
        for module in _modules_of_components(project.text_or_nothing(file)):
            source = _source_of(project, config, file, module)
            if source is None and not _PACKAGES_WITHOUT_ANCHORS.match(module):
                return True
            if source is None or source in seen or (file == page and is_markdown(source)):
                continue
            if is_markdown(source) or _may_have_id(project.text_or_nothing(source), anchor, page_text):
                return True
            seen.add(source)
            pending.append(source)
    return bool(pending)


def _may_have_id(component: str, anchor: str, page_text: str) -> bool:
    if f'id="{anchor}"' in component or _ANY_ANCHOR.search(component):
        return True
    if not _COMPUTED_ID.search(component):
        return False
    if ".map(" in component:
        return True  # one for each item of some data
    # Otherwise the id is made from a property that the page sets.
    properties = re.findall(r"""=["']([\w .-]{3,80})["']""", page_text)
    return any(_letters(value) in _letters(anchor) for value in properties)


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.lower()))


def _modules_of_components(text: str) -> Iterator[str]:
    """Yield the module of each import that is used as a tag, or passed on by an index of components."""
    for statement in _IMPORT.finditer(text):
        if any(f"<{name}" in text for name in re.findall(r"\b[A-Z]\w*", statement["names"])):
            yield statement["module"]
    yield from re.findall(r"""(?m)^export [^'"\n]{1,200} from ['"]([^'"\n]+)""", text)


def _source_of(project: ProjectView, config: StarlightConfig, importer: str, module: str) -> str | None:
    """Return the file that an import reads, or None if that is a package's or cannot be found."""
    tree = project.tree
    prefix, folder = config.alias_of(module) or ("", parent(importer))
    if not prefix and not module.startswith("."):
        return None
    path = tree.join(folder, module.removeprefix(prefix))
    candidates = [f"{path}{ending}" for ending in ("", ".tsx", ".jsx")]
    return next(filter(tree.is_file, candidates), None) or find_module(tree, path)
