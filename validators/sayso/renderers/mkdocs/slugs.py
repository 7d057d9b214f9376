"""How MkDocs turns headings into anchors."""

import re
import unicodedata
from collections.abc import Sequence
from typing import Any

from sayso.markdown.page import Heading

_NUMBERED_SLUG = re.compile(r"(?P<stem>.*)_(?P<number>[0-9]+)", re.DOTALL)
# By the end of a slugify function's name, the style of its slugs.
_STYLES = {".toc.slugify": "ascii", ".toc.slugify_unicode": "unicode", "pymdownx.slugs.uslugify": "lower"}


def style_of(setting: Any, *, default: str) -> str | None:
    """Return the style of the slugify function that a setting names, or None for one that Sayso does not know."""
    from sayso.markdown.inert_yaml import TAG
    from sayso.renderers.mkdocs.settings import table

    if TAG not in table(setting):
        return default
    function = str(setting[TAG])
    if function.endswith("pymdownx.slugs.slugify"):
        keywords = table(table(setting.get("value")).get("kwds"))
        return str(keywords.get("case", "none"))
    for ending, style in _STYLES.items():
        if function.endswith(ending):
            return style
    return None


def slugify(text: str, style: str, separator: str) -> str:
    """Return the anchor that a heading with this text gets, if it is the only one.

    Python-Markdown's styles are "ascii" and "unicode". Those of pymdownx are named after what they do to
    letter case: "none", "lower", "lower-ascii" and "fold".
    """
    text = " ".join(text.split())
    if style in ("ascii", "unicode"):
        return _python_markdown_slug(text, style, separator)
    return _pymdownx_slug(text, style, separator)


def heading_slugs(headings: Sequence[Heading], style: str = "ascii", separator: str = "-") -> list[str]:
    """Return the anchor of each heading. Repeats count from `_1`, and explicit ids are taken first."""
    taken = {"", *(heading.explicit_id for heading in headings)}
    latest: dict[str, str] = {}  # where the search for each slug ended, so that repeats stay linear
    slugs = []
    for heading in headings:
        if heading.explicit_id:
            slugs.append(heading.explicit_id)
            continue
        text = heading.text if heading.sluggable is None else heading.sluggable
        wanted = slugify(text, style, separator)
        slug = latest.get(wanted, wanted)
        while slug in taken:
            slug = _with_next_number(slug)
        latest[wanted] = slug
        taken.add(slug)
        slugs.append(slug)
    return slugs


def _python_markdown_slug(text: str, style: str, separator: str) -> str:
    if style == "ascii":
        text = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
    text = re.sub(r"[^\w\s-]", "", text).strip().lower()
    return re.sub(rf"[{re.escape(separator)}\s]+", lambda _: separator, text)


def _pymdownx_slug(text: str, style: str, separator: str) -> str:
    text = unicodedata.normalize("NFC", text)
    if style == "lower-ascii":
        text = text.encode().lower().decode()
    elif style == "fold":
        text = text.casefold()
    elif style != "none":
        text = text.lower()
    return re.sub(r"[^\w\- ]", "", text).replace(" ", separator)


def _with_next_number(slug: str) -> str:
    numbered = _NUMBERED_SLUG.fullmatch(slug)
    if not numbered:
        return f"{slug}_1"
    return f"{numbered['stem']}_{int(numbered['number']) + 1}"
