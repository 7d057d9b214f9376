"""Reading the `@path` imports with which an agent's instructions load other files."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_IMPORT = re.compile(
    r"""
    (?<![^\s(]) @                           # at the start of a word, unlike in a mail address
    (?P<path> (?:[\w./-]|\\[ ])* [\w/] )    # a space is escaped, and a full stop may end the sentence
    (?!-*+[\w/])                            # the word ends here
    (?!-*+[*{<$@])                          # no glob, placeholder or version follows
    """,
    re.VERBOSE,
)


class WrittenImport(NamedTuple):
    """Something that is written like an import. It may also be a name, such as `@team`."""

    written: str  # without the `@`
    path: str  # without escapes


def imports_in_prose(prose: str) -> Iterator[WrittenImport]:
    """Yield the imports in a run of plain text."""
    for match in _IMPORT.finditer(prose):
        yield WrittenImport(written=match["path"], path=match["path"].replace("\\ ", " "))


def imports_in_markdown(text: str) -> Iterator[WrittenImport]:
    """Yield the imports in a whole document, outside its code and links."""
    from sayso.markdown.scan import prose_and_code_spans

    for is_code, content, _line in prose_and_code_spans(text):
        if not is_code:
            yield from imports_in_prose(content)
