"""Finding where a new owner can be reached."""

from sayso.documents.knowledge.base import KnowledgeBase
from sayso.documents.knowledge.vocabulary import slug


def short_name(handle: str) -> str:
    """Return `platform` for `@acme/platform`, and `ada` for `ada@example.org`."""
    _, _, member = handle.rpartition("/")
    name, _, _ = member.lstrip("@").partition("@")
    return slug(name) or "owner"


def handle_named(knowledge: KnowledgeBase, name: str) -> str:
    """Return the handle in CODEOWNERS that has an owner's name, or "" unless there is exactly one."""
    namesakes = [handle for handle in knowledge.codeowners.handles if short_name(handle) == slug(name)]
    if len(namesakes) != 1:
        return ""
    return namesakes[0]
