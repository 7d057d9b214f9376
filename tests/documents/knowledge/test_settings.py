import pytest

from sayso import Project
from sayso.documents.knowledge.base import KnowledgeBase
from tests.support.documents import page


def knowledge_of(box, files):
    return KnowledgeBase(Project(box.write(files).root))


@pytest.mark.parametrize(
    ("status", "role"),
    [("Signed off by Ann", "canonical"), ("**binned**", "historical"), ("Done", "draft"), ("Binnedy", "reference")],
)
def test_a_teams_own_status_words(box, status, role):
    settings = '[decisions.statuses]\naccepted = "signed off"\nrejected = ["Binned"]\nproposed = ["done"]\n'
    knowledge = knowledge_of(box, {"sayso.toml": settings, "a.md": page("A", f"Status: {status}")})
    assert knowledge.roles["a.md"] == role


def test_being_merged_is_acceptance_where_that_is_declared(box):
    roles = {
        "designs/pots.md": "canonical",
        "designs/urn/README.md": "canonical",
        "designs/0007-template-engine.md": "canonical",
        "designs/README.md": "reference",
        "designs/0000-template.md": "reference",
        "docs/pots.md": "reference",
    }
    files = dict.fromkeys(roles, page("T")) | {"designs/cups.md": page("Cups", status="draft")}
    knowledge = knowledge_of(box, files | {"sayso.toml": 'decisions.accepted_when_merged = ["designs"]'})
    assert knowledge.roles == roles | {"designs/cups.md": "draft"}


def test_either_side_may_state_an_amendment(box):
    files = {
        "adr/0001-pots.md": page("Pots", status="accepted", amended_by="0003-cups.md"),
        "adr/0002-lids.md": page("Lids", status="accepted", amends="[1]"),
        "adr/0003-cups.md": page("Cups", status="accepted"),
        "adr/0004-mugs.md": page("Mugs", status="proposed", amends="[1]"),
    }
    knowledge = knowledge_of(box, files)
    assert knowledge.roles["adr/0001-pots.md"] == "canonical"
    assert knowledge.amendments.amended_by == {"adr/0001-pots.md": ["adr/0002-lids.md", "adr/0003-cups.md"]}
