"""Pointing a link somewhere else, the way its author would have written it."""

import re
from html import unescape
from urllib.parse import quote, unquote

from sayso.base.findings import Edit
from sayso.renderers.site import Site
from sayso.renderers.verdicts import Reference

_NEEDS_ESCAPING = re.compile(r"""[\s()<>"'%#?\\]""")


def retargeted(site: Site, reference: Reference, target: str, page: str | None = None) -> str:
    """The link's text, changed to reach `target`, from `page` if the link's own page is to move."""
    link = reference.link
    address = site.split(link._replace(target=link.written))
    path = site.spell(page or reference.page, target, unquote(address.path), reference.verdict)
    if link.kind != "wiki" and not reference.file.endswith((".yml", ".yaml")):
        path = _escaped(path, like=address.path)
    return str(address._replace(path=path))


def edit(reference: Reference, written: str) -> Edit | None:
    """None if the target's place in the text is not known for certain."""
    link = reference.link
    if link.target not in (link.written, unescape(re.sub(r"\\([^\w\s]|_)", r"\1", link.written)).strip()):
        return None
    return Edit(reference.file, link.target_line, link.target_column, link.written, written)


def _escaped(path: str, like: str) -> str:
    if re.search(r"%[89A-Fa-f][0-9A-Fa-f]", like):
        return quote(path, safe="/@", errors="surrogateescape")
    # What already stands there bare, such as a space between angle brackets, may stay so.
    bare = " ()" if " " in like else ""
    return _NEEDS_ESCAPING.sub(lambda match: match[0] if match[0] in bare else quote(match[0]), path)
