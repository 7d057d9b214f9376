"""Finding the commands in a line of shell, as bash would."""

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from sayso.base.treesitter import parser

if TYPE_CHECKING:
    from tree_sitter import Node

DYNAMIC = "\N{HORIZONTAL ELLIPSIS}"  # stands for what only running the command would tell

_WRITING_OPERATORS = (">", ">>", ">|", "&>", "&>>", ">&", "<>")
# The grammar hangs a redirection after one of these on the whole, though it belongs to the last command.
_COMPOUNDS = ("pipeline", "list", "negated_command")
_ESCAPE_IN_DOUBLE_QUOTES = r'\\(?P<character>[$`"\\])|\\\n'


class SimpleCommand(NamedTuple):
    """One program and its arguments, with the quotes taken off."""

    words: list[str]
    stdin: str = ""  # if it is plain to see


class Script(NamedTuple):
    """What a line of shell runs and writes."""

    commands: list[SimpleCommand]
    written_files: list[str]  # the targets of redirections
    is_whole: bool  # whether all of it parsed


class _PlacedNode(NamedTuple):
    """A node, and what surrounds it. Asking tree-sitter for a parent or a sibling costs a walk from the root."""

    node: "Node"
    outer_redirects: Sequence["Node"] = ()  # those that the grammar hangs on a statement around it
    feeder: "Node | None" = None  # the command or here-document that is piped into it


def parse_script(line: str) -> Script:
    """Return the commands and redirections of those statements that parse, nested ones included."""
    source = line.replace("\r\n", "\n").encode(errors="replace") + b"\n"
    root = parser("bash").parse(source).root_node
    commands = []
    written_files = []
    for placed in _parsed_nodes(root):
        node = placed.node
        if node.type == "command":
            commands.append(SimpleCommand(_words(placed, source), _stdin(placed, source)))
        elif node.type == "file_redirect":
            target = _written_file(node)
            if target is not None:
                written_files.append(target)
    return Script(commands=commands, written_files=written_files, is_whole=not root.has_error)


def _parsed_nodes(root: "Node") -> Iterator[_PlacedNode]:
    """Yield every named node of the statements that have no error, in the order of the text."""
    if root.is_error:
        return
    pending = [_PlacedNode(statement) for statement in reversed(root.children) if not statement.has_error]
    while pending:
        placed = pending.pop()
        if placed.node.named_child_count:
            pending += reversed(_placed_children(placed))
        yield placed


def _placed_children(parent: _PlacedNode) -> list[_PlacedNode]:
    kind = parent.node.type
    children = parent.node.named_children
    if kind == "redirected_statement":
        redirects = [child for child in children if child.type.endswith("_redirect")]
        return [_PlacedNode(child, outer_redirects=redirects) for child in children]
    placed = [_PlacedNode(child) for child in children]
    if kind == "heredoc_redirect":
        # The grammar puts the pipeline that follows `<<EOF` inside that redirection.
        for index, child in enumerate(children):
            if child.type == "pipeline":
                placed[index] = _PlacedNode(child, feeder=parent.node)
    elif kind == "pipeline":
        feeders = [parent.feeder, *children[:-1]]
        placed = [_PlacedNode(child, feeder=feeder) for child, feeder in zip(children, feeders, strict=True)]
    if kind in _COMPOUNDS:
        placed[-1] = placed[-1]._replace(outer_redirects=parent.outer_redirects)
    return placed


def _written_file(redirect: "Node") -> str | None:
    targets = redirect.children_by_field_name("destination")
    if not targets or not _has_child(redirect, *_WRITING_OPERATORS):
        return None
    copies_descriptor = _has_child(redirect, ">&") and targets[0].type == "number"
    if copies_descriptor:
        return None
    return _word(targets[0])


def _words(placed: _PlacedNode, source: bytes) -> list[str]:
    command = placed.node
    parts = [*command.children_by_field_name("name"), *command.children_by_field_name("argument")]
    for redirect in _redirects(placed):
        # The grammar takes the words after a redirection for further targets.
        parts += redirect.children_by_field_name("destination")[1:]
        parts += redirect.children_by_field_name("argument")
    words: list[str] = []
    previous = None
    for part in parts:
        # A line may break in the middle of a word.
        if previous and source[previous.end_byte : part.start_byte] == b"\\\n":
            words[-1] += _word(part)
        else:
            words.append(_word(part))
        previous = part
    return words


def _redirects(command: _PlacedNode) -> list["Node"]:
    return [*command.node.children_by_field_name("redirect"), *command.outer_redirects]


def _stdin(command: _PlacedNode, source: bytes) -> str:
    for redirect in _redirects(command):
        if redirect.type == "herestring_redirect":
            return _word(redirect.named_children[-1])
        if redirect.type == "heredoc_redirect":
            return _heredoc(redirect)
        if _has_child(redirect, "<"):
            return DYNAMIC
    return _piped_text(command.feeder, source)


def _piped_text(feeder: "Node | None", source: bytes) -> str:
    """Return what `echo`, `printf` or a here-document pipes into a command."""
    if not feeder:
        return ""
    if feeder.type == "heredoc_redirect":
        return _heredoc(feeder)
    if feeder.type == "command":
        match _words(_PlacedNode(feeder), source):
            case ["echo" | "printf", *printed]:
                return " ".join(printed).replace("\\n", "\n")
    return ""


def _heredoc(redirect: "Node") -> str:
    return "".join(_text(part) for part in redirect.children if part.type == "heredoc_body")


def _word(node: "Node") -> str:
    """Return the word as the program receives it."""
    match node.type:
        case "word" | "number" | "regex" | "extglob_pattern" | "==" | "=~":
            return re.sub(r"\\(.)", r"\1", _text(node))
        case "raw_string":
            return _text(node)[1:-1]
        case "ansi_c_string":
            text = _text(node)
            has_other_escapes = "\\" in text.replace("\\n", "")
            if has_other_escapes:
                return DYNAMIC
            return text[len("$'") : -1].replace("\\n", "\n")
        case "command_name" | "concatenation":
            return "".join(_word(part) for part in node.children)
        case "string":
            return _double_quoted(node)
    return DYNAMIC


def _double_quoted(string: "Node") -> str:
    """Return the content of a string in double quotes, with `DYNAMIC` for each expansion."""
    source = string.text or b""
    pieces = []
    copied_to = 0
    for part in string.named_children:
        if part.type == "string_content":
            continue
        start = part.start_byte - string.start_byte
        end = part.end_byte - string.start_byte
        expansion = source[start:end]
        leading_space = expansion.removesuffix(expansion.lstrip())
        pieces += [source[copied_to:start], leading_space, DYNAMIC.encode()]
        copied_to = end
    pieces.append(source[copied_to:])
    content = b"".join(pieces).decode(errors="replace")[1:-1]
    return re.sub(_ESCAPE_IN_DOUBLE_QUOTES, r"\g<character>", content)


def _has_child(node: "Node", *types: str) -> bool:
    return any(child.type in types for child in node.children)


def _text(node: "Node") -> str:
    return (node.text or b"").decode(errors="replace")
