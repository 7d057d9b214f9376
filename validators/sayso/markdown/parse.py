"""Parsing one document into the facts of its page."""

import re
from collections.abc import Iterator, Sequence

from sayso.base import cache
from sayso.base.files import Unreadable, decode
from sayso.markdown import front_matter, preamble
from sayso.markdown.dialect import Dialect
from sayso.markdown.page import Defect, Heading, Page, Suppression, is_read_leniently, unreadable_page
from sayso.markdown.scan import LocatedTag, Scan
from sayso.markdown.searching import holds

# Few documents need these two, so they are compiled on first use.
_CONFLICT_MARKER = r"(?m)^(?:<{7}(?= \S|$)|={7}$|>{7}(?= \S|$))"
# `<?? ... ??>` is what the MDX dialect makes of `{/* ... */}`.
_SUPPRESSION = r"(?s)<(?:!--|\?\?)\s*sayso-ignore(?P<whole_file>-file)?\b:?(?P<text>.*)(?:-->|\?\?>)"
_MAY_CITE_CODE = re.compile(
    r"`(?:``(?:(?:ba)?sh|shell|console)|[^`\s]*?(?:[/_(]|[a-z][A-Z.])|make |just |p?npm |yarn )"
)


def parse_file(content: bytes, path: str, dialect: Dialect) -> Page:
    """Return the page of the document `path`, whose file holds these bytes."""
    try:
        return parse_text(decode(content).text, path, dialect)
    except Unreadable as error:
        return unreadable_page(error)


def parse_text(text: str, path: str, dialect: Dialect) -> Page:
    """Return the page of a document's text. Whatever goes wrong costs this document, and nothing else."""
    try:
        return parse(text, dialect, lenient=is_read_leniently(path))
    except (KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # a panic in the Rust parser is no Exception
        fix = "Report this with the file, and meanwhile list it under `exclude` in sayso.toml."
        return unreadable_page(Unreadable(f"made the parser fail ({type(error).__name__}: {error})", fix))


def parse(text: str, dialect: Dialect, *, lenient: bool = False) -> Page:
    """Return the page of a text. A `lenient` parse forgives bad YAML in the front matter."""
    head = front_matter.read(text, lenient=lenient)
    head_lines = text.count("\n", 0, head.body_start)
    # Empty lines take the place of the front matter, so that the others keep their numbers.
    body = "\n" * head_lines + text[head.body_start :]
    scan = Scan(body, dialect.prepare(body), math=dialect.math, wikilinks=dialect.wikilinks)
    may_suppress = scan.tags and "sayso-ignore" in body
    page = Page(
        meta=head.meta,
        meta_lines=head.lines,
        body_line=head_lines + 1,
        ids=scan.ids,
        external=scan.external,
        labels=scan.labels,
        links=scan.links,
        defects=list(_defects(head, scan)),
        suppressions=list(_suppressions(scan)) if may_suppress else (),
    )
    page, headings = dialect.refine(page, scan)
    fields = preamble.read_fields(scan, headings, page.body_line)
    if head.error:
        first_line = text.count("\n", 0, head.start) + 1
        fields = preamble.read_broken_front_matter(text[head.start : head.end], first_line) + fields
    return page._replace(
        fields=fields,
        title=" ".join(_title(head, headings).split()),
        outline=_outline(headings),
        slugs=dialect.slugs(headings),
        may_cite_code=bool(_MAY_CITE_CODE.search(text)),
    )


def _outline(headings: Sequence[Heading]) -> str:
    """Pack the headings. Most need only their level, line and text."""
    rows = [heading if heading.explicit_id or heading.sluggable is not None else heading[:3] for heading in headings]
    return cache.pack(rows).decode()


def _title(head: front_matter.FrontMatter, headings: Sequence[Heading]) -> str:
    declared = head.meta.get("title")
    if isinstance(declared, (str, int, float)) and str(declared).strip():
        return str(declared)
    for heading in headings:
        if heading.level == 1:
            return heading.text
    return ""


def _defects(head: front_matter.FrontMatter, scan: Scan) -> Iterator[Defect]:
    if head.error:
        yield Defect(
            kind="front-matter",
            line=head.error.line,
            message=f"The {head.syntax} front matter cannot be read: {head.error.message}.",
            fix=head.error.fix,
        )
    fence_line = scan.unclosed_fence()
    if fence_line:
        yield Defect(
            kind="unclosed-fence",
            line=fence_line,
            message="This fence is never closed, so the rest of the document is shown as code.",
            fix="Close it, or an earlier one, with a line of the same marks.",
        )
    if holds(scan.original, "<<<<<<<"):
        yield from _merge_conflicts(scan)


def _merge_conflicts(scan: Scan) -> Iterator[Defect]:
    opening_line = None
    is_divided = False
    for marker, line in scan.matches(re.compile(_CONFLICT_MARKER)):
        if marker[0].startswith("<"):
            opening_line = None if scan.in_code(line) else line
            is_divided = False
        elif marker[0].startswith("="):
            is_divided = True
        elif opening_line and is_divided:
            yield Defect(
                kind="conflict-marker",
                line=opening_line,
                message="A merge conflict was left unresolved.",
                fix=f"Keep what is right of lines {opening_line} to {line}, and delete the three markers.",
            )
            opening_line = None


def _suppressions(scan: Scan) -> Iterator[Suppression]:
    lines = scan.original.split("\n")
    previous_line = 0
    for located in scan.located_tags():
        is_first_on_its_line = located.line != previous_line
        previous_line = located.line
        comment = re.fullmatch(_SUPPRESSION, scan.source_of(located.tag))
        if not comment:
            continue
        if comment["whole_file"]:
            covers = 0
        elif is_first_on_its_line:
            covers = _covered_line(located, lines)
        else:
            covers = located.line
        rule_list, *_reason = re.split(r"\s--\s", comment["text"])
        rules = rule_list.replace(",", " ").split()
        if not rules:
            yield Suppression(rule="", line=located.line, covers=covers)
        for rule in rules:
            yield Suppression(rule=rule, line=located.line, covers=covers)


def _covered_line(comment: LocatedTag, lines: list[str]) -> int:
    """Return the next line with text if the comment stands alone, and otherwise the comment's own line."""
    text_before = lines[comment.line - 1][: comment.column - 1].strip(" \t>")
    ends_its_line = lines[comment.end_line - 1].rstrip().endswith((">", "}"))
    if text_before or not ends_its_line:
        return comment.line
    for number in range(comment.end_line + 1, len(lines) + 1):
        if lines[number - 1].strip():
            return number
    return comment.line
