"""Keys and passwords. Each pattern opens with fixed text, which the regular expression engine finds quickly."""

import re
from collections.abc import Iterator

from sayso.leaks.hits import SECRET, Hit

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


def secrets(text: str, lowered: str) -> Iterator[Hit]:
    for what, pattern in _TOKENS.items():
        yield from (
            Hit(SECRET, what, *found.span())
            for found in re.finditer(pattern, text)
            if "xxxxxxxx" not in found[0].lower()
        )
    for found in _IN_URL.finditer(text):
        yield from [Hit(SECRET, "a password in an address", *found.span(1))] * (not _STAND_IN.search(found[1]))
    for found in (found for setting in _SETTINGS for found in setting.finditer(lowered)):
        start, end = found.span(2 if found[2] else 3)
        is_password = found[0].startswith(("pass", "--pass")) and not found[1]
        is_type = not found[2] and re.search(r"(?:[A-Z][a-z]{2,}){2}$", text[max(start, end - 40) : end])
        if not is_type and _is_secret(text[start:end], is_password=is_password):
            yield Hit(SECRET, "a secret in a setting", start, end)


def _is_secret(value: str, *, is_password: bool) -> bool:
    """Keys are random. Passwords are chosen by people, so a word and a digit will do."""
    if _STAND_IN.search(value) or not re.search(r"\d", value) or re.search(r"://|\$\{|\{\{|^\.{0,2}/\w+/", value):
        return False
    is_random = len(value) > 11 and len(re.findall(r"\d+|[a-z]+|[A-Z]+", value)) > 5 and len(set(value)) > 8
    return is_random or (is_password and "_" not in value and bool(re.search("[A-Za-z]{3}", value)))
