"""What the site calls a document wherever it links to one."""

import posixpath
import re
from collections import defaultdict
from functools import lru_cache

from sayso.publish.site.layout import Layout

_BETWEEN_WORDS = re.compile(r'[-/_ <>&"]+')
_SPECIAL_IN_HTML = re.compile(r'[<>&"]+')


def title_on_site(layout: Layout, path: str) -> str:
    """Return a document's title, told apart from its namesakes. One that is not published is named only by its path."""
    if path not in layout.places:
        return path
    return layout.knowledge.documents[path].title + distinction_of(layout, path)


def distinction_of(layout: Layout, path: str) -> str:
    """Return what follows a title to tell it from its namesakes, such as " (v2)", or "". It needs no escape in HTML."""
    words = _distinctions(layout).get(path)
    if not words:
        return ""
    return f" ({words})"


@lru_cache(maxsize=1)  # one site is made at a time
def _distinctions(layout: Layout) -> dict[str, str]:
    """Return, for each document whose title another has too, the words of its path that they do not all have."""
    paths_by_title = defaultdict(list)
    for path in layout.pages:
        paths_by_title[layout.knowledge.documents[path].title].append(path)

    distinctions = {}
    for namesakes in paths_by_title.values():
        if len(namesakes) == 1:
            continue
        words = {path: _BETWEEN_WORDS.split(posixpath.splitext(path)[0]) for path in namesakes}
        shared = set.intersection(*map(set, words.values()))
        for path in namesakes:
            distinctions[path] = " ".join(word for word in words[path] if word not in shared)
        if len({distinctions[path] for path in namesakes}) < len(namesakes):  # as with v1-2.md and v1-2-2.md
            for path in namesakes:
                distinctions[path] = _SPECIAL_IN_HTML.sub(" ", layout.places[path])
    return distinctions
