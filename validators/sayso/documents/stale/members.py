"""Judging a name such as `Book.close_month`, whose class is still here, by that class alone."""

import re
from bisect import bisect_left
from functools import cache

from sayso.base.paths import parent
from sayso.documents.stale.classes import Block, blocks_of
from sayso.documents.stale.declarations import new_name
from sayso.documents.stale.inquiry import Inquiry
from sayso.documents.stale.old_code import is_source
from sayso.documents.stale.records import Citation, Cited, Fate
from sayso.documents.stale.timeline import Change
from sayso.documents.stale.words import mentions_in
from sayso.symbols import table

# These give a class no member that a document would cite.
_PLAIN_BASES = {
    *("object", "ABC", "ABCMeta", "Generic", "Protocol", "TypedDict", "NamedTuple", "Enum", "StrEnum", "IntEnum"),
    *("Serializable", "Debug", "Display", "Drop", "Send", "Sync"),
}
_MAKES_UP_MEMBERS = re.compile(rb"__getattr|method_missing|__call\b|\bsetattr\(|Object\.assign\(this|new Proxy\(")
_ADDS_A_MEMBER = re.compile(rb"^\s*(?:\w+!|setattr)\(|^\w[^=(]* \w+(?:::|\.)$")
_MOST_GENERATIONS = 6
_MOST_VERSIONS = 20


def member_question(citation: Citation) -> str:
    """Return `Owner.name`, or nothing if a name is not given as that of a class's member."""
    if citation.qualifier[:1].isupper():
        return f"{citation.qualifier}.{citation.name}"
    return ""


def examine_owner(path: str, content: bytes, question: str) -> bool | None:
    """Return whether a file gives a class a member, or None if it says nothing about that class."""
    if not table.is_code(path):
        return None
    owner, _, name = question.partition(".")
    blocks = blocks_of(path, content, owner)
    if any(block.has_member(name) for block in blocks) or _adds_from_outside(path, content, owner, name):
        return True
    return False if blocks else None


def _adds_from_outside(path: str, content: bytes, owner: str, name: str) -> bool:
    """Return whether an assignment, a macro, or a definition in C++ or Kotlin gives a class a member."""
    signs = (f"{owner}.{name}", f"{owner}::{name}", f"{owner}.prototype", f"({owner},")
    if not any(sign.encode() in content for sign in signs):
        return False
    for mention in mentions_in(path, content, name.encode()):
        if owner.encode() not in mention.before:
            continue
        is_assigned = mention.before.endswith(b".") and mention.after.startswith(b" = ")
        if is_assigned or _ADDS_A_MEMBER.search(mention.before):
            return True
    return False


