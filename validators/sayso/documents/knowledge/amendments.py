"""Working out which documents amend which. An amended document stays in force."""

from collections import defaultdict
from collections.abc import Mapping

from sayso.documents.knowledge.document import Document
from sayso.documents.knowledge.lookup import DocumentLookup
from sayso.documents.knowledge.statements import Change
from sayso.documents.knowledge.succession import Succession, resolve_claims
from sayso.documents.knowledge.vocabulary import Role


class Amendments:
    """The amendments that documents state, and those that take effect."""

    def __init__(self, documents: Mapping[str, Document], lookup: DocumentLookup, succession: Succession) -> None:
        self.stated, self.unresolved = resolve_claims(documents, lookup, Change.AMENDS)
        pairs = {
            (amendment.old, amendment.new)
            for amendment in self.stated
            if documents[amendment.new].own_role in (Role.CANONICAL, Role.REFERENCE)
            and amendment.new not in succession.successors.get(amendment.old, ())
        }
        amended_by = defaultdict(list)
        amends = defaultdict(list)
        for old, new in sorted(pairs):
            amended_by[old].append(new)
            amends[new].append(old)
        self.amended_by = dict(amended_by)
        self.amends = dict(amends)
