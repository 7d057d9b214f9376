"""Docusaurus's Markdown: MDX, explicit heading ids and imported partials."""

import re
from dataclasses import dataclass
from typing import TYPE_CHECKING

from sayso.markdown.dialect import Dialect, with_explicit_ids
from sayso.markdown.page import Heading, Include, Page

if TYPE_CHECKING:
    from sayso.markdown.scan import Scan

_FENCE = re.compile(r"(?P<marks>`{3,}(?=[^`]*$)|~{3,})(?P<info>.*)")
_LIST_OR_QUOTE_MARKER = re.compile(r"(?:[-*+]|\d+[.)])[ \t]+|>[ \t]*")
_HEADING_ID = re.compile(r"\\?\{#(?P<id>[^\s{}]+)\}\s*$")
# `{/* #id */}` or `<!-- #id -->` at the end of a line.
_COMMENTED_ID = re.compile(r"(?:\{/\*|<!--) *#(?P<id>[^\s*<>]{1,200}?) *(?:\*/\}|-->) *$", re.MULTILINE)
_IMPORT_UP_TO_ITS_PATH = r"""^import\b[^'";]{0,500}?['"]"""
_PARTIAL_IMPORT = re.compile(_IMPORT_UP_TO_ITS_PATH + r"""(?P<path>[^'"\n]+\.mdx?)['"]""", re.MULTILINE)
_OWN_COMPONENT_IMPORT = re.compile(
    _IMPORT_UP_TO_ITS_PATH + r"""(?!@theme/|@docusaurus/)[^'"\n]+(?<!\.md)(?<!\.mdx)['"]""", re.MULTILINE
)
_TAGS_THAT_HIDE_MARKDOWN = ("<!--", "<??", "<script", "<style")


@dataclass(frozen=True)
class MdxDialect(Dialect):
    """MDX as Docusaurus reads it."""

    def prepare(self, text: str) -> str:
        text = super().prepare(text)
        # An MDX comment becomes a processing instruction, which CommonMark hides and which is just as long.
        text = text.replace("{/*", "<??").replace("*/}", "??>")
        return "\n".join(_as_commonmark(text.split("\n")))

    def refine(self, page: Page, scan: "Scan") -> tuple[Page, list[Heading]]:
        commented_ids = {line: match["id"] for match, line in scan.in_prose(_COMMENTED_ID)}
        headings = []
        for heading in with_explicit_ids(scan.headings, _HEADING_ID):
            if heading.line in commented_ids:
                heading = heading._replace(explicit_id=commented_ids[heading.line])
            headings.append(heading)
        ids = list(page.ids)
        for name in scan.footnotes:
            ids += [f"user-content-fn-{name}", f"user-content-fnref-{name}"]
        page = page._replace(
            ids=ids,
            includes=[Include(match["path"], line) for match, line in scan.in_prose(_PARTIAL_IMPORT)],
            dynamic=any(scan.in_prose(_OWN_COMPONENT_IMPORT)),
        )
        return page, headings


def _as_commonmark(mdx_lines: list[str]) -> list[str]:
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
