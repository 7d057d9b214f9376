"""The forms in which one record speaks of another, and the sentences that only look like claims."""

import time

import pytest

from sayso import Project
from sayso.documents.knowledge.base import KnowledgeBase
from tests.support.documents import page

OLD, NEW, THIRD = "adr/0001-pots.md", "adr/0002-urn.md", "adr/0003-cups.md"
TO_OLD, TO_NEW = "[ADR-0001](0001-pots.md)", "[ADR-0002](0002-urn.md)"
REPLACED, AMENDED, UNSURE, UNTOUCHED = "replaced", "amended", "unsure", "untouched"


def record(title, *, status="Accepted", top="", body="", front=""):
    text = f"# {title}\n\n{top}\n\n## Status\n\n{status}\n\n## Context\n\nQueues.\n\n"
    text += f"## Decision\n\nWe buy one.\n\n{body}\n"
    return f"---\n{front}\n---\n{text}" if front else text


def fate(box, old=None, new=None, third=None):
    """Return what record 2 does to record 1, by what each of three records says."""
    files = {
        OLD: record("Brew tea in pots", **old or {}),
        NEW: record("Brew tea in an urn", **new or {}),
        THIRD: record("Cups", **third or {}),
    }
    knowledge = KnowledgeBase(Project(box.write(files).root))
    if OLD in knowledge.succession.successors:
        assert knowledge.succession.successors == {OLD: [NEW]}
        return REPLACED
    assert knowledge.roles[OLD] == "canonical"
    if knowledge.amendments.amended_by.get(OLD) == [NEW]:
        return AMENDED
    if [sign.new for sign in knowledge.amendments.signs.get(OLD, [])] == [NEW]:
        return UNSURE
    assert OLD not in knowledge.amendments.amended_by | knowledge.amendments.signs
    return UNTOUCHED


def cases(forms):
    return [(form, expected) for expected, of_a_kind in forms.items() for form in of_a_kind]


