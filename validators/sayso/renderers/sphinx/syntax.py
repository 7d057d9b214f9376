"""MyST's dialect of Markdown."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from sayso.markdown.dialect import Dialect
from sayso.markdown.page import Heading, Link, Page
from sayso.renderers.sphinx import rst
from sayso.renderers.sphinx.blocks import read_blocks
from sayso.renderers.sphinx.markup import Form, Markup, pieces

if TYPE_CHECKING:
    from sayso.markdown.scan import Scan

# Hides a colon from the scan, which would take `project:a.md` or the label `api:start` for a URL.
_COLON_STAND_IN = "\ue001"
_SCHEME = re.compile(r"(?P<opening>\](?:\(<?|: ))(?P<scheme>[A-Za-z][\w+.-]*+):(?!//|\s)")
_ALWAYS_EXTERNAL = ("inv", "data", "tel", "javascript")
_FORMS_BY_SCHEME = {"project:": Form.PROJECT, "path:": Form.FILE}
_INLINE = re.compile(
    r"\\."
    r"|<!--.*?(?:-->|\Z)"
    r"|(?:\{(?P<role>[\w:+-]++)\})?(?<!`)(?P<ticks>`++)(?P<content>(?:[^\n]|\n(?!\s*\n)){1,1000}?)(?<!`)(?P=ticks)(?!`)"
    r"|<(?P<scheme>project:|path:)(?P<target>[^\s<>]++)>"
    r"|\{(?P<attributes>[#.][^{}\n]*+)\}",
    re.DOTALL,
)
_ATTRIBUTE_ID = re.compile(r"(?<!\S)#([\w:.-]+)")
_EXTERNAL_CLASS = re.compile(r"""(?: "[^"]*+")?\)\{(?:[^{}]{0,200} )?\.external[ }]""")
_TEMPLATE_BLOCK = re.compile(r"(?m)^[ \t]*+\{[{%]")
_NOT_IN_A_SLUG = re.compile(r"[^\w\- ]")


@dataclass(frozen=True)
class MystDialect(Dialect):
    """CommonMark with directives, roles and labels. `syntax` names the optional kinds that are switched on."""

    syntax: tuple[str, ...] = ()
    url_schemes: tuple[str, ...] = ()

    def prepare(self, text: str) -> str:
        blocks = read_blocks(text, colon_fences="colon_fence" in self.syntax)
        return super().prepare(_SCHEME.sub(self._hide_colon, blocks.commonmark))

    def refine(self, page: Page, scan: "Scan") -> tuple[Page, list[Heading]]:
        own_syntax = myst_setting(page.meta, "enable_extensions")
        syntax = own_syntax if isinstance(own_syntax, list) else self.syntax
        blocks = read_blocks(scan.original, colon_fences="colon_fence" in syntax)
        markup = Markup()
        markup.dynamic = bool(_TEMPLATE_BLOCK.search(blocks.commonmark))
        headings = list(scan.headings)
        for label in blocks.labels:
            markup.add_label(label)
        for directive in blocks.directives:
            if directive.name == "eval-rst":
                headings += rst.read_lines(directive.body, markup)
            else:
                markup.add_directive(directive, in_rst=False)
        _read_inline(_prose(blocks.commonmark, scan), markup, has_attributes="attrs" in str(syntax))

        lines = scan.original.split("\n")
        figures = [directive for directive in blocks.directives if directive.name == "figure-md"]
        figure_lines = {line.line for figure in figures for line in figure.body}
        page = page._replace(links=[_with_form(link, lines, figure_lines) for link in page.links])
        headings = [_without_roles(heading, lines) for heading in headings]
        return markup.added_to(page), sorted(headings, key=lambda heading: heading.line)

    def slug(self, text: str) -> str:
        return _NOT_IN_A_SLUG.sub("", text.lower()).replace(" ", "-")

    def slugs(self, headings: Sequence[Heading]) -> list[str]:
        plain = [
            heading if heading.sluggable is None else heading._replace(text=heading.sluggable) for heading in headings
        ]
        return super().slugs(plain)

    def _hide_colon(self, match: re.Match[str]) -> str:
        if match["scheme"] in (*self.url_schemes, *_ALWAYS_EXTERNAL):
            return match[0]
        return match["opening"] + match["scheme"] + _COLON_STAND_IN


def myst_setting(meta: Mapping[str, Any], name: str) -> object:
    """Return a setting that a page's front matter overrides, or None."""
    settings = meta.get("myst")
    return settings.get(name) if isinstance(settings, dict) else None


def _prose(commonmark: str, scan: "Scan") -> str:
    """Return the text without its code blocks, and with every character in its original column."""
    lines = []
    for number, (line, original) in enumerate(zip(commonmark.split("\n"), scan.original.split("\n"), strict=True), 1):
        lines.append("" if scan.in_code(number) else line.rjust(len(original)))
    return "\n".join(lines)


def _read_inline(prose: str, markup: Markup, *, has_attributes: bool) -> None:
    for match, piece in pieces(_INLINE, prose, groups=("content", "target", "attributes")):
        if match["role"]:
            markup.add_role(match["role"], piece)
        elif match["scheme"]:
            markup.external -= 1  # the scan has counted it as a URL
            link = Link.at("link", piece.text, line=piece.line, column=piece.column)
            markup.links.append(link._replace(label=_FORMS_BY_SCHEME[match["scheme"]]))
        elif match["attributes"] and has_attributes:
            for name in _ATTRIBUTE_ID.findall(piece.text):
                markup.add_label(name)


def _with_form(link: Link, lines: list[str], figure_lines: set[int]) -> Link:
    """Return a link with its colon back. A scheme or class that tells MyST how to read it becomes its form."""
    link = link._replace(
        target=link.target.replace(_COLON_STAND_IN, ":"), written=link.written.replace(_COLON_STAND_IN, ":")
    )
    if link.kind == "src" and link.line in figure_lines:
        return link._replace(label=Form.IMAGE)
    if link.kind not in ("link", "subscript"):
        return link
    for scheme, form in _FORMS_BY_SCHEME.items():
        if link.written.startswith(scheme):
            return link._replace(
                kind="link",
                target=link.target.removeprefix(scheme),
                written=link.written.removeprefix(scheme),
                target_column=link.target_column + len(scheme),
                label=form,
            )
    if _EXTERNAL_CLASS.match(lines[link.target_line - 1], link.target_column - 1 + len(link.written)):
        return link._replace(label=Form.EXTERNAL)
    return link


def _without_roles(heading: Heading, lines: list[str]) -> Heading:
    """Return a heading whose text has what its roles show. MyST leaves the roles out of the slug altogether."""
    if "{" not in heading.text:
        return heading
    text = sluggable = heading.text
    for match in _INLINE.finditer(lines[heading.line - 1]):
        if match["role"]:
            written = f"{{{match['role']}}}{match['content']}"
            title, _, _ = match["content"].partition(" <")
            text = text.replace(written, title, 1)
            sluggable = sluggable.replace(written, "", 1)
    return heading._replace(text=text, sluggable=sluggable)
