"""One document, from text to page facts."""

import re
from collections.abc import Iterator

from sayso.base import cache
from sayso.base.files import Unreadable, read_text
from sayso.markdown import front_matter, preamble
from sayso.markdown.dialect import Dialect
from sayso.markdown.page import Defect, Page, Suppression, unreadable
from sayso.markdown.scan import Scan

_CONFLICT_MARKER = re.compile(r"^(?:<{7}(?= \S|$)|={7}$|>{7}(?= \S|$))", re.MULTILINE)
_SUPPRESSION = re.compile(r"<(?:!--|\?\?)\s*sayso-ignore(-file)?\b:?(.*)(?:-->|\?\?>)", re.DOTALL)
# Cursor's rules and Claude Code's commands and subagents are read by parsers that forgive bad YAML.
_LENIENT = re.compile(r"\.mdc$|(?:^|/)\.claude/(?:agents|commands)/")


def parse_file(location: str, path: str, dialect: Dialect) -> Page:
    try:
        return parse_text(read_text(location).text, path, dialect)
    except Unreadable as error:
        return unreadable(error)


def parse_text(text: str, path: str, dialect: Dialect) -> Page:
    """Whatever goes wrong costs this document, and nothing else."""
    try:
        return parse(text, dialect, lenient=bool(_LENIENT.search(path)))
    except (KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # a panic in the Rust parser is no Exception
        fix = "Report this with the file, and meanwhile list it under `exclude` in sayso.toml."
        return unreadable(Unreadable(f"made the parser fail ({type(error).__name__}: {error})", fix))


def parse(text: str, dialect: Dialect, *, lenient: bool = False) -> Page:
    head = front_matter.read(text, lenient=lenient)
    skipped = text.count("\n", 0, head.body)
    body = "\n" * skipped + text[head.body :] if head.body else text
    scan = Scan(body, dialect.prepare(body), math=dialect.math, wikilinks=dialect.wikilinks)
    page = Page(
        meta=head.meta,
        meta_lines=head.lines,
        body_line=skipped + 1,
        ids=scan.ids,
        external=scan.external,
        labels=scan.labels,
        links=scan.links,
        defects=list(_defects(head, scan)),
        suppressions=list(_suppressions(scan)) if scan.tags and "sayso-ignore" in body else (),
    )
    page, headings = dialect.refine(page, scan)
    title = head.meta.get("title")
    if not isinstance(title, str | int | float) or not str(title).strip():
        title = next((heading.text for heading in headings if heading.level == 1), "")
    return page._replace(
        fields=preamble.fields(scan, headings, page.body_line),
        title=" ".join(str(title).split()),
        outline=cache.pack(headings).decode(),
        slugs=dialect.slugs(headings),
    )


def _defects(head: front_matter.FrontMatter, scan: Scan) -> Iterator[Defect]:
    if error := head.error:
        message = f"The {head.syntax} front matter cannot be read: {error.message}."
        yield Defect("front-matter", error.line, message, error.fix)
    if line := scan.unclosed_fence():
        message = "This fence is never closed, so the rest of the document is shown as code."
        yield Defect("unclosed-fence", line, message, "Close it, or an earlier one, with a line of the same marks.")
    if "<" in scan.original and "<<<<<<<" in scan.original:
        opened, divided = 0, False
        for marker, line in scan.matches(_CONFLICT_MARKER):
            if marker[0][0] == "<":
                opened, divided = 0 if scan.in_code(line) else line, False
            elif marker[0][0] == "=":
                divided = True
            elif opened and divided:
                fix = f"Keep what is right of lines {opened} to {line}, and delete the three markers."
                yield Defect("conflict-marker", opened, "A merge conflict was left unresolved.", fix)
                opened = 0


def _suppressions(scan: Scan) -> Iterator[Suppression]:
    lines = scan.original.split("\n")
    for tag, (line, column), end in scan.located_tags():
        if comment := _SUPPRESSION.fullmatch(scan.source_of(tag)):
            alone = not lines[line - 1][: column - 1].strip(" \t>") and lines[end - 1].rstrip().endswith((">", "}"))
            following = next((number for number in range(end + 1, len(lines) + 1) if lines[number - 1].strip()), line)
            for rule in re.split(r"\s--\s", comment[2])[0].replace(",", " ").split() or [""]:
                yield Suppression(rule, line, 0 if comment[1] else following if alone else line)
