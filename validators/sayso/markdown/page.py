"""The facts of one page: all that the rest of Sayso knows about a document's text."""

import json
import re
from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import Any, Literal, NamedTuple

from sayso.base.files import Unreadable

LinkKind = Literal[
    "link",  # [text](target), or a definition that a link uses
    "image",
    "href",  # raw HTML, which site generators do not rewrite
    "src",
    "wiki",
    "source",  # a generator's own way to name a source file, such as Hugo's `ref`
    "route",  # a route from the top of the site, before which the generator puts the base path
    "label",  # a name that is looked up in the whole site
    "nav",  # an entry in a site's configuration
    "subscript",  # code such as table[key](argument), which is a link by accident
    "include",  # a snippet or a partial
    "unused",  # a definition that nothing uses
    "undefined",  # [text][label] with no definition; the target is the label
]
DefectKind = Literal["unreadable", "front-matter", "unclosed-fence", "conflict-marker"]

_CLAUDE_FOLDER = r"(?:^|/)\.claude/(?:agents|commands)/"
_NOTHING: Mapping[str, Any] = MappingProxyType({})

# `make_record(Link, values)` takes half the time of a record's own constructor. It needs all values, in order.
make_record: Any = tuple.__new__


class Link(NamedTuple):
    """A reference that is not to another host. It starts at `line` and `column`."""

    kind: LinkKind
    target: str
    line: int
    column: int
    target_line: int  # where the target is written, for edits
    target_column: int
    written: str  # the target as it stands there, escapes and all
    label: str = ""  # of a definition

    @classmethod
    def on_line(cls, kind: LinkKind, target: str, line: int) -> "Link":
        """Return a link of which only the line is known, such as one in YAML."""
        return cls.at(kind, target, line=line, column=1)

    @classmethod
    def at(cls, kind: LinkKind, target: str, *, line: int, column: int) -> "Link":
        """Return a link that is nothing but its target, as it is written at this place."""
        return cls(
            kind=kind, target=target, line=line, column=column, target_line=line, target_column=column, written=target
        )


class Heading(NamedTuple):
    level: int
    line: int
    text: str
    explicit_id: str = ""
    sluggable: str | None = None  # what the slug is made from, where that is not the text


class Include(NamedTuple):
    """A line that brings in another file: a snippet or a partial."""

    target: str
    line: int
    in_code: bool = False  # it is shown as code, and so brings no links and no headings
    column: int = 1
    form: str = ""  # which directive it is, where a dialect has several
    part: str = ""  # which part of the file it takes, in the dialect's notation

    def as_link(self) -> Link:
        """Return the include as a link, whose label is its form."""
        return Link.at("include", self.target, line=self.line, column=self.column)._replace(label=self.form)


class PreambleField(NamedTuple):
    """A statement under the title, such as `- Status: accepted`."""

    key: str
    text: str
    line: int


class Defect(NamedTuple):
    """Damage that was noticed while a file was read."""

    kind: DefectKind
    line: int
    message: str
    fix: str


class Suppression(NamedTuple):
    """One rule that a `sayso-ignore` comment names. An empty `rule` stands for all of them."""

    rule: str
    line: int
    covers: int  # the line after the comment that it also covers, or 0 for the whole file


class Page(NamedTuple):
    """What one document holds, as one renderer reads it. It is cached as a JSON list, in the order of its fields."""

    title: str = ""
    meta: Mapping[str, Any] = _NOTHING  # the front matter
    meta_lines: Mapping[str, int] = _NOTHING  # by path: "owner", "topics/0"
    body_line: int = 1
    outline: str = "[]"  # the headings, still packed: they are most of a page, and few callers want them
    slugs: Sequence[str] = ()  # one for each heading
    ids: Sequence[str] = ()  # every other anchor
    dynamic: bool = False  # a template or plugin adds content, and perhaps anchors
    external: int = 0  # how many links lead to other hosts
    labels: Sequence[str] = ()  # of the reference definitions
    links: Sequence[Link] = ()
    includes: Sequence[Include] = ()
    fields: Sequence[PreambleField] = ()
    defects: Sequence[Defect] = ()
    suppressions: Sequence[Suppression] = ()
    may_cite_code: bool = False  # it has what looks like a path, a symbol or a command between backticks

    @property
    def headings(self) -> list[Heading]:
        return [Heading(*row) for row in json.loads(self.outline)]

    @property
    def anchors(self) -> list[str]:
        return [*self.slugs, *self.ids]

    def meta_at(self, path: str) -> object:
        """Return the value in the front matter at a path of `meta_lines`, or None if there is none."""
        value: object = self.meta
        for key in path.split("/"):
            if isinstance(value, list) and key.isdecimal() and int(key) < len(value):
                value = value[int(key)]
            elif isinstance(value, dict):
                value = value.get(key)
            else:
                return None
        return value

    def has_defect(self, *kinds: DefectKind) -> bool:
        """Return whether the page has a defect of one of these kinds."""
        return any(defect.kind in kinds for defect in self.defects)

    @classmethod
    def unpack(cls, packed: bytes) -> "Page":
        """Return the page that `cache.pack` turned into these bytes."""
        row = json.loads(packed.decode())
        for index, record in _RECORDS_BY_INDEX:
            if row[index]:
                row[index] = [make_record(record, item) for item in row[index]]
        return cls._make(row)


def is_read_leniently(path: str) -> bool:
    """Return whether bad YAML is forgiven here, as in Cursor's rules and Claude Code's commands and subagents."""
    return path.endswith(".mdc") or (".claude/" in path and bool(re.search(_CLAUDE_FOLDER, path)))


def unreadable_page(error: Unreadable) -> Page:
    """Return the page that stands in for a file that cannot be read."""
    defect = Defect(kind="unreadable", line=error.line, message=f"The file {error.reason}.", fix=error.fix)
    return Page(defects=[defect])


# The fields of a page that are lists of records.
_RECORDS_BY_FIELD: dict[str, Any] = {
    "links": Link,
    "includes": Include,
    "fields": PreambleField,
    "defects": Defect,
    "suppressions": Suppression,
}
_RECORDS_BY_INDEX = [(Page._fields.index(name), record) for name, record in _RECORDS_BY_FIELD.items()]
