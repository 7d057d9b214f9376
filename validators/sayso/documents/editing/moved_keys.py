"""Repairing the front matter that a move would break: owners' ids, pins, `applies_to` and supersessions."""

import re
from collections.abc import Iterator
from urllib.parse import quote

from sayso.base.globs import Globs, may_match
from sayso.base.paths import parent, relative, stem
from sayso.documents.editing.front_matter import Value
from sayso.documents.editing.outcome import Note
from sayso.documents.editing.relocation import Relocation
from sayso.documents.knowledge.base import KnowledgeBase
from sayso.documents.knowledge.document import Document
from sayso.documents.knowledge.lookup import number_of, series_and_name
from sayso.documents.knowledge.vocabulary import Role

_GLOB_LEAD = re.compile(r"!?(?:\.?/)?")  # what may stand before the path in a glob
_REFERENCE_BY_NUMBER = re.compile(r"[A-Za-z]*[-_ #]*\d+")


def keys_after_move(
    knowledge: KnowledgeBase, document: Document, relocation: Relocation
) -> tuple[dict[str, Value], list[Note]]:
    """Return the keys that a document must change, and notes on what keys cannot repair."""
    keys: dict[str, Value] = {}
    notes = []
    moved_path = relocation.apply(document.path)

    old_stem = stem(document.path)
    if document.declared_role is Role.OWNER and not document.text("id") and stem(moved_path) != old_stem:
        keys["id"] = old_stem  # documents name it by this

    pins = document.items("pins")
    moved_pins = [_pin_after_move(pin, relocation) for pin in pins]
    if moved_pins != pins:
        keys["pins"] = moved_pins

    globs = document.items("applies_to")
    moved_globs = [_glob_after_move(glob, relocation) for glob in globs]
    if moved_globs != globs:
        keys["applies_to"] = moved_globs
    elif _moves_out_of(globs, relocation):
        message = f"Its `applies_to` covered {relocation.old}, and does not cover {relocation.new}."
        notes.append(Note(moved_path, message))

    replacements = _reference_replacements(knowledge, document, relocation)
    if replacements:
        keys.update(_keys_with_replacements(document, replacements))
        notes.extend(_references_in_body(knowledge, document, replacements))
    return keys, notes


def _pin_after_move(pin: str, relocation: Relocation) -> str:
    path, separator, symbol = pin.partition("#")
    if not separator:
        return pin
    return f"{relocation.apply(path)}#{symbol}"


def _glob_after_move(glob: str, relocation: Relocation) -> str:
    match = _GLOB_LEAD.match(glob)
    lead = match[0] if match else ""
    return lead + relocation.apply(glob.removeprefix(lead))


def _moves_out_of(globs: list[str], relocation: Relocation) -> bool:
    if not any(may_match(glob, relocation.old) for glob in globs):
        return False
    scope = Globs(globs)
    return scope.match(relocation.old) and not scope.match(relocation.new)


def _reference_replacements(knowledge: KnowledgeBase, document: Document, relocation: Relocation) -> dict[str, str]:
    """Return the new spelling of each reference to a successor or predecessor that needs one."""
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
    if "%" in reference:
        return quote(path)
    return path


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
    item = _item_with_replacements(value, replacements)
    if "," in str(item) and "," not in str(value):
        return [item]  # outside a list, the comma would split it
    return item


def _item_with_replacements(item: object, replacements: dict[str, str]) -> object:
    """Replace whole references in an item. One without any keeps its type, so that a number stays a number."""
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