IN_THE_NEW_BODY = {
    REPLACED: [
        "Supersedes ADR-0001.",
        "It supersedes ADR-0001.",
        "Note: this supersedes ADR 1.",
        f"This record replaces {TO_OLD}.",
        "This ADR adds an urn and supersedes ADR-0001.",
        "This decision supersedes ADR-0001 (Brew tea in pots).",
        "This RFC is a replacement for RFC 1.",
        f"- {TO_OLD}: deprecated by this record",
        "ADR-0001 is superseded by this decision.",
        "ADR-0003 (cups), ADR-0001 (superseded by this ADR)",
        f"This supersedes the following:\n\n- {TO_OLD}",
        f"## Supersedes\n\n- {TO_OLD}",
        "This supersedes [the old way][old].\n\n[old]: 0001-pots.md",
        "**Supersedes** `0001-pots.md`.",
        "Ersetzt ADR-0001.",
        "This renders ADR-0001 obsolete.",
        "ADR-0001 is hereby superseded.",
        "Successor to ADR-0001.",
        'This supersedes <a href="0001-pots.md">the pots record</a>.',
        "Diese Entscheidung ersetzt ADR-0001.",
        "Dieses ADR löst ADR-0001 ab.",
        "Cet ADR annule et remplace l'ADR-0001.",
        "Esta decisión sustituye a la ADR-0001.",
        "Esta ADR substitui a ADR-0001.",
        "Questo ADR sostituisce l'ADR-0001.",
        "Dit besluit vervangt ADR-0001.",
        "Ta decyzja zastępuje ADR-0001.",
    ],
    AMENDED: [
        "Supersedes ADR-1 (2).",
        "This narrows what ADR-0001 says about lids.",
        "For lids, this section supersedes RFC 1.",
        "Supersedes: only the lid rule in ADR-0001",
        'Supersedes: ADR-0001, its "A long heading about lids, corks and other stoppers" section alone.',
        "Supersedes ADR-0001's lid rule.",
        "Supersedes ADR-0001 §3.",
        "This partially supersedes ADR-0001.",
        "**Supersedes (in part):** ADR-0001",
        "This supersedes ADR-0001. The rest of it stays in force.",
        "This replaces [the lid rule](0001-pots.md#lids).",
        "This ADR is an amendment to ADR-0001.",
        "This RFC is an addendum to RFC 1.",
        "We amend ADR-0001 to allow corks.",
        "The lid rule of ADR-0001 is replaced by this decision.",
        "ADR-0001 set the lids, and this ADR amends it.",
        "This change relaxes ADR-0001.",
        "Reemplaza parcialmente a ADR-0001.",
        "Ersetzt teilweise ADR-0001.",
        "ADR-0001 is amended as follows:",
        "This record serves as an addendum to\nADR 1: corks are allowed.",
        "This takes priority over ADR-0001.",
        "This supersedes ADR-0001 with the exception of its lid rule.",
        "This supersedes ADR-0001 as the rule for lids.",
        "Diese Entscheidung ersetzt Punkt 2 von ADR-0001.",
        "Ersetzt ADR-0001. Der Rest gilt weiter.",
        "Ersetzt ADR-0001, soweit es Deckel betrifft.",
        "Amende l'ADR-0003 et l'ADR-0001 sur deux points.",
        "Reemplaza al ADR-0001 solo en las tapas.",
    ],
    UNSURE: [
        "The approach of ADR 1 failed. This record takes its place.",
        "We hereby reverse the choice of pots made in ADR-0001.",
        "ADR-0001 chose pots. We no longer do that.",
        "ADR-0001 chose pots and lids. Both are superseded here.",
        "This does not replace ADR-0001, but narrows it.",
        "Lids can crack — ADR-0001 is superseded on that point.",
        "This replaces the kettle (ADR-0001).",
        "Supersedes ADR-0001 (lids and corks).",
        "This proposal will replace ADR-0001.",
        "Pots were the rule (ADR-0001). Now overridden.",
        "This is an exception to ADR-0001.",
        "This supersedes ADR-0001 (TTL).",
        "This decision cancels ADR-0001.",
        "We chose an urn in favour of ADR-0001.",
        "ADR-0001 introduced lids, but they were dropped.",
        "Unlike ADR-0001, we now allow corks.",
        "Where this record and ADR-0001 disagree, this record wins.",
        "Die Deckelregel aus ADR-0001 gilt nicht mehr.",
        "La regla de tapas del ADR-0001 ya no aplica.",
        "## Superseded decisions\n\n| Record | Why |\n|---|---|\n| ADR-0001 | Queues |",
        "ADR-0001 の蓋の規則を変更する。",
        "本决定取代 ADR-0001 的壶盖规则。",
    ],
    UNTOUCHED: [
        "```\n!!! note\n\n    This supersedes ADR-0001.\n```",
        "Supersedes nothing; builds on ADR-0001.",
        "This does not amend ADR-0001.",
        "This neither supersedes nor amends ADR-0001.",
        "The urn replaces the kettle (see ADR-0001).",
        "A later record may supersede ADR-0001.",
        "If queues grow, we should replace ADR-0001.",
        "This supersedes PR #1.",
        "Does this supersede ADR-0001?",
        "This is not a replacement for ADR-0001.",
        "This was previously ADR 0001; it was renumbered in May.",
        "Updates are handled by the job from ADR-0001.",
        "ADR-0001 relaxed the rule on mugs.",
        "ADR-0001 replaced mugs with pots.",
        "ADR-0001 established pots, originally for green tea.",
        "Mugs had a rule, which ADR-0001 relaxed.",
        "- ADR-0001: the pot replaces the kettle",
        "As ADR-0001 says, old lids are replaced every year.",
        "Refines ADR-0003 and reinforces ADR-0001.",
        "Diese Entscheidung ersetzt ADR-0001 also nicht.",
        "Cette décision ne remplace pas l'ADR-0001.",
        "Esta ADR não substitui a ADR-0001.",
        "This supersedes [#1](https://example.org/o/r/pull/1).",
        "```\nSupersedes ADR-0001.\n```",
        "    Supersedes ADR-0001.",
        "<!-- Supersedes ADR-0001. -->",
        "~~Supersedes ADR-0001.~~",
        'Write "Supersedes ADR-0001" at the top.',
        "A header looks like:\n\n> Supersedes ADR-0001.",
        "This replaces `migrations/001-pots.sql`.",
        "Related: issue 7 (this change), ADR-0001 (pots), ADR-0003 (replaces mugs)",
        "Cups are in ADR-0003 (which retired mugs), and pots in ADR-0001.",
    ],
}


@pytest.mark.parametrize(("body", "expected"), cases(IN_THE_NEW_BODY))
def test_what_the_new_record_says_in_its_body(box, body, expected):
    assert fate(box, new={"body": body}) == expected


