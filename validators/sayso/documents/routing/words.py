"""Turning text in any language into what the index searches. SQLite then splits at spaces and stems English."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from sayso.base.paths import stem

TOKENIZER = "porter unicode61 remove_diacritics 0 categories 'L* N* Co M*'"

# Scripts that put no spaces between words: Thai, Lao, Myanmar, Khmer, kana, Han and Hangul.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3041-\u30fa\u30fc\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff"
_UNSPACED_RUN = re.compile(f"[{_UNSPACED}]+")
_ACCENT = re.compile("[\u0300-\u036f\ufe00-\ufe0f]")
_PLAIN_LETTERS = str.maketrans(
    {"ß": "ss", "ø": "o", "Ø": "O", "ł": "l", "Ł": "L", "đ": "d", "æ": "ae", "œ": "oe", "ı": "i"}
)
_IDENTIFIER = re.compile(r"\b[A-Za-z][a-z\d]*+[A-Z]++[a-z][A-Za-z\d]*+|\b[A-Za-z][a-z]++[A-Z]{2,}+\b")
_HUMP = re.compile(r"(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_NOT_READ = re.compile(r"\]\([^()\s]*+\)|<!--.{0,2000}?-->|;base64,[\w+/=]*+", re.DOTALL)
_WORD = re.compile(r"(?:[^\W_]|[\u0900-\u0963\u0970-\u0dff\u0e31-\u0e4e])+")

_GRAMMAR = frozenset(
    """a about after all also am an and any are as at be been before being both but by can could did do does doing dont
    each etc for from had has have how i if in instead into is it its just may me might more must my no not now of on
    only or other our out over please s shall should so some t than that the their them then there these they this those
    to too up us very via was we were what when where whether which while who why will with without would you your
    der die das und ist ein eine mit von zu wie wir le la les des du et est un une pour el los las del en que""".split()  # noqa: SIM905
)
# How a task is phrased, which says little about its subject.
_PHRASING = frozenset(
    """add added adding adds allow allows better bug change changed chore correctly docs enable ensure feat feature fix
    fixed fixes handle handling implement implemented improve introduce make need new properly refactor remove removed
    support supports try update updated updates use used uses using want""".split()  # noqa: SIM905
)
_LAYOUT = ("src", "lib", "pkg", "cmd", "internal", "main", "index", "init", "test", "tests", "util", "utils")
_PHRASING_WEIGHT, _PAIR_WEIGHT, _HINT_WEIGHT = 0.3, 0.3, 0.6
_MOST_WORDS, _MOST_PAIRS = 80, 16


class Term(NamedTuple):
    query: str  # in FTS5's syntax, built from letters and digits alone
    weight: float
    word: str = ""  # as shown to a reader; empty for a pair of words
    is_hint: bool = False  # from the name of a file, not from the task


def searchable(text: str) -> str:
    """An identifier stays, and its parts follow it. A run of an unspaced script becomes overlapping pairs."""
    text = _IDENTIFIER.sub(
        lambda name: f"{name[0]} {_HUMP.sub(' ', name[0])}", _NOT_READ.sub(" ", _folded(text)).replace("_", " ")
    )
    return text if text.isascii() else _UNSPACED_RUN.sub(lambda run: f" {' '.join(_pairs(run[0]))} {run[0][-1]} ", text)


def terms(task: str, files: Sequence[str] = ()) -> list[Term]:
    """The words of a task, its adjacent pairs both apart and run together, and the words of its files' names."""
    found = [Term(f'"{name.lower()}"', 1, name) for name in _words(task) if _HUMP.search(name)]
    sequence = _parts(task)
    telling = [word for word in sequence if word not in _GRAMMAR] or sequence
    found += [Term(_query(word), _PHRASING_WEIGHT if word in _PHRASING else 1, word) for word in telling]
    found = list({term.query: term for term in found}.values())[:_MOST_WORDS]
    pairs = [pair for pair in pairwise(sequence) if _GRAMMAR.isdisjoint(pair) and not _UNSPACED_RUN.match(pair[0])]
    found += [Term(f'"{joint.join(pair)}"', _PAIR_WEIGHT) for pair in pairs[:_MOST_PAIRS] for joint in (" ", "")]
    names = dict.fromkeys(word for file in files for word in _parts(" ".join([*file.split("/")[-3:-1], stem(file)])))
    hints = [word for word in names if word not in _GRAMMAR and word not in _LAYOUT][:_MOST_PAIRS]
    found += [Term(_query(word), _HINT_WEIGHT, word, is_hint=True) for word in hints]
    return list({term.query: term for term in reversed(found)}.values())[::-1]


def _words(text: str) -> list[str]:
    return _WORD.findall(_UNSPACED_RUN.sub(lambda run: f" {' '.join(_pairs(run[0]) or run[0])} ", _folded(text)))


def _parts(text: str) -> list[str]:
    return [part for word in _words(text) for part in _HUMP.sub(" ", word).lower().split()]


def _query(word: str) -> str:
    if _UNSPACED_RUN.match(word):
        return f'"{word}"' + "*" * (len(word) == 1)
    # No stemmer knows this script, so a longer word may end in anything.
    return f'"{word[:-2]}"*' if len(word) > 5 and not word.isascii() else f'"{word}"'


def _folded(text: str) -> str:
    if text.isascii():
        return text
    return unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFKD", text))).translate(_PLAIN_LETTERS)


def _pairs(run: str) -> list[str]:
    return [first + second for first, second in pairwise(run)]
