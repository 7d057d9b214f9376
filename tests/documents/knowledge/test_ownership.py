import pytest

from tests.support.documents import BASE, canonical, page

MORE = {
    "kb/0004-pager.md": canonical("Pager", "[pager]", consumes="Deploy", owner="sre"),
    "kb/0005-login.md": canonical("Login", "[login]", applies_to="src/auth/login.py", consumes="[pager, login]"),
    "kb/old.md": page("Old", role="historical", consumes="auth", topics="[cookies]", superseded_by="1"),
    "kb/owners/sre.md": page("SRE", role="owner", parent="platform"),
}


@pytest.mark.parametrize("subject", ["AUTH", "src/auth", "src/auth/unwritten.py", "kb/old.md", "cookies", "ADR-1"])
def test_every_subject_leads_to_the_source(box, subject):
    [source] = box.write(BASE | MORE).json("owner", subject, code=0)["sources"]
    assert (source["path"], source["owner"], source["contact"]) == ("kb/0002-sessions.md", "platform", "#platform")
    assert source["consumers"] == ["kb/0003-rollout.md", "kb/0004-pager.md", "kb/0005-login.md"]


def test_the_most_specific_glob_comes_first_and_agents_scopes_count(box):
    box.write(BASE | MORE | {".cursor/rules/py.mdc": "---\nglobs: *.py,*.pyi\n---\nUse types.\n"})
    paths = [source["path"] for source in box.json("owner", "src/auth/login.py")["sources"]]
    assert paths == ["kb/0005-login.md", "kb/0002-sessions.md", ".cursor/rules/py.mdc"]


def test_a_contact_is_inherited(box):
    assert "sre (#platform)" in box.write(BASE | MORE).run("owner", "pager").output


def test_no_source(box):
    box.write(BASE | {"CODEOWNERS": "*.txt @ada\n", "a.txt": "a"})
    assert box.json("owner", "deplyo", code=1)["similar_topic"] == "deploy"
    assert box.json("owner", "a.txt", code=1)["code_owners"] == ["@ada"]


def test_a_scope_of_everything_answers_for_paths_only(box):
    box.write(BASE | {"kb/style.md": canonical("Style", "[code/style]", applies_to='["**"]'), "code/a.py": "pass"})
    assert box.json("owner", "deplyo", code=1)["similar_topic"] == "deploy"
    assert box.json("owner", "code/stlye", code=1)["similar_topic"] == "code/style"
    for path in ("code", "code/a.py", "code/Makefile", "lib/unwritten.py"):
        assert [source["path"] for source in box.json("owner", path)["sources"]] == ["kb/style.md"]


def test_a_long_chain(box):
    chain = {f"kb/c/{n}-d.md": page("D", role="historical", supersedes=n - 1) for n in range(11, 1300)}
    box.write(
        BASE
        | chain
        | {"kb/c/10-d.md": page("D", role="historical"), "kb/c/end.md": canonical("E", "e", supersedes=1299)}
    )
    assert box.findings() == []
    assert box.json("owner", "kb/c/10-d.md")["sources"][0]["path"] == "kb/c/end.md"
