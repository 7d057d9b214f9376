"""Private leftovers. Each pattern opens with fixed text, which the regular expression engine finds quickly."""

import re
import unicodedata
from bisect import bisect
from collections.abc import Collection, Iterator, Sequence
from html.entities import codepoint2name
from typing import NamedTuple
from urllib.parse import quote, unquote

from sayso.paths import basename

SECRET, HOME, HOST, TERM = "secret", "home-path", "internal-host", "term"

_TOKENS = {
    # A parser names the header in quotes, and no key follows.
    "a private key": r"-----BEGIN [A-Z0-9 ]*PRIVATE KEY(?: BLOCK)?-----(?![\"'`](?!\W{0,40}[\w+/]{40}))[\w+/=\s]*",
    "an AWS access key": r"A[KS]IA[A-Z0-9]{16}\b",
    "a Google API key": r"AIza[\w-]{35}",
    "a GitHub token": r"gh[pousr]_[A-Za-z0-9]{30,}",
    "a fine-grained GitHub token": r"github_pat_\w{40,}",
    "a GitLab token": r"glpat-[\w-]{20,}",
    "a Slack token": r"xox[abeprs]-\d[\w-]{9,}",
    "a Slack webhook": r"hooks\.slack\.com/services/T\w+/B\w+/\w{16,}",
    "a Stripe key": r"k_live_(?<=[sr]k_live_)\w{16,}",
    "a model provider's key": r"sk-(?<![\w-]sk-)(?:(?:ant|proj|svcacct)-[\w-]{24,}|[A-Za-z0-9]{32,})",
    "a SendGrid key": r"SG\.[\w-]{22}\.[\w-]{43}",
    "an npm token": r"npm_[A-Za-z0-9]{36}\b",
    "a PyPI token": r"pypi-AgE[\w-]{40,}",
    "a Hugging Face token": r"hf_[A-Za-z0-9]{34}\b",
    "a signed token": r"eyJ(?<![\w-]eyJ)[\w-]{10,}\.eyJ[\w-]{10,}\.[\w-]{20,}",
}
_QUOTE = r"""(?:\\?["']|&quot;|&#3[49];)"""
_GIVEN = r"(?:(?::\s?\w{1,12}\s)?\s*(?:=>|=&gt;|:=|[:=])\s*|>)"  # also after a type, and in an XML element
_QUOTED = rf"""{_QUOTE}((?:(?!&quot;|&#3[49];)[^\s"'`<>\\]){{8,}}+)(?={_QUOTE})"""
_VALUE = rf"(?:{_QUOTED}|{_QUOTE}?([\w/+=!@#%^*$-]{{8,}})(?![\w(.\[]))"
_KEYS = "|".join(f"(?<={kind}key)|(?<={kind}[_-]key)" for kind in ("api", "access", "account", "private"))
_NAMES = (r"pass(?:word|wd|phrase|(?<![a-z]pass)(?![a-z]))", "secret", "token", f"key(?:{_KEYS})")
_SETTINGS = [re.compile(rf"{name}(\w{{0,20}}){_QUOTE}?\]?{_GIVEN}{_VALUE}") for name in _NAMES]
_SETTINGS += [re.compile(rf"(?:{lead})() {_VALUE}") for lead in ("bearer", "--(?:password|token|api-key)")]
_IN_URL = re.compile(r"://[^\s/:@<>\"']{0,64}:([^\s/@<>\"']{3,128})@[\w-]")
_STAND_IN = re.compile(
    r"(?i)^(?:pass(?:word|wd)?|pwd|secret|token|foo|bar)$|your|change_?me|placeholder|redacted|xxxx|\*\*\*|^[$%{&(]"
)

_SLASH = r"(?:\\?/|%2[Ff])"  # JSON and addresses escape it
_USER = r"([\w.-]+)"
_HOMES = [rf"{name}(?:(?<=/{name})|(?<=%2[Ff]{name})){_SLASH}{_USER}" for name in ("home", "Users", "root")]
_HOMES += [rf":\\{{1,4}}[Uu]sers\\{{1,4}}{_USER}"]
_OWN_PLACE = re.compile(r"(?<![^/])(?:home|Users|root)/[\w.-]+")
# What a path from the root may follow, although it ends as a folder's name does.
_LEAD = re.compile(r"(?:\\[nrt]|%[\dA-Fa-f]{2}|/mnt/\w|(?<![\w.-])/var|(?<![\w-])-[A-Za-z]|\.\./\.\.)$")
_NOBODY = {"user", "username", "you", "me", "name", "yourname", "your-name", "example", "foo", "someone", "..."}
_NOBODY |= {"runner", "shared", "public", "default", "node", "app", "ubuntu", "linuxbrew", "jovyan", "web_user"}

