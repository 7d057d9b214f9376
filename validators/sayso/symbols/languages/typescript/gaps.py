"""Respelling valid TypeScript that the grammar lacks. Every byte keeps its place."""

import re

from sayso.base.treesitter import parser

_COMMENT_OR_STRING = re.compile(
    rb"""
    (?P<comment> //[^\n]* | /\*.*?(?:\*/|\Z) )
    | \\.  # in a regular expression, where it may stand before a quote or a slash
    | (?P<string> '(?:[^'\\\n]|\\.)*+'? | "(?:[^"\\\n]|\\.)*+"? | `(?:[^`\\]|\\.)*+`? )
    """,
    re.VERBOSE | re.DOTALL,
)


def _type_arguments(depth: int) -> bytes:
    """Return a pattern for `<...>`, with further ones inside it to this depth."""
    inner = b"|" + _type_arguments(depth - 1) if depth else b""
    return rb"<(?:=>|[^<>]" + inner + rb"){1,1000}+>"


# The first group of each pattern is what the grammar cannot read, and callers do not need.
_NEEDLESS = (
    # export type * from "./cart"
    rb"\bexport\s++(type)\s*+\*",
    # interface Box<in out T>
    rb"[<,]\s*+((?:in\s++out|in|out)\s++)(?!(?:as|extends|in|instanceof|satisfies)\b)[\w$]",
    # sql<Row>`select 1`
    rb"[\w$)](" + _type_arguments(depth=4) + rb")`",
    # load<typeof import("./cart")>()
    rb"[\w$](<\s*+(?:typeof\s++)?import\([^()<>]*+\)[\w$.]*+\s*+>)\(",
    # export { total } from "./cart" with { type: "json" }
    rb"""\bfrom\s*+["'] *+["']\s*+(with\s*+\{[^{}]*+\})""",
    # import defer * as cart from "./cart"
    rb"\bimport\s++(defer)\s*+\*",
    # static accessor count = 0
    rb"\b(?:static|override)\s++(accessor)[ \t]++[\w$#]",
    # <p>Terms & conditions</p>
    rb"(&)(?=[^<>{}]{0,200}+</)",
)
# The indentation before a member that the grammar takes for more of the one before, which has no semicolon.
_BEFORE_A_MEMBER = rb"""[\w$>\])}'"`](?<!=>)(?<!\breturn)(?<!\bextends)(?<!\bdefault)[ \t]*+\n\s*([ \t])"""
_MEMBER_START = rb"(?:<[\w$\n]|(?:in|instanceof)\??[:(])"
# <a href="/cart?page=1&size=2">
_ADDRESS_IN_JSX = re.compile(rb'\s(?:href|src|to)="[^"\n]*+"')
# import("react").FC<Props>. A file of the project is left out, because a change in it would go unseen.
_PACKAGE_IN_A_TYPE = re.compile(rb"""(?<![\w$.])import\(["'][\w@][\w@/.:-]*+["']\)(?=(?:\.[\w$]++)++[<\[])""")
_USING_THAT_DECLARES_NOTHING = re.compile(rb"\busing\b(?![ \t]++(?!(?:as|in|instanceof|satisfies)\b)[\w$])")
_DECLARING_NODES = ("_declaration", "_signature", "_specifier")


def fill_gaps(source: bytes) -> bytes:
    """Return the source without the words that the grammar lacks, and with the semicolons that it needs."""
    code = _COMMENT_OR_STRING.sub(_blanked, source)
    source = _ADDRESS_IN_JSX.sub(lambda address: address[0].replace(b"&", b"+"), source)
    source = _PACKAGE_IN_A_TYPE.sub(lambda package: re.sub(rb"\W", b"_", package[0]), source)
    filled = bytearray(source)
    for pattern in _NEEDLESS:
        for gap in re.finditer(pattern, code):
            filled[gap.start(1) : gap.end(1)] = _spaces(gap[1])
    for gap in re.finditer(_BEFORE_A_MEMBER + _MEMBER_START, code):
        filled[gap.start(1)] = ord(";")
    return bytes(filled)


def rename_using(source: bytes, grammar: str) -> bytes:
    """Return the source with another name for each variable `using`, which the grammar takes for a keyword."""
    renamed = bytearray(_USING_THAT_DECLARES_NOTHING.sub(b"usinG", source))
    root = parser(grammar).parse(bytes(renamed)).root_node
    for word in _USING_THAT_DECLARES_NOTHING.finditer(source):
        node = root.descendant_for_byte_range(*word.span())
        parent = node.parent if node else None
        # Callers see the names of members, functions and exports, and the grammar reads those as they are.
        if not node or not parent or node.type != "identifier" or parent.type.endswith(_DECLARING_NODES):
            renamed[word.start() : word.end()] = word[0]
    return bytes(renamed)


def _blanked(match: re.Match[bytes]) -> bytes:
    """Return spaces for a comment, and for what stands between the quotes of a string."""
    text = match[0]
    if match.lastgroup == "comment":
        return _spaces(text)
    if match.lastgroup == "string" and len(text) > 2:
        return text[:1] + _spaces(text[1:-1]) + text[-1:]
    return text


def _spaces(text: bytes) -> bytes:
    return re.sub(rb"[^\n]", b" ", text)
