"""Leaving out, before the parser sees it, the prose that can hold nothing of interest.

Most of a scan's time goes into events for plain text. An unindented line after a blank one closes every list,
quote and paragraph, so the stretch from one such line to the next cannot affect its neighbours unless it
opens or closes a fence or an HTML block. Without a link or heading in it either, blank lines can take its place.
"""

import re
from typing import NamedTuple

from sayso.markdown.page import Heading, make_record
from sayso.markdown.searching import holds

_STRETCH_END = re.compile(r"\n\n(?=\S)")
# A heading whose text is just what is written, once the backticks of its code spans are gone.
_PLAIN_HEADING = re.compile(
    r"""(?P<hashes>#{1,6}) (?! )(?P<text>(?:"""
    r"""[A-Za-z0-9 ,.:;'"()/?!+=%@-]++"""
    r"""|(?<=[A-Za-z0-9])_(?=[A-Za-z0-9])"""  # inside a word, this is no emphasis
    r"""|`(?! )[A-Za-z0-9 ,.:;'"()/?!+=%@_-]++`(?!`)"""
    r""")++)(?<! )(?![^\n])"""
)
_SIGN_OF_A_HEADING = re.compile(r"#(?![^ \t\n])")
_HEADING_UNDERLINE = re.compile(r"\n[ \t>]*+[=-]++[ \t]*+(?![^\n])")
_SIGN_OF_A_LINK = re.compile(r"\][(:\[\]]")
_SIGN_OF_A_FENCE = re.compile("```")
_SIGN_OF_HTML = re.compile(r"<[\w/!?]")
_END_OF_BLOCKS = "."  # a paragraph, which ends a block that a list item or a quote has left open


class Thinned(NamedTuple):
    """What is left of a text. Each line keeps its number."""

    text: str
    headings: list[Heading]  # those taken out; each is one unless the parser finds it in a code or HTML block
    may_define_links: bool


def thinned(text: str) -> Thinned:
    """Return the text without its plain headings, and without the prose that holds nothing of interest."""
    has_definitions = holds(text, "]:")
    has_comments = holds(text, "<!", "<?")
    has_backtick_fences = _SIGN_OF_A_FENCE.search(text) is not None  # single backticks are too many for `holds`
    has_tilde_fences = holds(text, "~~~")
    stretches = _STRETCH_END.split(text)
    headings: list[Heading] = []
    line = 1
    may_end_a_block = False
    # This runs for every paragraph, so its tests are written in place instead of being called.
    # Looking for one character is many times quicker than looking for several, so that always comes first.
    for index, stretch in enumerate(stretches[:-1]):  # the last one shows whether a fence runs to the end
        newlines = stretch.count("\n")
        first_line = line
        line += newlines + 2  # the blank line after it, and then the next stretch
        if (
            (has_backtick_fences and "`" in stretch and "```" in stretch)
            or (has_tilde_fences and "~~~" in stretch)
            or ("<" in stretch and _SIGN_OF_HTML.search(stretch))
        ):
            may_end_a_block = not stretch.endswith("\n```")
            continue

        stand_in = _END_OF_BLOCKS if may_end_a_block else ""
        may_end_a_block = False
        heading = None
        prose = stretch
        if "#" in stretch:
            heading = _PLAIN_HEADING.match(stretch)
            if heading:
                prose = stretch[heading.end() :]
            if prose and _SIGN_OF_A_HEADING.search(prose):
                continue
        if prose and (
            ("]" in prose and (has_definitions or _SIGN_OF_A_LINK.search(prose)))  # `[this]` may be defined
            or (has_comments and ">" in prose)
            or (newlines and ("-" in prose or "=" in prose) and _HEADING_UNDERLINE.search(prose))
            or ((heading or stand_in) and ("\t" in prose or "    " in prose))  # it may hold indented code
        ):
            continue
        if heading:
            hashes, written = heading.groups()
            headings.append(make_record(Heading, (len(hashes), first_line, written.replace("`", ""), "", None)))
        stretches[index] = stand_in + "\n" * newlines
    return Thinned("\n\n".join(stretches), headings, has_definitions)
