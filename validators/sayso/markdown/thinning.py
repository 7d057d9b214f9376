"""Leaving out, before the parser sees it, the prose that can hold nothing of interest.

Most of a scan's time goes into events for plain text. An unindented line after a blank one closes every list,
quote and paragraph, so the stretch from one such line to the next cannot affect its neighbours unless it
opens or closes a fence or an HTML block. Without a link or heading in it either, blank lines can take its place.
"""

import re

from sayso.markdown.page import Heading

_STRETCH_END = re.compile(r"\n\n(?=\S)")
_PLAIN_HEADING = re.compile(r"""(#{1,6}) ([A-Za-z0-9][A-Za-z0-9 ,.:;'"()/?!+=%@-]*+)(?<! )\n*""")
_HASH = re.compile(r"#(?![^ \t\n])")
_UNDERLINE = re.compile(r"\n[ \t>]*+[=-]++[ \t]*+(?![^\n])")
_LINK = re.compile(r"\][(:\[\]]")
_MARKUP = re.compile(r"<[\w/!?]")


def thinned(text: str) -> tuple[str, list[Heading]]:
    """The rest of the text, in which each line keeps its number, and the stretches that were just a plain heading.

    Such a line is a heading unless the parser finds it to be inside a code or HTML block.
    """
    any_bracket = "]" in text and "]:" in text  # with definitions about, `[this]` may be a link
    comments = "<" in text and ("<!" in text or "<?" in text)
    stretches, headings, line = _STRETCH_END.split(text), [], 1
    for index, stretch in enumerate(stretches[:-1]):  # the last one shows whether a fence runs to the end
        newlines = stretch.count("\n")
        # Looking for one character is many times quicker than looking for several, so that comes first.
        if "#" in stretch and (plain := _PLAIN_HEADING.fullmatch(stretch)):
            headings.append(Heading(len(plain[1]), line, plain[2]))
            stretches[index] = "\n" * newlines
        elif not (
            ("#" in stretch and _HASH.search(stretch))
            or ("]" in stretch and (any_bracket or _LINK.search(stretch)))
            or ("`" in stretch and "```" in stretch)
            or ("<" in stretch and _MARKUP.search(stretch))
            or ("~" in stretch and "~~~" in stretch)
            or (comments and ">" in stretch)
            or (newlines and ("-" in stretch or "=" in stretch) and _UNDERLINE.search(stretch))
        ):
            stretches[index] = "\n" * newlines
        line += newlines + 2
    return "\n\n".join(stretches), headings
