"""Writing a whole text again, block by block. What was written for MkDocs and its extensions stays as it is."""

import re

from sayso.markdown.portable.blocks import Block, TooDeep, parse_blocks
from sayso.markdown.portable.containers import Containers, Context, between

_SENTENCES = r"(?:[^\W\d_]|\*\*\w|\[(?![^\]\n]*+\]:|\^)|`(?!``))[^\n]*+(?:\n|\Z)"
# Headings, paragraphs and flat lists with blank lines between them, which both read alike.
_PLAIN_BLOCKS = re.compile(
    rf"""
    (?: \n*+
        (?: \#{{1,6}}[ ][^\n\#]++(?:\n|\Z)
          | (?:{_SENTENCES})++
          | (?: (?:-[ ]{_SENTENCES})++ | (?:\*[ ]{_SENTENCES})++ | 1\.[ ]{_SENTENCES}(?:\d\.[ ]{_SENTENCES})*+ )
            (?!\n*+(?:[-*]|\d\.)[ ])
        )
        (?:\n++|\Z)
    )*+
    """,
    re.VERBOSE,
)
_NOT_PLAIN_INLINE = re.compile(r"[<\\|]|://(?<!\]\(https://)(?<!\]\(http://)")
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
    if not _NOT_PLAIN_INLINE.search(text) and _PLAIN_BLOCKS.fullmatch(text):
        return text
    try:
        blocks = parse_blocks(text)
    except TooDeep:
        return text
    rewritten = _rewritten(text.encode(), blocks)
    return f"{rewritten}\n" if text.endswith("\n") else rewritten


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
        position = start + len(source)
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
