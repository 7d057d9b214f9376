"""The warnings on a page that a reader cannot take as it is written."""

from collections.abc import Sequence
from typing import NamedTuple

from sayso.documents.knowledge.base import KnowledgeBase
from sayso.documents.knowledge.grounds import grounds_of
from sayso.documents.knowledge.vocabulary import Role
from sayso.publish.site.markup import LinkWriter, aside, inline_code
from sayso.publish.site.origins import links_with_places, place_of, quotation_of
from sayso.publish.site.pages import Addition
from sayso.publish.site.standing import (
    AMENDED,
    DRAFT,
    HISTORY,
    MEANINGS,
    UNREADABLE,
    heirs_of_amendments,
    rivals_of,
    standing_of,
)

_MOST_SIGNS_QUOTED = 3
_MOST_RIVALS = 5


class Notice(NamedTuple):
    """One warning, in full and in brief. Its texts are Markdown."""

    kind: str  # chooses its colour
    headline: str
    details: list[str]
    brief: str
    way_on: str  # one link to what to read instead or besides, or ""

    def at_top(self) -> Addition:
        """Return the warning as it opens the page."""
        return Addition(f"sayso-notice sayso-{self.kind}", "\n\n".join([f"**{self.headline}**", *self.details]))

    def as_reminder(self) -> Addition:
        """Return the warning as it stays in view, for a reader who arrives in the middle of the page."""
        return Addition(f"sayso-reminder sayso-{self.kind}", f"**{self.brief}**\n\n{self.way_on}".strip())


def notices_of(knowledge: KnowledgeBase, path: str, link: LinkWriter) -> list[Notice]:
    """Return a document's warnings, the gravest first."""
    role = knowledge.roles[path]
    if role is Role.HISTORICAL:
        return [_history(knowledge, path, link)]
    if role is Role.DRAFT:
        return [_draft(knowledge, path, link)]
    if role is Role.UNKNOWN:
        return [_unreadable()]
    notices = (warn(knowledge, path, link) for warn in (_contested, _amended, _maybe_changed))
    return [notice for notice in notices if notice]


def _history(knowledge: KnowledgeBase, path: str, link: LinkWriter) -> Notice:
    current = standing_of(knowledge, path).holds_instead
    successors = [latest for latest in knowledge.succession.latest(path) if latest != path]
    if current:
        instead = f"The current decision is **{link.to_documents(current)}**."
    elif successors:
        instead = f"It was replaced by {link.to_documents(successors)}, which is not in force either."
    else:
        instead = "No current document is known to replace it."
    return Notice(
        kind="historical",
        headline="This page is history, and does not hold.",
        details=[instead],
        brief=_explained(HISTORY),
        way_on=_way_on("Now:", current, link),
    )


def _draft(knowledge: KnowledgeBase, path: str, link: LinkWriter) -> Notice:
    claimants: set[str] = set()
    for topic in knowledge.documents[path].topics:
        claimants.update(knowledge.sources.get(topic, ()))
    sources = sorted(claimants)
    details = []
    if sources:
        details.append(f"Until it is accepted, **{link.to_documents(sources, _MOST_RIVALS)}** holds.")
    return Notice(
        kind="draft",
        headline="This page is a draft, and does not hold yet.",
        details=details,
        brief=_explained(DRAFT),
        way_on=_way_on("Now:", sources, link),
    )


def _unreadable() -> Notice:
    return Notice(
        kind="unknown",
        headline="It is not known whether this page holds.",
        details=["The file or its front matter cannot be read. `sayso check` says why."],
        brief=_explained(UNREADABLE),
        way_on="",
    )


def _contested(knowledge: KnowledgeBase, path: str, link: LinkWriter) -> Notice | None:
    rivals = rivals_of(knowledge, path)
    if not rivals:
        return None
    topics = [topic for topic in knowledge.documents[path].topics if len(knowledge.sources[topic]) > 1]
    listed = " ".join(map(inline_code, topics))
    return Notice(
        kind="contested",
        headline="This page is not the only source on its topic.",
        details=[f"{listed}: also claimed by {link.to_documents(rivals, _MOST_RIVALS)}."],
        brief="Contested: not the only source",
        way_on=_way_on("See", rivals, link),
    )


def _amended(knowledge: KnowledgeBase, path: str, link: LinkWriter) -> Notice | None:
    amendments = knowledge.amendments.amended_by.get(path)
    if not amendments:
        return None
    details = [links_with_places(link, path, amendments, grounds_of(knowledge, path))]
    heirs = heirs_of_amendments(knowledge, path)
    if heirs:
        details.append(f"Where an amendment is history, **{link.to_documents(heirs)}** holds in its place.")
    in_force = [amendment for amendment in amendments if knowledge.is_in_force(amendment)]
    return Notice(
        kind="amended",
        headline="This page is amended. Read it together with:",
        details=details,
        brief=_explained(AMENDED),
        way_on=_way_on("See", in_force + heirs or amendments, link),
    )


def _maybe_changed(knowledge: KnowledgeBase, path: str, link: LinkWriter) -> Notice | None:
    others = [sign.new for sign in knowledge.amendments.signs.get(path, [])]
    if not others:
        return None
    signs = [ground for ground in grounds_of(knowledge, path) if ground.kind == "maybe_changed_by"]
    details = []
    for other, sign in zip(others[:_MOST_SIGNS_QUOTED], signs, strict=False):
        detail = link.to_document(other)
        if link.is_on_site(sign.file):
            detail += f": {quotation_of(sign)}"
        details.append(f"{detail} {aside(f'({place_of(sign, path)})')}")
    if others[_MOST_SIGNS_QUOTED:]:
        details.append(f"See also {link.to_documents(others[_MOST_SIGNS_QUOTED:])}.")
    return Notice(
        kind="sign",
        headline="There is a sign, and no more, that this page may have been changed:",
        details=details,
        brief="May have been changed",
        way_on=_way_on("See", others, link),
    )


def _explained(mark: str) -> str:
    return f"{mark}: {MEANINGS[mark]}"


def _way_on(opening: str, paths: Sequence[str], link: LinkWriter) -> str:
    if not paths:
        return ""
    return f"{opening} {link.to_documents(paths, most=1)}"
