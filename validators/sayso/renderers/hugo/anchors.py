"""Which anchors a page may get from its shortcodes and its layout, though its Markdown lacks them."""

import re
from collections.abc import Iterator

from sayso.base.paths import basename, parent
from sayso.markdown.dialect import Dialect
from sayso.markdown.page import Page
from sayso.renderers.hugo.content import Node
from sayso.renderers.hugo.options import Options
from sayso.renderers.hugo.shortcodes import TAG, arguments_of, pairs_in, stands_alone
from sayso.renderers.hugo.syntax import ADDRESS_KEYS, OUTPUT
from sayso.renderers.hugo.templates import Templates
from sayso.renderers.targets import slug_skeleton

# The shortcodes of Hugo and of the common themes that bring no text of their own.
_WITHOUT_HEADINGS = re.compile(
    r"figure|gist|instagram|param|qr|ref|relref|tweet|twitter|vimeo|x|youtube|alert|asciinema|badge|button|callout|card"
    r"|children|icon|iframe|image|img|imgproc|include|readfile|pdf|resources|attachments|section|tab|toc|video"
    r"|blocks/.*|filetree/.*|hextra/.*|\w*+[_-]simple"
)
_NUMBERED_ID = re.compile(r"(?:tabs?|tabset|td-block|fnref\d*|hl)[-:].*\d.*|td-.*|TableOfContents")


def comes_from_shortcode(anchor: str, page: Page, text: str, templates: Templates) -> bool:
    """Return whether some shortcode in a page's text may make an anchor."""
    wrappers = {opening.start() for opening, _ in pairs_in(text)}
    for tag in TAG.finditer(text):
        name = tag["name"]
        if tag["closing"] or name in ("ref", "relref"):
            continue
        template = templates.shortcodes.get(name)
        addresses = ADDRESS_KEYS + (template.addresses if template else ())
        names = [argument.value for key, argument in arguments_of(tag).items() if key not in addresses]
        if template:
            names += template.headings
            endings = tuple(filter(None, map(slug_skeleton, names)))
            is_given = slug_skeleton(anchor).endswith(endings) or slug_skeleton(anchor) in slug_skeleton(str(page.meta))
            adds_any = template.adds_any_anchor or (template.computes_ids and is_given)
        else:
            is_block = stands_alone(tag) and tag.start() not in wrappers
            adds_any = name.endswith(".inline") or (is_block and not _WITHOUT_HEADINGS.fullmatch(name))
        if adds_any or slug_skeleton(anchor) in map(slug_skeleton, names) or f"#{anchor}}}" in tag["arguments"]:
            return True
    return False


def comes_from_heading(anchor: str, page: Page, text: str, dialect: Dialect) -> bool:
    """Return whether a heading has an anchor by a shortcode's output, or in an older Hugo, which slugs the markup."""
    lines = text.split("\n")
    for heading in page.headings:
        if heading.explicit_id or heading.line > len(lines):
            continue
        start, *rest = map(slug_skeleton, heading.text.split(OUTPUT))
        if rest and re.fullmatch(rf"{start}.*{rest[-1]}\d{{0,2}}", slug_skeleton(anchor)):
            return True
        if anchor == dialect.slug(lines[heading.line - 1].strip("# \t")):
            return True
    return False


def comes_from_layout(anchor: str, node: Node, front_matter: Options, templates: Templates) -> bool:
    """Return whether the template around a page's content may make an anchor."""
    if anchor in templates.ids or _NUMBERED_ID.fullmatch(anchor):
        return True
    if any(front_matter.text(key) == value for key, value in templates.settings_with_anchors):
        return True
    folder = front_matter.text("type", node.key.partition("/")[0])
    return any(_is_layout_of(path, node, front_matter, folder) for path in templates.layouts_with_anchors)


def files_shown_by_layout(node: Node, front_matter: Options, templates: Templates) -> Iterator[str]:
    """Yield the Markdown files that the template around a page's content may read into it."""
    folder = front_matter.text("type", node.key.partition("/")[0])
    defaults = ("baseof", "single", "page") if node.kind == "page" else ("baseof", "list", "section")
    for path, file in templates.files_shown:
        is_default = parent(path) in (folder, "_default", "") and basename(path) in defaults
        if is_default or _is_layout_of(path, node, front_matter, folder):
            yield file


def _is_layout_of(path: str, node: Node, front_matter: Options, folder: str) -> bool:
    """Return whether a page asks for a layout, or gets it from a folder of layouts."""
    if basename(path) == front_matter.text("layout") or (not node.path and path in ("index", "home")):
        return True
    return path.startswith(f"{folder}/") and (basename(path) in ("single", "page")) == (node.kind == "page")
