"""Finds the internal links in a page's prose by patterns of its own, so that Sayso has no say in what is planted."""

import re
from collections.abc import Iterator
from typing import NamedTuple

FRONT_MATTER = re.compile(r"\A\ufeff?(---|\+\+\+)\r?\n.*?^\1\r?$", re.DOTALL | re.MULTILINE)
FENCE = re.compile(r"[\s>]*(?:(?:[-*+]|\d+\.)\s+)?(?P<marks>`{3,}|~{3,})(?P<info>[^`]*)$")
# MyST shows the body of these directives as Markdown.
PROSE_DIRECTIVE = re.compile(r"\{(admonition|attention|caution|danger|hint|important|note|seealso|tip|warning)\}")
# What is indented below such a line belongs to it, and is no code.
CONTAINER = re.compile(r"\s*([-*+:] |\d+[.)] |!!!|\?\?\?|===|<\w|\{\{|\{%|\[\^)")
NOT_PROSE = re.compile(
    r"""
      (?P<role>\{(?:ref|doc|download|numref)\}`[^`]+`)
    | (?<!`)(?P<ticks>`+)(?!`)(?:[^\n]|\n(?![ \t\r]*\n))+?(?<!`)(?P=ticks)(?!`)
    | <!--.*?--> | \{/\*.*?\*/\} | \{\{[<%]/\*.*?\*/[>%]\}\}
    | <(?P<element>pre|code|script|style)\b.*?</(?P=element)>
    | \{%-?\s*(?P<tag>comment|raw|highlight)\b.*?end(?P=tag)\s*-?%\}
    | \{\{[<%]\s*(?P<shortcode>highlight|comment)\b.*?/\s*(?P=shortcode)\s*[>%]\}\}
    """,
    re.DOTALL | re.VERBOSE,
)
FORMS = {
    "markdown": r"(?<!\\)\]\(\s*(?:project:)?(?P<address>[^\s()<>{}]+)(?=\s*\)|\s+[\"'])",
    "angles": r"(?<!\\)\]\(<(?P<address>[^<>{}]+)>",
    "definition": r"^ {0,3}\[(?P<label>[^^\]][^\]]*)\]:\s+<?(?P<address>[^\s<>{}]+)>?(?=\s*$|\s+[\"'(])",
    "attribute": r"(?<![\w:?&-])(?:href|src|to|link)=[\"'](?P<address>[^\"'{}<>$]+)[\"']",
    "hugo ref": r"\{\{[<%]\s*(?:rel)?ref\s+(?:path=)?\"?(?P<address>[^\"\s>%]+)",
    "liquid tag": r"\{%-?\s*(?:link|post_url)\s+(?P<address>[^\s{%]+)",
    "liquid filter": r"\{\{-?\s*[\"'](?P<address>[^\"']+)[\"']\s*\|\s*(?:relative_url|absolute_url|prepend:\s*site)",
    "liquid base": r"\{\{\s*site\.baseurl\s*\}\}(?P<address>/[^\s)\"'{]+)(?![^\s)\"'])",
    "myst path": r"\{(?:doc|download)\}`(?:[^`<]*<)?(?P<address>[^`<>]+)>?`",
    "myst label": r"\{(?:ref|numref)\}`(?:[^`<]*<)?(?P<address>[^`<>]+)>?`",
}
EXTERNAL = re.compile(r"[A-Za-z][\w+.-]*:|//")


class ProseLink(NamedTuple):
    """An address that starts at `column` of `line`, which are counted from 0 and from 1."""

    form: str
    address: str
    line: int
    column: int


def internal_links(text: str, *, is_mdx: bool = False) -> Iterator[ProseLink]:
    """Yield the links that a reader of the page gets. MDX has no indented code."""
    prose = FRONT_MATTER.sub(_blanks, text)
    prose = "\n".join(_without_fenced_code(prose.split("\n")))
    if not is_mdx:
        prose = "\n".join(_without_indented_code(prose.split("\n")))
    prose = NOT_PROSE.sub(lambda match: match["role"] or _blanks(match), prose)
    lowered = text.lower()
    for number, line in enumerate(prose.split("\n"), 1):
        for form, pattern in FORMS.items():
            for match in re.finditer(pattern, line):
                is_unused = form == "definition" and lowered.count(f"[{match['label'].lower()}]") < 2
                if not is_unused and not EXTERNAL.match(match["address"]):
                    yield ProseLink(form=form, address=match["address"], line=number, column=match.start("address"))


def _blanks(match: re.Match[str]) -> str:
    """Return as many spaces as the match has characters, so that all else stays in its place."""
    return re.sub(r"[^\n]", " ", match[0])


def _without_fenced_code(lines: list[str]) -> Iterator[str]:
    open_fences: list[str] = []
    in_code = False
    for line in lines:
        fence = FENCE.match(line)
        if fence and open_fences and fence["marks"].startswith(open_fences[-1]) and not fence["info"].strip():
            open_fences.pop()
            in_code = False
        elif fence and not in_code:
            open_fences.append(fence["marks"])
            in_code = not PROSE_DIRECTIVE.match(fence["info"].strip())
        yield "" if fence or in_code else line


def _without_indented_code(lines: list[str]) -> Iterator[str]:
    in_container = False
    in_paragraph = False
    for line in lines:
        is_indented = line.startswith(("    ", "\t"))
        if is_indented and not in_container and not in_paragraph:
            yield ""
            continue
        if CONTAINER.match(line):
            in_container = True
        elif not in_paragraph and line[:1].strip():
            in_container = False
        in_paragraph = bool(line.strip())
        yield line
