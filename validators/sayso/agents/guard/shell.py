"""Finding the commands in a line of shell, as bash would."""

import re
from collections.abc import Iterator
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


def parse_script(line: str) -> Script:
    """Return the commands and redirections of those statements that parse, nested ones included."""
    source = line.replace("\r\n", "\n").encode(errors="replace") + b"\n"
    root = parser("bash").parse(source).root_node
    commands = []
    written_files = []
    for node in _parsed_nodes(root):
        if node.type == "command":
            commands.append(SimpleCommand(_words(node), _stdin(node)))
        elif node.type == "file_redirect":
            target = _written_file(node)
            if target is not None:
                written_files.append(target)
    return Script(commands=commands, written_files=written_files, is_whole=not root.has_error)


def _parsed_nodes(root: "Node") -> Iterator["Node"]:
    """Yield every node of the statements that have no error, in the order of the text."""
    if root.is_error:
        return
    pending = [statement for statement in reversed(root.children) if not statement.has_error]
    while pending:
        node = pending.pop()
        pending += reversed(node.children)
        yield node


def _written_file(redirect: "Node") -> str | None:
    targets = redirect.children_by_field_name("destination")
    if not targets or not _has_child(redirect, *_WRITING_OPERATORS):
        return None
    copies_descriptor = _has_child(redirect, ">&") and targets[0].type == "number"
    if copies_descriptor:
        return None
    return _word(targets[0])


def _words(command: "Node") -> list[str]:
    parts = [*command.children_by_field_name("name"), *command.children_by_field_name("argument")]
    for redirect in _redirects(command):
        # The grammar takes the words after a redirection for further targets.
        parts += redirect.children_by_field_name("destination")[1:]
        parts += redirect.children_by_field_name("argument")
    words: list[str] = []
    previous = None
    for part in parts:
        # A line may break in the middle of a word.
        if previous and _text_between(command, previous, part) == b"\\\n":
            words[-1] += _word(part)
        else:
            words.append(_word(part))
        previous = part
    return words


def _text_between(command: "Node", left: "Node", right: "Node") -> bytes:
    source = command.text or b""
    return source[left.end_byte - command.start_byte : right.start_byte - command.start_byte]


def _redirects(command: "Node") -> Iterator["Node"]:
    yield from command.children_by_field_name("redirect")
    node = command
    while node.parent and node.parent.type in _COMPOUNDS and not node.next_named_sibling:
        node = node.parent
    if node.parent and node.parent.type == "redirected_statement":
        yield from (part for part in node.parent.named_children if part.type.endswith("_redirect"))


def _stdin(command: "Node") -> str:
    for redirect in _redirects(command):
        if redirect.type == "herestring_redirect":
            return _word(redirect.named_children[-1])
        if redirect.type == "heredoc_redirect":
            return _heredoc(redirect)
        if _has_child(redirect, "<"):
            return DYNAMIC
    return _piped_text(command)


def _piped_text(command: "Node") -> str:
    """Return what `echo`, `printf` or a here-document pipes into the command."""
    pipeline = command.parent
    if not pipeline or pipeline.type != "pipeline":
        return ""
    source = command.prev_named_sibling
    if not source:
        # The grammar puts the pipeline that follows `<<EOF` inside that redirection.
        return _heredoc(pipeline.parent) if pipeline.parent else ""
    if source.type == "command":
        match _words(source):
            case ["echo" | "printf", *printed]:
                return " ".join(printed).replace("\\n", "\n")
    return ""


def _heredoc(redirect: "Node") -> str:
    return "".join(_text(part) for part in redirect.children if part.type == "heredoc_body")


def _word(node: "Node") -> str:
    """Return the word as the program receives it."""
    text = _text(node)
    match node.type:
        case "word" | "number" | "regex" | "extglob_pattern" | "==" | "=~":
            return re.sub(r"\\(.)", r"\1", text)
        case "raw_string":
            return text[1:-1]
        case "ansi_c_string":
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
    for part in reversed(string.named_children):
        if part.type == "string_content":
            continue
        start = part.start_byte - string.start_byte
        end = part.end_byte - string.start_byte
        expansion = source[start:end]
        leading_space = expansion.removesuffix(expansion.lstrip())
        source = source[:start] + leading_space + DYNAMIC.encode() + source[end:]
    content = source.decode(errors="replace")[1:-1]
    return re.sub(_ESCAPE_IN_DOUBLE_QUOTES, r"\g<character>", content)


def _has_child(node: "Node", *types: str) -> bool:
    return any(child.type in types for child in node.children)


def _text(node: "Node") -> str:
    return (node.text or b"").decode(errors="replace")
