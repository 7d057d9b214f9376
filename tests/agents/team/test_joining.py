"""Secrets, names, leaving, and shutting someone out."""

import json
import shutil
import textwrap
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest

from sayso.agents.team.secret import Secret
from sayso.base.errors import UsageError
from sayso.leaks.secrets import find_secrets
from tests.support.confined import User, at_a_terminal
from tests.support.partners import clone_of, git_server, join, post, texts, try_to_join

SECRET = Secret(bytes(range(32))).text


@pytest.mark.parametrize(
    "pasted",
    [
        f"  {SECRET}\r\n".encode("utf-8-sig"),
        f"{SECRET}\r\n".encode("utf-16"),
        f"Here it is: \N{LEFT DOUBLE QUOTATION MARK}{SECRET}\N{RIGHT DOUBLE QUOTATION MARK}. See you!".encode(),
        f"```\n{SECRET.upper()}\n```".encode(),
        textwrap.indent(textwrap.fill(SECRET, 30), "> ").encode(),
        SECRET.replace("_", "\\_").encode(),
        f"\x1b[200~{SECRET[:40]}\N{ZERO WIDTH SPACE}{SECRET[40:]}\x1b[201~".encode(),
        json.dumps({"secret": SECRET, "remote": "origin"}).encode(),
        SECRET.rpartition("_")[2].encode(),
    ],
)
def test_the_secret_as_people_paste_it(pasted):
    assert Secret.from_pasted(pasted).text == SECRET


def test_every_slip_in_the_secret_is_noticed_and_not_repeated():
    slips = [SECRET[:at] + ("b" if SECRET[at] == "a" else "a") + SECRET[at + 1 :] for at in range(13, len(SECRET))]
    for pasted in [*slips, SECRET[:-1], "", SECRET.replace("_1_", "_2_")]:
        with pytest.raises(UsageError) as raised:
            Secret.from_pasted(pasted.encode())
        assert SECRET[20:30] not in raised.value.message


def test_the_secret_may_be_pasted_over_several_lines_of_a_terminal(pair):
    pasted = f"\n```\n{pair.secret[:40]}\n{pair.secret[40:]}\n```"
    user = User(pair.clone("lee"), needs_sandbox=False)
    code, shown = at_a_terminal(user, ["team", "join", "lee"], [("secret", pasted)])
    assert (code, pair.secret[40:] in shown) == (0, False)


def test_a_secret_that_is_about_to_be_published_is_found():
    assert list(find_secrets(SECRET, SECRET.lower()))


def test_the_secret_of_no_team_here_joins_nothing(pair):
    before = pair.remote.git("for-each-ref")
    assert try_to_join(pair.kim, "kim", SECRET).exit_code == 1
    assert pair.remote.git("for-each-ref") == before
    assert post(pair.kim, "Still here")["from"] == "kim"


@pytest.mark.parametrize("words", [[SECRET], ["lee", SECRET], ["a b"], ["-"]])
def test_a_wrong_name_is_refused_and_not_repeated(pair, words):
    result = pair.kim.run("team", "join", *words)
    assert result.exit_code == 2
    assert SECRET not in result.output


def test_a_name_has_one_holder_whatever_its_case(pair):
    third = pair.clone("third")
    assert try_to_join(third, "KIM", pair.secret).exit_code == 1
    assert third.json("team inbox", code=2)["error"]["code"] == "no-team"
    join(third, "José", pair.secret)
    post(third, "Hello from the third")
    assert texts(pair.kim) == texts(pair.sam) == ["Hello from the third"]


def test_joining_again_changes_nothing(pair):
    post(pair.kim, "One")
    post(pair.sam, "Read")
    assert texts(pair.kim) == ["Read"]
    join(pair.kim, "kim", pair.secret)
    post(pair.kim, "Two")
    assert (texts(pair.sam), texts(pair.kim)) == (["One", "Two"], [])


def test_the_secret_is_outside_the_repository_and_survives_a_move(pair, tmp_path):
    letters = pair.secret.rpartition("_")[2].encode()
    holders = [file for file in tmp_path.rglob("*") if file.is_file() and letters in file.read_bytes()]
    assert {file.parents[2].name for file in holders} == {"state"}
    assert {file.stat().st_mode & 0o077 for file in holders} == {0}
    pair.sam.root = pair.sam.root.rename(tmp_path / "moved")
    assert pair.sam.json("team invite", "--current")["secret"] == pair.secret


def test_who_leaves_is_still_heard_and_frees_the_name(pair):
    post(pair.sam, "Last words")
    assert pair.sam.json("team leave", code=0)["is_name_free"]
    assert pair.sam.json("team post", "plan", "More", code=2)["error"]["code"] == "no-team"
    assert "refs/sayso" not in pair.sam.git("for-each-ref")
    assert pair.kim.json("team status")["members"] == []
    assert texts(pair.kim) == texts(pair.kim, "--all") == ["Last words"]

    successor = join(pair.clone("successor"), "sam", pair.secret)
    assert post(successor, "First words")["id"] == "sam/2"
    assert texts(pair.kim) == ["First words"]


