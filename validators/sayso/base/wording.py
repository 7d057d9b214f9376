"""Finding the word that was meant, counting in words, and quoting."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import takewhile


def closest(word: str, candidates: Iterable[str], cutoff: float = 0.75) -> str | None:
    """The candidate most like `word`, ignoring case, if any is at least `cutoff` alike."""
    from difflib import SequenceMatcher

    word = word.lower()
    letters = set(word)
    matcher: SequenceMatcher[str] | None = None
    best = None
    for candidate in sorted(candidates):
        other = candidate.lower()
        # No more characters can match than the shorter has, or than occur in both. This spares most comparisons.
        most = min(len(word) - len(letters.difference(other)), len(other))
        if 2 * most < cutoff * (len(word) + len(other)):
            continue
        matcher = matcher or SequenceMatcher(None, "", word)
        matcher.set_seq1(other)
        if matcher.quick_ratio() >= cutoff and (ratio := matcher.ratio()) >= cutoff:
            best, cutoff = candidate, ratio + 1e-9
    return best


@lru_cache(maxsize=4096)
def is_slip(typed: str, word: str) -> bool:
    """Whether `typed` is `word` with a letter added, dropped, changed or swapped; in a long word, with two."""
    return len(word) > 3 and _within(typed, word, 1 if len(word) < 9 else 2)


def _within(one: str, other: str, slips: int) -> bool:
    if abs(len(one) - len(other)) > slips:
        return False
    same = sum(1 for _ in takewhile(bool, map(str.__eq__, one, other)))
    one, other = one[same:], other[same:]
    if not (slips and one and other):
        return max(len(one), len(other)) <= slips
    swapped = [(one[2:], other[2:])] if one[:2] == other[1::-1] else []
    return any(
        _within(*rest, slips - 1) for rest in [(one[1:], other), (one, other[1:]), (one[1:], other[1:]), *swapped]
    )


def did_you_mean(word: str, candidates: Iterable[str], otherwise: str) -> str:
    meant = closest(word, candidates)
    return f"Did you mean `{meant}`?" if meant else otherwise


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def some(items: Iterable[str], most: int = 3) -> str:
    ordered = sorted(set(items))
    return ", ".join(ordered[:most]) + f" and {len(ordered) - most:,} more" * (len(ordered) > most)


def fence_for(text: str, least: int = 3) -> str:
    """Backticks that nothing in the text can close."""
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])
