"""What a branch holds. Each case builds a history, which is then pushed."""

import pytest

CASES = {}
WAYS = {"merge": ["--no-ff"], "fast-forward": ["--ff-only"], "squash or rebase": ["--squash"]}


def holds(content):
    return lambda steps: CASES.setdefault(steps.__name__, (steps, content))


def revert(team, way):
    team.main.git("revert", "--no-edit", *["-m1"] * (way == "merge"), "HEAD")


@pytest.mark.parametrize("way", WAYS)
def test_each_way_of_landing_and_of_taking_back(team, way):
    team.develop().merge(*WAYS[way])
    assert [team.verdict()[key] for key in ("integrated", "how", "reasons")] == [True, way, []]
    revert(team, way)
    team.main.git("push")
    assert team.verdict()["content"] == "reverted"
    team.main.git("revert", "--no-edit", "HEAD")
    team.edit(team.main, "added one", "added, and then rewritten")
    team.main.git("push")
    assert team.verdict()["content"] == "integrated"


@holds("reverted")
def a_revert_buried_under_edits_of_the_same_lines(team):
    team.develop().merge("--ff-only")
    revert(team, "fast-forward")
    team.edit(team.main, "line 10\nline 11\n", "rewritten\n")


@holds("integrated")
def a_squash_onto_a_main_that_edited_and_then_renamed_the_file(team):
    team.edit(team.main, "line 25", "other")
    team.develop().merge("--squash")
    team.main.git("mv", "app.txt", "moved.txt")
    team.main.commit()


@holds("integrated")
def main_moved_the_new_lines_to_another_file(team):
    team.develop().merge()
    team.main.write({"other.txt": "  added one\n  added two\n"}).git("add", "other.txt")
    team.edit(team.main, "added one\nadded two\n", "")


@holds("integrated")
def a_rename_and_a_deletion_squashed(team):
    team.topic.git("mv", "app.txt", "moved.txt")
    team.topic.commit({"run.sh": ""})
    team.edit(team.main, "line 25", "other")
    team.merge("--squash")


@holds("integrated")
def main_merged_back_after_the_squash(team):
    team.develop().merge("--squash")
    team.topic.git("merge", "--no-edit", "main")


@holds("integrated")
def reset_onto_main_after_the_squash(team):
    team.develop().merge("--squash")
    team.topic.git("reset", "--hard", "main")


@holds("unique")
def a_commit_after_the_squash_takes_part_of_it_back(team):
    team.develop().merge("--squash")
    team.topic.commit({"feature.txt": ""})


@holds("unique")
def a_change_inside_a_merge_commit(team):
    team.develop().merge("--squash")
    team.topic.git("merge", "--no-commit", "main")
    team.topic.commit({"run.sh": "false\n"})


@holds("unique")
def a_merge_that_discarded_the_changes(team):
    team.develop().merge("--strategy=ours", "--no-ff")


@holds("unique")
def only_the_mode_is_missing(team):
    (team.topic.root / "run.sh").chmod(0o755)
    team.topic.commit({"run.sh": "false\n"})
    team.main.commit({"run.sh": "false\n"})


@holds("unique")
def a_merge_driver_that_keeps_ours(team):
    team.main.git("config", "merge.keep.driver", "true")
    team.main.commit({".gitattributes": "* merge=keep\n"})
    team.edit(team.topic, "line 3\n", "theirs\n")
    team.edit(team.main, "line 3\n", "ours\n")


@holds("unique")
def work_that_undid_itself(team):
    team.topic.commit({"idea.txt": "idea\n"}).commit({"idea.txt": ""})


@holds("unique")
def another_binary_at_the_same_path(team):
    team.topic.commit({"logo.png": b"\0a"})
    team.main.commit({"logo.png": b"\0b"})


@holds("unique")
def an_unrelated_history(team):
    team.topic.git("switch", "--orphan", "other")
    team.topic.commit({"a.txt": "a\n"}).git("switch", "-C", "topic")


@holds("not-started")
def only_ever_followed_main(team):
    team.main.commit({"news.txt": "news\n"})
    team.topic.git("merge", "main")


@holds("not-started")
def started_on_work_that_was_merged(team):
    team.develop().merge()
    team.main.git("branch", "--move", "topic", "done")
    team.main.git("branch", "topic", "done")


@holds("reverted")
def a_revert_after_a_neighbouring_line_changed(team):
    team.develop().merge()
    team.edit(team.main, "line 11\n", "neighbour\n")
    team.edit(team.main, "added one\nadded two\n", "")


@holds("reverted")
def the_first_of_two_landings_taken_back(team):
    team.develop().merge()
    team.topic.commit({"second.txt": "second\n"})
    team.merge().main.commit({"feature.txt": ""})


@holds("unique")
def a_conflict_settled_for_main(team):
    team.edit(team.topic, "line 3\n", "theirs\n")
    team.edit(team.main, "line 3\n", "ours\n")
    team.merge("-Xours")


@holds("unique")
def a_commit_that_was_pushed_and_then_dropped_here(team):
    team.develop().topic.commit({"more.txt": "more\n"}).git("push", "origin", "topic")
    team.topic.git("reset", "--hard", "HEAD^")
    team.merge()


