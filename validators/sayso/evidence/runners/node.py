"""`node --test`, with its TAP and spec reporters. Mocha's TAP and tape's end in the same way."""

import re
from collections import Counter

from sayso.evidence.runners.run import TestRun, names_like

_COUNT = re.compile(r"^[#ℹ] (tests|pass|fail|cancelled|skipped|todo) +(\d{1,12})$", re.MULTILINE)
_PASS = r" *(?:ok \d+ (?:- )?|✔ )"
_FAILURE = r" *(?:not ok \d+ (?:- )?|✖ (?!failing tests:))"
_NOT_SKIPPED = r"(?!.* # (?:SKIP|TODO))"
_SKIP = r" *(?:(?:not )?ok \d+ (?:- )?|[﹣✔✖⚠] )(.*) # (?:SKIP|TODO)"
_FILE = re.compile(r"\S+\.[cm]?[jt]s")


def read(output: str) -> TestRun | None:
    counts: Counter[str] = Counter()
    for word, number in _COUNT.findall(output):
        counts[word] += int(number)
    if "tests" not in counts or "pass" not in counts:
        return None
    # A file that declares no test passes as one test, under its own name. It may still be a script that asserts.
    passed_names = names_like(rf"{_PASS}{_NOT_SKIPPED}(.+)", output)
    return TestRun(
        passed=counts["pass"],
        failed=counts["fail"] + counts["cancelled"],
        skipped=counts["skipped"] + counts["todo"],
        passed_names=_without_folders(passed_names),
        failed_names=_without_folders(names_like(rf"{_FAILURE}{_NOT_SKIPPED}(.+)", output)),
        skipped_names=names_like(_SKIP, output),
    )


def _without_folders(names: frozenset[str]) -> frozenset[str]:
    """Shorten the names that are a file's path, which changes with the folder that the tests run in."""
    return frozenset(_short_name(name) for name in names)


def _short_name(name: str) -> str:
    if _FILE.fullmatch(name):
        return re.split(r"[/\\]", name)[-1]
    return name
