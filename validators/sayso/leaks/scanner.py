"""Finding private leftovers in a text, and masking them in what is printed."""

import re
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple
from urllib.parse import unquote

from sayso.base.paths import basename
from sayso.leaks.hits import ESCAPE, HOME, SECRET, TERM, Hit, lower
from sayso.leaks.hosts import hosts
from sayso.leaks.secrets import secrets
from sayso.leaks.terms import is_edge, spellings

_SLASH = r"(?:\\?/|%2[Ff])"  # JSON and addresses escape it
_USER = r"([\w.-]+)"
_HOMES = [rf"{name}(?:(?<=/{name})|(?<=%2[Ff]{name})){_SLASH}{_USER}" for name in ("home", "Users", "root")]
_HOMES += [rf":\\{{1,4}}[Uu]sers\\{{1,4}}{_USER}"]
_OWN_PLACE = re.compile(r"(?<![^/])(?:home|Users|root)/[\w.-]+")
# What a path from the root may follow, although it ends as a folder's name does.
_LEAD = re.compile(r"(?:\\[nrt]|%[\dA-Fa-f]{2}|/mnt/\w|(?<![\w.-])/var|(?<![\w-])-[A-Za-z]|\.\./\.\.)$")
_NOBODY = {"user", "username", "you", "me", "name", "yourname", "your-name", "example", "foo", "someone", "..."}
_NOBODY |= {"runner", "shared", "public", "default", "node", "app", "ubuntu", "linuxbrew", "jovyan", "web_user"}

_PRIVATE_FILE = re.compile(
    r"\.env(?!.*\.(?:example|sample|template|dist)$)(?:\..+)?|id_(?:rsa|dsa|ecdsa|ed25519)"
    r"|\.(?:netrc|pypirc|git-credentials|htpasswd|pgpass|bash_history|zsh_history|DS_Store)|.+\.(?:tfstate|kdbx|swp)"
)


class Leak(NamedTuple):
    kind: str
    what: str  # never the text itself
    line: int
    column: int


def is_private_file(path: str) -> bool:
    return bool(_PRIVATE_FILE.fullmatch(basename(path)))


class Scanner:
    def __init__(self, terms: Sequence[str], allowed: Sequence[str], files: Collection[str]) -> None:
        self.has_terms = bool(terms)
        self._terms = [re.compile(spellings(term)) for term in terms]
        self._allowed = [text.lower() for text in allowed]
        self._own_places = {place.removesuffix(".html") for path in files for place in _OWN_PLACE.findall(path)}

    def leaks(self, text: str, path: str, visible: str = "") -> list[Leak]:
        """`visible` is a page's text, in which shows what markup has split or encoded."""
        found, line, line_start, counted_to = [], 1, -1, 0
        for kind, what, start, _ in sorted(self._hits(text, path), key=lambda hit: hit.start):
            line += text.count("\n", counted_to, start)
            line_start, counted_to = max(line_start, text.rfind("\n", counted_to, start)), start
            found.append(Leak(kind, what, line, start - line_start))
        hidden = {hit[:2] for hit in self._hits(visible, path)} - {leak[:2] for leak in found} if visible else set()
        named = {(hit.kind, f"{hit.what}, in its name") for hit in self._hits(path, path) if hit.kind in (TERM, SECRET)}
        return found + [Leak(kind, what, 1, 1) for kind, what in (*sorted(hidden), *sorted(named))]

    def redacted(self, text: str) -> str:
        """Wider than a finding: a quotation has lost its context, and a term shows inside a longer word too."""
        masked = self._masked(text)
        plain = unquote(masked, errors="surrogateescape")
        return masked if plain == masked or (again := self._masked(plain)) == plain else again

    def _masked(self, text: str) -> str:
        letters, lowered = list(text), lower(text)
        spans = [hit[2:] for hit in (*secrets(text, lowered), *hosts(lowered, "")) if not self._allows(hit, lowered)]
        spans += [hit[2:] for hit in self._named(text, lowered)]
        spans += [found.span() for term in self._terms for found in term.finditer(lowered) if len(found[0]) > 3]
        spans += [found.span(1) for found in self._home_folders(text)]
        for start, end in spans:
            letters[start:end] = "*" * (end - start)
        return re.sub(r"\*{4,}", "***", "".join(letters))

    def _hits(self, text: str, path: str) -> Iterator[Hit]:
        lowered, seen = lower(text), set()
        for hit in (*secrets(text, lowered), *self._homes(text), *hosts(lowered, path), *self._named(text, lowered)):
            if not self._allows(hit, lowered) and (hit.kind, hit.start) not in seen:
                seen.add((hit.kind, hit.start))
                yield hit

    def _allows(self, hit: Hit, lowered: str) -> bool:
        around = lowered[max(0, hit.start - 200) : hit.end + 200]
        return any(lowered[hit.start : hit.end] in allowed and allowed in around for allowed in self._allowed)

    def _named(self, text: str, lowered: str) -> Iterator[Hit]:
        for number, term in enumerate(self._terms, 1):
            for start, end in (found.span() for found in term.finditer(lowered)):
                is_escaped = ESCAPE.search(lowered[max(0, start - 6) : start])
                if (is_escaped or is_edge(text, start, end - start)) and is_edge(text, end, end - start):
                    yield Hit(TERM, f"term {number} of the list", start, end)

    def _home_folders(self, text: str) -> Iterator[re.Match[str]]:
        for found in (found for pattern in _HOMES for found in re.finditer(pattern, text)):
            if found[1].lower() not in _NOBODY and found[0].removesuffix(".html") not in self._own_places:
                yield found

    def _homes(self, text: str) -> Iterator[Hit]:
        for found in self._home_folders(text):
            start = found.start() - (0 if found[0][0] == ":" else 1 if text[found.start() - 1] == "/" else 3)
            before = text[max(0, start - 8) : start]
            is_inner = found[0][0] != ":" and re.search(r"[\w.~)}]\\?$", before) and not _LEAD.search(before)
            # A site may have a section of that name, but hardly a file deep in one that it lacks.
            is_link = found[0].startswith(("home", "root")) and before.endswith(('href="', "href='", "]("))
            is_deep = re.match(r"(?:/[\w.-]+){2,}\.\w", text[found.end() : found.end() + 200])
            if not is_inner and (is_deep or not is_link):
                yield Hit(HOME, "a path in someone's home folder", start, found.end())
