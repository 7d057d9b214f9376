"""The pages of a single build. Another core makes them, and runs the check, while MkDocs renders the earlier ones."""

from collections.abc import Callable, Collection, Iterator, Mapping
from typing import NamedTuple

from mkdocs.structure.files import Files
from mkdocs.structure.nav import Navigation

from sayso.base.ahead import made_ahead
from sayso.base.errors import SaysoError
from sayso.base.findings import Report
from sayso.documents.checking.context import CheckContext
from sayso.documents.checking.run import build_report
from sayso.mkdocs_plugin.additions import AdditionRenderer
from sayso.publish.site.content import page_of_document
from sayso.publish.site.late_marks import places_with_snippets, with_late_marks
from sayso.publish.site.layout import UNPUBLISHED_PAGE, Layout
from sayso.publish.site.overviews.all_overviews import overview_pages, overview_stand_ins
from sayso.publish.site.pages import Addition, SitePage


class _ReadyPage(NamedTuple):
    """A page, with the HTML of its additions."""

    place: str
    page: SitePage
    additions: dict[Addition, str]


class PagesAhead(Mapping[str, SitePage]):
    """The pages by place. Asking for one waits until it is made.

    `take_report` is called when the first overview is asked for, so the log's order does not depend on any timing.
    """

    def __init__(
        self,
        context: CheckContext,
        layout: Layout,
        *,
        files: Files,
        statuses: Collection[str],
        additions: AdditionRenderer,
        take_report: Callable[[Report], None],
    ) -> None:
        self.stand_ins = overview_stand_ins(layout)  # for the files that MkDocs must know of from the start
        self._context = context
        self._layout = layout
        self._files = files
        self._statuses = statuses
        self._additions = additions
        self._take_report = take_report
        self._expected = {*self.stand_ins, *(layout.places[path] for path in layout.pages)}
        self._arrived: dict[str, SitePage] = {}
        self._error: SaysoError | None = None
        self._arrivals = made_ahead(self._make)

    def __getitem__(self, place: str) -> SitePage:
        if place in self._expected:
            self._receive(until=place)
        return self._arrived[place]

    def __iter__(self) -> Iterator[str]:
        self._receive()
        return iter(self._arrived)

    def __len__(self) -> int:
        self._receive()
        return len(self._arrived)

    def finish(self, files: Files, nav: Navigation) -> None:
        """Wait for the rest, and take the list of unpublished files off the site if nothing came to link to it.

        An error is raised only now, since MkDocs would have blamed the page that it was reading.
        """
        self._receive()
        if self._error:
            raise self._error
        file = files.get_file_from_path(UNPUBLISHED_PAGE)
        is_needless = UNPUBLISHED_PAGE in self.stand_ins and UNPUBLISHED_PAGE not in self._arrived
        if is_needless and file and file.generated_by and file.page not in nav.pages:
            files.remove(file)

    def abandon(self) -> None:
        """Stop making pages."""
        self._arrivals.close()

    def _receive(self, until: str | None = None) -> None:
        try:
            while until not in self._arrived and (arrival := next(self._arrivals, None)):
                self._take(arrival)
        except SaysoError as error:
            self._error = error

    def _take(self, arrival: _ReadyPage | Report) -> None:
        if isinstance(arrival, Report):
            self._take_report(arrival)
        else:
            self._arrived[arrival.place] = arrival.page
            self._additions.keep(arrival.additions, arrival.place)

    def _make(self) -> Iterator[_ReadyPage | Report]:
        layout = self._layout
        with_snippets = places_with_snippets(layout)
        for path in self._in_order_of_reading():
            place = layout.places[path]
            page = page_of_document(layout, path, self._statuses)
            if place in with_snippets:
                page = with_late_marks({place: page}, layout, with_snippets)[place]
            yield self._ready(place, page)
        report = build_report(self._context)
        yield report
        for place, page in overview_pages(layout, report).items():
            yield self._ready(place, page)

    def _in_order_of_reading(self) -> list[str]:
        positions = {file.src_uri: position for position, file in enumerate(self._files)}
        return sorted(self._layout.pages, key=lambda path: positions.get(self._layout.places[path], len(positions)))

    def _ready(self, place: str, page: SitePage) -> _ReadyPage:
        return _ReadyPage(place=place, page=page, additions=self._additions.rendered(page, place))
