"""What is sent, what arrives, and what the remote can learn or do."""

import time

import pytest
from nacl.signing import SigningKey

from sayso.agents.team import board as boards
from sayso.agents.team import messages
from sayso.base import durations
from tests.agents.hooks.calling import hook, tool
from tests.support.documents import BASE
from tests.support.partners import join, post, texts
from tests.support.sandbox import Sandbox


def passed_over(box):
    inbox = box.json("team inbox", code=0)
    assert inbox["messages"] == []
    return [(passed["member"], passed["why"]) for passed in inbox["passed_over"]]


def test_a_message_carries_the_senders_work_and_arrives_once(pair):
    kim = pair.kim
    kim.git("switch", "--create", "topic")
    kim.commit({"src/auth/login.py": "TTL = 60\n"})
    kim.write(
        {"kb/0003-rollout.md": kim.read("kb/0003-rollout.md") + "More.\n", "new/ü x.py": "#", ".gitignore": "*.log"}
    )
    kim.write({"debug.log": "ignored"})
    sent = post(kim, ' It\'s "$x"\n--force ✓ ', "DECISION")
    assert sent | {"time": ""} == {
        "id": "kim/1",
        "from": "kim",
        "kind": "decision",
        "text": 'It\'s "$x"\n--force ✓',
        "time": "",
        "paths": [".gitignore", "kb/0003-rollout.md", "new/ü x.py", "src/auth/login.py"],
        "more_paths": 0,
        "topics": ["auth", "deploy"],
    }
    assert pair.sam.json("team status")["members"][0]["unread"] == 1
    assert pair.sam.json("team inbox")["messages"] == [sent]
    assert (texts(pair.sam), texts(pair.sam, "--all"), texts(kim)) == ([], [sent["text"]], [])


@pytest.mark.parametrize("words", [["chat", "Nice weather"], ["plan", " "], ["plan", "a" * 501], ["plan"]])
def test_anything_else_is_wrong_usage(pair, words):
    pair.kim.json("team post", *words, code=2)
    assert texts(pair.sam) == []


def test_the_remote_learns_nothing_and_the_clone_is_not_touched(pair):
    kim = pair.kim
    kim.git("config", "user.name", "Kim Private")
    kim.write({"src/auth/passkeys.py": "#", ".git/hooks/pre-push": "#!/bin/sh\nexit 1\n"})
    (kim.root / ".git/hooks/pre-push").chmod(0o755)
    (kim.root / "sayso.toml").touch()

    def state():
        refs = kim.git("for-each-ref", "refs/heads", "refs/remotes", "refs/tags")
        return refs, (kim.root / ".git/index").read_bytes(), kim.snapshot(), (kim.root / ".git/FETCH_HEAD").exists()

    before = state()
    post(kim, "Passkeys replace passwords", "divergence")
    post(kim, "And more")
    kim.json("team status")
    assert state() == before
    stored = pair.everything_on_remote()
    assert not any(word in stored for word in (b"asskeys", b"divergence", b"Private", pair.secret.encode()))
    refs = pair.remote.git("for-each-ref", "--format=%(refname) %(parent)%(author)", "refs/sayso").splitlines()
    assert {ref.partition(" ")[2] for ref in refs} == {"sayso <sayso@invalid> 946684800 +0000"}
    assert "kim" not in "".join(refs)
    assert len(pair.board_of("kim")) == len(pair.board_of("sam"))


def test_the_window_slides_and_what_was_never_read_is_counted(pair, monkeypatch):
    monkeypatch.setattr(boards, "WINDOW", 3)
    assert texts(pair.sam) == []
    for number in range(5):
        post(pair.kim, f"Step {number}")
    inbox = pair.sam.json("team inbox")
    assert ([message["id"] for message in inbox["messages"]], inbox["missed"]) == (["kim/3", "kim/4", "kim/5"], 2)
    assert pair.sam.json("team inbox")["missed"] == 0


