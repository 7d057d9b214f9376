"""Leaving out, before the parser sees it, the prose that can hold nothing of interest.

Most of a scan's time goes into events for plain text. An unindented line after a blank one closes every list,
quote and paragraph, so the stretch from one such line to the next cannot affect its neighbours unless it
opens or closes a fence or an HTML block. Without a link or heading in it either, blank lines can take its place.
"""

import re

from sayso.markdown.page import Heading

_STRETCH_END = re.compile(r"\n\n(?=\S)")
# A heading without markup, whose text is just what is written.
_PLAIN_HEADING = re.compile(r"""(?P<hashes>#{1,6}) (?P<text>[A-Za-z0-9][A-Za-z0-9 ,.:;'"()/?!+=%@-]*+)(?<! )\n*""")
_SIGN_OF_A_HEADING = re.compile(r"#(?![^ \t\n])")
_HEADING_UNDERLINE = re.compile(r"\n[ \t>]*+[=-]++[ \t]*+(?![^\n])")
_SIGN_OF_A_LINK = re.compile(r"\][(:\[\]]")
_SIGN_OF_HTML = re.compile(r"<[\w/!?]")


def thinned(text: str) -> tuple[str, list[Heading]]:
    """Return the rest of the text, in which each line keeps its number, and the plain headings that were taken out.

    Such a line is a heading unless the parser finds it to be inside a code or HTML block.
    """
    # Looking for one character is many times quicker than looking for several, so that always comes first.
    has_definitions = "]" in text and "]:" in text
    has_comments = "<" in text and ("<!" in text or "<?" in text)
    stretches = _STRETCH_END.split(text)
    headings = []
    line = 1
    may_end_a_block = False  # one that a list item or a quote has left open ends at the next unindented line
    # This runs for every paragraph, so its tests are written in place instead of being called.
    for index, stretch in enumerate(stretches[:-1]):  # the last one shows whether a fence runs to the end
        newlines = stretch.count("\n")
        has_hash = "#" in stretch
        plain_heading = _PLAIN_HEADING.fullmatch(stretch) if has_hash else None
        has_block = (
            ("`" in stretch and "```" in stretch)
            or ("~" in stretch and "~~~" in stretch)
            or ("<" in stretch and _SIGN_OF_HTML.search(stretch) is not None)
        )
        if has_block or may_end_a_block:
            may_end_a_block = has_block and not stretch.endswith("\n```")
        elif plain_heading:
            hashes, heading_text = plain_heading.groups()
            headings.append(Heading(len(hashes), line, heading_text))
            stretches[index] = "\n" * newlines
        elif not (
            (has_hash and _SIGN_OF_A_HEADING.search(stretch))
            or ("]" in stretch and (has_definitions or _SIGN_OF_A_LINK.search(stretch)))  # `[this]` may be defined
            or (has_comments and ">" in stretch)
            or (newlines and ("-" in stretch or "=" in stretch) and _HEADING_UNDERLINE.search(stretch))
        ):
            stretches[index] = "\n" * newlines
        line += newlines + 2  # the blank line after it, and then the next stretch
    return "\n\n".join(stretches), headings
