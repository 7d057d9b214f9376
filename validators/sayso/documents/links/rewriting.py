"""Pointing a link somewhere else, the way its author would have written it."""

import re
from html import unescape
from typing import TYPE_CHECKING
from urllib.parse import quote, unquote

from sayso.base.findings import Edit
from sayso.base.paths import basename
from sayso.documents.links import yaml_scalars
from sayso.renderers.verdicts import LinkAddress, Reference

if TYPE_CHECKING:
    from sayso.renderers.site import LinkSite

# What Markdown, a table, HTML, a formula, a template or a URL would read as syntax.
_NEEDS_ESCAPING = re.compile(r"""[\s()<>"'%#?\\\[\]{}|`&$*:,]""")
# These have no way to escape what they read as syntax.
_NEVER_IN_A_WIKILINK = re.compile(r"[#|^\[\]`<]|%%")
_NEVER_IN_AN_IMPORT = re.compile(r"""["'?#!]""")
_NEVER_IN_A_DIRECTIVE = re.compile(r"""["'`\\#?%{}<>]""")
_ENCODED_NON_ASCII = re.compile(r"%[89A-Fa-f][0-9A-Fa-f]")
_BACKSLASH_ESCAPE = re.compile(r"\\([^\w\s]|_)")


def retargeted(site: "LinkSite", reference: Reference, target: str, page: str | None = None) -> str | None:
    """Return the link's written target, changed to reach `target`, or None if no link of its kind can name that.

    If the link's own page moves, `page` says where.
    """
    link = reference.link
    address = site.split(link._replace(target=link.written))
    is_navigation_value = yaml_scalars.is_navigation_value(reference)
    if is_navigation_value and basename(link.target) == basename(reference.verdict.target or ""):
        address = LinkAddress(path=link.target, query="", fragment="")  # a `#` is part of this name
    path = site.spell(page or reference.page, target, unquote(address.path), reference.verdict)
    if link.kind == "wiki":
        if _NEVER_IN_A_WIKILINK.search(path):
            return None
    elif link.kind == "include":
        if _NEVER_IN_AN_IMPORT.search(path):
            return None
        if not path.startswith(("./", "../", "@")):
            path = f"./{path}"  # without it, this is the name of a package
    elif link.kind in ("nav", "source", "route") and not is_navigation_value:
        if _NEVER_IN_A_DIRECTIVE.search(path):
            return None
    elif not is_navigation_value:
        path = _escaped(path, like=address.path, bare=site.never_decoded)
    return str(address._replace(path=path))


def target_edit(reference: Reference, written: str) -> Edit | None:
    """Return the edit that gives a link a new written target, or None if its place in the text is not certain."""
    link = reference.link
    if yaml_scalars.is_scalar(reference):
        written = yaml_scalars.with_target(reference, written)
    elif link.target != link.written and link.target != _unescaped(link.written):
        return None
    return Edit(path=reference.file, line=link.target_line, column=link.target_column, old=link.written, new=written)


def _unescaped(written: str) -> str:
    return unescape(_BACKSLASH_ESCAPE.sub(r"\1", written)).strip()


def _escaped(path: str, *, like: str, bare: str) -> str:
    """Percent-encode a path as thoroughly as the path `like` was. The characters in `bare` stay as they are."""
    if " " in like:  # as it may between angle brackets
        bare += " "
    spellings = {unquote(_unescaped(name)): name for name in like.split("/") if ":" not in name}
    encodes_all = _ENCODED_NON_ASCII.search(like)
    names = []
    for name in path.split("/"):
        if name in spellings:
            names.append(spellings[name])
        elif encodes_all:
            names.append(quote(name, safe="@", errors="surrogateescape"))
        else:
            names.append(_NEEDS_ESCAPING.sub(lambda match: quote(match[0], safe=bare), name))
    return "/".join(names)
