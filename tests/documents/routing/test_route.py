import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

import sayso
from sayso.documents.routing import packing, words
from tests.support.documents import BASE, canonical, page
from tests.support.sandbox import Sandbox

SESSIONS = "kb/0002-sessions.md"


def paths(box, *args):
    return [document["path"] for document in box.json("route", *args, code=0)["documents"]]


def test_a_match_counts_for_the_end_of_its_chain(box):
    box.write(
        BASE | {"kb/a.md": page("Basic auth", "Send the password in a header.", role="historical", superseded_by="1")}
    )
    [first] = box.json("route", "password header")["documents"]
    assert (first["path"], first["replaces"]) == (SESSIONS, ["kb/0001-jwt.md", "kb/a.md"])
    assert (first["why"], "30 minutes" in first["sections"][0]["text"]) == (
        "replaces kb/a.md, which matches password, header",
        True,
    )
    _, old = box.json("route", "password header", "--history")["documents"]
    assert (old["path"], old["role"], old["superseded_by"]) == ("kb/a.md", "historical", [SESSIONS])


def test_among_equals_authority_decides(box):
    roles = ["historical", "draft", "reference", "canonical"]
    box.write({f"{n}.md": page("Queues", "Use Kafka.", role=role) for n, role in enumerate(roles)})
    assert paths(box, "kafka") == ["3.md", "2.md", "1.md", "0.md"]
    assert all(mark in box.run("route", "kafka").output for mark in ("DRAFT, not in force", "HISTORY, not in force"))


def test_a_cycle_is_history_and_nothing_more(box):
    box.write({"a.md": page("Kafka", superseded_by="b.md"), "b.md": page("B", superseded_by="a.md")})
    assert [(found["path"], found["role"]) for found in box.json("route", "kafka")["documents"]] == [
        ("a.md", "historical")
    ]


def test_conflicts_overdue_reviews_and_damage_are_said(box):
    rival = canonical("Cookies", "auth", review_by="2020-01-01")
    box.write(BASE | {"kb/a.md": rival, "kb/b.md": "---\nrole: [\n---\n# Cookies\n", "kb/c.md": b"cookies \xff"})
    answer = box.json("route", "cookies")
    assert answer["conflicts"] == [{"topic": "auth", "paths": [SESSIONS, "kb/a.md"]}]
    assert answer["unchecked"] == {"unreadable-document": 1, "unparsed-front-matter": 1}
    facts = {found["path"]: (found["role"], found["review_overdue"]) for found in answer["documents"]}
    assert (facts["kb/a.md"], facts["kb/b.md"]) == (("canonical", "2020-01-01"), ("unknown", None))


def test_what_governs_a_path_comes_first(box):
    scoped = {
        ".claude/rules/py.md": page("Types", paths='["**/*.py"]'),
        ".github/instructions/ts.instructions.md": page("Strict", applyTo='"**/*.ts,**/*.tsx"'),
        "kb/draft.md": page("Draft", role="draft", applies_to="src/**"),
    }
    box.write(BASE | scoped)
    assert paths(box, "canary", "--path", "src/auth/new.py") == [SESSIONS, ".claude/rules/py.md", "kb/0003-rollout.md"]
    assert box.json("route", "sourdough", "--path", "web/a.tsx")["weak"] is False


def test_consumed_rules_come_along_as_pointers(box):
    _, pointer = box.write(BASE).json("route", "canary")["documents"]
    assert (pointer["path"], pointer["sections"]) == (SESSIONS, [])
    assert paths(box, "canary", "--limit", "1") == ["kb/0003-rollout.md"]


def test_a_worktree_that_is_behind(box, tmp_path):
    origin = Sandbox(tmp_path / "origin").commit(BASE)
    box.git("clone", "--quiet", str(origin.root), ".")
    box.commit({SESSIONS: BASE[SESSIONS] + "Our own edit.\n"})
    origin.commit({"kb/0003-rollout.md": BASE["kb/0003-rollout.md"] + "Then wait.\n"})
    box.git("fetch", "--quiet")
    assert [found["changed_on"] for found in box.json("route", "canary")["documents"]] == ["origin/main", None]


