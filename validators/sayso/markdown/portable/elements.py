"""Raw HTML: which tags are really text, and which elements hold Markdown."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property

from sayso.markdown import raw_html
from sayso.markdown.portable.blocks import Block

_VOID = frozenset("area br col embed hr img input link meta source track wbr".split())  # noqa: SIM905
_END_TAG_IS_OPTIONAL = frozenset("dd dt li p tbody td tfoot th thead tr".split())  # noqa: SIM905
# Python-Markdown leaves all that is inside these as it is, unless they have the attribute `markdown`.
_HIDE_MARKDOWN = _END_TAG_IS_OPTIONAL | frozenset(
    "address article aside blockquote center details div dl figcaption figure footer header main nav ol "  # noqa: SIM905
    "section summary table ul".split()
)
_END_TAG = re.compile(rb"</([A-Za-z][\w.:-]*+)")
_START_TAG = re.compile(rb"<(?P<name>[A-Za-z][\w.:-]*+)(?P<attribute>\s++[\w-]++=)?")


class Elements:
    """The raw HTML of one text."""

    def __init__(self, data: bytes) -> None:
        self._data = data

    def is_text(self, start: int, end: int) -> bool:
        """Return whether a tag is a word in angle brackets, such as `<T>` or `<your name>`, which a browser hides."""
        tag = _START_TAG.match(self._data, start, end)
        if not tag or tag["attribute"] or self._data.endswith(b"/>", start, end):
            return False
        name = tag["name"].decode().lower()
        return not (name in _VOID or name in _END_TAG_IS_OPTIONAL or name in self._closed_names)

    def holding_markdown(self, blocks: Sequence[Block]) -> Iterator[raw_html.Tag]:
        """Yield each start tag that is still open where a block of Markdown begins."""
        open_tags: list[raw_html.Tag] = []
        for block in blocks:
            if block.kind == "HtmlBlock":
                self._follow(block, open_tags)
            elif block.detail != "Indented":  # which is more HTML, to whoever wrote it
                yield from (tag for tag in open_tags if "markdown" not in tag.attributes)
                open_tags.clear()

    def _follow(self, block: Block, open_tags: list[raw_html.Tag]) -> None:
        for tag in raw_html.tags(self._data, block.start, block.end):
            if tag.name not in _HIDE_MARKDOWN:
                continue
            if not tag.closing:
                open_tags.append(tag)
                continue
            while open_tags and open_tags.pop().name != tag.name:
                pass  # an end tag also ends what was left open inside its element

    @cached_property
    def _closed_names(self) -> set[str]:
        return {name.decode().lower() for name in _END_TAG.findall(self._data)}
