"""Leaving out, before the parser sees it, the prose that can hold nothing of interest.

Most of a scan's time goes into events for plain text. An unindented line after a blank one closes every list,
quote and paragraph, so the stretch from one such line to the next cannot affect its neighbours unless it
opens or closes a fence or an HTML block. Without a link or heading in it either, blank lines can take its place.
"""

import re

_STRETCH_END = re.compile(r"\n\n(?=\S)")
_HASH = re.compile(r"#(?![^ \t\n])")
_UNDERLINE = re.compile(r"\n[ \t>]*+[=-]++[ \t]*+(?![^\n])")
_LINK = re.compile(r"\][(:\[\]]")
_MARKUP = re.compile(r"<[\w/!?]")


def thinned(text: str) -> str:
    """Every line that stays keeps its number and its content."""
    any_bracket = "]" in text and "]:" in text  # with definitions about, `[this]` may be a link
    comments = "<" in text and ("<!" in text or "<?" in text)
    *stretches, last = _STRETCH_END.split(text)
    # Looking for one character is many times quicker than looking for several, so that comes first.
    kept = [
        stretch
        if ("#" in stretch and _HASH.search(stretch))
        or ("]" in stretch and (any_bracket or _LINK.search(stretch)))
        or ("`" in stretch and "```" in stretch)
        or ("<" in stretch and _MARKUP.search(stretch))
        or ("~" in stretch and "~~~" in stretch)
        or (comments and ">" in stretch)
        or (("-" in stretch or "=" in stretch) and _UNDERLINE.search(stretch))
        else "\n" * stretch.count("\n")
        for stretch in stretches
    ]
    return "\n\n".join([*kept, last])  # the last one shows whether a fence runs to the end
