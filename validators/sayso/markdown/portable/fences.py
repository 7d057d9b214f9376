"""The line that opens a fence. GitHub allows anything there, and Python-Markdown then sees no fence at all."""

import re

_FENCE = re.compile(r"(?P<before>[ \t>]*+)(?P<marks>`{3,}+(?!.*`)|~{3,}+)(?P<info>.*)")
_FENCE_UP_TO_EQUALS_SIGN = re.compile(r"(?:```|~~~)[^=\n]*+(=?)")
_LANGUAGE = re.compile(r"(?: *+[\w#.+-]++(?!=))?")
_KNOWN_OPTION = r" *+(?:title|linenums|hl_lines|exec|source|result)="
_KNOWN_OPTIONS = re.compile(
    rf"""(?:{_KNOWN_OPTION}(["'])"""
    r"(?:.*\1"  # options that end with the quotation mark of the first
    rf"""|(?>.*?\1{_KNOWN_OPTION}(?!\1)(["'])).*\2))? *"""  # or with the other mark, which a later one uses
    r"| *\{ *[.#a-z].*\} *"  # an attribute list
)


def fenced(code: str, info: str = "") -> list[str]:
    """Return the lines of a fence around the code, with only what an extension understands of the info string."""
    language = _language_of(info)
    if not _KNOWN_OPTIONS.fullmatch(info.removeprefix(language)) or "`" in info:
        info = language
    longest_run = max(map(len, re.findall("```+", code)), default=2)
    marks = "`" * (longest_run + 1)
    lines = code.removesuffix("\n").split("\n") if code else []
    return [marks + info, *lines, marks]


def without_fence_options(text: str) -> str:
    """Return the text for a site whose extensions would take ` ```py title="a" ` for no fence at all."""
    if "=" not in text or not any(_FENCE_UP_TO_EQUALS_SIGN.findall(text)):
        return text
    lines = []
    open_marks = ""
    for line in text.split("\n"):
        fence = _FENCE.match(line)
        if fence and not open_marks:
            open_marks = fence["marks"]
            line = fence["before"] + open_marks + _language_of(fence["info"])
        elif fence and fence["marks"].startswith(open_marks) and not fence["info"].strip():
            open_marks = ""
        lines.append(line)
    return "\n".join(lines)


def _language_of(info: str) -> str:
    language = _LANGUAGE.match(info)
    return language[0] if language else ""