class LostMembers:
    """Finds the change that took a member from its class."""

    def __init__(self, inquiry: Inquiry) -> None:
        self._inquiry = inquiry
        self._history = inquiry.history
        self._had = cache(self._version_has)

    def fate(self, cited: Cited, homes: list[str]) -> Fate | None:
        """Return the fate of a member that its class lacks, if the class had it and cannot get it in another way."""
        owner, name = cited.citation.qualifier, cited.citation.name
        removal = self._find_removal(cited, [path for path in homes if is_source(path)])
        if not removal:
            self._inquiry.pass_over_if_incomplete(cited, is_source)
            return None
        old_content = self._history.read(removal.old_blob)
        new_content = self._inquiry.content_after(removal)
        old_text = b"\n".join(block.text for block in blocks_of(removal.path, old_content, owner))
        new_text = b"\n".join(block.text for block in blocks_of(removal.path, new_content, owner))
        successor, is_certain = new_name(name, old_text, new_text)
        if self._may_still_have(owner, name, homes, removal, is_renamed=is_certain):
            return None
        fate = self._history.fate(removal.path, removal.moment)
        if not any(block.has_member(successor) for block in self._blocks_now(homes, owner) if successor):
            return fate._replace(owner=owner)
        return fate._replace(owner=owner, successor=successor, is_certain=is_certain)

    def _find_removal(self, cited: Cited, homes: list[str]) -> Change | None:
        history = self._history
        owner, name = cited.citation.qualifier, cited.citation.name
        for path in self._with_former_neighbours(homes):
            committed = history.committed.get(path, "")
            if self._had(path, committed, owner, name):
                return Change(moment=history.now, path=path, old_blob=committed, new_blob="")
            changes = history.changes(path)
            when_cited = bisect_left(changes, (self._inquiry.first_cited(cited) + 1,)) - 1
            starts = [when_cited]
            if len(changes) <= _MOST_VERSIONS and not self._inquiry.may_be_absent(cited):
                starts += reversed(range(len(changes)))
            for start in starts:
                if start >= 0 and self._had(path, changes[start].new_blob, owner, name):
                    return self._first_without(changes[start:], owner, name)
        return None

    def _with_former_neighbours(self, homes: list[str]) -> list[str]:
        """In Go and Rust, a type may have had methods in a file that no longer speaks of it."""
        paths = list(homes)
        for home in homes:
            if home.endswith((".go", ".rs")):
                folder = parent(home)
                below = self._history.files_in(folder) if folder else self._history.paths
                paths += [path for path in below if parent(path) == folder and is_source(path)]
        return list(dict.fromkeys(paths))

    def _first_without(self, changes: list[Change], owner: str, name: str) -> Change | None:
        first = bisect_left(changes, True, key=lambda change: not self._had(change.path, change.new_blob, owner, name))
        for change in changes[first:]:
            had = self._had(change.path, change.old_blob, owner, name)
            if had and not self._had(change.path, change.new_blob, owner, name) and self._history.shows(change):
                return change
        return None

    def _version_has(self, path: str, blob: str, owner: str, name: str) -> bool:
        content = self._history.read(blob)
        return name.encode() in content and any(block.has_member(name) for block in blocks_of(path, content, owner))

    def _blocks_now(self, homes: list[str], owner: str) -> list[Block]:
        return [block for path in homes for block in blocks_of(path, self._inquiry.present.read(path), owner)]

    def _may_still_have(self, owner: str, name: str, homes: list[str], removal: Change, *, is_renamed: bool) -> bool:
        """Return whether a base, an annotation or a macro may supply the member."""
        blocks = self._blocks_now(homes, owner)
        old_blocks = []
        for path in {*homes, removal.path}:
            old_blocks += blocks_of(path, self._inquiry.content_before(path, removal.moment), owner)
        if not _what_shapes(blocks) <= _what_shapes(old_blocks):
            return True
        if removal.path.endswith(".rs") and self._is_in_a_macro_or_trait(name):
            return True
        old_bases = {base for block in old_blocks for base in block.bases(owner)}
        generation = {owner: blocks}
        for _ in range(_MOST_GENERATIONS):
            if any(_MAKES_UP_MEMBERS.search(block.text) for parts in generation.values() for block in parts):
                return True
            bases = {base for child, parts in generation.items() for block in parts for base in block.bases(child)}
            words = {f"{base}.{name}": base for base in bases - _PLAIN_BASES}
            generation = {}
            for base, witness, files in self._inquiry.present.look_for(words, "bases", examine_owner).values():
                # A method that overrode one of a foreign base would not have been renamed.
                if witness or not (files or (is_renamed and base in old_bases)):
                    return True
                generation[base] = self._blocks_now(files, base)
            if not generation:
                return False
        return True

    def _is_in_a_macro_or_trait(self, name: str) -> bool:
        """Return whether Rust code may give a method to types that it does not name."""
        return bool(self._inquiry.present.look_for({name: name}, "blankets", _examine_blanket)[name].witness)


def _what_shapes(blocks: list[Block]) -> set[bytes]:
    """Return the annotations and macros of a class and of its members, since any may generate more members."""
    inner = [mark for block in blocks for mark in re.findall(rb"(?m)^\s*(@[A-Z]\w+|\w+! *[({])", block.text)]
    return {*inner, *(annotation for block in blocks for annotation in block.annotations)} - {b"@Override"}


def _examine_blanket(path: str, content: bytes, name: str) -> bool | None:
    if not re.search(rb"macro_rules!|quote!|impl<(\w+)\b.* for \1\b", content):
        return None
    return any(mention.before.endswith(b"fn ") for mention in mentions_in(path, content, name.encode())) or None
