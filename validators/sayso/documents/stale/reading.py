"""The names that a document cites in code spans, shell blocks, tables and addresses, each with its exact place."""

import re
from collections.abc import Iterator

from sayso.base.paths import basename
from sayso.documents.stale import past
from sayso.documents.stale.records import Citation, NameKind
from sayso.documents.stale.shell import Shell
from sayso.documents.stale.spelling import path_citations, statement_citations, symbol_citations

_TABLE_RULE = re.compile(r"(?=.*\|)\|? *+:?-++:? *+(?:\| *+:?-++:? *+)*\|? *+")
_FRONT_MATTER = re.compile(r"(---|\+\+\+)[ \t]*\n.*?\n\1[ \t]*$", re.DOTALL | re.MULTILINE)
_FENCE = re.compile(r"[ \t>]*(?:[-*+] +|\d+[.)] +)?(?P<marks>`{3,}(?!.*`)|~{3,})[ \t{.]*(?P<language>[\w-]*)")
_FENCE_OR_MORE_THAN_A_WORD = re.compile(r"`(?:`|[a-z]*+[^a-z`][^`]*+`)")
_HEADING = re.compile(r"(#{1,6}) +(.*)")
_UNDERLINE = re.compile(r"(?:-{3,}|={3,}) *")
_COMMENT = re.compile(r"(?<!`)<!--.*?-->")
_CODE_SPAN = re.compile(r"(?<![`\\])(`{1,2})(?!`) ?(?P<code>.{1,400}?) ?(?<!`)\1(?!`)|<code>(?P<html>[^<]+)</code>")
_REST_OF_LINK = re.compile(r"[^\[\]]{0,80}\](?:\((?P<target>[^)\s]*)|\[|:)")
_LINK_DEFINITION = re.compile(r"\[(`[^\]\n]{1,400}`)\]: ")
_URL = re.compile(r"https?://[^\s<>\"'`()\[\]|]*[^\s<>\"'`()\[\]|.,;:!?*_]")
_BEFORE_A_LINK = ("](", "]: ", "<", '="')
_TABLE_CELL = re.compile(
    r"""
    (?: ^[ \t>]*+ | (?<=\|) ) [ *]*+              # the start of the line or a pipe, and any emphasis
    (?P<text> [^|`\[\]*]* [/.(_] [^|`\[\]*]*?     # plain text with a mark that paths and symbols have
            | (?:make|just)\ [\w-]+ )
    [ *\r]* (?= \| | $ )
    """,
    re.VERBOSE,
)
_MAY_NAME_SOMETHING = re.compile(r"[./\\`]|file|make|just|npm|yarn|bun|cd ")
_PROMPT = re.compile(r"[ \t>]*(?:\([\w.-]+\) )?[$%❯] ")
_SHELLS = ("sh", "bash", "shell", "zsh", "fish", "powershell", "pwsh", "ps1", "cmd", "bat")
_TRANSCRIPTS = ("console", "shell-session", "shellsession", "sh-session", "terminal")
_UNLABELLED = ("", "text", "txt", "plaintext")
_KNOWN_PROGRAM = re.compile(
    r"[ \t>]*(?:\w+=\S+ )*(?:(?:make|just|npm|pnpm|yarn|bun|npx|node|tsx|deno|python3?|pytest|uv|pip|poetry|cargo|go|cd"
    r"|bash|sh|source|docker|git|cat|cp|ruby|bundle|mvn|gradle|sudo|ruff|mypy|eslint|vitest|jest) "
    r"|\.?/?(?:scripts?|bin|tools|hack)/|\./\w)"
)
_ANY_PROGRAM = re.compile(r"[ \t]*[a-z][\w./-]* (?:\S+ )*?--?[a-z]")  # known by its options
_DECLARED_IN_EXAMPLE = re.compile(
    r"\b(?:class|def|fn|func|function|const|let|var|struct|interface|type|enum) +(\w+)|^\s*(\w+) *:?= ", re.MULTILINE
)
_LONGEST_LINE = 5000


