"""Whether a mention of a name may declare it, or only uses it. One line is all that is read, in any language."""

import re

from sayso.documents.stale.words import Mention, mentions_in
from sayso.symbols import table

_USING_WORDS = (
    rb"return|await|import|from|use|new|assert|yield|raise|throw|not|and|or|in|is|if|elif|else|while|with|go|defer"
    rb"|extends|implements|instanceof|except|case|match|for|puts|print"
)
_AFTER_A_KEYWORD = re.compile(
    rb"(?<!\*)\b(?:def|defp|defmodule|fn|func|fun|function\*?|class|struct|enum|trait|interface|protocol|module|mod|object"
    rb"|record|namespace|message|macro_rules!|define|typealias|type|const|let|var|val)\s+(?:self\.)?$"
    rb"|^\s*func\s*\([^)]*\)\s*$|\b(?:import|export|use)\b.* as $|^\s*\w+ as $"
)
_LISTS_TYPES = re.compile(rb"(?:import\b.*|export \{.*|\s\s+)type $")
_AFTER_A_TYPE = re.compile(rb"(?:\b(?!(?:%b)\b)\w+|[\w\]>?][\]>*&])\s+[*&]?$" % _USING_WORDS)
_ANNOTATES = re.compile(rb"(?::|\b_|->) +(?:[\w.]+\.)?$")
_BEFORE_A_VALUE = re.compile(rb"""["']?\]?[?!]?\s*(?::(?!:)|=(?![=>])|<-)""")
_BEFORE_A_TYPE_OR_BODY = re.compile(rb"\s+(?!as\b)[\w*\[]|(?:<.*>)?\((?:.*\{)?$")
_STRING = re.compile(rb""""(?:[^"\\]|\\.)*"|(?<![&<])'(?:[^'\\]|\\.)*'|`[^`]*`""")
_MESSAGE_OR_IMPORT = re.compile(rb"[ {]|::|^.\.\.?/")
_QUOTE = re.compile(rb"[\"'`]")
_NEAR = 100  # bytes
_IMPORT = re.compile(rb"\s*(?:import|from|use|pub use) ")


def may_supply(path: str, content: bytes, name: str, *, is_called: bool) -> bool:
    """Return whether a file may declare a name, or have it as a key or a value, and does not merely use it."""
    is_test = table.is_test(path)
    # A word that the document does not call may as well be an option, a command or a variable of the environment.
    values_count = name.isupper() or not (is_called or is_test or path.endswith("__init__.py"))
    if not table.is_code(path):
        return values_count
    for mention in mentions_in(path, content, name.encode()):
        string = string_around(mention, name)
        if not string:
            if may_be_declaration(path, mention, name):
                return True
        elif values_count and (name.isupper() or not _MESSAGE_OR_IMPORT.search(string)):
            return True
        elif not is_test and mention.after.startswith((b'":', b"':")):
            return True  # a key in a table of names
    return False


def is_worth_parsing(path: str, content: bytes, name: str) -> bool:
    """Return whether a parser could find a declaration of a name. Most files that have it only use it."""
    for mention in mentions_in(path, content, name.encode()):
        if mention.before.endswith(b".") or _IMPORT.match(mention.before) or string_around(mention, name):
            continue
        may_be_listed = not mention.before.strip() or mention.after.startswith((b",", b" }", b"}"))
        if may_be_declaration(path, mention, name) or (may_be_listed and not path.endswith(".py")):
            return True
        if mention.before.rstrip().endswith((b"{", b";")):
            return True
    return False


def may_be_declaration(path: str, mention: Mention, name: str) -> bool:
    """Return whether a mention has the shape of a declaration, an assignment or a key."""
    before, after, _ = mention
    if before.endswith((b".", b"(", b"::")) and not before.endswith(b"self.") and not _BEFORE_A_VALUE.match(after):
        return False  # most mentions are such, and this is quick to see
    if _AFTER_A_KEYWORD.search(before[-_NEAR:]):
        return not _LISTS_TYPES.match(before) or after.startswith((b" =", b"<"))
    if not before.strip():
        return after == b":" or bool(_BEFORE_A_VALUE.match(after)) or _starts_a_member(path, mention)
    is_type = name[0].isupper() and not name.isupper()
    if _BEFORE_A_VALUE.match(after) and after != b":":
        return not (is_type and _ANNOTATES.search(before[-_NEAR:]))
    if is_type and not after.startswith((b"(", b" { get")):
        return False
    return bool(_AFTER_A_TYPE.search(before[-_NEAR:]))


def _starts_a_member(path: str, mention: Mention) -> bool:
    """Return whether a name at the start of a line may be a field or a method that needs no keyword."""
    if path.endswith((".py", ".rs", ".java")) or table.is_test(path):
        return False
    return bool(_BEFORE_A_TYPE_OR_BODY.match(mention.after))


def string_around(mention: Mention, name: str) -> bytes:
    """Return the string in which a name stands, if it stands in one."""
    if not _QUOTE.search(mention.before):
        return b""
    for string in _STRING.finditer(mention.before + name.encode() + mention.after):
        if string.start() < len(mention.before) < string.end():
            return string[0]
    return b""