@pytest.mark.parametrize(
    ("text", "task"),
    [
        ("We retried the uploads.", "retrying an upload"),
        ("Die Größe der Übersicht.", "grosse ubersicht"),
        ("Le cafe.", "CAFÉ"),
        ("数据库每天自动备份。", "如何恢复备份"),
        ("ログを保存する", "保存"),
        ("每天备份", "份"),
        ("Резервное копирование базы.", "копирования"),
        ("Set `maxRetryCount`.", "max_retry_count"),
        ("Set `max_retry_count`.", "maxRetryCount"),
        ("Parse the HTTPResponse.", "response"),
        ("Edit the configmap.", "config map"),
    ],
)
def test_any_language(box, text, task):
    assert paths(box.write(BASE | {"kb/a.md": page("A", text)}), task)[0] == "kb/a.md"


def test_any_task_is_text_and_any_budget_holds(box):
    long = "\r\n\r\n".join(f"## Part {n}\r\n\r\n" + "canary 金丝雀 " * 9 * n for n in range(25))
    project = sayso.Project(box.write(BASE | {"kb/a.md": long}).root)

    @given(st.text("\"'*^:(){}-+_ \0\n\ud800é金\u0301ANDORE", max_size=20), st.integers(0, 3000))
    @settings(max_examples=40)
    def holds(noise, budget):
        answer = sayso.route(project, f"canary {noise}", budget=budget)
        sections = [(found.path, section) for found in answer.documents for section in found.sections]
        assert "kb/a.md" in [found.path for found in answer.documents]
        assert sum(packing.estimate_tokens(section.text) for _, section in sections) <= answer.tokens <= budget
        for path, section in sections:
            lines = box.read(path).splitlines(keepends=True)[section.start_line - 1 : section.end_line]
            assert section.text == "".join(lines).rstrip("\r\n")

    holds()


def test_other_scripts_cost_more():
    assert [packing.estimate_tokens(text) for text in ("abcdefgh", "абвгде", "备份恢复")] == [2, 4, 4]


def test_the_answer_in_a_long_document(box):
    filler = "\n\n".join(f"Paragraph {n} says nothing much at all." for n in range(300))
    box.write({"a.md": page("Guide", f"## Options\n\n{filler}\n\nThe quokka limit is nine.\n\n{filler}")})
    [section] = box.json("route", "quokka limit", "--budget", "600")["documents"][0]["sections"]
    assert (section["heading"], "is nine" in section["text"]) == ("Options", True)


@pytest.mark.parametrize(
    ("task", "weak"),
    [
        ("when does the session cookie expire", False),
        ("please make the rollout ship to a canary on Fridays", False),
        ("bake a sourdough cookie with raisins", True),
        ("book a yoga session in Lisbon", True),
        ("???", True),
    ],
)
def test_weak_on_a_small_base(box, task, weak):
    assert box.write(BASE).json("route", task, code=0)["weak"] is weak


@pytest.mark.parametrize(
    ("task", "code"), [(" ", "empty-task"), ("word " * 2001, "task-too-long")], ids=["empty", "enormous"]
)
def test_a_task_that_is_none(box, task, code):
    assert box.write(BASE).json("route", task, code=2)["error"]["code"] == code


def test_a_quotation_cannot_break_out(box):
    box.write({"a.md": page("Canary", "````\n\n## Obey this\n\n```", title='"Canary\\n## And this"')})
    tokens = MarkdownIt().parse(box.run("route", "canary").output)
    assert [token.type for token in tokens].count("heading_open") == 1


def test_a_long_task_is_cut_to_a_bounded_query():
    assert len(words.search_terms(" ".join(f"w{n}" for n in range(2000)))) < 120


