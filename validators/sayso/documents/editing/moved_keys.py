"""Repairing the front matter that a move would break: owners' ids, pins, `applies_to` and relations."""

import re
from collections.abc import Iterator
from urllib.parse import quote

from sayso.base.globs import Globs, expand_braces, may_match
from sayso.base.paths import parent, relative, stem
from sayso.documents.editing.front_matter import Value
from sayso.documents.editing.outcome import Note
from sayso.documents.editing.relocation import Relocation
from sayso.documents.knowledge.base import KnowledgeBase
from sayso.documents.knowledge.document import Document
from sayso.documents.knowledge.lookup import number_of, series_and_name
from sayso.documents.knowledge.vocabulary import Role, items_of

_GLOB_LEAD = re.compile(r"!?(?:\.?/)?")  # what may stand before the path in a glob
_GLOB_SYNTAX = re.compile(r"[*?\[\]]")
_SYNTAX_IN_A_REFERENCE = re.compile(r"[^\w./\x80-\U0010ffff-]")
_REFERENCE_BY_NUMBER = re.compile(r"[A-Za-z]*[-_ #]*\d+")


def keys_after_move(
    knowledge: KnowledgeBase, document: Document, relocation: Relocation, moved_files: list[str]
) -> tuple[dict[str, Value], list[Note]]:
    """Return the keys that a document must change, and notes on what keys cannot repair."""
    keys: dict[str, Value] = {}
    notes: list[Note] = []
    moved_path = relocation.apply(document.path)

    old_stem = stem(document.path)
    if document.declared_role is Role.OWNER and not document.text("id") and stem(moved_path) != old_stem:
        keys["id"] = old_stem  # documents name it by this

    pins = document.items("pins")
    moved_pins = [_pin_after_move(pin, document, relocation) for pin in pins]
    if moved_pins != pins:
        keys["pins"] = moved_pins

    globs = document.items("applies_to")
    moved_globs = [_glob_after_move(glob, document, relocation) for glob in globs]
    if moved_globs != globs:
        keys["applies_to"] = moved_globs
    if globs:
        notes.extend(_lost_coverage(moved_path, globs, moved_globs, relocation, moved_files))
    elif moved_path == document.path and document.scope:  # an agent's rule file
        notes.extend(_lost_coverage(moved_path, document.scope, document.scope, relocation, moved_files))

    replacements = _reference_replacements(knowledge, document, relocation)
    if replacements:
        keys.update(_keys_with_replacements(document, replacements))
        notes.extend(_references_in_body(knowledge, document, replacements))
    return keys, notes


def _pin_after_move(pin: str, document: Document, relocation: Relocation) -> str:
    path, separator, symbol = pin.partition("#")
    if not separator or not relocation.affects(path):
        return pin
    moved_pin = f"{relocation.apply(path)}#{symbol}"
    if "#" in relocation.new or not _stays_one_item(moved_pin, document):
        raise relocation.unspellable("A pin", document.path)
    return moved_pin


def _glob_after_move(glob: str, document: Document, relocation: Relocation) -> str:
    match = _GLOB_LEAD.match(glob)
    lead = match[0] if match else ""
    pattern = glob.removeprefix(lead)
    as_globs = Relocation(old=_as_glob(relocation.old), new=_as_glob(relocation.new))
    if not as_globs.affects(pattern):
        return glob
    moved_pattern = as_globs.apply(pattern)
    # Without a slash a glob matches at any depth, and at its start `!` and `#` are syntax.
    loses_anchor = "/" in pattern.rstrip("/") and "/" not in moved_pattern.rstrip("/")
    if not lead.endswith("/") and (loses_anchor or moved_pattern.startswith(("!", "#"))):
        lead += "/"
    if expand_braces(as_globs.new) != [as_globs.new] or not _stays_one_item(lead + moved_pattern, document):
        raise relocation.unspellable("A glob", document.path)
    return lead + moved_pattern


def _as_glob(path: str) -> str:
    return _GLOB_SYNTAX.sub(r"\\\g<0>", path)


def _stays_one_item(item: str, document: Document) -> bool:
    """Return whether an item of a list is read back as it is. A skill's lists are text with commas."""
    return items_of(item if document.is_skill else [item]) == [item]


