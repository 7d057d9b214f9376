"""After `sayso adopt`, no advice leads back to it in vain."""

from tests.support.documents import page


def test_adopt_is_advised_only_where_it_can_give_a_role(box):
    box.write(
        {
            "sayso.toml": 'kb = ["adr"]\n',
            "adr/0001-v1-logs.md": page("Logs", "Status: Rejected"),
            "adr/0001-v2-logs.md": page("Structured logs", "Status: Accepted"),
            "adr/0002-notes.md": page("Notes"),
        }
    )
    assert "sayso adopt" in box.run("check", "adr/0001-v2-logs.md").output
    assert "sayso adopt adr" in box.run("init", "--dry-run").output

    assert "same number" not in box.run("adopt", "adr", "--owner", "team").output
    for advice in (box.run("check").output, box.run("init").output):
        assert "no role" in advice
        assert "sayso adopt" not in advice
