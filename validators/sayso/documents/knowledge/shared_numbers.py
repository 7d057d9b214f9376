"""Finding the records of a series that have the same number."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable

from sayso.documents.knowledge.lookup import SeriesNumber, number_of, series_and_name

_VERSION_AFTER_NUMBER = re.compile(r"\D*\d+[-_ ](?:v|r|rev)(?P<version>\d+)(?:[-_ ]|$)")
# A file name that starts with one of these numbers is dated, and not numbered.
_YEARS = range(1990, 2100)


def shared_numbers(paths: Iterable[str]) -> dict[SeriesNumber, list[str]]:
    """Return the paths for each number that is taken twice. Translations and versions of a record may share one."""
    paths_by_name: dict[SeriesNumber, dict[str, str]] = defaultdict(dict)
    for path in paths:
        number = number_of(path)
        if number is None or (not number.prefix and number.value in _YEARS):
            continue
        _, name = series_and_name(path)
        # `0007-logs.de.md` is a translation of `0007-logs.md`.
        name_without_language, _, _ = name.partition(".")
        paths_by_name[number].setdefault(name_without_language, path)
    return {
        number: list(named.values())
        for number, named in paths_by_name.items()
        if len(named) > 1 and not _are_versions(named)
    }


def _are_versions(names: Collection[str]) -> bool:
    """Return whether each name has a version of its own after its number, as `0007-v1-logs` and `0007-v2-logs` do."""
    versions = {match["version"] for match in map(_VERSION_AFTER_NUMBER.match, names) if match}
    return len(versions) == len(names)
