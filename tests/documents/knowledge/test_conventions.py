import pytest

from sayso import Project
from sayso.documents.knowledge.base import KnowledgeBase
from tests.support.documents import page

OLD, NEW = "adr/0001-old.md", "adr/0002-new.md"
LINK = "[2. New](0002-new.md)"


def read(box, old, new="# New\n"):
    knowledge = KnowledgeBase(Project(box.write({OLD: old, NEW: new, "adr/0003-other.md": "# Other\n"}).root))
    return knowledge.roles[OLD], knowledge.succession.successors.get(OLD)


@pytest.mark.parametrize(
    "old",
    [
        page("Old", status='"superseded by ADR-0002"'),
        page("Old", status="Superseded by 2 on 2024-03-01"),
        page("Old", status="Deprecated since 2019, see ADR 2"),
        page("Old", **{"status": "Final", "Superseded-By": "2"}),
        page("Old", **{"status": "Withdrawn", "withdrawal-reason": "Use 0002-new.md instead"}),
        page("Old", superseded_by='"[[0002-new]]"'),
        page("Old", f"* Status: superseded by {LINK}\n* Date: 2020-01-01"),
        page("Old", f"**Status:** ⛔ Replaced with {LINK}"),
        page("Old", "**Status**: Accepted\n**Superseded by**: ADR-002"),
        page("Old", f"> **Note:** this decision has been superseded by {LINK}."),
        page("Old", "| | |\n|---|---|\n| **Status** | Superseded |\n| Replaced by | RFC 2 |"),
        page("Old", "| Status | Date |\n|---|---|\n| Superseded by #2 | 2020-01-01 |"),
        page("Old", f"Date: 2020-01-01\n\n## Status\n\nSuperceded by {LINK}\n\nAmends [3](0003-other.md)"),
        page("Old", f"## Status\n\nAccepted\n\nSuperseded by {LINK}"),
        page("Old", f"- Status: accepted\n\n## Context\n\nText.\n\n## Links\n\n- Superseded by {LINK}"),
        page(
            "Old",
            f"- Status: [ADOPTED](/README.md#adopted)\n- Status Note: Widely used, so it is now superseded by {LINK}",
        ),
    ],
    ids=range(16),
)
def test_its_own_word_counts_even_for_a_draft_successor(box, old):
    assert read(box, old, page("New", status="draft")) == ("historical", [NEW])


@pytest.mark.parametrize(
    "new",
    [
        page("New", replaces="[1]"),
        page("New", replaces='["/adr/0001-old"]'),
        page("New", status="Superseded", supersedes="ADR-0001"),
        page("New", "- Status: Accepted\n- Supersedes:\n  - [old](0001-old.md), which was popular"),
        page("New", "## Status\n\nAccepted\n\nSupersedes [1. Old](0001-old.md)"),
        page("New", "Status: accepted, supersedes ADR 3 and ADR 1"),
        page("New", "- Supersedes: [it](https://example.org/o/r/blob/main/adr/0001-old.md)"),
    ],
    ids=range(7),
)
def test_the_successors_word_counts(box, new):
    assert read(box, page("Old", status="Final"), new) == ("historical", [NEW])


@pytest.mark.parametrize(
    "new",
    [
        page("New", status="proposed", replaces="1"),
        page("New", status="rejected", replaces="1"),
        page("New", role="historical", supersedes="1"),
        page("New", supersedes="N/A"),
        page("New", supersedes="the retry policy of ADR-1"),
        page("New", "- Supersedes: the invitation message in RFC 1"),
        page("New", "- Supersedes: ADR-1 (partially)"),
        page("New", "- Supersedes: [retries](0001-old.md#retries)"),
        page("New", "- Supersedes: [HIPE 0001](https://example.org/hipe/0001)"),
        page("New", "- Supersedes: PR 1"),
        page("New", "Supersedes [it](0001-old.md) for mobile clients only"),
        page("New", "```\nSupersedes: 1\n```"),
    ],
    ids=range(12),
)
def test_claims_that_retire_nothing(box, new):
    assert read(box, page("Old", status="Final"), new) == ("canonical", None)


@pytest.mark.parametrize(
    ("body", "role"),
    [
        (f"- Status: Adopted (but should be deprecated)\n- Status Note: It will be replaced by {LINK}", "canonical"),
        (f"## Status\n\nPartially superseded by {LINK}", "canonical"),
        ("- Status: In review", "draft"),
        ("## Status\n\n**Rejected** in 2019, for 3 reasons", "historical"),
        ("## Status\n\nOpen the dashboard.\n\nDeprecated hosts are grey.", "reference"),
        ("## Status\n\nAccepted on 1 May", "canonical"),
        ("## Status\n\nAccepted\n\nReview in June.\n\nProposed by Ann", "canonical"),
        ("## Status\n\n- [ ] Proposed\n- [x] Accepted\n- [ ] Superseded", "canonical"),
        ("**Date:** 2020-01-01 | **Status:** Proposed -> Accepted unanimously", "canonical"),
        ("* Status: **Active review (1 to 9 May)**", "draft"),
        ("Status: Rejected, since it conflicts with ADR 3", "historical"),
        ("Status: Deprecated in version 2, on 3 March 2021", "historical"),
        ("## Status codes\n\nDeprecated codes return 410.", "reference"),
        ("| Status | Meaning |\n|---|---|\n| Deprecated | Do not use |\n| Stable | Use |", "reference"),
    ],
)
def test_statuses_without_a_successor(box, body, role):
    assert read(box, page("Old", body)) == (role, None)


def test_a_distant_series_has_its_own_numbers(box):
    box.write({"a/adr/0002-x.md": page("X", replaces="1"), "b/adr/0001-y.md": page("Y", status="accepted")})
    assert KnowledgeBase(Project(box.root)).roles["b/adr/0001-y.md"] == "canonical"


def test_codeowners(box):
    rules = "* @all\n/adr/ @org/arch ada@example.org # the architects\n/adr/free.md\ndocs/* @docs\n"
    files = dict.fromkeys(["adr/a.md", "adr/free.md", "docs/deep/b.md", "docs/c.md"], "# T\n")
    box.write({".github/CODEOWNERS": rules, "writers.md": page("W", role="owner", contact='"@docs"'), **files})
    knowledge = KnowledgeBase(Project(box.root))
    assert [(knowledge.owner_of(path) or [None])[0] for path in files] == ["@org/arch", None, "@all", "writers"]


@pytest.mark.parametrize(
    ("status", "is_in_force"),
    [("valid", True), ("not valid", False), ("no longer valid", False), ("valid | superseded | deprecated", False)],
)
def test_valid_is_a_status(box, status, is_in_force):
    role, _ = read(box, page("Old", f"- **Status**: {status}"), page("New"))
    assert (role == "canonical") is is_in_force
