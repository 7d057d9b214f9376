"""The documents of the base, and which of them are known to govern a changed file."""

import posixpath
import re
from collections.abc import Iterator
from functools import cache, cached_property

from sayso.base.paths import child, is_skill, is_within, parent, stem
from sayso.documents.knowledge.base import KnowledgeBase, governing_documents
from sayso.documents.knowledge.lookup import is_index, is_template
from sayso.documents.knowledge.vocabulary import Role
from sayso.documents.routing import companions
from sayso.documents.routing.index import Index
from sayso.documents.routing.words import NEWS_PATH
from sayso.gate.proposal import Proposal
from sayso.gate.review.agent.decisions import Decisions
from sayso.gate.review.agent.instructions import find_instructions
from sayso.gate.review.records import Basis, RuleTie
from sayso.git.patches import Patch
from sayso.project.project import Project
from sayso.symbols.pins import parse_pin


class Rulebook:
    """The rules of the base. Its paths start at the project's root."""

    def __init__(self, proposal: Proposal, project: Project, index: Index) -> None:
        self.project = project
        self.index = index
        self._policy = proposal.policy
        self._knowledge = KnowledgeBase(project)
        self.decisions = Decisions(self._knowledge)
        instructions = find_instructions(proposal, self._knowledge)
        self._instructions = [found for found in instructions if self.is_in_force(found.path)]
        self._guides_in = cache(self._read_guides)

    def is_in_force(self, path: str) -> bool:
        """Return whether a file may be cited as a rule, unlike a draft or a document that was replaced."""
        if self.decisions.is_shelved(path):
            return False
        if path in self.decisions.unsettled:
            return path in self._knowledge.scopes  # the gate holds a change to it too
        return self._knowledge.roles.get(path) not in (Role.HISTORICAL, Role.DRAFT)

    def is_instructions(self, path: str) -> bool:
        """Return whether a file instructs agents or contributors."""
        return any(instructions.path == path for instructions in self._instructions)

    def has_known_standing(self, path: str) -> bool:
        """Return whether a document was read, with its front matter, so that its status would have been seen."""
        return self._knowledge.roles.get(path, Role.UNKNOWN) is not Role.UNKNOWN

    def records_without_scope(self) -> set[str]:
        """Return the decision records, in force or unsettled, that are not known to govern certain files."""
        return self.decisions.current - self._knowledge.scopes.keys()

    def is_rule(self, path: str) -> bool:
        """Return whether a file binds anything at the base."""
        if path in self._knowledge.scopes or path in self._possible_rules or path in self._pins:
            return True
        return self.is_instructions(path)

    def is_for_other_files(self, path: str, patch: Patch) -> bool:
        """Return whether a document says which files it governs, and the changed one is not among them."""
        has_scope = path in self._knowledge.scopes or self.is_instructions(path)
        if not has_scope or path in self._optional(patch):
            return False
        return all(tie.path != path for tie in self.with_companions(self.firm_ties(patch)))

    def possible_rules(self, patch: Patch) -> set[str]:
        """Return the documents that may govern a file, since they are in force and do not say which they govern."""
        paths = (self._possible_rules | self.guides(patch)) - self._knowledge.scopes.keys()
        return {path for path in paths if not is_skill(path)}

    def guides(self, patch: Patch) -> set[str]:
        """Return a file's optional instructions, and what its instructions name, such as a style guide."""
        named = {path for tie in self.firm_ties(patch) for path in self._guides_in(tie.path)}
        return named | self._optional(patch)

    def firm_ties(self, patch: Patch) -> list[RuleTie]:
        """Return what governs a file under its old name or its new one, so that no move escapes a rule."""
        ties: dict[str, RuleTie] = {}
        for path in dict.fromkeys([patch.new.path, patch.old.path]):
            for tie in self._ties_of_path(path):
                ties.setdefault(tie.path, tie)
        return list(ties.values())

    def _ties_of_path(self, path_from_top: str) -> Iterator[RuleTie]:
        path = self._policy.from_root(path_from_top)
        for document, names_by_file in self._pins.items():
            if path in names_by_file:
                yield RuleTie(path=document, basis=Basis.DECLARED, why=f"pins {', '.join(names_by_file[path])}")
        for document, glob in governing_documents(self._knowledge.scopes, path):
            yield RuleTie(path=document, basis=Basis.DECLARED, why=f"applies to {glob}")
        for instructions in self._instructions:
            if not instructions.is_optional and is_within(path_from_top, instructions.folder):
                yield RuleTie(path=instructions.path, basis=Basis.INSTRUCTIONS, why=instructions.why)

    def with_companions(self, ties: list[RuleTie]) -> list[RuleTie]:
        """Add the documents that amend these, that may, and whose rules they consume."""
        by_path = {tie.path: tie for tie in ties}
        paths = [path for path in by_path if path in self.index.ids]
        while paths:
            found = companions.find(self.index, leading=paths, best=paths, ranked=paths)
            paths = []
            for companion in filter(None, found.values()):
                known = by_path.get(companion.path)
                basis = by_path[companion.of].basis
                is_firmer = known is None or (basis.governs and not known.basis.governs)
                if is_firmer and self.is_in_force(companion.path):
                    by_path[companion.path] = RuleTie(path=companion.path, basis=basis, why=companion.why)
                    if companion.is_amendment:
                        paths.append(companion.path)  # an amendment may be amended in turn
        return list(by_path.values())

    def _optional(self, patch: Patch) -> set[str]:
        nearby = [found for found in self._instructions if is_within(patch.new.path, found.folder)]
        return {found.path for found in nearby if found.is_optional}

    def _read_guides(self, source: str) -> set[str]:
        if not self.is_instructions(source):
            return set()
        words = set(re.findall(r"[\w./-]+", self.project.text_or_nothing(source)))
        names = {word.rstrip("./-").removeprefix("./").removeprefix("/") for word in words}
        paths = names | {posixpath.normpath(child(parent(source), name)) for name in names}
        documents = paths & self._knowledge.documents.keys()
        return {path for path in documents if self.is_in_force(path) and _may_state_rules(path)}

    @cached_property
    def _possible_rules(self) -> set[str]:
        """The canonical documents, and the records that may be, since they state no status."""
        paths = [*self._knowledge.paths_with_role(Role.CANONICAL), *self.decisions.without_status]
        return {path for path in paths if self.is_in_force(path) and not is_template(path)}

    @cached_property
    def _pins(self) -> dict[str, dict[str, list[str]]]:
        """The names that each document in force pins, by their file."""
        pins: dict[str, dict[str, list[str]]] = {}
        for path, document in self._knowledge.documents.items():
            for pin in map(parse_pin, document.items("pins")):
                if pin and self.is_in_force(path):
                    pins.setdefault(path, {}).setdefault(pin.path, []).append(pin.name)
        return pins


def _may_state_rules(path: str) -> bool:
    return not (is_index(path) or NEWS_PATH.search(path) or stem(path).upper() in ("CODE_OF_CONDUCT", "LICENSE"))
