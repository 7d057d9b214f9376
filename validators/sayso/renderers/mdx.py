"""MDX, rewritten as CommonMark that has the same links and headings."""

import re
from typing import TYPE_CHECKING

from sayso.markdown.page import Include
from sayso.renderers.patterns import includes_in

if TYPE_CHECKING:
    from sayso.markdown.scan import Scan

IMPORT_UP_TO_ITS_PATH = r"""^import\b[^'";]{0,500}?['"]"""

_FENCE = re.compile(r"(?P<marks>`{3,}(?=[^`]*$)|~{3,})(?P<info>.*)")
_LIST_OR_QUOTE_MARKER = re.compile(r"(?:[-*+]|\d+[.)])[ \t]+|>[ \t]*")
_PARTIAL_IMPORT = re.compile(IMPORT_UP_TO_ITS_PATH + r"""(?P<target>[^'"\n]+\.mdx?)['"]""", re.MULTILINE)
_TAGS_THAT_HIDE_MARKDOWN = ("<!--", "<??", "<script", "<style")


def as_commonmark(mdx: str) -> str:
    """Return CommonMark with the same lines, in which each character is as far from the end of its line."""
    # An MDX comment becomes a processing instruction, which CommonMark hides and which is just as long.
    text = mdx.replace("{/*", "<??").replace("*/}", "??>")
    return "\n".join(_commonmark_lines(text.split("\n")))


def imported_partials(scan: "Scan") -> list[Include]:
    """Return an include for each `import` of a Markdown file."""
    return [include for include in includes_in(scan, _PARTIAL_IMPORT) if not include.in_code]


def _commonmark_lines(mdx_lines: list[str]) -> list[str]:
    """Rewrite each line of MDX so that CommonMark finds the same links and headings.

    MDX has no indented code, and reads Markdown inside JSX.
    So lines lose their indentation, and a dot before a tag keeps it from opening an HTML block.
    """
    lines: list[str] = []
    code_fence = ""  # the marks of the open code block
    wrapper_fence = ""  # the marks of the open `mdx-code-block`, whose content is MDX and not code
    in_script = False
    for line in mdx_lines:
        if not line.strip() or line.startswith("```"):
            in_script = False
        elif not code_fence and line.startswith(("import ", "export ")) and (not lines or not lines[-1]):
            in_script = True
        line = "" if in_script else line.lstrip(" \t")

        if code_fence:
            fence = _FENCE.match(line)
            if fence and fence["marks"].startswith(code_fence) and not fence["info"].strip():
                code_fence = ""
            lines.append(line)
            continue

        marker = _LIST_OR_QUOTE_MARKER.match(line)
        after_list_marker = marker.end() if marker and not line.startswith(">") else 0
        fence = _FENCE.match(line, after_list_marker)
        if not fence:
            if line.startswith("<") and not line.startswith(_TAGS_THAT_HIDE_MARKDOWN):
                line = f".{line}"
        elif fence["info"].strip() == "mdx-code-block":
            wrapper_fence = fence["marks"]
            line = ""
        elif fence[0].rstrip() == wrapper_fence:
            wrapper_fence = ""
            line = ""
        else:
            code_fence = fence["marks"]
            line = fence[0]
        lines.append(line)
    return lines
