"""Turning the boxes in which banners stand into plain Markdown, line for line."""

import re

_HTML_LINK = re.compile(r'<a [^<>\n]*?href="(?P<target>[^"\s]+)"[^<>\n]*>(?P<label>[^<>\n]*)</a>')
_HTML_BOX = re.compile(r"^<(?:div|p|aside|blockquote)\b[^<>\n]*>", re.MULTILINE)
_ADMONITION = re.compile(
    r"""
    ^(?:!!!|\?\?\?\+?)[ ]*\w[\w -]*+(?:"(?P<title>.*)")?[ \r]*$
    (?P<gap>(?:\n[ \r]*$)*+\n)
    (?P<body>(?:(?:[ ]{4}|\t).*+\n?|[ \r]*\n)++)
    """,
    re.MULTILINE | re.VERBOSE,
)
_INDENT = re.compile(r"^(?: {4}|\t)", re.MULTILINE)
_TITLE_THAT_ENDS = re.compile(r"super[sc]eded|deprecated|obsolete|outdated", re.IGNORECASE)


def without_boxes(text: str) -> str:
    """Return a text without HTML's boxes and links, and with MkDocs' admonitions as quotations."""
    if "<" in text:
        text = _HTML_BOX.sub("", text)
        text = _HTML_LINK.sub(r"[\g<label>](\g<target>)", text)
    if "!!!" not in text and "???" not in text:  # far quicker than the pattern
        return text
    return _ADMONITION.sub(_as_quotation, text)


def _as_quotation(admonition: re.Match[str]) -> str:
    """Return an admonition as a quotation, since CommonMark would take its indented text for code."""
    title = admonition["title"] or ""
    gap = admonition["gap"]
    body = _INDENT.sub("> ", admonition["body"])
    if _TITLE_THAT_ENDS.fullmatch(title):
        # "Superseded" and "See ADR 2" are one statement.
        return f"{gap}> {title}: {body.removeprefix('> ')}"
    return f"{title}{gap}{body}"
