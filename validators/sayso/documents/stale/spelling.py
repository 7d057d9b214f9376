"""Whether a piece of code in a document is spelt like a path or like a symbol, and which part is the name."""

import re
from collections.abc import Iterator

from sayso.documents.stale.records import Citation, NameKind

_PATH = re.compile(
    r"""
    (?: @ | (?:\.\.\.|…)/
      | (?: <[\w -]*(?:root|repo)[\w -]*> | \$\{?\w*(?:ROOT|REPO|PROJECT_DIR|WORKSPACE|workspace|PWD)\w*\}? ) (?=/) )?
    (?P<path> (?:\.{0,2}[/\\])? [\w.][\w.@+\[\]-]* (?: [/\\] [\w.@+\[\]()-]+ )*? [/\\]? )
    (?: (?<=/) (?:\.\.\. | [^/\s]*[*{<]\S*)             # a glob or a placeholder inside the folder
      | :\d+ (?:[:,-]\d+)* | \#L\d\S* | \#[\w-]+ | \ \(lines?\ [\d-]+\)  # lines, or an anchor
      | ::? (?P<symbol>[A-Za-z_][\w.:]*) (?:\(\)|\[.*\])?
    )?
    """,
    re.VERBOSE,
)
_FILE_NAME = re.compile(
    r"""
      .* \. (?: py|pyi|ipynb|[cm]?[jt]sx?|vue|svelte|astro|rs|go|java|kts?|scala|gradle|groovy|rb|rake|php|cs|csproj
              |swift|dart|exs?|erl|hs|ml|lua|pl|zig|c|cc|cpp|h|hpp|sh|bash|ps1|bat|sql|proto|graphql|tf|nix|bzl|mk|cmake
              |mdx?|mdc|rst|adoc|txt|json[c5]?|ya?ml|toml|ini|cfg|conf|xml|lock|html|s?css|csv|tmpl|j2|snap|properties )
    | \.[a-z][\w.-]+ | (?:Makefile|Dockerfile|Justfile|Rakefile|Gemfile|Jenkinsfile|Vagrantfile)(?:\.[\w-]+)?
    """,
    re.VERBOSE,
)
_SYMBOL = re.compile(
    r"""
    (?: (?:(?:const|let)\ )? \w+ \ :?=\ (?=.*\() )?     # the variable that takes a call's result
    (?: (?:new|await|class|def|fn|func|function|struct|trait|enum|interface|type)\ | [@&*.\#] | <(?=[A-Z]) )?
    (?P<owner> (?: [A-Za-z_]\w* (?:\(\))? (?:\.|::|\#|->) )* )
    (?P<name> [A-Za-z_]\w* )
    !? (?: <[^()]*> | \[[^()]*\] | \ ?/?> )?
    (?P<call> \( .* \) (?:\ ?(?:->|:).*)? | (?<=[A-Z])\ ?=\ ?[^\s=]+ )? ;?
    """,
    re.VERBOSE,
)
_IMPORT_OR_ENTRY_POINT = re.compile(r"(?:from )?(?P<module>\w+(?:\.\w+)+)(?: import |:)(?P<name>\w+)")
_SEVERAL_WORDS = re.compile(r"[a-z0-9][A-Z]|[A-Za-z0-9]_[A-Za-z0-9]|[A-Z]{2}[a-z]{2}")
_PLACEHOLDER = re.compile(r"(?:[Mm]y|[Yy]our|[Ss]ome|MY|YOUR)[A-Z_]|(?i:.*(?:foo|xxx))|__\w+__$")
_SHORTEST_SYMBOL = 5
_LONGEST_NAME = 300


def is_file_name(name: str) -> bool:
    """Return whether a name without a folder can only be that of a file."""
    return bool(_FILE_NAME.fullmatch(name))


def is_distinctive(name: str) -> bool:
    """Return whether a name is made of several words, and so is unlikely to mean two things."""
    return len(name) >= _SHORTEST_SYMBOL and bool(_SEVERAL_WORDS.search(name))


def path_citations(code: str, line: int, column: int) -> Iterator[Citation]:
    """Yield the path that a word is, and the symbol that follows it in `file.py::name`."""
    match = _PATH.fullmatch(code) if len(code) < _LONGEST_NAME else None
    if not match:
        return
    path = match["path"]
    if not is_file_name(path) and "/" not in path and "\\" not in path:
        return
    yield Citation(kind=NameKind.PATH, name=path, line=line, column=column + match.start("path"))
    if match["symbol"]:
        yield from symbol_citations(match["symbol"], line, column + match.start("symbol"))


def symbol_citations(code: str, line: int, column: int) -> Iterator[Citation]:
    """Yield the symbols in a name such as `Invoice.total()`. A word too common to be a symbol is none."""
    match = _SYMBOL.fullmatch(code) if len(code) < _LONGEST_NAME else None
    if not match:
        return
    owner = ""
    for word in re.finditer(r"\w+", code[: match.end("name")]):
        if word.start() < match.start("owner"):
            continue
        name = word[0]
        is_called = code.startswith("(", word.end())
        is_last = word.start() == match.start("name")
        is_long_call = is_last and is_called and len(name) > _SHORTEST_SYMBOL
        is_member = owner[:1].isupper() and (is_distinctive(owner) or is_called)
        is_class = name.istitle() and not is_last and is_distinctive(match["name"])
        if (is_distinctive(name) or is_long_call or is_member or is_class) and not _PLACEHOLDER.match(name):
            yield Citation(
                kind=NameKind.SYMBOL,
                name=name,
                line=line,
                column=column + word.start(),
                qualifier=owner,
                is_called=is_called,
            )
        owner = name
    yield from module_citations(code[match.start("owner") : match.end("name")], line, column + match.start("owner"))


def module_citations(code: str, line: int, column: int) -> Iterator[Citation]:
    """Yield the Python module that a dotted name may be."""
    if re.fullmatch(r"[a-z_]\w*(?:\.[a-z_]\w*)+", code):
        yield Citation(kind=NameKind.PATH, name=code, line=line, column=column, qualifier="module")


def statement_citations(code: str, line: int, column: int) -> Iterator[Citation]:
    """Yield the names in an import such as `from shop.tax import rate`, or an entry point such as `shop.cli:main`."""
    match = _IMPORT_OR_ENTRY_POINT.fullmatch(code)
    if match:
        yield from module_citations(match["module"], line, column + match.start("module"))
        yield from symbol_citations(match["name"], line, column + match.start("name"))