@holds("not-started")
def fast_forwarded_to_the_work_of_another(team):
    team.worktree("other").commit({"theirs.txt": "theirs\n"})
    team.topic.git("merge", "other")
    team.main.git("merge", "--no-ff", "--no-edit", "other")


@holds("integrated")
def it_merged_main_and_main_fast_forwarded(team):
    team.develop().main.commit({"news.txt": "news\n"})
    team.topic.git("merge", "--no-edit", "main")
    team.merge("--ff-only")


@holds("integrated")
def tidied_by_a_soft_reset_and_then_continued(team):
    team.develop().topic.git("reset", "--soft", "main")
    team.edit(team.topic.commit(), "added one\nadded two\n", "")
    team.merge("--squash")


@holds("reverted")
def a_deletion_taken_back_among_other_edits_and_then_rewritten(team):
    team.edit(team.topic, "line 10\n", "")
    team.merge("--squash")
    team.edit(team.main, "line 2\n", "early\n")
    team.edit(team.main, "line 9\n", "line 9\nline 10\n")
    team.edit(team.main, "line 25\n", "late\n")
    team.edit(team.main, "line 9\nline 10\n", "rewritten\n")


@holds("reverted")
def a_swap_of_paragraphs_taken_back_and_then_rewritten(team):
    team.edit(team.main, "line 10\n", "\none\n\ntwo\n\n")
    team.topic.git("merge", "main")
    team.edit(team.topic, "one\n\ntwo", "two\n\none")
    team.merge("--squash")
    team.edit(team.main, "line 2\n", "early\n")
    team.edit(team.main, "two\n\none", "one\n\ntwo")
    team.edit(team.main, "line 25\n", "late\n")
    team.edit(team.main, "\none\n\ntwo\n\n", "rewritten\n")


@pytest.mark.parametrize("name", CASES)
def test_content(team, name):
    steps, content = CASES[name]
    steps(team)
    team.main.git("push")
    found = team.verdict()
    assert (found["content"], found["removable"]) == (content, content == "integrated"), found


def test_unique_work_is_listed(team):
    assert [commit["subject"] for commit in team.develop().verdict()["commits"]][1:] == ["Change"]
    assert "work that main lacks: app.txt, feature.txt" in team.main.run("consolidate").output


def test_only_the_remote_is_believed_and_no_ref_moves(team):
    team.develop().merge()
    team.main.git("--git-dir", team.origin, "update-ref", "refs/heads/main", "main^")
    refs = team.main.git("for-each-ref")
    assert team.verdict()["integrated"] is False
    assert team.main.git("for-each-ref") == refs


@pytest.mark.parametrize("remote", ["origin", "fork"])
def test_a_commit_that_someone_else_pushed_counts(team, remote):
    team.main.git("remote", "add", "fork", team.origin)
    team.develop().topic.git("push", "--set-upstream", remote, "topic:shared")
    team.merge()
    other = team.worktree("other").commit({"more.txt": "more\n"})
    other.git("push", remote, "other:shared")
    assert team.verdict()["reasons"] == ["work on the remote branch that main lacks: more.txt"]


def fork(team):
    """Make `origin` a fork of `upstream`, which the local main follows."""
    upstream = team.origin.with_name("upstream.git")
    team.main.git("clone", "--bare", team.origin, upstream)
    team.main.git("remote", "add", "upstream", upstream)
    team.main.git("fetch", "upstream")
    team.main.git("branch", "--set-upstream-to", "upstream/main")
    return team


def test_in_a_fork_the_remote_that_main_follows_decides(team):
    fork(team).develop().topic.git("push", "origin", "topic:main")
    assert team.consolidate()["remote"]["name"] == "upstream"
    assert team.verdict()["content"] == "unique"
    assert team.verdict("--remote", "origin")["removable"]
    team.topic.git("push", "upstream", "topic:main")
    assert team.verdict()["removable"]


def test_in_a_fork_main_may_have_any_name(team):
    fork(team).main.git("branch", "--move", "main", "next")
    team.main.git("push", "origin", "next")
    team.main.git("remote", "set-head", "origin", "next")
    assert team.consolidate()["remote"]["name"] == "upstream"


def test_in_a_fork_what_was_pushed_to_the_fork_still_counts(team):
    fork(team).develop().merge()
    team.worktree("other").commit({"more.txt": "more\n"}).git("push", "origin", "other:topic")
    assert team.verdict()["reasons"] == ["work on the remote branch that main lacks: more.txt"]


def test_a_shallow_clone_is_deepened(team):
    team.develop().merge()
    team.main.git("fetch", "--depth=1", "origin", "main")
    assert team.verdict()["how"] == "merge"


def test_without_an_answer_nothing_is_known(team):
    team.develop().merge().main.git("remote", "set-url", "origin", team.origin.with_name("gone"))
    assert team.verdict("--apply", code=3)["integrated"] is None
    team.consolidate("--local", code=2)
    team.main.git("remote", "remove", "origin")
    assert "--local" in team.consolidate(code=3)["cannot_tell"]
    assert team.verdict("--local")["removable"]
    assert "No remote has a copy" in team.main.run("consolidate", "--local").output


def test_a_remote_that_hangs_is_given_up(team):
    team.main.git("config", "remote.origin.uploadpack", "sleep 60 #")
    assert "did not answer within" in team.consolidate("--timeout", "0.2", code=3)["cannot_tell"]
