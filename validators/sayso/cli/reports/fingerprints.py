"""The fingerprints by which GitHub code scanning recognises an alert after its line has moved."""

from collections import Counter
from hashlib import sha256

from sayso.base.findings import Finding

_HASHED_UNITS = 100
_BASE = 37
_END_OF_FILE = "\uffff"


class LineHashes:
    """The hashes that GitHub's upload action gives the lines of a file. It warns about any other value.

    A line's hash covers the next 100 UTF-16 units other than spaces and tabs, and ends with a count of its repeats.
    """

    def __init__(self, text: str) -> None:
        dense = text.replace(" ", "").replace("\t", "") + _END_OF_FILE
        self._windows: list[tuple[bytes, int]] = []
        repeats: Counter[bytes] = Counter()
        start = 0
        for line in dense.split("\n"):
            characters = dense[start : start + _HASHED_UNITS].ljust(_HASHED_UNITS, "\0")
            window = characters.encode("utf-16-be", "surrogatepass")[: 2 * _HASHED_UNITS]
            repeats[window] += 1
            self._windows.append((window, repeats[window]))
            start += len(line) + 1

    def of(self, line: int) -> str:
        window, repeat = self._windows[line - 1]
        value = 0
        for offset in range(0, len(window), 2):
            unit = int.from_bytes(window[offset : offset + 2])
            value = (value * _BASE + unit) % 2**64
        return f"{value:x}:{repeat}"


class FindingHashes:
    """Hashes of the same form for findings whose line is not read. They rest only on what the report shows anyway."""

    def __init__(self) -> None:
        self._repeats: Counter[str] = Counter()

    def next_for(self, finding: Finding) -> str:
        identity = "\n".join([finding.rule, finding.path, finding.subject or finding.message])
        value = sha256(identity.encode(errors="surrogatepass")).hexdigest()[:16]
        self._repeats[value] += 1
        return f"{value}:{self._repeats[value]}"
