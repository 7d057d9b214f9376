"""Private leftovers. Each pattern opens with fixed text, which the regular expression engine finds quickly."""

import re
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from sayso.paths import basename

SECRET, HOME, HOST, TERM = "secret", "home-path", "internal-host", "term"

_TOKENS = {
    "a private key": r"-----BEGIN [A-Z0-9 ]*PRIVATE KEY(?: BLOCK)?-----",
    "an AWS access key": r"A[KS]IA[A-Z0-9]{16}\b",
    "a Google API key": r"AIza[\w-]{35}",
    "a GitHub token": r"gh[pousr]_[A-Za-z0-9]{30,}",
    "a fine-grained GitHub token": r"github_pat_\w{40,}",
    "a GitLab token": r"glpat-[\w-]{20,}",
    "a Slack token": r"xox[abeprs]-\d[\w-]{9,}",
    "a Slack webhook": r"hooks\.slack\.com/services/T\w+/B\w+/\w{16,}",
    "a Stripe key": r"k_live_(?<=[sr]k_live_)\w{16,}",
    "a model provider's key": r"sk-(?<![\w-]sk-)(?:(?:ant|proj|svcacct)-[\w-]{24,}|[A-Za-z0-9]{32,})",
    "an npm token": r"npm_[A-Za-z0-9]{36}\b",
    "a PyPI token": r"pypi-AgE[\w-]{40,}",
    "a Hugging Face token": r"hf_[A-Za-z0-9]{34}\b",
    "a signed token": r"eyJ(?<![\w-]eyJ)[\w-]{10,}\.eyJ[\w-]{10,}\.[\w-]{20,}",
}
_QUOTE = r"""(?:\\?["']|&quot;|&#3[49];)"""
_ASSIGNED = rf"\w{{0,20}}{_QUOTE}?\s*[:=]\s*{_QUOTE}?([\w/+=!@#%^*-]{{12,}})(?![\w(.\[])"
_SETTINGS = ("password", "secret", "token", "api_key", "apikey", "api-key")
_IN_URL = re.compile(r"://[^\s/:@<>\"']{1,64}:([^\s/@<>\"']{3,128})@[\w-]")
_STAND_IN = re.compile(
    r"(?i)^(?:pass(?:word|wd)?|pwd|secret|token)$|your|change_?me|placeholder|redacted|xxxx|\*\*\*|^[$%{&(]"
)

_HOMES = (r"/home/([\w.-]+)", r"/Users/([\w.-]+)", r":\\{1,2}Users\\{1,2}([\w.-]+)", r"/root/([\w.-]+)")
_NOBODY = {"user", "username", "you", "me", "name", "yourname", "your-name", "example", "foo", "someone", "..."}
_NOBODY |= {"runner", "shared", "public", "default", "node", "app", "ubuntu", "linuxbrew", "jovyan", "web_user"}

_ZONES = r"\.(?:internal|intranet|corp|lan|local|localdomain|home\.arpa)"
_ZONES += r"(?:(?:\.[a-z\d-]+)+\.(?:com|net|org|io|dev|cloud)|(?![\w-]|\.\w))"
_EVERYONES = ("host.docker.internal", "metadata.google.internal", "kubernetes.default.svc.cluster.local")
_ADDRESSES = (r"10\.\d{1,3}", r"192\.168", r"172\.(?:1[6-9]|2\d|3[01])")
_PRIVATE_FILE = re.compile(
    r"\.env(?!\.(?:example|sample|template|dist)$)(?:\..+)?|id_(?:rsa|ecdsa|ed25519)"
    r"|\.(?:netrc|pypirc|git-credentials|htpasswd|DS_Store)|.+\.(?:tfstate|kdbx|swp)"
)


class Leak(NamedTuple):
    kind: str
    what: str  # never the text itself
    line: int
    column: int


class _Hit(NamedTuple):
    kind: str
    what: str
    start: int
    end: int


def is_private_file(path: str) -> bool:
    return bool(_PRIVATE_FILE.fullmatch(basename(path)))


