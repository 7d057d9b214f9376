"""What a source file says about one class, read from its indentation, so that it works in any language."""

import re
from codecs import BOM_UTF8
from functools import lru_cache
from io import BytesIO
from typing import NamedTuple

from sayso.documents.stale.words import Mention, mentions_in

_KEYWORDS = (
    *(b"class ", b"struct ", b"enum ", b"trait ", b"interface ", b"protocol ", b"object ", b"record ", b"module "),
    *(b"namespace ", b"extension ", b"type "),
)
# A file without one of these, with the class's name for the `%`, has no part of it. That is quick to see.
_SIGNS = {".py": (b"class %",), ".go": (b"type %", b"%) ", b"%[", b"% struct", b"% interface"), ".rs": (b"%",)}
_OTHER_SIGNS = tuple(keyword + b"%" for keyword in _KEYWORDS)
_IMPL = re.compile(rb"\s*(?:unsafe )?impl\b(?:<.*>)?\s*(?:.*\bfor\s+)?[&\w:]*$")
_RECEIVER = re.compile(rb"func\s*\(\w*\s*\*?")
_GOES_ON = re.compile(rb"\s*(?:$|[{)>#*]|/[/*]|where\b|(?:public|private|protected):)")
_ON_ITSELF = re.compile(rb"(?:\b(?:self|this|cls)\.\#?|@)$")
_ASSIGNMENT = re.compile(rb"\s*(?::[^=]+|,[\w\s.,]+)?=(?!=)")
_MODIFIER = re.compile(rb"\b(?:private|protected|public|readonly|def|fn|fun)\s+(?:self\.)?$")
_EMBEDDED = re.compile(rb"^\s+\*?([\w.]+)(?:\[.*\])?\s*(?:$|`|//)", re.MULTILINE)
_MIXED_IN = re.compile(rb"^\s+(?:include|extend|prepend|use) +([A-Z][\w:]*)", re.MULTILINE)
_ANNOTATION = re.compile(rb"@[\w.]+|#\[.*")
_BYTES_OF_ANNOTATIONS = 1000


class Block(NamedTuple):
    """A class, or a part of one such as an `impl` or a method with a receiver."""

    path: str
    lines: list[bytes]
    annotations: list[bytes]

    @property
    def text(self) -> bytes:
        return b"\n".join(self.lines)

    def has_member(self, name: str) -> bool:
        """Return whether the block may declare a member. What a method calls, or has as a local, is none."""
        if not any(name.encode() in line for line in self.lines):
            return False
        if _RECEIVER.match(self.lines[0]):
            return bool(re.match(rb"[^)]*\)\s*%b\b" % name.encode(), self.lines[0]))
        mentions = list(mentions_in(self.path, self.text, name.encode()))
        inner = [line for line in self.lines[len(self._header) :] if not _GOES_ON.match(line)]
        depth = min(map(_indentation, inner), default=0)
        header_length = len(b"\n".join(self._header))
        return any(mention.offset < header_length or _is_member(mention, depth) for mention in mentions)

    def bases(self, owner: str) -> set[str]:
        """Return the types from which the class may get more members."""
        if _RECEIVER.match(self.lines[0]):
            return set()
        header = re.sub(rb"\s(?:#|//).*", b"", b"\n".join(self._header)).partition(b"{")[0]
        if not self.path.endswith(".py"):
            header = re.sub(rb"<[^<>]*>", b"", header)
        words = re.findall(rb"\b[A-Z]\w+", header) + _MIXED_IN.findall(self.text)
        if self.path.endswith(".py"):
            words = re.findall(rb"[(,=]\s*([\w.]+)", re.sub(rb"\[[^\[\]]*\]", b"", header))
        elif self.path.endswith(".go"):
            words += _EMBEDDED.findall(self.text)
        return {word.decode().rpartition(".")[2] for word in words} - {owner}

    @property
    def _header(self) -> list[bytes]:
        """The lines up to the one that opens the body."""
        if self.path.endswith(".rb"):
            return self.lines[:1]
        for count, line in enumerate(self.lines, 1):
            if b"{" in line or line.partition(b" #")[0].rstrip().endswith(b":"):
                return self.lines[:count]
        return self.lines[:1]


@lru_cache(maxsize=4)
def blocks_of(path: str, content: bytes, owner: str) -> list[Block]:
    """Return the parts of a file that declare a class or add to it."""
    if not any(sign.replace(b"%", owner.encode()) in content for sign in _SIGNS.get(path[-3:], _OTHER_SIGNS)):
        return []
    blocks = []
    for mention in mentions_in(path, content, owner.encode()):
        if _opens_a_block(path, mention):
            start = mention.offset - len(mention.before)
            annotations = _annotations_above(content[max(start - _BYTES_OF_ANNOTATIONS, 0) : start])
            blocks.append(Block(path=path, lines=_indented_lines(content, start), annotations=annotations))
    return blocks


def _opens_a_block(path: str, mention: Mention) -> bool:
    before, after, _ = mention
    if path.endswith(".go"):
        is_grouped = not before.strip() and after.startswith((b" struct {", b" interface {"))
        return is_grouped or before == b"type " or bool(_RECEIVER.fullmatch(before))
    if path.endswith(".rs") and _IMPL.match(before):
        return b" for " not in after
    if b"import" in before or (after.startswith((b",", b" }", b";")) and not path.endswith(".rs")):
        return False  # a type in a list of imports, or one that is only announced
    return before.endswith(_KEYWORDS)


def _indented_lines(content: bytes, start: int) -> list[bytes]:
    """Return the line at an offset, and those that are indented below it. A string need not be."""
    source = BytesIO(content)
    source.seek(start)
    lines = [source.readline().rstrip()]
    quotes = 0
    for line in source:
        if quotes % 2 == 0 and _indentation(line) <= _indentation(lines[0]) and not _GOES_ON.match(line):
            break
        quotes += line.count(b'"""') + line.count(b"`")
        lines.append(line.rstrip())
    return lines


def _annotations_above(code: bytes) -> list[bytes]:
    annotations = []
    for line in reversed(code.removeprefix(BOM_UTF8).splitlines()):
        if not line.strip():
            break
        annotation = _ANNOTATION.match(line.strip())
        if annotation:
            annotations.append(annotation[0])
    return annotations


def _indentation(line: bytes) -> int:
    return len(line) - len(line.lstrip())


def _is_member(mention: Mention, depth: int) -> bool:
    if _ON_ITSELF.search(mention.before):
        return bool(_ASSIGNMENT.match(mention.after) or _MODIFIER.search(mention.before))
    if mention.before.endswith(b"."):
        return False
    is_quoted = mention.before.endswith((b'"', b"'")) and mention.after.startswith((b'"', b"'"))
    return is_quoted or _indentation(mention.before + b"x") <= depth or bool(_MODIFIER.search(mention.before))