_ZONES = r"\.(?:internal|intranet|corp|lan|local|localdomain|home\.arpa)"
_ZONES += r"(?:(?:\.[a-z\d-]{1,63}){1,8}\.(?:com|net|org|io|dev|cloud)|(?![\w-]|\.\w))"
_EVERYONES = ("host.docker.internal", "metadata.google.internal", "kubernetes.default.svc.cluster.local")
_BEFORE_HOST = re.compile(r"""(?:(?:host|hostname|server)["']?\s*(?::\s*["']?|=\s*["']|=)|\b(?:ssh|ping|curl) )$""")
_ADDRESSES = (r"10\.\d{1,3}", r"192\.168", r"172\.(?:1[6-9]|2\d|3[01])")
_ADDRESS_6 = re.compile(
    r"fd(?<![\w:]fd)[\da-f]{2}(?::[\da-f]{1,4}){2}(?:(?::[\da-f]{1,4}){5}|[\da-f:]{0,20}::[\da-f]+)"
)
_BETWEEN_WORDS = r"(?:[\s_.+-]|&nbsp;|%20|\\n)*"
_ESCAPE = re.compile(r"(?:\\[nrt]|%[\da-f]{2}|\\u[\da-f]{4})$")
_PRIVATE_FILE = re.compile(
    r"\.env(?!.*\.(?:example|sample|template|dist)$)(?:\..+)?|id_(?:rsa|dsa|ecdsa|ed25519)"
    r"|\.(?:netrc|pypirc|git-credentials|htpasswd|pgpass|bash_history|zsh_history|DS_Store)|.+\.(?:tfstate|kdbx|swp)"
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
        self._terms = [re.compile(_spellings(term)) for term in terms]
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
        letters, lowered = list(text), _lowered(text)
        spans = [hit[2:] for hit in (*_secrets(text, lowered), *_hosts(lowered, "")) if not self._allows(hit, lowered)]
        spans += [hit[2:] for hit in self._named(text, lowered)]
        spans += [found.span() for term in self._terms for found in term.finditer(lowered) if len(found[0]) > 3]
        spans += [found.span(1) for found in self._home_folders(text)]
        for start, end in spans:
            letters[start:end] = "*" * (end - start)
        return re.sub(r"\*{4,}", "***", "".join(letters))

    def _hits(self, text: str, path: str) -> Iterator[_Hit]:
        lowered, seen = _lowered(text), set()
        for hit in (*_secrets(text, lowered), *self._homes(text), *_hosts(lowered, path), *self._named(text, lowered)):
            if not self._allows(hit, lowered) and (hit.kind, hit.start) not in seen:
                seen.add((hit.kind, hit.start))
                yield hit

    def _allows(self, hit: _Hit, lowered: str) -> bool:
        around = lowered[max(0, hit.start - 200) : hit.end + 200]
        return any(lowered[hit.start : hit.end] in allowed and allowed in around for allowed in self._allowed)

    def _named(self, text: str, lowered: str) -> Iterator[_Hit]:
        for number, term in enumerate(self._terms, 1):
            for start, end in (found.span() for found in term.finditer(lowered)):
                is_escaped = _ESCAPE.search(lowered[max(0, start - 6) : start])
                if (is_escaped or _is_edge(text, start, end - start)) and _is_edge(text, end, end - start):
                    yield _Hit(TERM, f"term {number} of the list", start, end)

    def _home_folders(self, text: str) -> Iterator[re.Match[str]]:
        for found in (found for pattern in _HOMES for found in re.finditer(pattern, text)):
            if found[1].lower() not in _NOBODY and found[0].removesuffix(".html") not in self._own_places:
                yield found

    def _homes(self, text: str) -> Iterator[_Hit]:
        for found in self._home_folders(text):
            start = found.start() - (0 if found[0][0] == ":" else 1 if text[found.start() - 1] == "/" else 3)
            before = text[max(0, start - 8) : start]
            is_inner = found[0][0] != ":" and re.search(r"[\w.~)}]\\?$", before) and not _LEAD.search(before)
            # A site may have a section of that name, but hardly a file deep in one that it lacks.
            is_link = found[0].startswith(("home", "root")) and before.endswith(('href="', "href='", "]("))
            is_deep = re.match(r"(?:/[\w.-]+){2,}\.\w", text[found.end() : found.end() + 200])
            if not is_inner and (is_deep or not is_link):
                yield _Hit(HOME, "a path in someone's home folder", start, found.end())


def _spellings(term: str) -> str:
    """Its words may be joined in any way, or in none."""
    words = re.findall(r"[^\s_-]+", _lowered(unicodedata.normalize("NFC", term)))
    return _BETWEEN_WORDS.join("".join(map(_letter, word)) for word in words) or "(?!)"


def _letter(letter: str) -> str:
    """As HTML, JSON and addresses escape it, and as UTF-8 shows in a file that was read as Latin-1."""
    if letter.isascii() and letter not in "&'\N{QUOTATION MARK}":
        return re.escape(letter)
    forms = set()
    for one in "'\u2019" if letter in "'\u2019" else (letter, letter.upper()[0]):
        code, data = ord(one), one.encode(errors="replace")
        forms |= {one, unicodedata.normalize("NFD", one), quote(data), data.decode("latin-1"), f"\\u{code:04x}"}
        forms |= {f"&#{code};", f"&#x{code:x};", f"&{codepoint2name.get(code, 'apos')};"}
    longest_first = sorted({_lowered(form) for form in forms}, key=lambda form: (-len(form), form))
    return f"(?:{'|'.join(map(re.escape, longest_first))})"


def _is_edge(text: str, at: int, length: int) -> bool:
    """Of a word. A capital or a digit makes one only for a long term, since encoded data holds short ones by chance."""
    pair = text[at - 1 : at + 1] if at else ""
    if not re.fullmatch("[A-Za-z0-9]{2}", pair):
        return True
    return length > 5 and bool(re.fullmatch(r"[a-z][A-Z]|\D\d|\d\D", pair))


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
    for found in (found for setting in _SETTINGS for found in setting.finditer(lowered)):
        start, end = found.span(2 if found[2] else 3)
        is_password = found[0].startswith(("pass", "--pass")) and not found[1]
        is_type = not found[2] and re.search(r"(?:[A-Z][a-z]{2,}){2}$", text[max(start, end - 40) : end])
        if not is_type and _is_secret(text[start:end], is_password=is_password):
            yield _Hit(SECRET, "a secret in a setting", start, end)


def _is_secret(value: str, *, is_password: bool) -> bool:
    """Keys are random. Passwords are chosen by people, so a word and a digit will do."""
    if _STAND_IN.search(value) or not re.search(r"\d", value) or re.search(r"://|\$\{|\{\{|^\.{0,2}/\w+/", value):
        return False
    is_random = len(value) > 11 and len(re.findall(r"\d+|[a-z]+|[A-Z]+", value)) > 5 and len(set(value)) > 8
    return is_random or (is_password and "_" not in value and bool(re.search("[A-Za-z]{3}", value)))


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
        is_named = _BEFORE_HOST.search(text[max(0, start - 20) : start]) and not after.startswith("(")
        is_service = found[0] == ".local" and labels.endswith(".svc.cluster")
        if (
            labels[:1].isalnum()
            and (is_address or is_bare or is_named or is_service)
            and labels + found[0] not in _EVERYONES
        ):
            yield _Hit(HOST, "an internal host name", start, found.end())
    yield from _addresses(text)


def _addresses(text: str) -> Iterator[_Hit]:
    yield from (_Hit(HOST, "a private address", *found.span()) for found in _ADDRESS_6.finditer(text))
    rest = r"\.\d{1,3}\.\d{1,3}(?!\w|-(?!\d+\.\d+\.)|\.\d)"
    candidates = [found for start in _ADDRESSES for found in re.finditer(start + rest, text)]
    drawings = [at for found in re.finditer(r"""\sd=["'][^"']*""", text) for at in found.span()] if candidates else []
    for found in candidates:
        before = text[max(0, found.start() - 20) : found.start()]
        is_number = re.search(r"(?:[\w.-]|(?:version|build|release|==)\W{0,4})$", before) and not _ESCAPE.search(before)
        is_valid = max(map(int, found[0].split("."))) < 256 and not found[0].endswith(".0")
        if is_valid and not is_number and bisect(drawings, found.start()) % 2 == 0:
            yield _Hit(HOST, "a private address", *found.span())