IN_THE_NEW_HEADER = {
    REPLACED: [
        {"top": "## Summary\n\nReplace ADR-0001."},
        {"top": "| Supersedes | ADR-0001 |\n|---|---|"},
        {"front": "obsoletes: 1"},
    ],
    AMENDED: [
        {"top": "Amends: ADR-0001"},
        {"top": "- **Updates:** ADR-0001"},
        {"front": "revises: [1]"},
        {"front": "supersedes-section-of: 1"},
        {"front": "partiallySupersedes: [ADR-0001]"},
        {"status": f"Accepted\n\nAmends {TO_OLD}"},
        {"front": "supersedes: [1]", "status": f"Accepted\n\nSupersedes:\n\n- The lid parts of {TO_OLD}"},
    ],
    UNTOUCHED: [
        {"status": "Proposed", "body": "Supersedes ADR-0001."},
        {"status": "Rejected", "body": "This narrows ADR-0001."},
        {"status": "Proposed", "body": "We reverse ADR-0001."},
        {"top": "Supersedes: none. Related: ADR-0001"},
    ],
}


@pytest.mark.parametrize(("new", "expected"), cases(IN_THE_NEW_HEADER))
def test_what_the_new_record_says_at_its_top(box, new, expected):
    assert fate(box, new=new) == expected


IN_THE_OLD_RECORD = {
    REPLACED: [
        {"front": f"status: superseded by {TO_NEW} (earlier: trimmed)"},
        {"front": "supersededBy: ADR-0002"},
        {"top": "## This proposal was accepted once, then dropped\n\nPut briefly, it was superseded by RFC 2."},
        {"top": f"> **Warning**\n> This ADR has been superseded by {TO_NEW}."},
        {"status": "Rejected", "body": "## Changelog\n\n- May: turned down in favour of ADR 2"},
        {"status": "Withdrawn", "top": f"LATER NOTE: we gave this up. See {TO_NEW}."},
        {"status": "Withdrawn", "top": f"Overridden by\n{TO_NEW}."},
        {"status": "Superseded by [ADR002](0002-old-name.md)"},
        {"status": "Superseded by [the urn](0002-urn.html)"},
        {"status": "Superseded by ADR-0002. Cups came in ADR-0003."},
        {"status": "~~Accepted~~ Superseded by ADR-0002"},
        {"status": "Ersetzt durch ADR-0002"},
        {"status": "Remplacée par ADR-0002"},
        {"status": "ADR-0002 により置換"},
        {"status": "已被 ADR-0002 取代"},
        {"body": "ADR-0002 supersedes this record."},
        {"status": "Obsolete since ADR-0002"},
        {"status": "Subsumed by ADR-0002"},
        {"status": "Superseded by\nADR-0002: Brew tea in an urn"},
        {"status": "Superseded by [ADR 9](https://example.org/o/r/blob/main/adr/0009-urn.md)"},
        {"status": "Durch ADR-0002 ersetzt"},
        {"status": "Supersédé par ADR-0002"},
        {"status": "Superada por ADR-0002"},
        {"front": "status: superseded\nsuccessor: 0002-urn.md"},
        {"status": "Deprecated", "body": "| Version | Note |\n|---|---|\n| 3 | Deprecate in favor of ADR-2 |"},
        {"top": "> **DEPRECATED** - see ADR-0002"},
        {"top": "> This ADR is outdated. See ADR-0002."},
        {"top": "> [!WARNING]\n> This decision is outdated. Read ADR-0002."},
        {"top": '!!! warning "Superseded"\n\n    See ADR-0002.'},
        {"top": "!!! note\n\n    This ADR has been superseded by ADR-0002."},
        {"top": '??? danger "Superseded by ADR-0002"\n\n    Do not follow it.'},
        {"top": '<div class="warning">Superseded by <a href="0002-urn.md">the urn</a></div>'},
        {"top": "> Dieses ADR wurde durch ADR-0002 ersetzt."},
        {"top": "Este ADR queda reemplazado por `0002`."},
    ],
    AMENDED: [
        {"status": "Accepted — steps 1-2 superseded by ADR-0002; the other steps hold."},
        {"status": "Accepted (choice B superseded by ADR-0002)"},
        {"status": "Accepted, amended by ADR-0002"},
        {"status": "Accepted\n\nRefined by: ADR-0002"},
        {"status": "Partially superseded by ADR-0002"},
        {"status": "Superseded in part by ADR-0002"},
        {"status": "Superseded by ADR-0002 (lids only)"},
        {"status": "Accepted. Superseded by ADR-0002 for lids."},
        {"status": "Angenommen, teilweise ersetzt durch ADR-0002"},
        {"front": f"status: superseded-in-part by {TO_NEW}"},
        {"front": f"status: amended-in-part by {TO_NEW}"},
        {"top": "> Section 3 is superseded by ADR-0002."},
        {"body": "> Amended by ADR-0002: corks are allowed."},
        {"body": "Amendment (2024-05-01, ADR-0002): corks are allowed."},
        {"body": "ADR-0002 supersedes the original lid rule."},
        {"status": "Accepted; §2 replaced by ADR-0002"},
        {"status": "Accepted; 2 and 3 superseded by ADR-0002"},
        {"status": "Accepted, superseded by ADR-0002 (§2)"},
        {"status": "Accepted (amended 2021-03-01, see ADR-0002)"},
        {"status": "Superseded for lids by ADR-0002"},
        {"status": "Partly superseded (ADR-0002)"},
        {"status": "Ersetzt durch ADR-0002 (nur Deckel)"},
        {"status": "Ersetzt durch ADR-0002; der Rest gilt weiter"},
        {"status": "Accepted\n\nGeändert durch:\n\n- ADR-0002"},
        {"status": "Remplacé en partie par l'ADR-0002"},
        {"status": "En vigueur, amendé par ADR-0002"},
        {"status": "Superada parcialmente por ADR-0002"},
        {"status": "Delvis ersatt av ADR-0002"},
        {"status": "Частично заменено ADR-0002"},
    ],
    UNSURE: [
        {"body": "Update 2024-05-01: corks are allowed, see ADR-0002."},
        {"body": "> Corks are allowed since ADR-0002."},
        {"body": "Lids are tin. Superseded by ADR-0002."},
        {"body": "ADR-0002 later brought corks."},
        {"status": "Accepted, extended by ADR-0002"},
        {"status": "Accepted\n\nDeprecated mugs are listed in ADR-0002."},
    ],
    UNTOUCHED: [
        {"status": "Accepted\n\nNote that the lid was later\nreplaced with a cork."},
        {"status": "Accepted\n\nThe strainer that is described in\nthis ADR was replaced by a filter bag."},
        {"status": "Accepted. It will be superseded by ADR-0002."},
        {"status": "Accepted, and not superseded by ADR-0002"},
        {"body": "> 2024-05-01: the file moved with ADR-0002, and the decision stands."},
        {"body": "Urns are left to ADR-0002."},
        {"body": "> Urns are covered by ADR-0002."},
        {"status": "Accepted\n\nRelates to:\n\n- [The urn](0002-urn.md)"},
        {"status": "Angenommen, nicht ersetzt durch ADR-0002"},
        {"status": "Accepté, sera remplacé par ADR-0002"},
    ],
}


