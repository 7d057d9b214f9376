"""What the site says of a document that it does not publish."""

from tests.publish.site.test_notices import RECORDS, exported
from tests.support.documents import page


def test_an_unpublished_document_is_named_by_its_path_alone(box):
    body = "Status: Accepted\n\nSupersedes: [x](../kb/0003-rollout.md)\n\n## Why\n\n"
    body += "Unlike [ADR 1](../kb/adr/0001-queue.md), zebras now retry."
    read = exported(box, RECORDS | {"private/0009-plan.md": page("Zebra takeover", body)})
    assert "[private/0009-plan.md](" in read("adr/0001-queue.md")
    assert [file.name for file in (box.root / "out").rglob("*.*") if "zebra" in file.read_text().lower()] == []


def test_namesakes_whose_paths_have_the_same_words_are_named_by_their_places(box):
    namesakes = {f"kb/{name}.md": page("Protocol", role="reference") for name in ("v-1-2", "v-2-1")}
    listed = exported(box, RECORDS | namesakes)("llms.txt")
    assert "[Protocol (v-1-2.md)]" in listed
    assert "[Protocol (v-2-1.md)]" in listed
