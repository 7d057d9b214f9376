"""What the published Markdown and `llms.txt` say against a document."""

import re
from html import unescape

from tests.support.documents import BASE, canonical, page

RECORDS = {
    "kb/adr/0001-queue.md": page("1. One queue", "Status: Accepted"),
    "kb/adr/0002-retries.md": page("2. Retries", "Status: Accepted\n\nAmends: [ADR 1](0001-queue.md)"),
}


def exported(box, files):
    box.write(BASE | files).run("export", "out")

    def read(place):
        return unescape(re.sub(r"</?(?:span|code)[^>]*>", "", box.read(f"out/{place}")))

    return read


def test_an_amended_record_and_its_amendment_name_each_other(box):
    read = exported(box, RECORDS)
    assert "with:**\n\n[2. Retries](0002-retries.md) (read on line 5 of 0002-retries.md)" in read("adr/0001-queue.md")
    assert "**Amends** [1. One queue (Amended)](0001-queue.md)" in read("adr/0002-retries.md")
    assert "(adr/0001-queue.md): AMENDED by [2. Retries](adr/0002-retries.md)" in read("llms.txt")
    assert "(adr/0002-retries.md): Amends [1. One queue](adr/0001-queue.md)" in read("llms.txt")


def test_only_an_inferred_role_says_where_it_was_read(box):
    read = exported(box, RECORDS)
    assert "**Inferred from** “Accepted”, on line 3 of the source" in read("adr/0002-retries.md")
    assert "Inferred" not in read("0002-sessions.md")
    assert read("llms.txt").count("Role inferred from line 3") == 2


def test_llms_txt_names_no_amendment_that_is_history(box):
    later = page("3. No retries", "Status: Accepted\n\nSupersedes: [ADR 2](0002-retries.md)")
    listing = exported(box, RECORDS | {"kb/adr/0003-none.md": later})("llms.txt")
    assert "AMENDED by 1 document not in force" in listing
    assert "0002-retries" not in listing


def test_a_sign_is_shown_as_a_sign(box):
    later = page("2. Retries", "Status: Accepted\n\n## Context\n\nUnlike [ADR 1](0001-queue.md), jobs now retry.")
    read = exported(box, RECORDS | {"kb/adr/0002-retries.md": later})
    assert "this page may have been changed" in read("adr/0001-queue.md")
    assert "“Unlike ADR 1, jobs now retry.” (line 7 of 0002-retries.md)" in read("adr/0001-queue.md")
    assert "[Amended]" not in read("adr/0001-queue.md")
    assert "MAY BE CHANGED by [2. Retries]" in read("llms.txt")


def test_a_contested_or_overdue_page_is_not_plainly_canonical(box):
    read = exported(
        box, {"kb/a.md": canonical("A", "[auth]"), "kb/b.md": canonical("B", "[b]", review_by="2001-01-01")}
    )
    assert "**Role** canonical contested" in read("0002-sessions.md")
    assert "auth: also claimed by [A](a.md)" in read("0002-sessions.md")
    assert "**Relies on** [Server-side sessions](0002-sessions.md), [A](a.md)" in read("0003-rollout.md")
    assert "**Role** canonical review overdue" in read("b.md")
    assert "CONTESTED by [A](a.md)" in read("llms.txt")
    assert "Review overdue since 2001-01-01" in read("llms.txt")


def test_a_replaced_page_no_longer_declares_itself_canonical(box):
    read = exported(box, {"kb/0001-jwt.md": canonical("JWT", "[jwt]", status="accepted")})
    assert re.findall("^(?:role|status): (.*)", read("0001-jwt.md"), re.MULTILINE) == ["historical", "historical"]


def test_a_page_whose_front_matter_is_broken_says_so(box):
    read = exported(box, {"kb/a.md": "---\nrole: [\n---\n\n# A\n"})
    assert "It is not known whether this page holds" in read("a.md")
    assert "[Unreadable] A" in read("a.md")


def test_a_missing_contact_is_said(box):
    read = exported(box, {"kb/owners/platform.md": page("Platform", role="owner")})
    assert "**Contact** no contact is given" in read("owners/platform.md")
    assert "no contact is given" in read("0002-sessions.md")


def test_records_of_one_title_are_told_apart(box):
    versions = {
        "kb/std-7-v1-lids.md": page("Lids", role="historical"),
        "kb/std-7-v2-lids.md": canonical("Lids", "[lids]", supersedes="[std-7-v1-lids.md]"),
    }
    read = exported(box, versions)
    assert "The current decision is **[Lids (v2)](std-7-v2-lids.md)**" in read("std-7-v1-lids.md")
    assert ">Lids (v1) (History)</a>" in read("sayso/graph.md")


def test_a_card_repeats_neither_an_owner_nor_a_title(box):
    owner = page("@acme/docs", role="owner", contact='"@acme/docs"')
    lids = page("7. Tin lids", role="canonical", owner="docs", topics="[tin-lids]")
    read = exported(box, {"kb/owners/docs.md": owner, "kb/a.md": lids})
    assert "**Owner** [@acme/docs](owners/docs.md)\n" in read("a.md")
    assert ">7. Tin lids</a>" in read("sayso/graph.md")


def test_an_amendment_that_was_replaced_leads_on_to_what_holds(box):
    files = {
        "kb/base.md": page("Base", role="canonical", owner="platform", topics="[base]", amended_by="[first.md]"),
        "kb/first.md": page("First", role="historical", superseded_by="second.md"),
        "kb/second.md": page("Second", role="canonical", owner="platform", topics="[second]"),
    }
    read = exported(box, files)
    assert "**[Second](second.md)** holds in its place" in read("base.md")
    assert "See [Second](second.md)" in read("base.md")
    assert "An amendment was REPLACED by [Second](second.md)" in read("llms.txt")


def test_the_card_names_each_handle_of_an_owner_once(box):
    read = exported(box, {"CODEOWNERS": "* @ada @bob\n", "kb/notes.md": page("Notes", role="reference")})
    assert "**Owner** @ada · @bob\n" in read("notes.md")
