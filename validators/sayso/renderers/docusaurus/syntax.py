"""Docusaurus: MDX, explicit heading ids and imported partials."""

import re
from dataclasses import dataclass
from typing import TYPE_CHECKING

from sayso.markdown.dialect import Dialect, with_explicit_ids
from sayso.markdown.page import Heading, Include, Page

if TYPE_CHECKING:
    from sayso.markdown.scan import Scan

_FENCE = re.compile(r"(`{3,}(?=[^`]*$)|~{3,})(.*)")
_LIST_MARKER = re.compile(r"(?:[-*+]|\d+[.)])[ \t]+|>[ \t]*")
_HEADING_ID = re.compile(r"\\?\{#([^\s{}]+)\}\s*$")
_COMMENTED_ID = re.compile(r"(?:\{/\*|<!--) *#([^\s*<>]{1,200}?) *(?:\*/\}|-->) *$", re.MULTILINE)
_IMPORT = re.compile(r"""^import\b[^'";]{0,500}?['"]([^'"\n]+\.mdx?)['"]""", re.MULTILINE)
_OWN_COMPONENT = re.compile(
    r"""^import\b[^'";]{0,500}?['"](?!@theme/|@docusaurus/)[^'"\n]+(?<!\.md)(?<!\.mdx)['"]""", re.MULTILINE
)


@dataclass(frozen=True)
class MdxDialect(Dialect):
    def prepare(self, text: str) -> str:
        """MDX has no indented code, and reads Markdown inside JSX.

        So lines lose their indentation, and a dot before a tag keeps it from opening an HTML block.
        """
        text = super().prepare(text).replace("{/*", "<??").replace("*/}", "??>")
        lines: list[str] = []
        fence, unwrapped, in_script = "", "", False
        for line in text.split("\n"):
            opens_script = not fence and line.startswith(("import ", "export ")) and not (lines and lines[-1])
            in_script = bool(line.strip()) and (in_script or opens_script) and not line.startswith("```")
            line = "" if in_script else line.lstrip(" \t")
            marker = _LIST_MARKER.match(line)
            found = _FENCE.match(line, marker.end() if marker and not fence and line[0] != ">" else 0)
            if fence:
                fence = "" if found and found[1].startswith(fence) and not found[2].strip() else fence
            elif found and (found[2].strip() == "mdx-code-block" or found[0].rstrip() == unwrapped):
                line, unwrapped = "", found[1] if found[2].strip() else ""
            elif found:
                line, fence = found[0], found[1]
            elif line.startswith("<") and not line.startswith(("<!--", "<??", "<script", "<style")):
                line = f".{line}"
            lines.append(line)
        return "\n".join(lines)

    def refine(self, page: Page, scan: "Scan") -> tuple[Page, list[Heading]]:
        commented = {line: match[1] for match, line in scan.in_prose(_COMMENTED_ID)}
        headings = [
            heading._replace(explicit_id=commented[heading.line]) if heading.line in commented else heading
            for heading in with_explicit_ids(scan.headings, _HEADING_ID)
        ]
        footnotes = [f"user-content-{kind}-{name}" for name in scan.footnotes for kind in ("fn", "fnref")]
        page = page._replace(
            ids=[*page.ids, *footnotes],
            includes=[Include(match[1], line) for match, line in scan.in_prose(_IMPORT)],
            dynamic=any(scan.in_prose(_OWN_COMPONENT)),
        )
        return page, headings
