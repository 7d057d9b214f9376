"""The Markdown that GitHub and Python-Markdown read alike. Finding it is many times quicker than parsing it."""

import re

# No tag, escape or bare URL, unless it is in code.
_WORDS = r"(?:[^\n<\\:`]++|`[^`\n\\]++`(?!`)|:(?!//)|(?<=\]\(https):|(?<=\]\(http):)*+"
_END = r"(?:\n|\Z)"
_LINE = rf"(?=[^\W_](?!\d*+[.)]\s)|[*_]{{1,2}}\w|[\[(\"`]){_WORDS}{_END}"
_ITEM = rf"[ ]{_LINE}(?:[ ]{{2,3}}{_LINE})*+"
_ROW = rf"\|{_WORDS}(?<=\|){_END}"
_PLAIN_BLOCKS = re.compile(
    rf"""
    (?: \n*+
        (?: \#{{1,6}}[ ]{_WORDS}(?<!\#)(?<!\#[ ]){_END}
          | (?:{_LINE})++
          | (?: (?:-{_ITEM})++ | (?:\*{_ITEM})++ | 1\.{_ITEM}(?:\d\.{_ITEM})*+ )
            (?!\n*+(?:[-*+\s]|\d++[.)]))                    # and no more of a list
          | ```\w*+\n (?:(?![ ]*+```)[^\n]*+\n)*+ ```{_END}
          | {_ROW} \|(?:[ ]?:?-++:?[ ]?\|)++\n (?:{_ROW})++
        )
        (?:\n++|\Z)
    )*+
    """,
    re.VERBOSE,
)


def plain_end(text: str, start: int) -> int:
    """Return how far a text is only headings, paragraphs, flat lists, fences and tables, between blank lines."""
    plain = _PLAIN_BLOCKS.match(text, start)
    return plain.end() if plain else start
