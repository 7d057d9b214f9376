"""What forces a review, whatever the score."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from sayso.base.globs import Globs
from sayso.base.paths import is_markdown
from sayso.base.wording import some
from sayso.documents.knowledge.base import Knowledge
from sayso.gate import sensitive_paths as ground
from sayso.gate.policy import Authority, authorities
from sayso.gate.proposal import Proposal
from sayso.gate.risk.weakened_tests import weakened
from sayso.git.objects import SUBMODULE
from sayso.git.patches import Patch
from sayso.symbols.languages.table import is_code, is_test, language_of

_ON_GROUND = {
    "ci": "it runs in CI",
    "dependencies": "it declares dependencies",
    "policy": "it is part of the policy",
    "instructions": "it instructs or configures agents",
}
_MAY_BE_SECRET = re.compile(r"[\w-]{20}|PRIVATE KEY|://[^/\s]+:[^/\s]+@|(?i:password|secret|token|api.?key)")
_SUPPRESSION = re.compile(r"(?:^|<!--|<\?\?)\s*sayso-ignore")


class Fact(NamedTuple):
    path: str
    name: str
    why: str


class Facts:
    def __init__(self, proposal: Proposal) -> None:
        self._proposal, self._policy = proposal, proposal.policy
        self.unchecked: Counter[str] = Counter()

    def all(self) -> Iterator[Fact]:
        for patch in self._proposal.patches:
            yield from (Fact(patch.new.path, name, why) for name, why in dict(self._of_file(patch)).items())
        yield from (Fact(path, "tests", how) for path, how in weakened(self._proposal))
        yield from self._documents()
        yield from self._api()

    @cached_property
    def affected(self) -> dict[str, Authority]:
        """The base's documents that the change edits, or whose authority it takes away without touching them."""
        known, local = self._policy.documents, self._policy.local
        touched = {local(side.path) for patch in self._proposal.patches for side in patch[:2]}
        if self._now is not None:
            successors = self._now.succession.successors
            touched |= {
                path for path in known if known[path].is_binding and touched.intersection(successors.get(path, ()))
            }
        return {path: known[path] for path in sorted(touched & known.keys())}

    @cached_property
    def claimed(self) -> dict[str, Authority]:
        """The changed documents as they now present themselves, with the signers that the base gives their owner."""
        changed = {self._policy.local(patch.new.path) for patch in self._proposal.patches}
        signers = {found.owner: found.signers for found in self._policy.documents.values()}
        now = authorities(self._now) if self._now else ()
        return {
            path: found._replace(signers=signers.get(found.owner, []))
            for path, found in now
            if path in changed and found.is_binding
        }

    @cached_property
    def _now(self) -> Knowledge | None:
        if not any(is_markdown(patch.new.path) and patch.new.exists for patch in self._proposal.patches):
            return None
        return Knowledge(self._proposal.project)

    def _of_file(self, patch: Patch) -> Iterator[tuple[str, str]]:
        settings = self._policy.config
        for side in dict.fromkeys((patch.old.path, patch.new.path)):
            yield from ((name, _ON_GROUND.get(name, "its path says so")) for name in ground.forcing(side))
            local = self._policy.local(side)
            if local in (settings.gate.approvers, settings.gate.agents):
                yield "policy", "it lists who may sign"
            if local in settings.schemas.values():
                yield "policy", "sayso.toml names it as a schema"
            if self._policy.instructs(side):
                yield "instructions", _ON_GROUND["instructions"]
            if names := [
                name
                for name, check in settings.checks.items()
                if ground.is_run_by(local.removeprefix(f"{check.cwd}/"), check.run)
            ]:
                yield "policy", f"the check `{names[0]}` runs it"
            if self._listed.match(local):
                yield "listed", "sayso.toml lists it as sensitive"
        if SUBMODULE in (patch.old.mode, patch.new.mode):
            yield "dependencies", "it is a submodule, whose changes are not shown"
        if patch.is_binary and patch.new.exists and is_code(patch.new.path):
            yield "unreadable", "it is code that git takes for binary, so its lines cannot be judged"
        if is_markdown(patch.new.path) and any(map(_SUPPRESSION.search, (*patch.added, *patch.removed))):
            yield "policy", "it changes a suppression"
        if suspects := list(filter(_MAY_BE_SECRET.search, patch.added)):
            from sayso.leaks.hits import SECRET
            from sayso.leaks.scanner import Scanner

            leaks = Scanner((), settings.preflight.allow, ()).leaks("\n".join(suspects), patch.new.path)
            yield from (("secrets", f"it adds {leak.what}") for leak in leaks if leak.kind == SECRET)

    @cached_property
    def _listed(self) -> Globs:
        return Globs(self._policy.config.risk.sensitive)

    def _documents(self) -> Iterator[Fact]:
        for patch in self._proposal.patches:
            old, new = (self._policy.local(side.path) for side in patch[:2])
            if (found := self.affected.get(old)) and found.is_binding:
                yield Fact(patch.new.path, "authority", f"its role is {found.role}")
            elif new in self.claimed:
                yield Fact(patch.new.path, "authority", f"its role becomes {self.claimed[new].role}")
            elif found and found.signers:
                yield Fact(patch.new.path, "authority", f"its owner, {found.owner}, lists signers")
            elif self._now and (retired := self.affected.keys() & self._now.succession.predecessors.get(new, ())):
                yield Fact(patch.new.path, "authority", f"it retires {some(retired)}")

    def _api(self) -> Iterator[Fact]:
        edited = {
            patch.old.path: patch.new.path
            for patch in self._proposal.patches
            if patch.old.is_file and language_of(patch.old.path) and not is_test(patch.old.path)
        }
        if edited:
            from sayso.gate.risk.api_breaks import breaks

            found = breaks(self._proposal, edited, self.unchecked)
            yield from (Fact(path, "api", f"it breaks {some(subjects)}") for path, subjects in found.items())
