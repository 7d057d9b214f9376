"""A document by its sections, for the kinds of document that have a fixed structure."""

from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from markdown_it.token import Token


class Passage(NamedTuple):
    """A paragraph, a list item, a table cell or the content of a fence."""

    line: int
    text: str  # without markup or comments
    code: list[str]  # its code spans


class TableRow(NamedTuple):
    """A row in the body of a table."""

    line: int
    cells: dict[str, Passage]  # by column, in lower case

    def text(self, column: str) -> str:
        """Return the text in a column. A cell that is missing, or holds only a dash, gives ""."""
        cell = self.cells.get(column)
        if cell is None or not cell.text.strip("-–— "):
            return ""
        return cell.text


class Section:
    """What stands under one second-level heading."""

    def __init__(self, line: int) -> None:
        self.line = line
        self.passages: list[Passage] = []  # paragraphs and list items
        self.rows: list[TableRow] = []
        self.fences: list[tuple[str, Passage]] = []  # each with its language

    @property
    def statements(self) -> list[Passage]:
        """The passages, followed by each row as one passage."""
        return self.passages + [_as_passage(row) for row in self.rows]


def read_sections(text: str) -> dict[str, Section]:
    """Return the sections of a document by their second-level heading, in lower case."""
    from markdown_it import MarkdownIt

    from sayso.markdown import front_matter

    body_start = front_matter.read(text).body_start
    body_line = text.count("\n", 0, body_start) + 1
    tokens = MarkdownIt("commonmark").enable("table").parse(text[body_start:])

    by_heading: dict[str, Section] = {}
    section = Section(1)  # takes what precedes the first heading, and is dropped
    columns: list[str] = []
    line = 1
    previous_tag = ""
    for token in tokens:
        if token.map:
            line = body_line + token.map[0]
        if token.type == "table_open":
            columns = []
        elif token.type == "tr_open" and columns:
            section.rows.append(TableRow(line, {}))
        elif token.type == "fence":
            section.fences.append((token.info.strip(), Passage(line=line, text=token.content, code=[])))
        elif token.type == "inline":
            passage = _inline_passage(token, line)
            if previous_tag == "h2":
                section = by_heading.setdefault(passage.text.lower().rstrip(":"), Section(line))
            elif previous_tag == "th":
                columns.append(passage.text.lower())
            elif previous_tag == "td":
                cells = section.rows[-1].cells
                column = columns[min(len(cells), len(columns) - 1)]
                cells[column] = passage
            elif previous_tag == "p" and passage.text:
                section.passages.append(passage)
        previous_tag = token.tag
    return by_heading


def _inline_passage(token: "Token", line: int) -> Passage:
    parts = [part for part in token.children or () if part.type != "html_inline"]
    text = "".join(" " if part.type.endswith("break") else part.content for part in parts)
    code = [part.content for part in parts if part.type == "code_inline"]
    return Passage(line=line, text=text.strip(), code=code)


def _as_passage(row: TableRow) -> Passage:
    cells = row.cells.values()
    code = [span for cell in cells for span in cell.code]
    return Passage(line=row.line, text=" ".join(cell.text for cell in cells), code=code)