def test_a_week_later_a_message_is_gone(pair, monkeypatch):
    for member in (pair.kim, pair.sam):
        member.write({"a.txt": "a"})
    post(pair.kim, "Old")
    later = time.time() + messages.RETENTION + 60
    timestamp = durations.timestamp
    monkeypatch.setattr(time, "time", lambda: later)
    monkeypatch.setattr(durations, "timestamp", lambda at=later: timestamp(at))
    assert pair.sam.json("team status")["overlaps"] == []
    assert texts(pair.sam, "--all") == []
    post(pair.kim, "New")
    board = boards.unseal(pair.board_of("kim"), pair.membership(pair.sam).secret)
    assert [message.text for message in board.messages] == ["New"]


@pytest.mark.parametrize(
    ("spoil", "why"),
    [
        (lambda pair, board: pair.put("kim", board[:-1] + bytes([board[-1] ^ 1])), "damaged"),
        (lambda pair, board: pair.put("kim", board[:30]), "damaged"),
        (lambda pair, board: pair.put("kim", board, file="other"), "damaged"),
        (lambda pair, board: pair.put("kim", board.replace(b"format 1", b"format 2")), "from a later release"),
        (lambda pair, board: pair.put("kim", pair.board_of("sam")), "replayed"),
        (lambda pair, board: pair.remote.git("update-ref", "-d", pair.ref_of("kim")), "removed"),
    ],
)
def test_a_spoilt_board_is_counted_and_the_next_post_repairs_it(pair, spoil, why):
    post(pair.kim, "One")
    spoil(pair, pair.board_of("kim"))
    assert passed_over(pair.sam) == passed_over(pair.kim) == [("kim", why)]
    assert "No new message" not in pair.sam.run("team", "inbox").output
    post(pair.kim, "Two")
    assert texts(pair.sam) == ["One", "Two"]


def test_an_older_board_shows_nothing_again(pair):
    post(pair.kim, "One")
    older = pair.board_of("kim")
    post(pair.kim, "Two")
    assert texts(pair.sam) == ["One", "Two"]
    pair.put("kim", older)
    assert passed_over(pair.sam) == passed_over(pair.kim) == [("kim", "replayed")]
    join(pair.kim, "kim", pair.secret)
    assert passed_over(pair.sam) == []
    post(pair.kim, "Three")
    assert texts(pair.sam) == ["Three"]


def test_a_member_cannot_post_as_another(pair):
    lee = join(pair.clone("lee"), "lee", pair.secret)
    post(pair.kim, "True")
    assert texts(pair.sam) == ["True"]
    secret = pair.membership(lee).secret
    true_board = boards.unseal(pair.board_of("kim"), secret)
    forged = true_board.with_message(true_board.messages[0]._replace(text="Forged"))
    for key in (pair.membership(lee).signing_key, SigningKey.generate()):
        with_own_farewell = forged._replace(farewells=forged.vacated(key).farewells)
        for board in (with_own_farewell, forged):
            pair.put("kim", boards.seal(board, key, secret))
            assert passed_over(pair.sam) == [("kim", "forged")]
    assert pair.kim.json("team post", "plan", "Mine", code=1)["error"]["code"] == "name-taken"


@pytest.mark.parametrize(
    "change", [{"kind": "chat"}, {"text": "a" * 501}, {"time": "2027-13-45T00:00:00Z"}, {"paths": [1]}]
)
def test_a_members_faulty_board_is_passed_over(pair, change):
    post(pair.kim, "One")
    me = pair.membership(pair.kim)
    board = boards.unseal(pair.board_of("kim"), me.secret)
    pair.put(
        "kim", boards.seal(board._replace(messages=[board.messages[0]._replace(**change)]), me.signing_key, me.secret)
    )
    assert passed_over(pair.sam) == [("kim", "damaged")]


