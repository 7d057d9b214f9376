"""A document by its sections, for the kinds of document that have a fixed structure."""

from typing import NamedTuple


class Passage(NamedTuple):
    line: int
    text: str  # without markup or comments
    code: list[str]  # its code spans


class Row(NamedTuple):
    line: int
    cells: dict[str, Passage]  # by column, in lower case

    def text(self, column: str) -> str:
        """A dash stands for nothing."""
        text = self.cells[column].text if column in self.cells else ""
        return text if text.strip("-–— ") else ""


class Section:
    def __init__(self, line: int) -> None:
        self.line = line
        self.passages: list[Passage] = []  # paragraphs and list items
        self.rows: list[Row] = []
        self.fences: list[tuple[str, Passage]] = []  # each with its language

    @property
    def statements(self) -> list[Passage]:
        """The passages, and each row as one."""
        rows = [(row.line, list(row.cells.values())) for row in self.rows]
        return self.passages + [
            Passage(line, " ".join(cell.text for cell in cells), [span for cell in cells for span in cell.code])
            for line, cells in rows
        ]


def sections(text: str) -> dict[str, Section]:
    """By second-level heading, in lower case."""
    from markdown_it import MarkdownIt

    from sayso.markdown import front_matter

    body = front_matter.read(text).body
    offset = text.count("\n", 0, body) + 1
    tokens = MarkdownIt("commonmark").enable("table").parse(text[body:])
    found, section, columns, line = dict[str, Section](), Section(1), list[str](), 1
    for before, token in zip([None, *tokens], tokens, strict=False):
        line = token.map[0] + offset if token.map else line
        if token.type == "table_open":
            columns = []
        elif token.type == "tr_open" and columns:
            section.rows.append(Row(line, {}))
        elif token.type == "fence":
            section.fences.append((token.info.strip(), Passage(line, token.content, [])))
        elif token.type == "inline" and before:
            parts = [part for part in token.children or () if part.type != "html_inline"]
            words = "".join(" " if part.type.endswith("break") else part.content for part in parts).strip()
            passage = Passage(line, words, [part.content for part in parts if part.type == "code_inline"])
            if before.tag == "h2":
                section = found.setdefault(words.lower().rstrip(":"), Section(line))
            elif before.tag == "th":
                columns.append(words.lower())
            elif before.tag == "td":
                cells = section.rows[-1].cells
                cells[columns[min(len(cells), len(columns) - 1)]] = passage
            elif words and before.tag == "p":
                section.passages.append(passage)
    return found
