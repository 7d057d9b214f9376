"""The blocks that MyST adds to CommonMark: directives in fences, targets, comments and definitions."""

import re
from dataclasses import dataclass
from enum import Enum, auto
from functools import lru_cache

from sayso.renderers.sphinx import extensions
from sayso.renderers.sphinx.markup import Directive, Piece, indentation

# What may stand before a block: quotes, indentation, and the marker of a list item or a definition.
_MARGIN = re.compile(r"(?P<quotes>(?:[ \t]*+> ?)*+)[ \t]*+(?P<marker>(?:[-*+:]|\d{1,9}[.)])[ \t]++)?")
_FENCE = re.compile(r"(?P<marks>`{3,}+(?!.*`)|~{3,}+|:{3,}+)[ \t]*+(?:\{(?P<name>[^\s{}]++)\})?(?P<argument>.*)")
_OPTION = re.compile(r"[ \t>]*+:(?P<name>[\w-]++):(?!\S)")
_YAML_OPTION = re.compile(r"[ \t>]*+(?P<name>[\w-]++):(?!\S)")
_TARGET = re.compile(r"\((?P<name>.+)\)=\s*+")
_CODE_INDENTATION = 4


class _Stage(Enum):
    """Which part of a directive the next line belongs to."""

    START = auto()
    OPTIONS = auto()
    YAML_OPTIONS = auto()
    BODY = auto()


@dataclass(kw_only=True)
class _Fence:
    marks: str
    margin: int
    directive: Directive | None  # None for code
    stage: _Stage = _Stage.START


class Blocks:
    """One pass over the lines of a page.

    `commonmark` has the same lines, with MyST's blocks taken out and the Markdown in their bodies left in.
    """

    def __init__(self, text: str, *, colon_fences: bool) -> None:
        self.directives: list[Directive] = []
        self.labels: list[str] = []
        self._colon_fences = colon_fences
        self._fences: list[_Fence] = []  # those that are open, the outermost first
        self._margin = 0  # where the text of the current list item starts
        self._in_comment = False
        lines = [self._read(line, number) for number, line in enumerate(text.split("\n"), 1)]
        self.commonmark = "\n".join(lines)

    def _read(self, line: str, number: int) -> str:
        """Take note of a line, and return what CommonMark gets to see of it."""
        margin = _MARGIN.match(line)
        assert margin  # the pattern matches the empty text too
        if not self._fences:
            return self._read_markdown(line, number, margin)

        blank = margin["quotes"]
        shown = blank if self._fences[0].directive else line
        fence = self._fences[-1]
        if self._closes_fence(line[len(blank) :]) or not fence.directive:
            return shown
        if self._is_option(fence, fence.directive, Piece(text=line, line=number, column=1)):
            return blank
        fence.directive.body.append(Piece(text=line[len(blank) :], line=number, column=len(blank) + 1))
        if extensions.is_literal(fence.directive.name):
            return blank
        return self._read_markdown(line, number, margin)

    def _read_markdown(self, line: str, number: int, margin: re.Match[str]) -> str:
        content = line[margin.end() :]
        if self._in_comment or content.startswith("<!--"):
            self._in_comment = "-->" not in line
            return line
        depth = indentation(line[margin.end("quotes") :])
        if not content or depth >= self._margin + _CODE_INDENTATION:
            return line
        self._margin = min(self._margin, depth)
        start = margin[0]
        if margin["marker"]:
            self._margin = depth + len(margin["marker"].expandtabs(4))
            start = start.replace(":", "-")  # a definition holds blocks as a list item does

        fence = _FENCE.match(line, margin.end())
        if fence and (self._colon_fences or not content.startswith(":")):
            return start + self._open(fence, number)
        target = _TARGET.fullmatch(content)
        if target:
            self.labels.append(target["name"])
        if target or content.startswith("%"):
            return start
        return start + content

    def _open(self, fence: re.Match[str], number: int) -> str:
        """Open a fence, and return what is left of its line."""
        name = fence["name"]
        if not name and fence["marks"].startswith(":"):
            name = "div"
        directive = None
        if name:
            argument = Piece(text=fence.string, line=number, column=1).cut(fence.start("argument"))
            directive = Directive(name=name.lower(), argument=argument)
            self.directives.append(directive)
        self._fences.append(_Fence(marks=fence["marks"], margin=self._margin, directive=directive))
        if not self._fences[0].directive:
            return fence[0]
        if directive and not extensions.is_literal(directive.name):
            return f". {fence['argument']}"  # a title may hold links, and the dot keeps it a paragraph
        return "."

    def _closes_fence(self, line: str) -> bool:
        """Close the outermost fence that a line ends, with all that it holds."""
        marks = line.strip()
        if len(marks) < len("```") or marks.strip(marks[0]):
            return False
        for index, fence in enumerate(self._fences):
            if marks.startswith(fence.marks) and indentation(line) < fence.margin + _CODE_INDENTATION:
                del self._fences[index:]
                self._margin = fence.margin
                self._in_comment = False
                return True
        return False

    def _is_option(self, fence: _Fence, directive: Directive, line: Piece) -> bool:
        """Return whether a line belongs to a directive's options, and note the one that it sets."""
        if fence.stage is _Stage.BODY:
            return False
        if line.text.lstrip(" \t>").startswith("---") and fence.stage is not _Stage.OPTIONS:
            fence.stage = _Stage.YAML_OPTIONS if fence.stage is _Stage.START else _Stage.BODY
            return True
        is_yaml = fence.stage is _Stage.YAML_OPTIONS
        option = (_YAML_OPTION if is_yaml else _OPTION).match(line.text)
        if option:
            directive.options[option["name"]] = line.cut(option.end()).unquoted()
        if not is_yaml:
            fence.stage = _Stage.OPTIONS if option else _Stage.BODY
        return is_yaml or bool(option)


@lru_cache(maxsize=1)
def read_blocks(text: str, *, colon_fences: bool) -> Blocks:
    """Return the blocks of a text. A dialect asks twice for each page."""
    return Blocks(text, colon_fences=colon_fences)
