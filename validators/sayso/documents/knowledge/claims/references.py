"""Finding the places in a text that may name a document: links, file names and numbers."""

import re
from collections.abc import Iterator
from typing import NamedTuple


class Mention(NamedTuple):
    """A place in a text that may name a document."""

    target: str
    label: str  # of a link
    start: int
    end: int

    @property
    def is_of_a_section(self) -> bool:
        has_fragment = re.search(r"[\w/]#(?!\d|readme|summary)", self.target)
        return bool(has_fragment or re.search(r"§|\b[Ss]ection\b", self.label))


# With ASCII word boundaries, since Chinese and Japanese put no space around a number.
_MENTION = re.compile(
    r"""
    \[\[(?P<wiki>[^\]|]++)[^\]]*+\]\]                       # [[target|label]]
    | \[(?P<label>(?:[^\[\]]|\[[^\[\]]*+\])*+)\]\(\s*<?(?P<link>[^()\s>]++)[^()]*+\)
    | (?P<url>https?://[^\s)>]+)
    | (?P<file>
        (?<![\w./-])[\w./-]+\.mdx?\b                        # adr/logging.md
        | (?<![\w./-])(?!\d+-\d)\d{3,}-[a-z][\w-]*          # 0007-logging, but no date
    )
    | (?P<folder>^(?:/|\.\./|\./)?[\w.-]+(?:/[\w.-]+)+/?$)  # a path that is the whole text
    | (?P<name>
        (?<![\w.-])
        (?:(?:adr|madr|rfc|rfd|dr|[a-z][ei]p|proposal|record)s?|(?-i:[A-Z]{2,8})|decision(?=\W?0))
        [\s_-]?\#?\d{1,6}(?!\w|[.-]\d|-[\w-]+\.md)          # ADR-7
    )
    | (?P<number>(?<![\w.:-])\#?\d{1,6}(?!\w|[.:-]\d))      # 7, but no part of a date, a time or a version
    """,
    re.IGNORECASE | re.VERBOSE | re.ASCII,
)
_BETWEEN_LISTED = re.compile(r"\s*(?:[,/&+]|,?\s*\band)\s*")
# What a bare number follows when it is the value of a field.
_BEFORE_NUMBER_IN_FIELD = re.compile(
    r"(?:^|\b(?:by|supersedes|replaces|obsoletes|amends|revises|refines|updates|of(?=:)|part(?=:)|see))[\s:*_\[\"']*$",
    re.IGNORECASE,
)
_NO_DOCUMENT = re.compile(
    r"#|/README|mailto:|.*/(?:issues|commit|discussions)/|.*\.(?:png|svg|jpg|py|go|[jt]sx?|rs|ya?ml|json|toml|sh)$"
)
_NO_SERIES = re.compile(r"(?:PR|MR|HTTP|ISO|UTF|SHA|TLS|API|CVE|STEP)\b|step", re.IGNORECASE)


def find_mentions(text: str, *, in_field: bool) -> Iterator[Mention]:
    """Yield what may name a document. A bare number may if it is padded, in a list of names, or a field's value."""
    previous: Mention | None = None
    for match in _MENTION.finditer(text):
        kind = match.lastgroup or ""
        target = match[kind]
        if kind == "number":
            is_listed = previous and _BETWEEN_LISTED.fullmatch(text, previous.end, match.start())
            is_value = in_field and _BEFORE_NUMBER_IN_FIELD.search(text[: match.start()][-40:])
            if not (is_listed or is_value or re.fullmatch(r"0\d{2,}", target)):
                continue
        elif kind == "name":
            if _NO_SERIES.match(target):
                continue
            target = re.sub(r"(?<=[A-Za-z]{2})s(?=\W)", "", target).replace("\n", " ")
        elif kind in ("link", "url") and _NO_DOCUMENT.match(target):
            continue
        previous = Mention(target=target, label=match["label"] or "", start=match.start(), end=match.end())
        yield previous
