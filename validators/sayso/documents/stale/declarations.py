"""Whether one version of a source file declares a name, and what a later version calls it."""

import re
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator
from functools import lru_cache

from sayso.base.errors import MissingExtra, ParseError
from sayso.documents.stale.mentions import is_worth_parsing
from sayso.symbols import table
from sayso.symbols.model import Module, Symbol

# The parsers leave out private members, and know only some languages. These forms cover the rest.
_DECLARATION = r"""
    ^[ \t]* (?: [\w@()]+ [ ] )*?
    (?: (?:def|defp|defmodule|fn|func|fun|function\*?|class|struct|enum|trait|interface|protocol|module|object|record
          |macro_rules!|\#[ ]*define|typealias) [ ]+ (?:\([^)]*\)[ ]*|self\.)? NAME \b
      | (?:private|protected|public|internal|static) [ ] (?: (?!extends|implements|throws) [^=(;:\n] )*?
        \b NAME [ ]* (?: [(=;{] | <[^(\n]*>\( )
    )
    | ^ (?:(?:export|pub|pub\(\w+\))[ ])? (?:const|type|var|let|static) [ ]+ NAME \b
"""
_DECLARATION_WITHOUT_PARSER = r"""
      ^ [A-Za-z_][\w:<>*& ]* [ *&:] NAME \( [^;]*? \) [\s\w]* \{   # a function in C and its kin
    | ^ (?:function[ ])? NAME [ ]* \(\) [ ]* \{                    # in a shell
    | ^ [ \t]* (?:const[ ](?:val[ ])?)? (?=[A-Z][A-Z0-9_]+\b) NAME [ ]+ = [ ]
"""
_LINES_COMPARED = 6
_FIELD_TYPE = re.compile(r"\??: | +[\w*\[]|;")
_STUB = re.compile(r"pass|\.\.\.|\}|end|raise NotImplementedError.*|(?:todo|unimplemented)!.*")


def declares(path: str, content: bytes, name: str) -> bool | None:
    """Return whether a file declares a name that it has in it, or None if only a missing parser could tell."""
    language = table.language_of(path)
    if language and not is_worth_parsing(path, content, name):
        return False
    if language != "python" and has_declaration_line(content, name):
        return True
    lacks_parser = False
    try:
        declared = _declared_names(path, content)
    except MissingExtra:
        declared = None
        lacks_parser = True
    if declared is not None and name in declared:
        return True
    # In Python, a public name that only a pattern finds is in a docstring, or local to a function.
    if declared is not None and language == "python" and not name.startswith("_"):
        return False
    if language == "python" and has_declaration_line(content, name):
        return True
    if not language:
        return _matches(_DECLARATION_WITHOUT_PARSER, content, name)
    return None if lacks_parser else False


def has_declaration_line(content: bytes, name: str) -> bool:
    """Return whether a line declares the name with a keyword."""
    word = name.encode()
    if word not in content:
        return False
    lines = [line[:300] for line in content.removeprefix(BOM_UTF8).split(b"\n") if word in line]
    return _matches(_DECLARATION, b"\n".join(lines), name)


def _matches(pattern: str, content: bytes, name: str) -> bool:
    # The name gives way to a mark, so that the pattern is compiled only once.
    mark = b"THE_NAME" if name.isupper() else b"the_Name"
    marked = content.replace(name.encode(), mark)
    return bool(re.search(pattern.encode().replace(b"NAME", mark), marked, re.MULTILINE | re.VERBOSE))


@lru_cache(maxsize=8)
def _declared_names(path: str, content: bytes) -> frozenset[str] | None:
    language = table.language_of(path)
    if not language:
        return None
    try:
        module = table.load_language(language).read(content, path)
    except (ParseError, RecursionError, UnicodeError):
        return None
    return frozenset(_names_in_module(module))


def _names_in_module(module: Module) -> Iterator[str]:
    yield from _names_of(module.declared)
    for symbol in module.attached:
        yield from _names_of(symbol.members)
    for nested in module.nested.values():
        yield from _names_in_module(nested)


def _names_of(symbols: Iterable[Symbol]) -> Iterator[str]:
    for symbol in symbols:
        if symbol.kind != "import":
            yield symbol.name
            yield from _names_of(symbol.members)


def new_name(name: str, old: bytes, new: bytes) -> tuple[str, bool]:
    """Return the word that took a name's place in a file, and whether nothing else about its declaration changed."""
    word = re.compile(rf"\b{re.escape(name)}\b")
    old_text = old.decode(errors="replace")
    old_lines = [line.strip() for line in old_text.split("\n")]
    new_lines = [line.strip() for line in new.decode(errors="replace").split("\n")]
    with_name = [index for index, line in enumerate(old_lines) if word.search(line)]
    declaring = [index for index in with_name if has_declaration_line(old_lines[index].encode(), name)]
    if not with_name:
        return "", False
    start = (declaring or with_name)[0]
    before, after = word.split(old_lines[start], maxsplit=1)
    same_line = re.compile(rf"{re.escape(before)}(\w+){re.escape(after)}")

    old_words = set(re.findall(r"\w+", old_text))
    candidates = {}
    for index, line in enumerate(new_lines):
        match = same_line.fullmatch(line)
        if match and match[1] not in old_words:
            renamed = [word.sub(match[1], old_line) for old_line in _paragraph(old_lines, start)]
            candidates[match[1]] = renamed == _paragraph(new_lines, index)
    unchanged = [candidate for candidate, is_same in candidates.items() if is_same]
    if len(unchanged) == 1:
        # One line, such as `LIMIT = 3`, is too little to be sure of, unless its uses were renamed too.
        uses = len(re.findall(rf"\b{unchanged[0]}\b", "\n".join(new_lines)))
        body = _paragraph(old_lines, start)[1:]
        has_body = bool(before or after.startswith("(")) and bool(body)
        # Any two stubs are alike, and so are two fields of one type, of which one may replace the other.
        are_names_alike = bool(_words_in(name) & _words_in(unchanged[0]))
        if _FIELD_TYPE.match(after) and not name.isupper() and not declaring and not are_names_alike:
            return unchanged[0], False
        if all(map(_STUB.fullmatch, body)) and not are_names_alike:
            has_body = False
        return unchanged[0], has_body or uses == len(word.findall(old_text)) > 1
    if len(candidates) == 1:
        return next(iter(candidates)), False
    return "", False


def _words_in(name: str) -> set[str]:
    return {word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+", name)}


def _paragraph(lines: list[str], start: int) -> list[str]:
    """Return the first few lines from `start` on, up to a blank one."""
    paragraph = [*lines[start : start + _LINES_COMPARED], ""]
    return paragraph[: paragraph.index("")]
