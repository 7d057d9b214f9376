"""The documents that `_toc.yml` names, which the extension sphinx-external-toc uses in place of toctrees."""

import re
from collections.abc import Iterator

from sayso.markdown.page import Link
from sayso.renderers.sphinx.markup import pieces

_ENTRY = re.compile(r"""(?m)^[ -]*+(?:root|file): ++["']?(?P<target>[^\n#"']*[^\s#"'])""")


def toc_entries(text: str) -> Iterator[Link]:
    for _, entry in pieces(_ENTRY, text, groups=("target",)):
        yield Link.at("nav", entry.text, line=entry.line, column=entry.column)