class Scanner:
    def __init__(self, terms: Sequence[str], allowed: Sequence[str], files: Collection[str]) -> None:
        self.has_terms = bool(terms)
        self._terms = [
            re.compile(r"(?:\s|&nbsp;|%20|[_-])+".join(map(re.escape, term.lower().split()))) for term in terms
        ]
        self._allowed = [text.lower() for text in allowed]
        self._own_places = {"/".join(path.removesuffix(".html").split("/")[:2]) for path in files}

    def leaks(self, text: str, path: str, visible: str = "") -> list[Leak]:
        """`visible` is a page's text, in which a term shows that markup has split or encoded."""
        found, line, counted_to = [], 1, 0
        for kind, what, start, _ in sorted(self._hits(text, path), key=lambda hit: hit.start):
            line, counted_to = line + text.count("\n", counted_to, start), start
            found.append(Leak(kind, what, line, start - text.rfind("\n", 0, start)))
        known = {leak.what for leak in found}
        hidden = {hit.what for hit in self._named(_lowered(visible))} - known
        named = {hit.what for hit in self._named(_lowered(path))}
        return found + [
            Leak(TERM, what, 1, 1) for what in (*sorted(hidden), *(f"{one}, in its name" for one in sorted(named)))
        ]

    def redacted(self, text: str) -> str:
        letters = list(text)
        for _, _, start, end in self._hits(text, ""):
            letters[start:end] = "*" * (end - start)
        return re.sub(r"\*{4,}", "***", "".join(letters))

    def _hits(self, text: str, path: str) -> Iterator[_Hit]:
        lowered, seen = _lowered(text), set()
        for hit in (*_secrets(text, lowered), *self._homes(text), *_hosts(lowered, path), *self._named(lowered)):
            around = lowered[max(0, hit.start - 200) : hit.end + 200]
            is_allowed = any(lowered[hit.start : hit.end] in allowed and allowed in around for allowed in self._allowed)
            if not is_allowed and (hit.kind, hit.start) not in seen:
                seen.add((hit.kind, hit.start))
                yield hit

    def _named(self, lowered: str) -> Iterator[_Hit]:
        for number, term in enumerate(self._terms, 1):
            for found in term.finditer(lowered):
                edges = (lowered[found.start() - 1 : found.start() + 1], lowered[found.end() - 1 : found.end() + 1])
                if not any(re.fullmatch(r"[a-z\d]{2}", edge) for edge in edges):
                    yield _Hit(TERM, f"term {number} of the list", *found.span())

    def _homes(self, text: str) -> Iterator[_Hit]:
        for found in (found for pattern in _HOMES for found in re.finditer(pattern, text)):
            before = text[max(0, found.start() - 8) : found.start()]
            is_inner = found[0][0] == "/" and re.search(r"(?<!\\)(?<!/mnt/)[\w.~)}]$", before)
            is_link = found[0].startswith(("/home", "/root")) and before.endswith(('href="', "href='", "]("))
            is_ours = found[0][1:].removesuffix(".html") in self._own_places
            if not (is_inner or is_link or is_ours or found[1].lower() in _NOBODY):
                yield _Hit(HOME, "a path in someone's home folder", *found.span())


def _lowered(text: str) -> str:
    """Of the same length, so that places agree."""
    return text.replace("\N{LATIN CAPITAL LETTER I WITH DOT ABOVE}", "i").lower()


def _secrets(text: str, lowered: str) -> Iterator[_Hit]:
    for what, pattern in _TOKENS.items():
        yield from (
            _Hit(SECRET, what, *found.span())
            for found in re.finditer(pattern, text)
            if "xxxxxxxx" not in found[0].lower()
        )
    for found in _IN_URL.finditer(text):
        yield from [_Hit(SECRET, "a password in an address", *found.span(1))] * (not _STAND_IN.search(found[1]))
    for found in (found for word in _SETTINGS for found in re.finditer(word + _ASSIGNED, lowered)):
        value = text[slice(*found.span(1))]
        is_random = len(re.findall(r"\d+|[a-z]+|[A-Z]+", value)) > 5 and re.search(r"\d", value) and len(set(value)) > 8
        yield from [_Hit(SECRET, "a secret in a setting", *found.span(1))] * bool(
            is_random and not _STAND_IN.search(value)
        )


def _hosts(text: str, path: str) -> Iterator[_Hit]:
    for found in re.finditer(_ZONES, text):
        before = text[max(0, found.start() - 200) : found.start()]
        labels = before[len(before.rstrip("abcdefghijklmnopqrstuvwxyz0123456789.-")) :]
        start, after = found.start() - len(labels), text[found.end() : found.end() + 3]
        is_address = text.endswith(("//", "@"), 0, start) or re.match(r":\d\d", after)
        # In code, `settings.local` and `org.acme.internal` are no hosts.
        is_hostlike = (
            re.search(r"[\d-]|\.corp|\.intranet", labels + found[0]) or labels.count(".") + found[0].count(".") > 1
        )
        is_code = path.endswith((".js", ".mjs", ".css", ".map")) or re.match(
            r"(?:com|org|io|net|this|self|java|jdk)\.", labels
        )
        is_bare = is_hostlike and not is_code and found[0] != ".local" and not after.startswith(("(", "="))
        if labels[:1].isalnum() and (is_address or is_bare) and labels + found[0] not in _EVERYONES:
            yield _Hit(HOST, "an internal host name", start, found.end())
    for found in (
        found for start in _ADDRESSES for found in re.finditer(rf"{start}\.\d{{1,3}}\.\d{{1,3}}(?![\w-]|\.\d)", text)
    ):
        before = text[max(0, found.start() - 20) : found.start()]
        is_number = re.search(r"(?:[\w.-]|(?:version|build|release|==)\W{0,4})$", before) and not before.endswith("\\n")
        is_drawing = text.endswith(" d=", 0, max(text.rfind(quote, 0, found.start()) for quote in "\"'"))
        is_valid = max(map(int, found[0].split("."))) < 256 and not found[0].endswith(".0")
        if is_valid and not is_number and not is_drawing:
            yield _Hit(HOST, "a private address", *found.span())