def _lost_coverage(
    path: str, globs: list[str], moved_globs: list[str], relocation: Relocation, moved_files: list[str]
) -> Iterator[Note]:
    """Yield a note on the document at `path` if its globs covered one of the moved files, and no longer do."""
    unchanged = set(globs) & set(moved_globs)  # the others have followed their files
    if not any(may_match(glob, relocation.old) or relocation.affects(glob.lstrip("/")) for glob in unchanged):
        return
    scope = Globs(globs)
    moved_scope = Globs(moved_globs)
    for file in moved_files:
        if scope.match(file) and not moved_scope.match(relocation.apply(file)):
            yield Note(path, f"Its `applies_to` covered {file}, and does not cover {relocation.apply(file)}.")
            return


def _reference_replacements(knowledge: KnowledgeBase, document: Document, relocation: Relocation) -> dict[str, str]:
    """Return the new spelling of each reference to a replaced, amended or later document that needs one."""
    replacements = {}
    for claim in document.claims:
        replacement = _reference_after_move(knowledge, claim.reference, document.path, relocation)
        if replacement:
            replacements[claim.reference] = replacement
    return replacements


def _reference_after_move(knowledge: KnowledgeBase, reference: str, source: str, relocation: Relocation) -> str | None:
    """Return the path that must take the place of a reference in `source`, if it would no longer find its document."""
    candidates = knowledge.lookup.find(reference, source)
    if len(candidates) != 1 or reference.startswith("http"):
        return None
    [target] = candidates
    moved_source = relocation.apply(source)
    moved_target = relocation.apply(target)
    path = relative(moved_target, parent(moved_source))
    if path == relative(target, parent(source)):
        return None

    is_by_number = _REFERENCE_BY_NUMBER.fullmatch(reference)
    if is_by_number and _have_same_number(target, moved_target) and _are_in_same_series(moved_source, moved_target):
        return None
    return _SYNTAX_IN_A_REFERENCE.sub(lambda match: quote(match[0]), path)


def _have_same_number(path: str, other_path: str) -> bool:
    number = number_of(path)
    other = number_of(other_path)
    if number is None or other is None:
        return False
    return number.prefix == other.prefix and number.value == other.value


def _are_in_same_series(path: str, other_path: str) -> bool:
    series, _ = series_and_name(path)
    other_series, _ = series_and_name(other_path)
    return series == other_series


def _keys_with_replacements(document: Document, replacements: dict[str, str]) -> dict[str, Value]:
    """Return the new value of each key that holds one of these references."""
    claim_lines = {claim.line for claim in document.claims if claim.reference in replacements}
    keys = {}
    for key, line in document.lines.items():
        if line not in claim_lines:
            continue
        value = document.values[key]
        new_value = _value_with_replacements(value, replacements)
        if new_value != value:
            keys[key] = new_value
    return keys


def _value_with_replacements(value: Value, replacements: dict[str, str]) -> Value:
    if isinstance(value, list):
        return [_item_with_replacements(item, replacements) for item in value]
    return _item_with_replacements(value, replacements)


def _item_with_replacements(item: object, replacements: dict[str, str]) -> object:
    """Replace whole references in an item. One without any keeps its type, so that a number stays a number."""
    if str(item) in replacements:
        return replacements[str(item)]
    longest_first = sorted(replacements, key=len, reverse=True)
    any_reference = "|".join(map(re.escape, longest_first))
    whole_reference = rf"(?<![\w./-])(?:{any_reference})(?![\w/-]|\.\w)"
    text = re.sub(whole_reference, lambda match: replacements[match[0]], str(item))
    if text == str(item):
        return item
    return text


def _references_in_body(knowledge: KnowledgeBase, document: Document, replacements: dict[str, str]) -> Iterator[Note]:
    """Yield a note for each outdated reference in a document's prose. Those that are links get repaired as links."""
    page = knowledge.project.pages[document.path]
    link_targets = {link.written for link in page.links}
    for claim in document.claims:
        reference = claim.reference
        if reference in replacements and claim.line >= page.body_line and reference not in link_targets:
            message = f"Line {claim.line} names `{reference}`, which is now `{replacements[reference]}`."
            yield Note(document.path, message)
