"""The commands in a line of shell, as bash would find them."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from sayso.base.treesitter import parser

if TYPE_CHECKING:
    from tree_sitter import Node

DYNAMIC = "\N{HORIZONTAL ELLIPSIS}"  # stands for what only running it would tell

_WRITES = (">", ">>", ">|", "&>", "&>>", ">&", "<>")
_LAST_OF = ("pipeline", "list", "negated_command")


class Simple(NamedTuple):
    words: list[str]
    stdin: str = ""  # if it is plain to see


class Script(NamedTuple):
    commands: list[Simple]
    written: list[str]  # the targets of redirections
    is_whole: bool  # whether all of it parsed


def read(line: str) -> Script:
    root = parser("bash").parse(line.replace("\r\n", "\n").encode(errors="replace") + b"\n").root_node
    script = Script([], [], not root.has_error)
    pending = [node for node in reversed(root.children) if not node.has_error and not root.is_error]
    while pending:
        node = pending.pop()
        pending += reversed(node.children)
        if node.type == "command":
            script.commands.append(Simple(_words(node), _stdin(node)))
        elif node.type == "file_redirect" and any(part.type in _WRITES for part in node.children):
            targets = node.children_by_field_name("destination")[:1]
            is_copy = any(part.type == ">&" for part in node.children)
            script.written.extend(_word(target) for target in targets if not (is_copy and target.type == "number"))
    return script


def _words(command: "Node") -> list[str]:
    """The grammar takes the words after a redirection for further targets."""
    parts = [*command.children_by_field_name("name"), *command.children_by_field_name("argument")]
    for redirect in _redirects(command):
        parts += [*redirect.children_by_field_name("destination")[1:], *redirect.children_by_field_name("argument")]
    words: list[str] = []
    for before, part in zip([None, *parts], parts, strict=False):
        gap = (
            command.text[before.end_byte - command.start_byte : part.start_byte - command.start_byte]
            if before and command.text
            else None
        )
        if gap == b"\\\n":  # a line may break in the middle of a word
            words[-1] += _word(part)
        else:
            words.append(_word(part))
    return words


def _redirects(command: "Node") -> Iterator["Node"]:
    yield from command.children_by_field_name("redirect")
    node = command
    while node.parent and node.parent.type in _LAST_OF and not node.next_named_sibling:
        node = node.parent
    if node.parent and node.parent.type == "redirected_statement":
        yield from (part for part in node.parent.named_children if part.type.endswith("_redirect"))


def _stdin(command: "Node") -> str:
    for redirect in _redirects(command):
        if redirect.type == "herestring_redirect":
            return _word(redirect.named_children[-1])
        if redirect.type == "heredoc_redirect":
            return _document(redirect)
        if any(part.type == "<" for part in redirect.children):
            return DYNAMIC
    pipeline, before = command.parent, command.prev_named_sibling
    if not pipeline or pipeline.type != "pipeline":
        return ""
    if before and before.type == "command" and (words := _words(before))[:1] in (["echo"], ["printf"]):
        return " ".join(words[1:]).replace("\\n", "\n")
    return _document(pipeline.parent) if not before and pipeline.parent else ""


def _document(redirect: "Node") -> str:
    return "".join(_text(part) for part in redirect.children if part.type == "heredoc_body")


def _text(node: "Node") -> str:
    return (node.text or b"").decode(errors="replace")


def _word(node: "Node") -> str:
    text = _text(node)
    match node.type:
        case "word" | "number" | "regex" | "extglob_pattern" | "==" | "=~":
            return re.sub(r"\\(.)", r"\1", text)
        case "raw_string":
            return text[1:-1]
        case "ansi_c_string":
            return text[2:-1].replace("\\n", "\n") if "\\" not in text.replace("\\n", "") else DYNAMIC
        case "command_name" | "concatenation":
            return "".join(map(_word, node.children))
        case "string":
            source, start = node.text or b"", node.start_byte
            for part in reversed(node.named_children):
                if part.type != "string_content":
                    written = source[part.start_byte - start : part.end_byte - start]
                    blank = written[: len(written) - len(written.lstrip())]
                    source = (
                        source[: part.start_byte - start] + blank + DYNAMIC.encode() + source[part.end_byte - start :]
                    )
            return re.sub(r'\\([$`"\\])|\\\n', lambda escape: escape[1] or "", source.decode(errors="replace")[1:-1])
    return DYNAMIC
