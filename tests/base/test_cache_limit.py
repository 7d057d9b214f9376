"""The cache stays within its limit, and `sayso cache` shows and clears it. Neither touches anything else."""

import os
import time

import pytest
from filelock import FileLock

from sayso.base import cache
from sayso.base.cache.trimming import trim
from tests.support.documents import BASE
from tests.support.sandbox import Sandbox

HOUR = 3600
MEGABYTE = b"x" * 10**6
HEX = "0123456789abcdef01234567"
OLD_FOLDER = f"v1/shop-{HEX[:16]}"


@pytest.fixture
def home(tmp_path):
    return Sandbox(tmp_path / "cache")


@pytest.fixture
def hours_ago(monkeypatch):
    """Set the clock back from the time at which the test began."""
    now = time.time()
    return lambda hours: monkeypatch.setattr(time, "time", lambda: now - hours * HOUR)


def lay(home, path, content=MEGABYTE):
    """Write a file of the cache, as of the time on the clock."""
    home.write({path: content})
    file = home.root / path
    for place in (file, *file.parents[:2]):
        os.utime(place, (time.time(), time.time()))
    return file


def test_what_has_gone_unused_longest_goes_first_whatever_its_part(home, hours_ago, monkeypatch):
    store = cache.Store("test")
    files = {
        "index": f"v2/indexes/{HEX}/index.sqlite",
        "session": f"v2/checkouts/shop-{HEX}/sessions/{HEX}",
        "note": f"v2/code/{HEX}",
        "checkout": f"v2/checkouts/gone-{HEX}/base/a.md",
        "later session": f"v2/checkouts/shop-{HEX}/sessions/{HEX[::-1]}",
    }
    written = ["read again", "index", "first", "session", "note", "second", "checkout", "later session"]
    for age, name in enumerate(written):
        hours_ago(20 - age)
        if name in files:
            lay(home, files[name])
        else:
            store.put_many({name: MEGABYTE})
    hours_ago(5)
    assert store.get("read again")

    def is_present(name):
        if name in files:
            return (home.root / files[name]).exists()
        return name.encode() in (home.root / "v2/store.sqlite").read_bytes()  # a read would count as a use

    hours_ago(0)
    by_last_use = [*written[1:], "read again"]
    for kept in reversed(range(len(written) + 1)):
        monkeypatch.setenv("SAYSO_CACHE_LIMIT", f"{kept}.5MB")
        trim()
        assert [name for name in by_last_use if is_present(name)] == by_last_use[len(written) - kept :]
        assert home.json("cache")["size"] <= (kept + 0.5) * 10**6


def test_a_write_trims_only_now_and_then_and_the_file_shrinks(home, hours_ago, monkeypatch):
    store = cache.Store("test")
    hours_ago(2)
    store.put_many({f"old {number}": MEGABYTE[:2000] for number in range(2000)})
    hours_ago(0.01)
    store.put_many({"a": b"a"})
    monkeypatch.setenv("SAYSO_CACHE_LIMIT", "1MB")
    hours_ago(0)
    store.put_many({"b": b"b"})
    file = home.root / "v2/store.sqlite"
    assert file.stat().st_size > 4 * 10**6
    hours_ago(-0.1)
    store.put_many({"c": b"c"})
    assert file.stat().st_size < 10**6
    assert store.get_many(["old 1", "a", "b", "c"]).keys() == {"a", "b", "c"}


def test_a_project_that_is_larger_than_the_limit_keeps_what_it_uses(home, hours_ago, monkeypatch):
    monkeypatch.setenv("SAYSO_CACHE_LIMIT", "1kB")
    store = cache.Store("test")
    store.put_many({"pages": MEGABYTE})
    for run in range(1, 30):
        hours_ago(-run / 15)
        store.put_many({"edit": b"%d" % run})
        assert store.get("pages")


def test_after_a_month_without_use_everything_goes(home, hours_ago):
    store = cache.Store("test")
    hours_ago(31 * 24)
    store.put_many({"old": b"old"})
    session = lay(home, f"v2/checkouts/shop-{HEX}/sessions/{HEX}", b"{}")
    hours_ago(0)
    store.put_many({"new": b"new"})
    assert store.get_many(["old", "new"]) == {"new": b"new"}
    assert not session.parents[1].exists()


