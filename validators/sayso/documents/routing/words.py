"""Turning text in any language into what the index searches. SQLite then splits at spaces and stems English."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from sayso.base.paths import stem

TOKENIZER = "porter unicode61 remove_diacritics 0 categories 'L* N* Co M*'"

# News mentions every feature once, and is the source for none.
NEWS_PATH = re.compile(r"(?:^|/)(?:blog|_?posts|news|changelogs?|changes|release.?notes)(?:/|[-_.])", re.IGNORECASE)

# Scripts that put no spaces between words: Thai, Lao, Myanmar, Khmer, kana, Han and Hangul.
_UNSPACED_SCRIPTS = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3041-\u30fa\u30fc\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff"
_UNSPACED_RUN = re.compile(f"[{_UNSPACED_SCRIPTS}]+")
_ACCENT = re.compile("[\u0300-\u036f\ufe00-\ufe0f]")
# Normalising sorts a run of combining marks in quadratic time. No language has such a run, so it is broken up.
_LONG_RUN_OF_MARKS = re.compile(r"[^\x00-\x7f\w]{30}")
_PLAIN_LETTERS = str.maketrans(
    {"ß": "ss", "ø": "o", "Ø": "O", "ł": "l", "Ł": "L", "đ": "d", "æ": "ae", "œ": "oe", "ı": "i"}
)
_CAMEL_CASE_NAME = re.compile(
    r"""
    \b[A-Za-z] (?=[a-z\d]*+[A-Z])                   # most words end here
    (?: [a-z\d]*+[A-Z]++[a-z][A-Za-z\d]*+           # maxRetryCount, HTTPResponse
      | [a-z]++[A-Z]{2,}+\b )                       # parseURL
    """,
    re.VERBOSE,
)
_CAMEL_CASE_BOUNDARY = re.compile(r"(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_INVISIBLE_MARKUP = re.compile(
    r"""
    \]\([^()\s]*+\)         # the target of a link
    | <!--.{0,2000}?-->     # a comment
    | ;base64,[\w+/=]*+     # embedded data
    """,
    re.DOTALL | re.VERBOSE,
)
# The ranges take in the vowel signs of Indic scripts and of Thai, which are not in `\w`.
_WORD = re.compile(r"(?:[^\W_]|[\u0900-\u0963\u0970-\u0dff\u0e31-\u0e4e])+")

_STOP_WORDS = frozenset(
    """a about after all also am an and any are as at be been before being both but by can could did do does doing dont
    each etc for from had has have how i if in instead into is it its just may me might more must my no not now of on
    only or other our out over please s shall should so some t than that the their them then there these they this those
    to too up us very via was we were what when where whether which while who why will with without would you your
    der die das und ist ein eine mit von zu wie wir le la les des du et est un une pour el los las del en que""".split()  # noqa: SIM905
)
# How a task is phrased, which says little about its subject.
_PHRASING_WORDS = frozenset(
    """add added adding adds allow allows better bug change changed chore correctly docs enable ensure feat feature fix
    fixed fixes handle handling implement implemented improve introduce make need new properly refactor remove removed
    support supports try update updated updates use used uses using want""".split()  # noqa: SIM905
)
# Names that any project gives its files and folders.
_LAYOUT_WORDS = ("src", "lib", "pkg", "cmd", "internal", "main", "index", "init", "test", "tests", "util", "utils")

_PHRASING_WEIGHT = 0.3
_PAIR_WEIGHT = 0.3
_HINT_WEIGHT = 0.6

_MOST_WORDS = 80
_MOST_PAIRS = 16
_MOST_HINTS = 16
_FOLDERS_IN_HINT = 2  # the innermost ones

# No stemmer knows other scripts, so their longer words are searched without an ending.
_LONGEST_EXACT_WORD = 5
_ENDING_LENGTH = 2


class Term(NamedTuple):
    """One thing to search for, and how much a match counts."""

    query: str  # in FTS5's syntax, built from letters and digits alone
    weight: float
    word: str = ""  # as shown to a reader; empty for a pair of words
    is_hint: bool = False  # from the name of a file, not from the task


def searchable(text: str) -> str:
    """Return a document's text as the index stores it.

    A camel-case name stays, and its parts follow it. A run of an unspaced script becomes overlapping pairs.
    """
    text = _without_accents(text)
    text = _INVISIBLE_MARKUP.sub(" ", text).replace("_", " ")
    text = _CAMEL_CASE_NAME.sub(_name_and_its_parts, text)
    if text.isascii():
        return text
    return _UNSPACED_RUN.sub(_run_as_indexed, text)


def search_terms(task: str, files: Sequence[str] = ()) -> list[Term]:
    """Return the terms for a task: its words, its pairs of adjacent words, and the words of its files' names."""
    words = _lowercase_parts(task)
    terms = [*_word_terms(task, words), *_pair_terms(words), *_hint_terms(files)]

    # Of several terms with one query the first counts, at the position of the last.
    unique: dict[str, Term] = {}
    for term in terms:
        first = unique.pop(term.query, term)
        unique[term.query] = first
    return list(unique.values())


