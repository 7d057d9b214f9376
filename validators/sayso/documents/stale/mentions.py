"""Whether a mention of a name may declare it, or only uses it. One line is all that is read, in any language."""

import re

from sayso.documents.stale.words import Mention, mentions_in
from sayso.symbols.languages import table

_USING_WORDS = (
    rb"return|await|import|from|use|new|assert|yield|raise|throw|not|and|or|in|is|if|elif|else|while|with|go|defer"
    rb"|extends|implements|instanceof|except|case|match|for|puts|print"
)
# A keyword or a type stands before a name that is being declared.
_AFTER_A_TYPE = re.compile(rb"(?:\b(?!(?:%b)\b)\w+[!*]?|[\w\]>?][\]>*&])\s+[*&]?$|^\s*func\s*\(.*\)\s*$" % _USING_WORDS)
_BEFORE_A_VALUE = re.compile(rb"""["']?\]?[?!]?\s*(?::(?!:)|=(?!=)|<-)""")
_BEFORE_A_TYPE_OR_BODY = re.compile(rb"\s+(?!as\b)[\w*\[]|(?:<.*>)?\((?:.*\{)?$")
_STRING = re.compile(rb""""(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|`[^`]*`""")
_IMPORT = re.compile(rb"\s*(?:import|from|use|pub use) ")


def may_supply(path: str, content: bytes, name: str, *, is_called: bool) -> bool:
    """Return whether a file may declare a name, or have it as a key or a value, and does not merely use it."""
    is_test = table.is_test(path)
    # A word that the document does not call may as well be an option, a command or a variable of the environment.
    values_count = name.isupper() or not (is_called or is_test)
    if not table.is_code(path):
        return values_count
    for mention in mentions_in(path, content, name.encode()):
        string = string_around(mention, name)
        if not string and may_be_declaration(mention):
            return True
        if string and string[1:-1] == name.encode() and mention.after[1:].startswith(b":") and not is_test:
            return True  # a key in a table of names
        if string and values_count and (name.isupper() or b" " not in string):
            return True
    return False


def is_worth_parsing(path: str, content: bytes, name: str) -> bool:
    """Return whether a parser could find a declaration of a name. Most files that have it only use it."""
    for mention in mentions_in(path, content, name.encode()):
        if mention.before.endswith(b".") or _IMPORT.match(mention.before):
            continue
        may_be_listed = not mention.before.strip() or mention.after.startswith((b",", b" }", b"}"))
        if may_be_declaration(mention) or (may_be_listed and not path.endswith(".py")):
            return True
        if mention.before.rstrip().endswith((b"{", b";")):
            return True
    return False


def may_be_declaration(mention: Mention) -> bool:
    if _BEFORE_A_VALUE.match(mention.after) and mention.after != b":":
        return True
    if not mention.before.strip():
        return mention.after == b":" or bool(_BEFORE_A_TYPE_OR_BODY.match(mention.after))
    return bool(_AFTER_A_TYPE.search(mention.before[-80:]))


def string_around(mention: Mention, name: str) -> bytes:
    """Return the string in which a name stands, if it stands in one."""
    for string in _STRING.finditer(mention.before + name.encode() + mention.after):
        if string.start() < len(mention.before) < string.end():
            return string[0]
    return b""