@pytest.mark.parametrize("name", ["pre-receive", "post-receive"])
def test_a_post_that_the_remote_refuses_or_drops_is_not_sent(pair, name):
    script = 'while read old new ref; do git update-ref "$ref" "$old"; done; exit 1'
    pair.remote.write({f"hooks/{name}": f"#!/bin/sh\n{script}\n"})
    (pair.remote.root / "hooks" / name).chmod(0o755)
    assert pair.kim.json("team post", "plan", "Lost", code=3)["error"]["code"] == "not-taken"
    (pair.remote.root / "hooks" / name).unlink()
    post(pair.kim, "Sent")
    assert texts(pair.sam) == ["Sent"]


def test_a_silent_remote_is_no_empty_inbox_and_loses_nothing(pair):
    post(pair.kim, "One")
    pair.sam.json("team status")
    away = pair.remote.root.rename(pair.remote.root.with_name("away"))
    for words in (["inbox"], ["status"], ["post", "plan", "Two"]):
        assert pair.sam.run("team", *words).exit_code == 3
    away.rename(pair.remote.root)
    assert (texts(pair.sam), texts(pair.kim)) == (["One"], [])


def test_overlaps_are_by_file_and_by_topic(pair):
    lee = join(pair.clone("lee"), "lee", pair.secret)
    pair.sam.write({"src/auth/login.py": "TTL = 15\n", "notes.txt": "sam"})
    post(pair.kim.write({"src/auth/passkeys.py": "#"}), "Passkeys")
    post(lee.write({f"a/{number}": "#" for number in range(120)} | {"notes.txt": "lee"}), "Notes")
    overlaps = pair.sam.json("team status")["overlaps"]
    found = [(overlap["member"], overlap["paths"], overlap["topics"]) for overlap in overlaps]
    assert found == [("kim", [], ["auth"]), ("lee", ["notes.txt"], [])]

    (pair.kim.root / "src/auth/passkeys.py").unlink()
    post(pair.kim, "Dropped that")
    assert [overlap["member"] for overlap in pair.sam.json("team status")["overlaps"]] == ["lee"]


def test_each_worktrees_work_counts_until_it_posts_again_or_is_removed(pair, tmp_path):
    pair.sam.git("worktree", "add", tmp_path / "linked")
    (tmp_path / "linked/a.txt").write_text("sam")
    pair.kim.write({"a.txt": "kim"})
    post(Sandbox(tmp_path / "linked/inner"), "From the worktree")
    post(pair.sam, "From the clean one")
    assert [overlap["paths"] for overlap in pair.kim.json("team status")["overlaps"]] == [["a.txt"]]
    pair.sam.git("worktree", "remove", "--force", tmp_path / "linked")
    post(pair.sam, "Dropped that")
    assert "No overlap with what was in the last posts of sam." in pair.kim.run("team", "status").output


def test_the_topics_of_a_project_in_a_subfolder_count_from_the_top(pair):
    pair.kim.commit({f"web/{path}": text.replace("[auth]", "[login]") for path, text in BASE.items()}).git("push")
    assert post(pair.kim.write({"web/src/auth/new.py": "#"}), "Web")["topics"] == ["login"]


def test_no_overlap_is_said_only_of_what_was_compared(pair):
    def status(member):
        output = member.run("team", "status").output
        assert "No overlap" not in output
        return output

    assert "What kim is changing is not known" in status(pair.sam)
    pair.kim.git("push", "origin", "main:refs/heads/topic")
    lee = Sandbox(pair.kim.root.with_name("lee"))
    lee.git("clone", "--single-branch", "--branch=topic", pair.remote.root, ".")
    lee.git("remote", "set-head", "origin", "--delete")
    assert join(lee, "lee", pair.secret).json("team post", "plan", "Mine")["gaps"]
    assert "Only a part of what lee is changing is known" in status(pair.sam)
    post(pair.kim, "Mine")
    assert "Your committed changes are left out" in status(lee)


def test_the_teams_refs_are_no_unpushed_work(pair):
    vendor = join(pair.clone("vendor"), "vendor", pair.secret)
    vendor.root.rename(pair.kim.root / "vendor")
    assert hook(pair.kim, "claude", tool("Bash", command="rm -rf vendor")) == {}
