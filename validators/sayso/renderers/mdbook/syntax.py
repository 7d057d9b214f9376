"""mdBook's Markdown: its anchors, and the directives that include files."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from sayso.markdown.dialect import Dialect
from sayso.markdown.page import Heading, Include, Page
from sayso.renderers.patterns import includes_in

if TYPE_CHECKING:
    from sayso.markdown.scan import Scan

_INCLUDE = re.compile(
    r"\{\{(?<!\\\{\{)\s*+#(?P<form>include|rustdoc_include|playground|playpen)\s++"
    r"(?P<target>[^\s:{}]++)(?::(?P<part>[^\s{}]*+))?[^{}]*+\}\}"
)
_LINE_OF_A_DIRECTIVE = re.compile(r"^\{\{ *+#[^{}\n]++\}\} *$", re.MULTILINE)
# What a preprocessor may replace with whole sections.
_PLACEHOLDER = re.compile(
    r"^ *+(?:\{\{(?! *#(?:include|rustdoc_include|playground|title|(?:end)?tabs?)\b)|\{%|<!-- *(?:cmd|oci)run\b)",
    re.MULTILINE,
)
_FENCE = re.compile(r"[ \t>]*+(?P<marks>`{3,}+|~{3,}+) *(?P<info>[^`]*)")
_HEADING_ATTRIBUTES = re.compile(r"\{(?P<attributes>[^{}<>\\]*+)\}$")
_RAW_HEADING_ATTRIBUTES = re.compile(r"\{[^{}<>\\]*+\}[ \t#]*+$")
_DEFINED_TERM = re.compile(r"^ *+(?P<term>[^\s:][^\n]*+)\n\n? *+:[ \t]", re.MULTILINE)
_TAG_OR_LINK_TARGET = re.compile(r"(?P<code>`[^`]*+`)|<[^<>]*+>|\]\([^()]*+\)|\]\[[^\[\]]*+\]")
_CODE_SPAN_OR_DASH = re.compile(r"(?P<code>`[^`]*+`)|(?<!\\)-{2,}")
_DASH = re.compile("-{2,}")
_UNUSUAL_CHARACTER = re.compile(r"[^\w-]")
_LINE_RANGE = re.compile(r"(?P<first>\d{0,9})(?P<rest>:(?P<last>\d{0,9}).*)?")
_ANCHOR_MARK = re.compile(r"ANCHOR(?P<end>_END)?:\s*+(?P<name>[\w-]+)")


@dataclass(frozen=True)
class BookDialect(Dialect):
    """CommonMark as mdBook 0.5 reads it."""

    math: bool = False
    admonish: bool = False  # a fence named `admonish` holds Markdown
    smart_punctuation: bool = True

    def prepare(self, text: str) -> str:
        if self.admonish and "admonish" in text:
            text = "\n".join(_without_admonish_fences(text.split("\n")))
        # As a paragraph, a directive would swallow the definitions below it.
        return super().prepare(_LINE_OF_A_DIRECTIVE.sub("", text))

    def refine(self, page: Page, scan: "Scan") -> tuple[Page, list[Heading]]:
        ids = list(page.ids)
        for name in scan.footnotes:
            ids += [f"footnote-{name}", f"fr-{name}-1"]
        for match, _ in scan.in_prose(_DEFINED_TERM):
            ids.append(self.slug(_TAG_OR_LINK_TARGET.sub(r"\g<code>", match["term"])))
        includes = [_as_shown(include) for include in includes_in(scan, _INCLUDE)]
        page = page._replace(ids=ids, includes=includes, dynamic=any(scan.in_prose(_PLACEHOLDER)))

        lines = scan.original.split("\n")
        return page, [self._refined(heading, lines[heading.line - 1]) for heading in scan.headings]

    def slug(self, text: str) -> str:
        return _UNUSUAL_CHARACTER.sub(_in_a_slug, text.strip().lower())

    def slugs(self, headings: Sequence[Heading]) -> list[str]:
        return super().slugs([heading._replace(text=heading.sluggable or heading.text) for heading in headings])

    def _refined(self, heading: Heading, line: str) -> Heading:
        """Return a heading without its `{ #id .class }`. The `line` tells which parts of its text are code."""
        braces = _HEADING_ATTRIBUTES.search(heading.text)
        if braces and _RAW_HEADING_ATTRIBUTES.search(line):
            ids = [word[1:] for word in braces["attributes"].split() if word.startswith("#")]
            heading = heading._replace(text=heading.text[: braces.start()].rstrip(), explicit_id="".join(ids[-1:]))
        if self.smart_punctuation and "--" in heading.text:
            heading = heading._replace(sluggable=_without_dashes(heading.text, line))
        return heading


def excerpt(text: str, part: str) -> str | None:
    """Return a text with all but a range of lines or a named part blanked, or None if it has no such part."""
    from sayso.renderers.includes import only_lines

    lines = text.split("\n")
    numbers = _LINE_RANGE.fullmatch(part)
    if numbers:
        first = int(numbers["first"] or 1)
        is_one_line = numbers["first"] and not numbers["rest"]
        last = first if is_one_line else int(numbers["last"] or len(lines))
        return only_lines(text, range(first, last + 1))

    name, _, _ = part.partition(":")
    wanted: list[int] | None = None
    for number, line in enumerate(lines, 1):
        mark = _ANCHOR_MARK.search(line)
        if not mark:
            if wanted is not None:
                wanted.append(number)
        elif mark["name"] == name and wanted is None and not mark["end"]:
            wanted = []
        elif mark["name"] == name and wanted is not None and mark["end"]:
            break
    return None if wanted is None else only_lines(text, wanted)


def _as_shown(include: Include) -> Include:
    """Only `include` can bring Markdown. The other directives show code wherever they stand."""
    return include._replace(in_code=include.in_code or include.form != "include")


def _in_a_slug(match: re.Match[str]) -> str:
    character = match[0]
    if character.isspace():
        return "-"
    # Rust counts the vowel signs of Indic scripts as letters, but neither accents nor variation selectors.
    is_mark = unicodedata.category(character) in ("Mc", "Mn")
    if is_mark and not unicodedata.combining(character) and not "\ufe00" <= character <= "\ufe0f":
        return character
    return ""


def _without_dashes(text: str, line: str) -> str:
    """Return a heading's text without each run of hyphens that becomes a dash, as all do outside code."""
    kept: list[str] = []
    for match in _CODE_SPAN_OR_DASH.finditer(line):
        kept += _DASH.findall(match[0]) if match["code"] else [""]
    replacements = iter(kept)
    return _DASH.sub(lambda dash: next(replacements, dash[0]), text)


def _without_admonish_fences(lines: list[str]) -> Iterator[str]:
    admonition_marks = ""
    code_marks = ""
    for line in lines:
        fence = _FENCE.fullmatch(line)
        if not fence:
            yield line
            continue
        closing_marks = "" if fence["info"].strip() else fence["marks"]
        if admonition_marks and closing_marks.startswith(admonition_marks):
            admonition_marks = code_marks = line = ""
        elif code_marks:
            if closing_marks.startswith(code_marks):
                code_marks = ""
        elif not admonition_marks and fence["info"].startswith("admonish"):
            admonition_marks = fence["marks"]
            line = ""
        else:
            code_marks = fence["marks"]
        yield line
