"""Where the owners that `adopt`, `init` and `new` make can be reached."""

import pytest

from tests.support.documents import BASE, page

RECORD = {"adr/0001-tea.md": page("Tea", status="accepted")}
PLATFORM = "adr/owners/platform.md"


def contact_in(box, path):
    return box.read(path).partition("contact: ")[2].partition("\n")[0].strip("'\"")


@pytest.mark.parametrize(
    ("codeowners", "options", "contact"),
    [
        ("", ["--owner", "Platform", "--contact", "#platform"], "#platform"),
        ("/src/ @acme/platform @ada\n", ["--owner", "Platform"], "@acme/platform"),
        ("/adr/ @acme/platform @ada\n", [], "@acme/platform @ada"),
        ("/adr/ @acme/platform\n", ["--contact", "#platform"], "@acme/platform #platform"),
        ("/src/ @acme/web\n", ["--owner", "Platform"], ""),
        ("/src/ @acme/platform @other/platform\n", ["--owner", "Platform"], ""),
    ],
)
def test_adopt_finds_a_contact_or_says_that_it_is_missing(box, codeowners, options, contact):
    box.write(RECORD | {"CODEOWNERS": f"# Owners\n{codeowners}"})
    outcome = box.json("adopt", "adr", *options, code=0)
    assert contact_in(box, PLATFORM) == contact
    assert outcome["without_contact"] == ([] if contact else [PLATFORM])
    again = box.json("adopt", "adr", *options, code=0)
    assert again["changed"] == again["undecided"] == []


def test_a_later_adoption_adds_a_contact_and_never_replaces_one(box):
    box.write(RECORD)
    assert f"No contact is known for {PLATFORM}." in box.run("adopt", "adr", "--owner", "Platform").output
    assert "No contact" not in box.run("adopt", "adr", "--contact", "#platform").output
    assert "--contact was not used" in box.run("adopt", "adr", "--contact", "#other").output
    assert contact_in(box, PLATFORM) == "#platform"


def test_a_contact_goes_only_to_the_owner_that_is_named(box):
    box.write(RECORD | {"adr/0002-milk.md": page("Milk", status="accepted", owner="ada")})
    outcome = box.json("adopt", "adr", "--owner", "Platform", "--contact", "#platform", code=0)
    assert outcome["without_contact"] == ["adr/owners/ada.md"]


@pytest.mark.parametrize(
    ("codeowners", "options", "contact"),
    [("* @acme/web", ["--contact", "#help"], "#help"), ("* @acme/web", [], "@acme/web"), ("/src/ @ada", [], "")],
)
def test_init(box, codeowners, options, contact):
    box.write({"CODEOWNERS": codeowners})
    outcome = box.json("init", *options, code=0)
    assert contact_in(box, "kb/owners/maintainers.md") == contact
    assert bool(outcome["without_contact"]) == (not contact)


def test_new(box):
    box.write(BASE | {"CODEOWNERS": "/src/ @acme/billing\n"})
    box.json("new", "--role", "owner", "Billing", code=0)
    assert contact_in(box, "kb/owners/billing.md") == "@acme/billing"
    assert box.json("new", "--role", "owner", "Web")["without_contact"] == ["kb/owners/web.md"]
    assert box.json("new", "--role", "owner", "Infra", "--owner", "platform")["without_contact"] == []
