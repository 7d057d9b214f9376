"""The links, includes and targets in directives and roles, which mean the same in MyST and in reStructuredText."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from sayso.markdown.page import Include, Link, LinkKind, Page
from sayso.renderers.sphinx import extensions, parts

# A page's `ids` also hold the names that every page can link to, each after one of these marks.
LABEL_MARK = "label "
OBJECT_MARK = "object "

_URL = re.compile(r"[A-Za-z][\w+.-]*://|mailto:|data:")
_IMAGE_OPTIONS = ("img-top", "img-bottom", "img-background")
_OBJECT_NAME = re.compile(r"[\w.-]+")


class Form(StrEnum):
    """What a reference may name. It is kept as the link's `label`."""

    LABEL = ":ref:"
    DOCUMENT = ":doc:"
    ANY = ":any:"
    FILE = ":download:"
    IMAGE = ":image:"
    ENTRY = ":toctree:"
    GLOB = ":glob:"
    PROJECT = ":project:"
    URL = ":url:"
    EXTERNAL = ":external:"


_FORMS_BY_ROLE = {"ref": Form.LABEL, "numref": Form.LABEL, "doc": Form.DOCUMENT, "download": Form.FILE}
_FORMS_BY_LINK_TYPE = {**_FORMS_BY_ROLE, "any": Form.ANY, "myst": Form.ANY}
_FORMS_BY_DIRECTIVE = {"image": Form.IMAGE, "figure": Form.IMAGE, "literalinclude": Form.FILE, "mdinclude": Form.FILE}


class Piece(NamedTuple):
    """Some text, and where it starts."""

    text: str
    line: int
    column: int

    def cut(self, start: int, end: int | None = None) -> "Piece":
        """Return a part of the text, without the white space around it."""
        part = self.text[start:end]
        start += len(part) - len(part.lstrip())
        newlines = self.text.count("\n", 0, start)
        column = self.column + start
        if newlines:
            column = start - self.text.rindex("\n", 0, start)
        return Piece(text=part.strip(), line=self.line + newlines, column=column)

    def without_title(self) -> "Piece":
        """Return the target of `Title <target>`, or else all of the text."""
        whole = self.cut(0)
        if whole.text.endswith(">") and "<" in whole.text[1:]:
            return whole.cut(whole.text.rindex("<") + 1, -1)
        return whole

    def unquoted(self) -> "Piece":
        if len(self.text) > 1 and self.text[0] == self.text[-1] and self.text[0] in "\"'":
            return Piece(text=self.text[1:-1], line=self.line, column=self.column + 1)
        return self


@dataclass(kw_only=True)
class Directive:
    name: str
    argument: Piece
    options: dict[str, Piece] = field(default_factory=dict)
    body: list[Piece] = field(default_factory=list)  # its lines, with their indentation

    def option(self, name: str, default: str = "") -> str:
        return self.options[name].text if name in self.options else default


