"""Writing a whole text again, block by block. What was written for MkDocs and its extensions stays as it is."""

import re

from sayso.markdown.portable.blocks import Block, TooDeep, parse_blocks
from sayso.markdown.portable.containers import Containers, Context, between
from sayso.markdown.portable.plain import plain_end

_HEADING_AFTER_BLANK_LINE = re.compile(r"\n\n(?=#{1,6} )")
_MAY_SPAN_HEADINGS = re.compile(r"```|~~~|<[A-Za-z/!?]")
_DEFINITION = re.compile(rb"^[ \t>]*+\[[^\]^\n]++\]:", re.MULTILINE)
_EXTENSION_SYNTAX = re.compile(
    rb"""^[ \t>]*+(?:
        !!![ ]?\w | \?\?\?\+?[ ]?[\w"] | ===[+!]{0,2}[ ]+"  # an admonition, details or a tab
      | ///+(?:[ ]\w|[ ]*$) | :[ ] | :::[ ]\w               # a block, a definition or an API reference
      | -+8<-+ | \{[%!:] | \{[ ]?[.\#]\w | \$\$ | \\begin\{  # a snippet, a template, attributes or a formula
    )""",
    re.MULTILINE | re.VERBOSE,
)


def make_portable(text: str) -> str:
    """Return Markdown in which Python-Markdown finds the blocks, the links and the text that GitHub finds in this."""
    if "]:" in text:  # a definition may change the meaning of any line
        return _parsed_and_rewritten(text)
    parts: list[str] = []
    position = 0
    while position < len(text):
        start = plain_end(text, position)
        end = _end_of_section(text, start)
        parts += (text[position:start], _parsed_and_rewritten(text[start:end]))
        position = end
    return "".join(parts)


def _end_of_section(text: str, start: int) -> int:
    """Return where the next heading starts, or the text's end if that line might be code or in an element."""
    heading = _HEADING_AFTER_BLANK_LINE.search(text, start)
    if not heading or _MAY_SPAN_HEADINGS.search(text, start, heading.start()):
        return len(text)
    return heading.end()


def _parsed_and_rewritten(text: str) -> str:
    if not text.strip():
        return text
    try:
        blocks = parse_blocks(text)
    except TooDeep:
        return text
    final_newlines = text[len(text.rstrip("\n")) :]
    return _rewritten(text.encode(), blocks) + final_newlines


def _rewritten(data: bytes, blocks: list[Block]) -> str:
    containers = Containers(data, blocks)
    of_extensions = _starts_of_extension_blocks(data, blocks)
    lines: list[str] = []
    previous = None
    follows_extension = False
    position = 0
    for block in blocks:
        start = max(position, data.rfind(b"\n", 0, block.start) + 1)
        source = data[start : block.end].rstrip()
        gap = data[position:start].decode()
        position = start + len(source)
        if previous and previous.kind == "Table" and source.strip() == b"|":
            continue  # an empty last row, which the parser takes for a paragraph
        is_indented = block.detail == "Indented"
        is_extension = follows_extension if is_indented else block.start in of_extensions
        # Python-Markdown takes indented text after a list for a part of it. Whoever writes for MkDocs means that.
        would_join_list = previous is not None and previous.kind == "List" and not of_extensions

        if gap.strip():
            lines += ("", *_definitions(gap), "")
        if is_extension or follows_extension:
            lines += [""] * (gap.count("\n") - 1)
        elif previous:
            lines += between(previous, block)
        if is_extension or (is_indented and not would_join_list):  # it may be more of the raw HTML before it
            lines.append(source.decode())
        else:
            lines += containers.lines(block, Context())
        previous = block
        follows_extension = is_extension
    lines += ("", *_definitions(data[position:].decode()))
    return "\n".join(lines).strip("\n")


def _definitions(gap: str) -> list[str]:
    """Return the lines of what lies between two blocks, which can only be link definitions."""
    return [line.strip() for line in gap.split("\n") if line.strip()]


def _starts_of_extension_blocks(data: bytes, blocks: list[Block]) -> set[int]:
    """Return where each block starts that has an extension's syntax, or a link definition which such a one may need."""
    if not _EXTENSION_SYNTAX.search(data):
        return set()
    starts = {block.start for block in blocks if _uses_extension(data, block)}
    if starts:
        containers = [block for block in blocks if block.children]
        starts.update(block.start for block in containers if _DEFINITION.search(data, block.start, block.end))
    return starts


def _uses_extension(data: bytes, block: Block) -> bool:
    if block.kind in ("Paragraph", "Text", "Table"):
        return bool(_EXTENSION_SYNTAX.search(data[block.start : block.end]))
    return any(_uses_extension(data, child) for child in block.children)