@pytest.mark.parametrize(("old", "expected"), cases(IN_THE_OLD_RECORD))
def test_what_the_old_record_says(box, old, expected):
    assert fate(box, old=old) == expected


def test_a_third_record_settles_nothing(box):
    assert fate(box, third={"body": "ADR-0002 replaces ADR-0001, so we assume an urn here."}) == UNTOUCHED


def test_a_partial_replacement_on_one_side_keeps_the_record(box):
    assert fate(box, old={"status": "Accepted, amended by ADR-0002"}, new={"top": "Supersedes: ADR-0001"}) == AMENDED


def test_an_ended_record_confirms_the_claim_of_a_draft(box):
    assert fate(box, old={"status": "Superseded"}, new={"status": "Draft", "top": "Supersedes: ADR-1"}) == REPLACED


def test_the_numbers_of_two_series_say_nothing_about_their_order(box):
    lids = "adr/lids/0001-corks.md"
    box.write({NEW: record("Urn"), lids: record("Corks", body="We reverse [that choice](../0002-urn.md).")})
    assert [sign.new for sign in KnowledgeBase(Project(box.root)).amendments.signs[NEW]] == [lids]


def test_what_is_cached_of_a_record_follows_the_file_and_the_settings(box):
    def role_after(files):
        box.write(files)
        time.sleep(0.1)  # a file that has only just changed is not cached
        [first], [again] = (box.json("owner", OLD)["sources"] for _ in range(2))
        assert first == again
        return first["path"], first["role"]

    assert role_after({OLD: record("Pots"), NEW: record("Urn")}) == (OLD, "canonical")
    assert role_after({NEW: record("Urn", body="Supersedes ADR-0001.")}) == (NEW, "canonical")
    assert role_after({"sayso.toml": 'decisions.statuses.proposed = ["accepted"]'}) == (OLD, "draft")


def test_a_list_of_the_series_raises_no_doubt(box):
    box.write({OLD: record("Pots"), "adr/contents.md": page("Contents", "- ADR-0001 (revised in May)")})
    assert KnowledgeBase(Project(box.root)).amendments.signs == {}


