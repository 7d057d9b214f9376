"""The work list of the health page, as `sayso export` writes it."""

import re
from html import unescape

from tests.support.documents import BASE, CONSUMER, canonical, page


def exported(box, name="health", *options):
    done = box.run("export", "../out", *options)
    assert "Wrote" in done.output, done.output
    return (box.root.parent / f"out/sayso/{name}.md").read_text()


def plain(markdown):
    return unescape(re.sub(r"<[^>]*>", "", markdown))


def tasks(box):
    """Return the level and kind of each task, and the title of its document."""
    return re.findall(r"^\| ((?:Error|Warning|Note) [\w ]+) \| \[([^]]+)", plain(exported(box)), re.MULTILINE)


def test_work_is_by_owner_and_worst_first(box):
    box.commit(
        BASE
        | {
            "kb/owners/web.md": page("Web", role="owner"),
            "kb/a.md": canonical("Late", "[a]", review_by="2021-01-01"),
            "kb/b.md": canonical("Later", "[b]", review_by="2020-01-01"),
            "kb/c.md": canonical("Broken", "[c]", "See [this](gone.md).", owner="web"),
            "kb/d.md": page("Stray", role="reference"),
            "kb/index.md": page("Home", role="reference"),
        }
    )
    assert tasks(box) == [
        ("Error Link", "Broken"),
        ("Note No contact", "Web"),
        ("Warning Overdue", "Later"),
        ("Warning Overdue", "Late"),
        ("Note Unowned", "Stray"),
    ]
    health = exported(box, "health", "--repo-url", "https://example.org/a/b")
    assert "**5 tasks** in 5 of 10 documents" in health
    assert "[line 9](https://example.org/a/b/blob/HEAD/kb/c.md?plain=1#L9)" in health
    assert "No contact" in exported(box, "owners")


def test_a_stale_name_comes_with_its_repair_and_without_the_commit_message(box):
    box.commit(BASE | {"src/invoice.py": "TAX = 20\n", "kb/a.md": canonical("A", "[a]", "See `src/invoice.py`.")})
    box.git("mv", "src/invoice.py", "src/bill.py")
    box.git("commit", "--message", 'Hush "hush"')
    assert tasks(box) == [("Warning Stale name", "A")]
    assert "sayso check --fix kb/a.md" in plain(exported(box))
    assert "Hush" not in exported(box)


def test_what_is_not_published_is_not_quoted(box):
    secret = page("Takeover", "## Buy Initech\n\n[Layoffs](layoffs.md)")
    box.commit(
        BASE | {"private/plan.md": secret, "kb/a.md": canonical("A", "[a]", "[x](../private/plan.md#buy-initec)")}
    )
    health = plain(exported(box))
    assert "1 finding in files that are no pages of this site" in health
    assert tasks(box) == [("Error Link", "A")]
    assert not re.search(f"initech|layoffs|takeover|{re.escape(str(box.root))}", health, re.IGNORECASE)


def test_replacements_that_nothing_settles(box):
    box.commit(
        {
            "CODEOWNERS": "* @ada\n",
            "adr/0001-tea.md": page("Tea", "## Status\n\nSuperseded by [9](0009-gone.md)"),
            "adr/0002-milk.md": canonical("Milk", "[milk]", owner="ada"),
            "adr/0003-oats.md": page("Oats", "This decision replaces [milk](0002-milk.md).", status="accepted"),
        }
    )
    assert [title for kind, title in tasks(box) if kind == "Warning Replacement"] == ["Tea (History)", "Oats"]
    assert "sayso supersede adr/0002-milk.md adr/0003-oats.md" in plain(exported(box))


def test_a_consumer_is_behind_a_replaced_source_until_it_is_changed(box):
    box.commit(BASE | {"kb/0004-keys.md": page("Passkeys", role="draft", owner="platform")})
    assert tasks(box) == []
    box.json("supersede", "2", "4", code=0)
    box.commit()
    assert tasks(box) == [("Note Behind its source", "Rollout")]
    box.commit({"kb/0003-rollout.md": canonical("Rollout", "[deploy]", "Use a passkey.", consumes="[auth]")})
    assert tasks(box) == []


def test_a_consumer_is_behind_another_project_whose_text_stays_there(box):
    box.commit(CONSUMER | {"../standards/deploy.md": canonical("Deploy", "[deploy]", "Use a canary.")})
    box.json("consistency", "--accept", code=0)
    assert tasks(box) == []
    box.write({"../standards/deploy.md": canonical("Deploy", "[deploy]", "Use two parrots.")})
    assert tasks(box) == [("Error Behind its source", "Release")]
    assert "parrots" not in exported(box)


def test_no_work_is_no_clean_bill_where_something_was_not_seen(box):
    box.commit(BASE)
    assert "No work was found in 4 documents, within the limits" in exported(box)
    settings = 'kb = ["kb"]\n[rules]\n"stale/path" = "off"\n[sources]\nstandards = { git = "file:///nowhere" }\n'
    box.write(CONSUMER | {"sayso.toml": settings})
    health = plain(exported(box))
    assert "Cannot tell." in health
    assert "switches off stale/path" in health
    assert "Not all that is consumed from standards was compared" in health


def test_a_shallow_clone_is_named(box):
    box.commit(BASE | {"kb/a.md": canonical("A", "[a]", "See `src/auth/gone.py`.")})
    box.commit({"src/more.py": "pass\n"})
    box.write({".git/shallow": box.git("rev-parse", "HEAD") + "\n"})
    health = plain(exported(box))
    assert "Cannot tell." in health
    assert "the clone is shallow" in health


def test_history_never_repeats_that_a_retired_record_is_accepted(box):
    box.write(
        BASE
        | {
            "kb/a.md": page("Lost", role="historical", status="accepted"),
            "kb/b.md": page("Idea", role="draft", supersedes="0003-rollout.md"),
            "kb/c.md": canonical("Expiry", "[expiry]", amends="0002-sessions.md"),
        }
    )
    history = plain(exported(box, "history"))
    assert "accepted" not in history
    assert "It would replace [Rollout]" in history
    assert "| [Server-side sessions (Amended)](../0002-sessions.md) | [Expiry](../c.md) |" in history


def test_no_repair_puts_history_back_in_force_and_the_offered_one_works(box):
    later = "This decision replaces [milk](0002-milk.md)."
    box.commit(
        {
            "CODEOWNERS": "* @ada\n",
            "adr/0002-milk.md": page("Milk", role="canonical"),
            "adr/0003-oats.md": page("Oats", later, status="accepted", superseded_by="0004-soy.md"),
            "adr/0004-soy.md": page("Soy", status="accepted"),
        }
    )
    assert tasks(box) == [("Warning Replacement", "Oats (History)")]
    assert "sayso supersede" not in plain(exported(box))
    assert "amends: 0002-milk.md" in plain(exported(box))
    keys = {"status": "accepted", "superseded_by": "0004-soy.md", "amends": "0002-milk.md"}
    box.write({"adr/0003-oats.md": page("Oats", later, **keys)})
    assert tasks(box) == []