def test_the_first_run_clears_the_old_format_away(box, home):
    names = ("pages", "links.recent", "stale-report", "index.sqlite", f"sessions/{HEX}", "base/a.md", "base.lock")
    home.write({f"{OLD_FOLDER}/{name}": "old" for name in names})
    box.write(BASE).settle()
    box.json("check", code=0)
    assert not (home.root / "v1").exists()


@pytest.mark.parametrize("linked", ["", "v1", "v2", "v2/code", "v2/indexes", f"v2/indexes/{HEX}", OLD_FOLDER])
def test_the_users_own_files_stay(box, home, hours_ago, linked):
    box.write({"pages": "a", HEX: "b", f"code/{HEX}": "c", f"shop-{HEX[:16]}/pages": "d", f"{HEX[::-1]}/e": "e"})
    if linked:
        home.write({linked: f"-> {box.root}"})
    else:
        own = ["notes.txt", "v1/api/pages", f"{OLD_FOLDER}/thesis.md", f"{OLD_FOLDER}/pages", "v2/index.md"]
        own += ["v2/code/main.py", "v2/indexes/a/b", "v2/checkouts/mine/a", f"v3/code/{HEX}"]
        home.write(dict.fromkeys(own, "mine"))
    before = home.snapshot(), box.snapshot()
    hours_ago(-40 * 24)
    trim()
    home.json("cache", "--clear", code=0)
    assert before[0].items() <= home.snapshot().items()
    assert before[1].items() <= box.snapshot().items()


def test_a_symlink_inside_a_folder_of_ours_is_not_followed(box, home):
    box.write({HEX: "mine"})
    home.write({f"v2/checkouts/shop-{HEX}/sessions": f"-> {box.root}"})
    assert home.json("cache", "--clear", code=0)["cleared"]
    assert box.snapshot() == {HEX: b"mine"}


def test_the_command_shows_and_clears_what_real_runs_leave(box, home):
    box.commit(BASE).settle()
    before = box.json("check"), box.json("route", "sessions")
    usage = home.json("cache", code=0)
    assert (usage["path"], usage["limit"], usage["cleared"]) == (str(home.root), 10**9, 0)
    assert usage["size"] == sum(part["size"] for part in usage["parts"]) > 0
    assert "Its limit is 1 GB.\n\nPART" in home.run("cache").stdout

    cleared = home.json("cache", "--clear", code=0)
    assert (cleared["size"], cleared["cleared"]) == (0, usage["size"])
    assert not [path for path in home.root.rglob("*") if path.is_file()]
    assert (box.json("check"), box.json("route", "sessions")) == before


def test_a_folder_that_is_in_use_is_not_cleared(home):
    file = lay(home, f"v2/checkouts/shop-{HEX}/base/a.md")
    with FileLock(file.parents[1] / "base.lock"):
        refused = home.run("cache", "--clear")
    assert (refused.exit_code, file.exists()) == (1, True)
    assert "1 MB could not be removed" in refused.stdout


def test_showing_a_cache_that_is_not_there_makes_none(box, tmp_path):
    assert box.json("cache", code=0)["size"] == 0
    assert not (tmp_path / "cache").exists()


@pytest.mark.parametrize(
    ("text", "size"), [("", 10**9), ("0", 0), ("500MB", 5 * 10**8), (" 1.5 gb", 15 * 10**8), ("2KiB", 2048)]
)
def test_a_limit(box, monkeypatch, text, size):
    monkeypatch.setenv("SAYSO_CACHE_LIMIT", text)
    assert box.json("cache")["limit"] == size


@pytest.mark.parametrize("text", ["lots", "-1GB", "500", "1e9", "9" * 400 + "GB"])
def test_a_bad_limit_is_named_where_it_is_shown_and_stops_nothing_else(box, monkeypatch, text):
    monkeypatch.setenv("SAYSO_CACHE_LIMIT", text)
    assert box.json("cache", code=2)["error"]["message"] == f"SAYSO_CACHE_LIMIT is {text!r}, which is no size."
    box.write(BASE).settle()
    box.json("check", code=0)


def test_an_agent_may_show_and_clear_the_cache(box):
    tiers = [box.json("guard", command)["tier"] for command in ("sayso cache", "sayso cache --clear")]
    assert tiers == ["read", "local"]