@contextmanager
def losing_the_answer(pair, to="."):
    """Within the block, the remote goes away as soon as it has taken a push whose update matches a pattern."""
    hook = pair.remote.root / "hooks/post-receive"
    away = pair.remote.root.with_name("away")
    hook.write_text(f"#!/bin/sh\ngrep -q '{to}' && mv {pair.remote.root} {away}\n")
    hook.chmod(0o755)
    yield
    away.rename(pair.remote.root)
    hook.unlink()


def test_a_claim_whose_answer_was_lost_stays_the_clones(pair):
    lee = pair.clone("lee")
    with losing_the_answer(pair):
        assert try_to_join(lee, "lee", pair.secret).exit_code == 3
    post(join(lee, "lee", pair.secret), "Here")
    assert texts(pair.kim) == ["Here"]


def test_a_farewell_whose_answer_was_lost_still_counts(pair):
    assert texts(pair.kim) == []
    with losing_the_answer(pair):
        pair.sam.json("team leave", code=3)
    assert pair.sam.json("team post", "plan", "Gone", code=1)["error"]["code"] == "has-left"
    post(join(pair.sam, "sam", pair.secret), "Back")
    assert texts(pair.kim) == ["Back"]
    assert [member["name"] for member in pair.kim.json("team status")["members"]] == ["sam"]


def test_a_replacement_whose_answer_was_lost_is_finished_by_the_next(pair):
    with losing_the_answer(pair, to=" 00000000"):
        assert "--replace` again" in pair.kim.json("team invite", "--replace", code=3)["error"]["fix"]
    pair.kim.json("team invite", "--current", code=1)
    pair.sam.json("team invite", "--replace", code=1)
    join(pair.sam, "sam", pair.kim.json("team invite", "--replace", code=0)["secret"])
    assert len(pair.remote.git("for-each-ref", "refs/sayso").splitlines()) == 3


def test_leaving_needs_the_remote_unless_it_is_local(pair):
    shutil.rmtree(pair.remote.root)
    pair.sam.json("team leave", code=3)
    assert not pair.sam.json("team leave", "--local", code=0)["is_name_free"]
    pair.sam.json("team status", code=2)


def test_a_damaged_membership_is_named_and_can_be_left(pair, tmp_path):
    for file in (tmp_path / "state").rglob("membership.json"):
        file.write_text("{")
    assert "leave --local" in pair.sam.json("team inbox", code=2)["error"]["fix"]
    pair.sam.json("team leave", "--local", code=0)
    join(pair.sam, "sam2", pair.secret)


def test_a_replaced_secret_shuts_out_whoever_does_not_get_the_new_one(pair):
    lee = join(pair.clone("lee"), "lee", pair.secret)
    new_secret = pair.kim.json("team invite", "--replace", code=0)["secret"]
    post(pair.kim, "Without Lee")
    for member in (lee, pair.sam):
        assert member.json("team inbox", code=1)["error"]["code"] == "no-such-team"
        member.json("team post", "plan", "Anyone?", code=1)
    assert try_to_join(lee, "lee2", pair.secret).exit_code == 1
    assert texts(join(pair.sam, "sam", new_secret)) == ["Without Lee"]
    lee.json("team leave", code=0)


def test_a_new_invitation_disturbs_nobody_until_they_join_it(pair):
    new_secret = pair.kim.json("team invite")["secret"]
    post(pair.kim, "Old team")
    join(pair.kim, "kim", new_secret)
    post(pair.kim, "New team")
    assert texts(pair.sam) == ["Old team"]
    assert pair.sam.json("team status")["members"] == []


def test_rivals_and_posts_at_once_through_a_real_server(pair, tmp_path):
    with git_server(tmp_path) as url, ThreadPoolExecutor(4) as pool:
        rivals = [User(clone_of(pair.kim, f"rival{n}", f"{url}/remote.git"), needs_sandbox=False) for n in range(3)]
        for number, rival in enumerate(rivals):
            rival.env["SAYSO_STATE_DIR"] = str(tmp_path / f"state{number}")
        codes = list(pool.map(lambda rival: rival.sayso("team", "join", "same", stdin=pair.secret).returncode, rivals))
        assert sorted(codes) == [0, 1, 1]
        authors = [rivals[codes.index(0)], User(pair.sam, needs_sandbox=False)] * 3
        posts = [pool.submit(user.sayso, "team", "post", "plan", f"Step {n}") for n, user in enumerate(authors)]
        assert [done.result().returncode for done in posts] == [0] * 6
    assert sorted(texts(pair.kim)) == [f"Step {n}" for n in range(6)]
    assert authors[0].sayso("team", "inbox").returncode == 3