class Markup:
    """Collects what the directives and roles of one text add to its page."""

    def __init__(self) -> None:
        self.links: list[Link] = []
        self.includes: list[Include] = []
        self.ids: list[str] = []
        self.external = 0
        self.dynamic = False

    def added_to(self, page: Page) -> Page:
        return page._replace(
            links=sorted([*page.links, *self.links], key=lambda link: (link.line, link.column)),
            includes=self.includes,
            ids=[*page.ids, *self.ids],
            external=page.external + self.external,
            dynamic=self.dynamic,
        )

    def add_label(self, name: str) -> None:
        self.ids.append(LABEL_MARK + normal_name(name))

    def add_role(self, name: str, content: Piece) -> None:
        form = _FORMS_BY_ROLE.get(name.removeprefix("std:"))
        if form and not content.text.startswith("!"):
            self.add_link(form, content.without_title())

    def add_link(self, form: Form, target: Piece) -> None:
        if _URL.match(target.text):
            self.external += 1
        elif target.text:
            kind: LinkKind = "label" if form is Form.LABEL else "source"
            self.links.append(Link.at(kind, target.text, line=target.line, column=target.column)._replace(label=form))

    def add_directive(self, directive: Directive, *, in_rst: bool) -> None:
        name = directive.name
        if name in _FORMS_BY_DIRECTIVE:
            self.add_link(_FORMS_BY_DIRECTIVE[name], directive.argument)
        elif name == "include":
            self._add_include(directive, in_rst=in_rst)
        elif name == "toctree":
            self._add_entries(directive)
        elif name == "glossary":
            self._add_terms(directive)
        elif name == "figure-md":
            self.add_label(directive.argument.text)
        elif name == "button-ref" and directive.option("ref-type", "any") in _FORMS_BY_LINK_TYPE:
            self.add_link(_FORMS_BY_LINK_TYPE[directive.option("ref-type", "any")], directive.argument)
        if extensions.may_add_anchors(name):
            self.dynamic = True
            self.ids += [OBJECT_MARK + word.lower() for word in _OBJECT_NAME.findall(directive.argument.text)[:1]]
        self._add_members(directive)
        self._add_options(directive)

    def _add_members(self, directive: Directive) -> None:
        """Note the objects that autodoc is asked for by name, which may be inherited."""
        names = directive.option("members").split(",")
        if directive.name == "autosummary":
            names += [line.text for line in directive.body]
        self.ids += [OBJECT_MARK + word.lower() for word in _OBJECT_NAME.findall(" ".join(names))]

    def _add_options(self, directive: Directive) -> None:
        for name, value in directive.options.items():
            if name == "name" or (name == "label" and directive.name != "math"):
                self.add_label(value.text)
            elif name == "label":
                self.ids += [OBJECT_MARK + value.text.lower(), f"equation-{value.text}"]
            elif name in _IMAGE_OPTIONS and directive.name.endswith("card"):
                self.add_link(Form.IMAGE, value)
            elif name == "file" and directive.name in ("raw", "csv-table"):
                self.add_link(Form.FILE, value)
            elif name == "link" and directive.name.endswith("card"):
                self.add_link(_FORMS_BY_LINK_TYPE.get(directive.option("link-type"), Form.URL), value)

    def _add_include(self, directive: Directive, *, in_rst: bool) -> None:
        path = directive.argument
        if not path.text or path.text.startswith("<"):  # one of docutils' own files
            return
        options = {name: value.text for name, value in directive.options.items()}
        if in_rst and not re.search("myst|markdown|commonmark", options.get("parser", "")):
            options["parser"] = "rst"
        include = Include(
            target=path.text,
            line=path.line,
            column=path.column,
            in_code="literal" in options or "code" in options,
            form=parts.packed(options, parts.READING_OPTIONS),
            part=parts.packed(options, parts.CUTTING_OPTIONS),
        )
        self.includes.append(include)

    def _add_entries(self, toctree: Directive) -> None:
        for line in toctree.body:
            entry = line.without_title()
            if "glob" in toctree.options and re.search(r"[*?\[]", entry.text):
                self.add_link(Form.GLOB, entry)
            elif entry.text != "self":
                self.add_link(Form.ENTRY, entry)

    def _add_terms(self, glossary: Directive) -> None:
        lines = [line.text for line in glossary.body if line.text.strip()]
        margin = min((indentation(line) for line in lines), default=0)
        for line in lines:
            if indentation(line) == margin:
                term, _, _ = line.strip().partition(" : ")
                self.ids += [OBJECT_MARK + normal_name(term), "term-" + "-".join(re.findall(r"[\w.]+", term))]


def normal_name(name: str) -> str:
    """Return a name in the form in which labels are compared."""
    return " ".join(name.lower().split())


def indentation(line: str) -> int:
    spaced = line.expandtabs(4)
    return len(spaced) - len(spaced.lstrip())


def pieces(pattern: re.Pattern[str], text: str, *, groups: tuple[str, ...]) -> Iterator[tuple[re.Match[str], Piece]]:
    """Yield each match that has one of the groups, with that group as a piece."""
    line = 1
    line_start = 0
    counted_to = 0
    for match in pattern.finditer(text):
        for group in filter(match.group, groups):
            start = match.start(group)
            line += text.count("\n", counted_to, start)
            line_start = max(line_start, text.rfind("\n", counted_to, start) + 1)
            counted_to = start
            yield match, Piece(text=match[group], line=line, column=start - line_start + 1)