def _word_terms(task: str, words: list[str]) -> list[Term]:
    """Return a term for each camel-case name in a task, and for each of its words that says something."""
    terms = []
    for name in _split_words(task):
        if _CAMEL_CASE_BOUNDARY.search(name):
            terms.append(Term(query=f'"{name.lower()}"', weight=1, word=name))

    content_words = [word for word in words if word not in _STOP_WORDS]
    for word in content_words or words:
        weight = _PHRASING_WEIGHT if word in _PHRASING_WORDS else 1
        terms.append(Term(query=_query(word), weight=weight, word=word))

    terms_by_query = {term.query: term for term in terms}
    return list(terms_by_query.values())[:_MOST_WORDS]


def _pair_terms(words: list[str]) -> Iterator[Term]:
    """Yield two terms for each pair of adjacent words: "config map" and "configmap"."""
    pairs = []
    for first, second in pairwise(words):
        if first not in _STOP_WORDS and second not in _STOP_WORDS and not _UNSPACED_RUN.match(first):
            pairs.append((first, second))
    for first, second in pairs[:_MOST_PAIRS]:
        yield Term(query=f'"{first} {second}"', weight=_PAIR_WEIGHT)
        yield Term(query=f'"{first}{second}"', weight=_PAIR_WEIGHT)


def _hint_terms(files: Sequence[str]) -> Iterator[Term]:
    """Yield a term for each word in the names of these files and of their nearest folders."""
    words = []
    for file in files:
        *folders, _ = file.split("/")
        names = [*folders[-_FOLDERS_IN_HINT:], stem(file)]
        words += _lowercase_parts(" ".join(names))
    hints = [word for word in dict.fromkeys(words) if word not in _STOP_WORDS and word not in _LAYOUT_WORDS]
    for word in hints[:_MOST_HINTS]:
        yield Term(query=_query(word), weight=_HINT_WEIGHT, word=word, is_hint=True)


def _query(word: str) -> str:
    if _UNSPACED_RUN.match(word):
        if len(word) == 1:
            return f'"{word}"*'  # the index holds pairs, so this is the start of one
        return f'"{word}"'
    if len(word) > _LONGEST_EXACT_WORD and not word.isascii():
        return f'"{word[:-_ENDING_LENGTH]}"*'
    return f'"{word}"'


def _split_words(text: str) -> list[str]:
    spaced = _UNSPACED_RUN.sub(_run_as_searched, _without_accents(text))
    return _WORD.findall(spaced)


def _lowercase_parts(text: str) -> list[str]:
    """Return the words of a text in lower case, with camel-case names split into their parts."""
    parts = []
    for word in _split_words(text):
        parts += _CAMEL_CASE_BOUNDARY.sub(" ", word).lower().split()
    return parts


def _without_accents(text: str) -> str:
    if text.isascii():
        return text
    decomposed = unicodedata.normalize("NFKD", _LONG_RUN_OF_MARKS.sub(r"\g<0> ", text))
    recomposed = unicodedata.normalize("NFC", _ACCENT.sub("", decomposed))
    return recomposed.translate(_PLAIN_LETTERS)


def _name_and_its_parts(match: re.Match[str]) -> str:
    name = match[0]
    return f"{name} {_CAMEL_CASE_BOUNDARY.sub(' ', name)}"


def _run_as_indexed(match: re.Match[str]) -> str:
    """Return a run's overlapping pairs and its last character, so that every character starts a word."""
    run = match[0]
    return f" {_overlapping_pairs(run)} {run[-1]} "


def _run_as_searched(match: re.Match[str]) -> str:
    run = match[0]
    if len(run) == 1:
        return f" {run} "
    return f" {_overlapping_pairs(run)} "


def _overlapping_pairs(run: str) -> str:
    return " ".join([first + second for first, second in pairwise(run)])
