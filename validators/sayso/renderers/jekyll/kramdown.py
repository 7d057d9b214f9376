"""Where kramdown departs from CommonMark in what makes a link or an anchor."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from sayso.markdown.dialect import allow_spaces
from sayso.renderers.jekyll.liquid import OUTPUT, SILENCE
from sayso.renderers.patterns import blanked

# The id in `{: .wide #id}` or `{: id="id"}`.
ATTRIBUTE_ID = re.compile(r"""\{:(?:[^{}\n]{0,200}?[ :])??(?:#|id=["'])(?P<id>[^\s{}"'.]+)[^{}\n]{0,200}\}""")
DEFINED_TERM = re.compile(r"^(?P<term>[^\s:].*+)\n\n?:[ \t]", re.MULTILINE)

_ATTRIBUTES_ALONE = re.compile(r"^[ \t]*+\{:[^{}\n]*+\}[ \t]*+$", re.MULTILINE)
_COMMENT = re.compile(r"\{::comment\}(?:[^{]|\{(?!:/|::comment))*+\{:/(?:comment)?\}")
_TARGET_WITH_SPACES = re.compile(r"""\]\([^\s()<"'\[]++(?: ++[^\s()"'\[]++)++\)""")
_FENCE = re.compile(r"\s*+(?P<marks>`{3,}+(?!.*`|</)|~{3,}+)")
_BLOCK_TAG = re.compile(
    r"<(?P<closing>/?)(?:div|details|section|article|aside|figure|table|td|blockquote|ul|ol|li|dl|dd|nav)\b"
    r"(?P<attributes>[^<>]*+)>"
)
_MARKDOWN_ATTRIBUTE = re.compile(r"""markdown=["']?(?:1|block)""")
_MAX_BACKTICKS = 100
_DASHES = re.compile(r"-{2,3}")


class HtmlBlock(NamedTuple):
    """The lines inside an element. In kramdown it ends at its closing tag, and not at the first blank line."""

    lines: range  # counted from 1
    holds_markdown: bool


def as_commonmark(text: str) -> str:
    """Return a text in which CommonMark finds the links and headings that kramdown does."""
    if "{:" in text:
        text = blanked(_ATTRIBUTES_ALONE, blanked(_COMMENT, text))
    text = allow_spaces(_TARGET_WITH_SPACES, text)
    if "<" not in text:
        return text
    lines = text.split("\n")
    in_html = {number for block in html_blocks(text) for number in block.lines}
    for number, line in _outside_fences(lines):
        content = line.strip()
        if content.startswith("```</"):  # the end of a sample in `<pre>`, which is no fence
            lines[number - 1] = SILENCE + line
        if not content.startswith("<"):
            continue
        if number in in_html:
            line = line.lstrip()  # or it would be code
        following = lines[number].strip() if number < len(lines) else ""
        is_only_markup = content.endswith(">") and not content.startswith(("<!", "<pre", "<script", "<style"))
        if is_only_markup and following and not following.startswith("<") and not line.startswith(("    ", "\t")):
            line = SILENCE + line  # a paragraph, which does not swallow the next line as a block of HTML would
        lines[number - 1] = line
    return "\n".join(lines)


def html_blocks(text: str) -> Iterator[HtmlBlock]:
    """Yield the outermost elements that are closed. One holds Markdown if it, or an element inside it, says so."""
    depth = 0
    first_line = 0
    holds_markdown = False
    for number, line in _outside_fences(text.split("\n")):
        if depth == 0 and not line.startswith("<"):
            continue
        for tag in _BLOCK_TAG.finditer(line):
            if tag["closing"]:
                if depth == 1:
                    yield HtmlBlock(lines=range(first_line + 1, number + 1), holds_markdown=holds_markdown)
                depth = max(depth - 1, 0)
            elif not tag["attributes"].endswith("/"):
                if depth == 0:
                    first_line = number
                    holds_markdown = False
                depth += 1
                holds_markdown = holds_markdown or bool(_MARKDOWN_ATTRIBUTE.search(tag["attributes"]))


def without_dashes(heading: str, source: str) -> str:
    """Return a heading's text without the `--` and `---` that become dashes. Those in code stay."""
    for code in source.split("`", _MAX_BACKTICKS)[1::2]:
        heading = heading.replace(code.strip(), code.strip().replace("-", "\0"))
    return _DASHES.sub("", heading).replace("\0", "-")


def plain_slug(text: str) -> str:
    """Return kramdown's own slug, which starts at the first letter and keeps only ASCII."""
    from_first_letter = re.sub(f"^[^a-zA-Z{OUTPUT}]+", "", text)
    return re.sub(f"[^a-zA-Z0-9 {OUTPUT}-]", "", from_first_letter).replace(" ", "-").lower() or "section"


def _outside_fences(lines: list[str]) -> Iterator[tuple[int, str]]:
    open_fence = ""
    for number, line in enumerate(lines, 1):
        fence = _FENCE.match(line)
        if fence and not open_fence:
            open_fence = fence["marks"]
        elif fence and fence["marks"].startswith(open_fence):
            open_fence = ""
        elif not open_fence:
            yield number, line
