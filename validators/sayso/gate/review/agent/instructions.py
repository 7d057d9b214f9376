"""Find the instructions, for agents or for contributors, that hold for a whole folder."""

import os
import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from sayso.base.paths import child, is_markdown, parent
from sayso.documents.instructions.mentions import find_mentions
from sayso.documents.knowledge.base import KnowledgeBase
from sayso.gate.proposal import Proposal
from sayso.git.objects import SYMLINK_MODE, read_blobs

_AGENT_FILE = re.compile(
    r"""
    (?P<folder>(?:.*/)??)
    (?: (?:\.claude/)?CLAUDE\.md | AGENTS(?:\.override)?\.md | GEMINI\.md | \.(?:cursor|windsurf|cline)rules
      | \.github/copilot-instructions\.md | \.claude/rules/.+\.md | (?P<cursor>\.cursor/rules/.+\.mdc?) )
    """,
    re.VERBOSE,
)
_CONTRIBUTING_FILE = re.compile(
    r"(?:\.github/|docs?/|(?P<folder>(?:.*/)?))(?i:contributing)(?:\.(?:md|markdown|rst|adoc|txt))?"
)


class Instructions(NamedTuple):
    """A file of instructions, and where it holds."""

    path: str
    folder: str
    why: str
    is_optional: bool = False  # an agent loads it only if it seems to fit the task


def find_instructions(proposal: Proposal, knowledge: KnowledgeBase) -> list[Instructions]:
    """Return the instructions of the base, with the files that they import."""
    found = list(_named_files(proposal, knowledge))
    for mention in find_mentions(knowledge.project):
        if not mention.is_import or mention.target not in knowledge.documents:
            continue
        importers = [instructions for instructions in found if instructions.path == mention.file]
        for importer in importers:
            imported = importer._replace(path=mention.target, why=f"imported by {mention.file}")
            if imported not in found:
                found.append(imported)
    return found


def _named_files(proposal: Proposal, knowledge: KnowledgeBase) -> Iterator[Instructions]:
    policy = proposal.policy
    existing = {file.path for file in policy.files if file.is_file}
    for file in policy.files:
        instructions = _by_name(file.path, policy.from_root(file.path), knowledge)
        if not instructions:
            continue
        path = file.path
        if file.mode == SYMLINK_MODE:
            [target] = read_blobs(proposal.repository, [file.blob])
            path = posixpath.normpath(child(parent(path), os.fsdecode(target)))
        if path in existing:
            yield instructions._replace(path=policy.from_root(path))


def _by_name(path_from_top: str, path: str, knowledge: KnowledgeBase) -> Instructions | None:
    """Return what a file's name makes it. The folder is given from the top of the repository."""
    contributing = _CONTRIBUTING_FILE.fullmatch(path_from_top)
    if contributing:
        folder = (contributing["folder"] or "").rstrip("/")
        return Instructions(path=path, folder=folder, why="for contributors")
    agent = _AGENT_FILE.fullmatch(path_from_top)
    if not agent:
        return None
    folder = agent["folder"].rstrip("/")
    document = knowledge.documents.get(path)
    if document is None or not is_markdown(path):
        return Instructions(path=path, folder=folder, why="for agents")
    always_applies = document.text("alwaysapply").lower() == "true"
    has_own_scope = document.scope not in ([], [f"/{parent(path)}/**"])
    if has_own_scope and not always_applies:
        return None
    is_optional = bool(agent["cursor"]) and not always_applies
    return Instructions(path=path, folder=folder, why="for agents", is_optional=is_optional)
