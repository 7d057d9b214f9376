"""The pictures of each series: its chains of decisions, from the oldest record down to the newest."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import date
from itertools import groupby

from sayso.base.wording import counted
from sayso.documents.knowledge.lookup import series_and_name
from sayso.publish.site.layout import Layout
from sayso.publish.site.markup import LinkWriter, bullet_list, inline_code
from sayso.publish.site.pages import Addition, Block
from sayso.publish.site.pictures.arrangement import Arrow
from sayso.publish.site.pictures.chains import Chain, Step, chains_of, record_anchor
from sayso.publish.site.pictures.figure import figure, text_equivalent
from sayso.publish.site.pictures.graphviz import has_graphviz
from sayso.publish.site.pictures.nodes import CardWriter, folded, listed, raw_block

_LABELS = {"replaces": "replaced by", "amends": "amended by"}
_STEPS_IN_A_PART = 8  # more lines than this leave the cards too little room on a phone


def timeline_blocks(layout: Layout, place: str) -> Iterator[Block]:
    """Yield a section with the chains of each series, or nothing if no record has changed another."""
    by_series = defaultdict(list)
    for chain in chains_of(layout.knowledge, layout.pages):
        series, _ = series_and_name(chain.last)
        by_series[series].append(chain)
    if not by_series:
        return

    yield "## Chains of decisions"
    yield "Records that replaced or amended one another. Each chain runs from its oldest record down to its newest."
    for series, chains in sorted(by_series.items()):
        if len(by_series) > 1:
            yield f"### {inline_code(series or '.')}"
        chains.sort(key=lambda chain: (chain.dates[chain.last] or date.min, chain.last), reverse=True)
        timelines = [_Timeline(layout, place, chain) for chain in chains]
        yield Addition(
            css_classes="sayso-picture sayso-chains",
            markdown="\n\n".join(timeline.markdown() for timeline in timelines),
            in_words="\n\n".join(timeline.in_words() for timeline in timelines),
        )


class _Timeline:
    """The picture of one chain. A long one is drawn in parts, of which the earlier ones are folded away."""

    def __init__(self, layout: Layout, place: str, chain: Chain) -> None:
        self._chain = chain
        self._cards = CardWriter(layout, place)
        self._link = LinkWriter(layout, place)
        self._positions = {record: position for position, record in enumerate(chain.dates)}
        self._drawn: set[str] = set()
        self._sentences = list(map(self._sentence, chain.steps))

    def markdown(self) -> str:
        parts = [f"**{self._caption()}**"]
        if has_graphviz():
            parts.append(raw_block(self._pictures()))
        parts.append(text_equivalent(self._sentences, is_alone=not has_graphviz()))
        inside = "\n\n".join(parts)
        return f'<div class="sayso-chain" markdown>\n\n{inside}\n\n</div>'

    def in_words(self) -> str:
        return f"**{self._caption()}**\n\n{bullet_list(self._sentences)}"

    def _caption(self) -> str:
        caption = counted(len(self._chain.dates), "record")
        years = sorted({day.year for day in self._chain.dates.values() if day})
        if len(years) > 1:
            return f"{caption}, {years[0]} to {years[-1]}"
        return caption

    def _pictures(self) -> str:
        steps = self._chain.steps
        ends = range(len(steps), 0, -_STEPS_IN_A_PART)
        # The newest part is drawn first, so that a link to a record leads to the latest card that it has.
        newest, *earlier = (self._part(steps[max(0, end - _STEPS_IN_A_PART) : end]) for end in ends)
        if not earlier:
            return newest
        summary = counted(len(steps) - _STEPS_IN_A_PART, "earlier step")
        return folded(summary, "".join(reversed(earlier)), "sayso-more") + newest

    def _part(self, steps: list[Step]) -> str:
        """Return the picture of some steps. Records in a row that play the same part in them share a box."""
        parts_played: dict[str, set[tuple[str, str, str]]] = defaultdict(set)
        for old, kind, new in steps:
            parts_played[old].add(("", kind, new))
            parts_played[new].add((old, kind, ""))
        records = sorted(parts_played, key=self._positions.__getitem__)
        groups = [list(group) for _, group in groupby(records, key=parts_played.__getitem__)]

        box_of = {record: box for box, group in enumerate(groups) for record in group}
        arrows = dict.fromkeys(
            Arrow(source=box_of[old], label=_LABELS[kind], target=box_of[new], kind=kind) for old, kind, new in steps
        )
        boxes = [listed(list(map(self._card, group)), "sayso-stack") for group in groups]
        return figure(boxes, list(arrows))

    def _card(self, record: str) -> str:
        anchor = "" if record in self._drawn else record_anchor(record)
        self._drawn.add(record)
        return self._cards.card(record, str(self._chain.dates[record] or ""), anchor=anchor)

    def _sentence(self, step: Step) -> str:
        return f"{self._dated_link(step.old)} is {_LABELS[step.kind]} {self._dated_link(step.new)}."

    def _dated_link(self, record: str) -> str:
        link = self._link.to_document(record)
        day = self._chain.dates[record]
        return f"{link} of {day}" if day else link
