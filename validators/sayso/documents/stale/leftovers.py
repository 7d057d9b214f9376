"""Telling code that may supply a name from code that was left behind when its declaration went.

A caller, a message or a test does not keep a name alive. But the same caller is right if the name now comes from a
dependency, a macro or generated code, so it counts as left behind only if the change shows that nothing took over.
"""

import re
from pathlib import PurePosixPath

from sayso.documents.stale.declarations import declares, has_declaration_line
from sayso.documents.stale.inquiry import Inquiry
from sayso.documents.stale.mentions import may_be_declaration, string_around
from sayso.documents.stale.records import Cited
from sayso.documents.stale.timeline import Change
from sayso.documents.stale.words import mentions_in
from sayso.symbols import table

_BRINGS_IN_UNSEEN_NAMES = re.compile(rb"import \*|export \*|::\*|__getattr__|method_missing|include!|go:generate")
_MOST_FILES = 200


def are_leftovers(inquiry: Inquiry, cited: Cited, files: list[str], removal: Change, *, is_renamed: bool) -> bool:
    """Return whether all that these files say of a name was left behind by the change that removed it."""
    name = cited.citation.name
    if not removal.old_blob or len(files) > _MOST_FILES or inquiry.first_cited(cited) > removal.moment:
        return False
    if not cited.citation.is_called and not has_declaration_line(inquiry.history.read(removal.old_blob), name):
        return False  # a field, which often has the name that another system gives it
    return all(_is_leftover(inquiry, name, path, removal, is_renamed=is_renamed) for path in files)


def _is_leftover(inquiry: Inquiry, name: str, path: str, removal: Change, *, is_renamed: bool) -> bool:
    if not table.is_code(path):
        return True
    content = inquiry.present.read(path)
    if declares(path, content, name):
        return False
    strings = [string_around(mention, name) for mention in mentions_in(path, content, name.encode())]
    if all(strings) and (table.is_test(path) or all(b" " in string for string in strings)):
        return True
    # What was written with the change, or after it, may be the name's new source.
    old_content = inquiry.content_before(path, removal.moment)
    if not _imports_and_uses(path, content, name) <= _imports_and_uses(path, old_content, name):
        return False
    return is_renamed or all(strings) or _is_left_without_it(inquiry, name, path, removal)


def _imports_and_uses(path: str, content: bytes, name: str) -> set[bytes]:
    """Return the lines that have a name, and those that say where the file's names come from."""
    lines = {mention.before.strip() + mention.after for mention in mentions_in(path, content, name.encode())}
    origins = re.findall(
        rb"""\bfrom\s+\S+|^\s*(?:pub )?use [\w:]+|^(?:import|\t)\s*[\w.]*\s*"\S+"\r?$""", content, re.M
    )
    return lines | {origin.strip() for origin in origins}


def _is_left_without_it(inquiry: Inquiry, name: str, user: str, removal: Change) -> bool:
    """Return whether a file relies on a top-level name that was only deleted, with nothing put in its place."""
    old = inquiry.history.read(removal.old_blob)
    new = inquiry.present.read(removal.path)
    if not new or not set(new.split()) <= set(old.split()):
        return False
    mentions = mentions_in(removal.path, old, name.encode())
    declaring = [mention.before for mention in mentions if may_be_declaration(removal.path, mention, name)]
    if not declaring or any(before[:1].isspace() or before.endswith(b") ") for before in declaring):
        return False  # a method may have overridden one that is still there
    content = inquiry.present.read(user)
    if _BRINGS_IN_UNSEEN_NAMES.search(new + content):
        return False
    home = PurePosixPath(removal.path)
    if home.suffix == ".go" and home.parent == PurePosixPath(user).parent:
        return not any(mention.before.endswith(b".") for mention in mentions_in(user, content, name.encode()))
    module = re.escape(home.stem)
    from_module = rf"\b{module}(?:\.|::| import \(?[\w\s,]*|::\{{[\w\s,]*)\b{name}\b"
    before_module = rf"\b{name}\b[\w\s,]*\}} from ['\"]\..*/{module}\b"
    return bool(re.search(f"{from_module}|{before_module}".encode(), content))
