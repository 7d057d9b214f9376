"""JavaScript as words, texts and bracketed groups: all the structure that reading its literals takes."""

import re
from typing import NamedTuple, TypeAlias

from sayso.base.files import Unreadable
from sayso.markdown.page import Link

_MAX_DEPTH = 60
_TOKEN = re.compile(
    r"""
      (?P<comment> //[^\n]* | /\*.*?(?:\*/|\Z) )
    | (?P<text> "(?:[^"\\\n]|\\.)*+"? | '(?:[^'\\\n]|\\.)*+'? )
    | (?P<template> `(?:\\.|\$\{(?:[^{}]|\{[^{}]*+\})*+\}|[^`\\])*+`? )
    | (?P<opening> [(\[{] )
    | (?P<closing> [)\]}] )
    | (?P<word> [\w$]+ | \.\.\. | => | [=!]==? | \S )
    """,
    re.VERBOSE | re.DOTALL,
)
_REGULAR_EXPRESSION = re.compile(r"/(?:[^/\\\[\n]|\\.|\[(?:[^\]\\\n]|\\.){0,500}+\]){1,500}+/")
# After these, a slash opens a regular expression and does not divide.
_BEFORE_A_VALUE = frozenset(("=", ":", ",", "!", "&", "|", "?", "=>", ";", "return"))
_ESCAPE = re.compile(r"\\(?:u(?P<code>[0-9A-Fa-f]{4})|(?P<character>.))", re.DOTALL)


class Located(str):
    """The value of a string literal, with the place of its first character and the way it is written there."""

    line: int
    column: int
    written: str

    def as_link(self) -> Link:
        """Return this text as an entry of a site's navigation."""
        return Link.at("nav", str(self), line=self.line, column=self.column)._replace(written=self.written)


class Group(NamedTuple):
    """What stands between two brackets."""

    bracket: str  # the opening one
    tokens: list["Token"]


Token: TypeAlias = str | Located | Group


def parse_brackets(source: str) -> list[Token]:
    """Return the tokens of a text, without its comments. Raises `Unreadable` if brackets are nested too deeply."""
    open_groups = [Group(bracket="", tokens=[])]
    line = 1
    line_start = 0
    counted_to = 0
    match = _TOKEN.search(source)
    while match:
        tokens = open_groups[-1].tokens
        start, end = match.span()
        newlines = source.count("\n", counted_to, start)
        if newlines:
            line += newlines
            line_start = source.rindex("\n", counted_to, start) + 1
        counted_to = start

        if match["opening"]:
            if len(open_groups) > _MAX_DEPTH:
                raise Unreadable(f"has brackets nested over {_MAX_DEPTH} deep", "Flatten it.", line)
            group = Group(bracket=match[0], tokens=[])
            tokens.append(group)
            open_groups.append(group)
        elif match["closing"] and len(open_groups) > 1:
            open_groups.pop()
        elif match["text"] or (match["template"] and "${" not in match[0]):
            tokens.append(_located(match[0], line=line, column=start - line_start + 2))
        elif not match["comment"]:
            if match[0] == "/" and _awaits_a_value(tokens):
                end = (_REGULAR_EXPRESSION.match(source, start) or match).end()
            tokens.append(source[start:end])
        match = _TOKEN.search(source, end)
    return open_groups[0].tokens


def _awaits_a_value(tokens: list[Token]) -> bool:
    return not tokens or (type(tokens[-1]) is str and tokens[-1] in _BEFORE_A_VALUE)


def _located(literal: str, *, line: int, column: int) -> Located:
    written = literal[1:-1]
    text = Located(_ESCAPE.sub(_unescaped, written))
    text.line = line
    text.column = column
    text.written = written
    return text


def _unescaped(escape: re.Match[str]) -> str:
    if escape["code"]:
        return chr(int(escape["code"], 16))
    return escape["character"]