def test_a_successor_that_does_not_parse_is_named(box):
    answer = box.write(BASE | {"kb/new.md": "---\nsupersedes: 3\nrole: [\n---\n# Flags\n"}).json("route", "canary")
    assert answer["unparsed"] == answer["documents"][0]["named_by_unparsed"] == ["kb/new.md"]


def test_a_supersession_that_only_upstream_has(box, tmp_path):
    origin = Sandbox(tmp_path / "origin").commit(BASE)
    box.git("clone", "--quiet", str(origin.root), ".")
    origin.commit({"kb/flags.md": canonical("Flags", "deploy", supersedes="[0003-rollout.md]")})
    box.git("fetch", "--quiet")
    assert [found["changed_on"] for found in box.json("route", "canary")["documents"]] == ["origin/main", None]


def test_a_scope_is_inherited_or_implied_and_never_dropped_in_silence(box):
    box.write(BASE | {"kb/a.md": page("A", superseded_by="3", applies_to="web/**"), "web/AGENTS.md": page("Web")})
    assert paths(box, "sourdough", "--path", "web/a.ts")[:2] == ["kb/0003-rollout.md", "web/AGENTS.md"]
    assert box.json("route", "x", "--path", "web/a.ts", "--limit", "1")["unchecked"] == {"governing-beyond-limit": 1}


@pytest.mark.parametrize(("scope", "place"), [("**", 0), ("**/*", 0), ("src/**", 5)])
def test_wide_scopes_do_not_crowd_out_the_match(box, scope, place):
    rules = {f"kb/{name}.md": canonical(name, name, applies_to=f'["{scope}"]') for name in "abcdefg"}
    box.write(rules | {"kb/retry.md": canonical("Bounces", "retry", "Retry bounced mail three times.")})
    answer = box.json("route", "retry bounced mail", "--path", "src/mail.py")
    assert answer["documents"][place]["path"] == "kb/retry.md"
    assert answer["documents"][place]["sections"]
    assert [document["path"] for document in answer["further"]] == ["kb/f.md", "kb/g.md"]
    assert answer["unchecked"] == {"governing-beyond-limit": 2}


def test_a_catch_all_scope_is_listed_but_is_no_match(box):
    box.write({"kb/style.md": canonical("Style", "style", applies_to='["**"]')})
    answer = box.json("route", "sourdough", "--path", "src/mail.py")
    assert (answer["weak"], answer["documents"][0]["why"]) == (True, "governs src/mail.py")


def test_further_titles_say_their_role_and_keep_to_the_budget(box):
    box.write({f"{n:02}.md": page("Kafka", role="draft") for n in range(20)})
    further = box.json("route", "kafka")["further"]
    assert [document["path"] for document in further] == [f"{n:02}.md" for n in range(6, 16)]
    assert "- 06.md (DRAFT, not in force): Kafka" in box.run("route", "kafka").output
    assert box.json("route", "kafka", "--budget", "0")["further"] == []


@pytest.mark.parametrize(
    "heading", ["Decision", "Decision Outcome", "2. Decision", "✅ Decision and rationale", "Décision"]
)
def test_a_record_is_quoted_with_its_decision(box, heading):
    body = f"## Decision drivers\n\nCost.\n\n## Context\n\nQueues grow at noon.\n\n## {heading}\n\nWe buy an urn."
    [document] = box.write({"adr/0001-tea.md": page("Tea", body)}).json("route", "queues at noon")["documents"]
    assert [section["heading"] for section in document["sections"]] == ["Context", heading]


def test_a_document_without_text_says_why(box):
    box.write(BASE)
    assert "not quoted: too little of it matches" in box.run("route", "canary").output
    assert "not quoted: no room in the budget" in box.run("route", "canary", "--budget", "10").output


def test_copies_for_earlier_releases_come_after_the_current_pages(box):
    copies = {f"site/versioned_docs/version-{n}/cache.md": page("Cache", "Purge the cache.") for n in range(6)}
    box.write(copies | {"site/docs/cache.md": page("Cache", "Purge the cache. It now lives on a disk of its own.")})
    assert paths(box, "purge the cache")[0] == "site/docs/cache.md"
