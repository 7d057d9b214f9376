"""Pointing a link somewhere else, the way its author would have written it."""

import re
from html import unescape
from typing import TYPE_CHECKING
from urllib.parse import quote, unquote

from sayso.base.findings import Edit
from sayso.renderers.verdicts import Reference

if TYPE_CHECKING:
    from sayso.renderers.site import LinkSite

_NEEDS_ESCAPING = re.compile(r"""[\s()<>"'%#?\\]""")
_ENCODED_NON_ASCII = re.compile(r"%[89A-Fa-f][0-9A-Fa-f]")
_BACKSLASH_ESCAPE = re.compile(r"\\([^\w\s]|_)")


def retargeted(site: "LinkSite", reference: Reference, target: str, page: str | None = None) -> str:
    """Return the link's written target, changed to reach `target`. If the link's own page moves, `page` says where."""
    link = reference.link
    address = site.split(link._replace(target=link.written))
    path = site.spell(page or reference.page, target, unquote(address.path), reference.verdict)
    is_url = link.kind != "wiki" and not reference.file.endswith((".yml", ".yaml"))
    if is_url:
        path = _escaped(path, like=address.path)
    return str(address._replace(path=path))


def target_edit(reference: Reference, written: str) -> Edit | None:
    """Return the edit that gives a link a new written target, or None if its place in the text is not certain."""
    link = reference.link
    if link.target != link.written and link.target != _unescaped(link.written):
        return None
    return Edit(path=reference.file, line=link.target_line, column=link.target_column, old=link.written, new=written)


def _unescaped(written: str) -> str:
    return unescape(_BACKSLASH_ESCAPE.sub(r"\1", written)).strip()


def _escaped(path: str, like: str) -> str:
    """Percent-encode a path as thoroughly as the path `like` was."""
    if _ENCODED_NON_ASCII.search(like):
        return quote(path, safe="/@", errors="surrogateescape")
    # What already stands there bare, such as a space between angle brackets, may stay so.
    may_stay_bare = " ()" if " " in like else ""
    return _NEEDS_ESCAPING.sub(lambda match: quote(match[0], safe=may_stay_bare), path)