def read_citations(text: str, own_places: list[str]) -> list[Citation]:
    """Return what a document cites as existing today. What it makes or declares itself is left out.

    So is an address that has none of `own_places` in it.
    """
    return _Reader(text, own_places).read()


class _Reader:
    """Goes through the lines of one document."""

    def __init__(self, text: str, own_places: list[str]) -> None:
        self._own_places = own_places
        self._lines = text.split("\n")
        front_matter = _FRONT_MATTER.match(text)
        self._body_start = front_matter[0].count("\n") + 1 if front_matter else 0
        self._link_labels = set(_LINK_DEFINITION.findall(text))
        self._made: set[str] = set()
        self._example_lines: list[str] = []
        self._headings: list[tuple[int, str]] = []  # those above the current line, each with its level
        self._last_row = 0  # the line of the latest row of a table
        self._header_line = 0  # the line of that table's header

    def read(self) -> list[Citation]:
        citations: list[Citation] = []
        lines = enumerate(self._lines[self._body_start :], self._body_start + 1)
        for number, line in lines:
            if not _may_matter(line):
                continue
            fence = _FENCE.match(line)
            if fence:
                found = list(self._in_block(_until(lines, fence["marks"]), fence["language"].lower()))
            elif line.lstrip().startswith("<!--"):
                while "-->" not in line:
                    _, line = next(lines, (0, "-->"))
                continue
            else:
                self._note_heading(line, number)
                found = list(self._in_prose(line[:_LONGEST_LINE], number))
            if found and not any(past.is_past_heading(text) for _, text in self._headings):
                citations += found

        if not citations:
            return []
        declarations = _DECLARED_IN_EXAMPLE.findall("\n".join(self._example_lines))
        declared = {keyword_name or assigned for keyword_name, assigned in declarations}
        return [citation for citation in citations if not self._is_its_own(citation, declared)]

    def _is_its_own(self, citation: Citation, declared: set[str]) -> bool:
        if citation.kind == NameKind.SYMBOL:
            return citation.name in declared or citation.qualifier in declared
        return citation.kind == NameKind.PATH and citation.name.removeprefix("./").rstrip("/") in self._made

    def _note_heading(self, line: str, number: int) -> None:
        if _UNDERLINE.fullmatch(line) and number > 1 and self._lines[number - 2].strip():
            marks = "#" if line.startswith("=") else "##"
            line = f"{marks} {self._lines[number - 2]}"
        heading = _HEADING.match(line)
        if not heading:
            return
        level = len(heading[1])
        self._headings = [outer for outer in self._headings if outer[0] < level]
        self._headings.append((level, heading[2][:_LONGEST_LINE]))

    def _note_row(self, line: str, number: int) -> None:
        """Follow the rows of a table, whether or not they begin and end with a pipe."""
        if "|" not in line:
            return
        content = line.strip(" \t>\r")
        is_rule = _TABLE_RULE.fullmatch(content)
        continues_table = self._last_row and self._last_row == number - 1
        if is_rule and number > 1 and "|" in self._lines[number - 2]:
            self._header_line = number - 1
        elif not continues_table:
            if not is_rule and not content.startswith("|"):
                return
            self._header_line = number
        self._last_row = number

    def _in_block(self, lines: list[tuple[int, str]], language: str) -> Iterator[Citation]:
        if language not in (*_SHELLS, *_TRANSCRIPTS, *_UNLABELLED):
            self._example_lines += [line for _, line in lines]
            return
        if not any(_MAY_NAME_SOMETHING.search(line) for _, line in lines):
            return
        # Where some lines have a prompt, the others are output.
        all_are_commands = language not in _UNLABELLED and not any(_PROMPT.match(line) for _, line in lines)
        shell = Shell()
        is_continued = False
        end_of_input = ""
        for number, line in lines:
            if end_of_input:
                if line.strip() == end_of_input:
                    end_of_input = ""
                continue
            prompt = _PROMPT.match(line)
            is_command = prompt or _KNOWN_PROGRAM.match(line) or _ANY_PROGRAM.match(line[:_LONGEST_LINE])
            if line.lstrip().startswith("# ") and "`" in line:
                yield from self._in_prose(line[:_LONGEST_LINE], number)
            elif is_command or is_continued or all_are_commands:
                start = prompt.end() if prompt else 0
                yield from shell.read(line[start:_LONGEST_LINE], number, start + 1)
                yield from self._addresses(line, number)
                is_continued = line.endswith("\\")
                here_document = re.search(r"<<-? *['\"]?(\w+)", line)
                end_of_input = here_document[1] if here_document else ""
        self._made |= shell.made

    def _in_prose(self, line: str, number: int) -> Iterator[Citation]:
        if "<!--" in line:
            line = _COMMENT.sub(lambda comment: " " * len(comment[0]), line)
        yield from self._addresses(line, number)
        self._note_row(line, number)
        header_line = self._header_line if self._last_row == number else 0
        for citation in self._in_spans_and_cells(line, number):
            yield citation._replace(is_in_prose=True, header_line=header_line)

    def _in_spans_and_cells(self, line: str, number: int) -> Iterator[Citation]:
        if "`" in line or "<code>" in line:
            for span in _CODE_SPAN.finditer(line):
                group = "code" if span["code"] else "html"
                is_label = span[0] in self._link_labels and line.startswith("]", span.end())
                if not is_label and not _is_judged_as_link(line, span, span[group]):
                    yield from self._in_code(span[group], number, span.start(group) + 1)
        elif line.startswith(("    ", "\t")) and not self._lines[number - 2].strip():
            prompt = _PROMPT.match(line)
            if prompt or _KNOWN_PROGRAM.match(line):
                yield from Shell().read(line, number, 1)
        if self._last_row == number:
            for cell in _TABLE_CELL.finditer(line):
                if " " not in cell["text"] or _KNOWN_PROGRAM.match(cell["text"]):
                    yield from self._in_code(cell["text"], number, cell.start("text") + 1)

    def _in_code(self, code: str, number: int, column: int) -> list[Citation]:
        if code.isalpha() and code.islower():
            return []
        citations = list(path_citations(code, number, column)) or list(symbol_citations(code, number, column))
        citations = citations or list(statement_citations(code, number, column))
        is_command = _KNOWN_PROGRAM.match(code) or _PROMPT.match(code) or _ANY_PROGRAM.match(code)
        if citations or " " not in code or not is_command:
            return citations
        shell = Shell()
        citations = list(shell.read(code, number, column))
        self._made |= shell.made
        return citations

    def _addresses(self, line: str, number: int) -> Iterator[Citation]:
        if not self._own_places or "://" not in line:
            return
        for url in _URL.finditer(line):
            is_cut_short = line.startswith(("<", "[", "("), url.end()) and url[0].endswith(("/", "-"))
            if is_cut_short or not any(place in url[0].lower() for place in self._own_places):
                continue
            qualifier = "link" if line.endswith(_BEFORE_A_LINK, 0, url.start()) else ""
            yield Citation(kind=NameKind.ADDRESS, name=url[0], line=number, column=url.start() + 1, qualifier=qualifier)


def _may_matter(line: str) -> bool:
    """Return whether a line may cite something, or open a section or a block. Most lines are plain prose."""
    if "`" in line and _FENCE_OR_MORE_THAN_A_WORD.search(line):
        return True
    return (
        line.startswith(("#", "\t", "    ", "---", "==="))
        or "<" in line
        or "|" in line
        or "://" in line
        or "~~~" in line
    )


def _until(lines: Iterator[tuple[int, str]], marks: str) -> list[tuple[int, str]]:
    """Take the lines of a fenced block, and its closing fence."""
    block = []
    for number, line in lines:
        content = line.strip(" \t>\r")
        if content.startswith(marks) and not content.strip(marks[0]):
            break
        block.append((number, line))
    return block


def _is_judged_as_link(line: str, span: re.Match[str], code: str) -> bool:
    """Return whether a code span is the text of a link that leads to the thing itself, or to another site."""
    if line.rfind("[", 0, span.start()) <= line.rfind("]", 0, span.start()):
        return False
    link = _REST_OF_LINK.match(line, span.end())
    if not link:
        return False
    target = link["target"]
    return target is None or "://" in target or basename(code.rstrip("/").partition(":")[0]) in target
