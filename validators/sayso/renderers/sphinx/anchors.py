"""The ids that a built page has."""

import re
import unicodedata
from collections.abc import Iterator

from sayso.markdown.dialect import Dialect
from sayso.renderers.includes import Composition
from sayso.renderers.sphinx.markup import LABEL_MARK, OBJECT_MARK
from sayso.renderers.sphinx.syntax import myst_setting

# Letters that do not decompose into a plain letter and an accent.
_SPELT_OUT = str.maketrans({"ß": "sz", "æ": "ae", "œ": "oe", "ø": "o", "đ": "d", "ħ": "h", "ı": "i", "ł": "l"})


def docutils_id(name: str) -> str:
    """Return the id that a section or a label of this name has in the HTML."""
    decomposed = unicodedata.normalize("NFKD", name.lower().translate(_SPELT_OUT))
    words = re.findall(r"[a-z0-9]+", decomposed.encode("ascii", "ignore").decode())
    return "-".join(words).lstrip("-0123456789")


def anchors_of(composition: Composition, dialect: Dialect, depth: int) -> Iterator[str]:
    """Yield what may follow the `#` in a link to a page. MyST makes slugs for the headings down to `depth`."""
    _, page = composition.parts[0]
    own_depth = myst_setting(page.meta, "heading_anchors")
    if isinstance(own_depth, int):
        depth = own_depth
    yield from dialect.slugs([heading for heading in composition.headings if heading.level <= depth])
    for heading in composition.headings:
        yield docutils_id(heading.text)
    for _, part in composition.parts:
        for name in part.ids:
            if name.startswith(LABEL_MARK):
                yield name.removeprefix(LABEL_MARK)
                yield docutils_id(name.removeprefix(LABEL_MARK))
            elif not name.startswith(OBJECT_MARK):
                yield name
