"""Links whose target Liquid puts together."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from sayso.markdown.page import Link, LinkKind
from sayso.renderers.jekyll import liquid
from sayso.renderers.site import LinkSite
from sayso.renderers.verdicts import LinkVerdict, Reference, UncheckedReason

_EXTERNAL = re.compile(r"[A-Za-z][\w+.-]*:|//|\{\{-? *site\.github\.\w+_url")
_KINDS_BY_FORM: dict[str, LinkKind] = {"link": "source", "post_url": "source", "route": "route", "host": "href"}


def narrowed(site: LinkSite, reference: Reference, variables: Mapping[str, Any]) -> Iterator[Reference]:
    """Yield a reference to the literal path in such a link, so that edits touch only that. Its label is its form.

    A fragment after the Liquid becomes a reference of its own, of the kind "label", whose label is the file.
    """
    page, _, link, _ = reference
    address = liquid.address_in(link.target)
    if address is None or _EXTERNAL.match(address.path):
        yield _evaluated(site, reference, variables)
        return
    path = _part(link, address.path, address.offset)._replace(kind=_KINDS_BY_FORM[address.form], label=address.form)
    verdict = site.judge(page, path)
    if verdict.problem and link.kind == "unused":
        path = path._replace(kind="unused")
    yield reference._replace(link=path, verdict=verdict)

    if address.fragment and verdict.sound and verdict.target and link.kind in ("link", "href"):
        offset = len(link.target) - len(address.fragment)
        fragment = _part(link, address.fragment, offset)._replace(kind="label", label=verdict.target)
        yield reference._replace(link=fragment, verdict=site.judge(page, fragment))


def _part(link: Link, text: str, offset: int) -> Link:
    return link._replace(target=text, written=text, target_column=link.target_column + offset)


def _evaluated(site: LinkSite, reference: Reference, variables: Mapping[str, Any]) -> Reference:
    """Return the reference with the values of its variables. Its target is not what is written, so nothing edits it."""
    link = reference.link._replace(target=liquid.with_variables(reference.link.target, variables))
    if _EXTERNAL.match(link.target):
        return reference._replace(verdict=LinkVerdict(unchecked=UncheckedReason.EXTERNAL))
    if link.kind != "unused":
        link = link._replace(kind="href")
    return reference._replace(link=link, verdict=site.judge(reference.page, link))