def test_a_remark_on_a_replaced_record_raises_no_doubt(box):
    third = record("Cups", body="Pots (ADR-0001, deprecated) had no cups.")
    box.write({OLD: record("Pots", status="Superseded by ADR-0002"), NEW: record("Urn"), THIRD: third})
    assert KnowledgeBase(Project(box.root)).amendments.signs == {}


def test_a_stale_link_does_not_lead_a_record_to_itself(box):
    again = "adr/0007-pots.md"
    box.write({OLD: record("Pots", status="Superseded by [ADR 4](0004-pots.md)"), again: record("Pots again")})
    assert KnowledgeBase(Project(box.root)).succession.successors == {OLD: [again]}


def test_owner_says_that_a_sign_may_be_a_change(box):
    box.write({OLD: record("Pots"), NEW: record("Urn", body="We reverse ADR-0001.")})
    assert f"  unsure     may be changed by {NEW} (from {NEW}:17)" in box.run("owner", OLD).stdout


def test_a_guide_makes_no_claims(box):
    box.write({OLD: record("Pots"), "guide.md": page("Guide", f"This replaces [the record]({OLD}).")})
    assert KnowledgeBase(Project(box.root)).roles[OLD] == "canonical"


def test_a_record_as_windows_saves_it(box):
    new = record("Urn", body="Text.\nSupersedes ADR-0001.", front="date: 2024-05-01")
    box.write({OLD: record("Pots"), NEW: ("\ufeff" + new.replace("\n", "\r\n")).encode()})
    [supersession] = KnowledgeBase(Project(box.root)).succession.effective
    assert (supersession.old, supersession.claim.line) == (OLD, new.split("\n").index("Supersedes ADR-0001.") + 1)


@pytest.mark.parametrize(
    ("text", "role"),
    [
        (page("T", status="採用"), "canonical"),
        (page("T", status="不採用"), "historical"),
        (page("T", "- **Status:** Angenommen"), "canonical"),
        (page("T", "## Estado\n\nPropuesta"), "draft"),
        (page("T", "**Statut** : Rejetée"), "historical"),
        (page("T", "状态\N{FULLWIDTH COLON}已接受"), "canonical"),
        (page("T", "Статус: принято"), "canonical"),
        (page("T", "## 상태\n\n승인됨"), "canonical"),
        (page("T", status="{ accepted }"), "canonical"),
        (page("T", status="Pending review"), "draft"),
        (page("T", status="Suspended"), "draft"),
        (page("T", "Status: {Deprecated|Proposed|Accepted}"), "reference"),
        (page("T", "Status: Accepted, with one change (leaf → bag)"), "canonical"),
        (page("T", "## Part\n\nText.\n\n" * 7 + "## Status\n\nRejected"), "historical"),
        (page("T", "This RFC was withdrawn in 2021.", status="accepted"), "historical"),
        (page("T", "This RFC was withdrawn in part.", status="accepted"), "canonical"),
        (page("T", "The old API is deprecated.", status="accepted"), "canonical"),
        ("---\ntitle: Pots: why\nstatus: accepted\n---\n", "canonical"),
        ("---\ntitle: Pots: why\nstatus: accepted\nrole: draft\n---\n", "unknown"),
    ],
)
def test_statuses(box, text, role):
    assert KnowledgeBase(Project(box.write({OLD: text}).root)).roles[OLD] == role


def test_invalid_front_matter_is_reported_although_its_status_is_read(box):
    box.write({"sayso.toml": 'kb = ["adr"]', OLD: "---\ntitle: Pots: why\nstatus: rejected\n---\n"})
    [finding] = box.json("check", code=1)["findings"]
    assert "front matter cannot be read" in finding["message"]


@pytest.mark.parametrize(
    ("body", "is_sign"),
    [
        ("| Rule | Finds |\n|---|---|\n| `pin/` | [Pins](pins.md) that no longer match the code |", False),
        ("[A pin](pins.md#names) is broken, or a file that parsed no longer does.", False),
        ("[Pins](pins.md) has a rule that no longer applies.", True),
        ("Note that [the rule on pins](pins.md) no longer fits.", True),
        ("We leave out the parts of [Pins](pins.md) that no longer fit.", True),
    ],
)
def test_a_kind_of_thing_in_a_manual_is_no_sign(box, body, is_sign):
    box.write({"adr/pins.md": record("Pins"), "adr/rules.md": record("Rules", body=body)})
    assert ("adr/pins.md" in KnowledgeBase(Project(box.root)).amendments.signs) == is_sign
