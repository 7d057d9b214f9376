"""Finding keys and passwords.

Each pattern opens with fixed text, which the regular expression engine finds quickly. That is why several of them
match a word first, and then look behind it.
"""

import re
from collections.abc import Iterator

from sayso.leaks.hits import SECRET, Hit

_TOKEN_FORMATS = {
    # The header in quotes, with no key after it, is no leak: a parser names it so.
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
    "a team's secret": r"sayso_team_\d_[a-z2-7]{56}",
    "a signed token": r"eyJ(?<![\w-]eyJ)[\w-]{10,}\.eyJ[\w-]{10,}\.[\w-]{20,}",
}
_TOKENS = {description: re.compile(pattern) for description, pattern in _TOKEN_FORMATS.items()}

_QUOTE = r"""(?:\\?["']|&quot;|&#3[49];)"""  # also as JSON and HTML escape it
_ASSIGNMENT = r"(?:(?::\s?\w{1,12}\s)?\s*(?:=>|=&gt;|:=|[:=])\s*|>)"  # also after a type, and in an XML element
_QUOTED_VALUE = rf"""{_QUOTE}(?P<quoted>(?:(?!&quot;|&#3[49];)[^\s"'`<>\\]){{8,}}+)(?={_QUOTE})"""
_BARE_VALUE = rf"{_QUOTE}?(?P<bare>[\w/+=!@#%^*$-]{{8,}})(?![\w(.\[])"
_VALUE = rf"(?:{_QUOTED_VALUE}|{_BARE_VALUE})"

_IS_SECRET_KEY = "|".join(f"(?<={kind}key)|(?<={kind}[_-]key)" for kind in ("api", "access", "account", "private"))
_SETTING_NAMES = (r"pass(?:word|wd|phrase|(?<![a-z]pass)(?![a-z]))", "secret", "token", f"key(?:{_IS_SECRET_KEY})")
_WORDS_BEFORE_A_SECRET = ("bearer", "--(?:password|token|api-key)")
# These are matched in lower case. `suffix` is the rest of the setting's name, such as `_file` in `password_file`.
_SETTINGS = [
    *(re.compile(rf"{name}(?P<suffix>\w{{0,20}}){_QUOTE}?\]?{_ASSIGNMENT}{_VALUE}") for name in _SETTING_NAMES),
    *(re.compile(rf"(?:{word})(?P<suffix>) {_VALUE}") for word in _WORDS_BEFORE_A_SECRET),
]
_PASSWORD_IN_URL = re.compile(r"://[^\s/:@<>\"']{0,64}:(?P<password>[^\s/@<>\"']{3,128})@[\w-]")

_PLACEHOLDER = re.compile(
    r"""
      ^(?:pass(?:word|wd)?|pwd|secret|token|foo|bar)$
    | your | change_?me | placeholder | redacted | xxxx | \*\*\*
    | ^[$%{&(]  # a variable
    """,
    re.IGNORECASE | re.VERBOSE,
)
_URL_TEMPLATE_OR_PATH = re.compile(r"://|\$\{|\{\{|^\.{0,2}/\w+/")
_TYPE_NAME_ENDING = re.compile(r"(?:[A-Z][a-z]{2,}){2}$")
_LONGEST_TYPE_NAME_ENDING = 40

# What a value needs to count as random. A run is a stretch of digits, of small letters or of capitals.
_RUN = re.compile(r"\d+|[a-z]+|[A-Z]+")
_MIN_LENGTH = 12
_MIN_RUNS = 6
_MIN_DISTINCT_CHARACTERS = 9


def find_secrets(text: str, lowered: str) -> Iterator[Hit]:
    """Yield the keys and passwords in a text. `lowered` is the same text in lower case."""
    yield from _tokens(text)
    yield from _passwords_in_urls(text)
    yield from _secrets_in_settings(text, lowered)


def _tokens(text: str) -> Iterator[Hit]:
    for description, pattern in _TOKENS.items():
        for match in pattern.finditer(text):
            if "xxxxxxxx" not in match[0].lower():
                yield Hit(kind=SECRET, description=description, start=match.start(), end=match.end())


def _passwords_in_urls(text: str) -> Iterator[Hit]:
    for match in _PASSWORD_IN_URL.finditer(text):
        if not _PLACEHOLDER.search(match["password"]):
            start, end = match.span("password")
            yield Hit(kind=SECRET, description="a password in an address", start=start, end=end)


def _secrets_in_settings(text: str, lowered: str) -> Iterator[Hit]:
    for setting in _SETTINGS:
        for match in setting.finditer(lowered):
            start, end = match.span("quoted" if match["quoted"] else "bare")
            value = text[start:end]
            if match["bare"] and _TYPE_NAME_ENDING.search(value[-_LONGEST_TYPE_NAME_ENDING:]):
                continue
            is_password = match[0].startswith(("pass", "--pass")) and not match["suffix"]
            if _is_secret(value, is_password=is_password):
                yield Hit(kind=SECRET, description="a secret in a setting", start=start, end=end)


def _is_secret(value: str, *, is_password: bool) -> bool:
    if _PLACEHOLDER.search(value) or not re.search(r"\d", value) or _URL_TEMPLATE_OR_PATH.search(value):
        return False
    if _looks_random(value):
        return True
    # Keys are random. Passwords are chosen by people, so a word and a digit will do.
    return is_password and "_" not in value and bool(re.search("[A-Za-z]{3}", value))


def _looks_random(value: str) -> bool:
    return (
        len(value) >= _MIN_LENGTH
        and len(_RUN.findall(value)) >= _MIN_RUNS
        and len(set(value)) >= _MIN_DISTINCT_CHARACTERS
    )
