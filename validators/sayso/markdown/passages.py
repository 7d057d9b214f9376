"""The running text of a document, block by block, without its code blocks, comments and struck-out words."""

from typing import Any, NamedTuple

import pyromark

from sayso.markdown.events import GITHUB_OPTIONS, Events


class Passage(NamedTuple):
    """A paragraph, a heading, a list item or a table row. Of its markup, only links and code spans are kept."""

    text: str
    line: int
    heading: str  # of its section; a heading is in its own section
    section: int  # how many headings there are up to here
    lead: str  # for a list item or a quotation, the text that introduces it
    is_quoted: bool


def read_passages(body: str) -> list[Passage]:
    """Return the passages of a document's body, in order."""
    reader = _PassageReader(body.encode())
    events: Events = pyromark.events_with_range(body, options=GITHUB_OPTIONS, merge_text=True)
    for event, span in events:
        reader.take(event, span["start"])
    return reader.passages


class _PassageReader:
    def __init__(self, data: bytes) -> None:
        self.passages: list[Passage] = []
        self._data = data
        self._line = 1
        self._counted_to = 0
        self._pieces: list[str] = []
        self._targets: list[str] = []  # of the open links
        self._leads: list[str] = []  # of the open lists and quotations
        self._heading = ""
        self._section = 0
        self._open_quotations = 0
        self._open_hidden = 0

    def take(self, event: Any, offset: int) -> None:
        # There are many events, and patterns for mappings would take several times as long.
        if isinstance(event, str):
            if event in ("SoftBreak", "HardBreak"):
                self._add("\n", offset)
        elif "Text" in event:
            self._add(event["Text"], offset)
        elif "Start" in event:
            self._start(event["Start"], offset)
        elif "End" in event:
            self._end(event["End"], offset)
        elif "Code" in event:
            self._add(f"`{event['Code']}`", offset)
        elif event.get("InlineHtml", "").startswith("<br"):
            self._add(" | ", offset)

    def _start(self, element: Any, offset: int) -> None:
        match element:
            case {"Link": link}:
                self._targets.append(link["dest_url"])
                self._add("[", offset)
            case {"CodeBlock": _} | {"Image": _} | "Strikethrough":
                self._open_hidden += 1
            case {"List": _}:
                self._open_container()
            case {"BlockQuote": _}:
                self._open_container()
                self._open_quotations += 1
            case "TableCell" if self._pieces:
                self._add(": ", offset)
            case {"Heading": _} | "Paragraph":
                self._finish()

    def _end(self, element: Any, offset: int) -> None:
        match element:
            case "Link":
                self._add(f"]({self._targets.pop()})", offset)
            case "CodeBlock" | "Image" | "Strikethrough":
                self._open_hidden -= 1
            case {"List": _}:
                self._leads.pop()
            case {"BlockQuote": _}:
                self._leads.pop()
                self._open_quotations -= 1
            case {"Heading": _}:
                self._heading = "".join(self._pieces)
                self._section += 1
                self._finish()
            case "Paragraph" | "Item" | "TableHead" | "TableRow":
                self._finish()

    def _open_container(self) -> None:
        self._finish()
        self._leads.append(self.passages[-1].text if self.passages else "")

    def _add(self, text: str, offset: int) -> None:
        if self._open_hidden:
            return
        if not self._pieces and offset > self._counted_to:
            self._line += self._data.count(b"\n", self._counted_to, offset)
            self._counted_to = offset
        self._pieces.append(text)

    def _finish(self) -> None:
        if not self._pieces:
            return
        passage = Passage(
            text="".join(self._pieces),
            line=self._line,
            heading=self._heading,
            section=self._section,
            lead=self._leads[-1] if self._leads else "",
            is_quoted=self._open_quotations > 0,
        )
        self.passages.append(passage)
        self._pieces = []
