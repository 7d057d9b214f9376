"""Finding the word that was meant, and counting in words."""

from collections.abc import Iterable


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


def did_you_mean(word: str, candidates: Iterable[str], otherwise: str) -> str:
    meant = closest(word, candidates)
    return f"Did you mean `{meant}`?" if meant else otherwise


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
