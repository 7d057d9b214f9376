"""Proposing a topic for each adopted record."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from sayso.base.paths import stem
from sayso.documents.knowledge.base import KnowledgeBase
from sayso.documents.knowledge.document import Document
from sayso.documents.knowledge.lookup import series_and_name
from sayso.documents.knowledge.vocabulary import Role, slug

_NUMBER_BEFORE_NAME = re.compile(r"^(?:[a-z]+[-_ ]){0,3}?(?:[a-z]*\d{3,}|\d+)(?:-\d\d-\d\d)?[-_ .]")
_KIND_BEFORE_TITLE = re.compile(r"^(?:ADR|RFC) ?: *")
# A title that more records than this have, such as "Summary", is a heading of their template.
_MOST_RECORDS_WITH_A_TITLE = 2


class AdoptedTopics:
    """The topics of the records in one folder. No topic is given out twice."""

    def __init__(self, records: Sequence[Document], templates: Sequence[Document]) -> None:
        counts = Counter(record.title for record in records)
        self._borrowed_titles = {title for title, count in counts.items() if count > _MOST_RECORDS_WITH_A_TITLE}
        self._borrowed_titles.update(template.title for template in templates)
        self._last_suffixes: dict[str, int] = defaultdict(lambda: 1)  # by the topic that several records proposed
        self.first_sources: dict[str, str] = {}
        self.namesakes: dict[str, str] = {}  # for each record whose topic was taken, the document that has it

    def reserve(self, knowledge: KnowledgeBase, records: Sequence[Document]) -> None:
        """Take note of the topics that have a source. `records` stand in for their files, and come last."""
        paths = {record.path for record in records}
        others = [document for path, document in knowledge.documents.items() if path not in paths]
        for document in (*others, *records):
            if knowledge.roles[document.path] is Role.CANONICAL:
                for topic in document.topics:
                    self.first_sources.setdefault(topic, document.path)

    def proposed_for(self, document: Document) -> str:
        """Return a topic made from a document's title, or from its name if it has no title of its own."""
        _, name = series_and_name(document.path)
        from_name = slug(_NUMBER_BEFORE_NAME.sub("", name))
        from_title = slug(_KIND_BEFORE_TITLE.sub("", document.title))
        has_own_title = document.title not in self._borrowed_titles and document.title != stem(document.path)
        if has_own_title or from_name.isdigit():
            return from_title or name
        return from_name or from_title or name

    def assign(self, document: Document) -> str:
        """Give a document its proposed topic, with a number after it if another document has that."""
        proposed = self.proposed_for(document)
        topic = proposed
        while topic in self.first_sources:
            self._last_suffixes[proposed] += 1
            topic = f"{proposed}-{self._last_suffixes[proposed]}"
        if topic != proposed:
            self.namesakes[document.path] = self.first_sources[proposed]
        self.first_sources[topic] = document.path
        return topic
