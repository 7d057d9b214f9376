"""Storing keys, and their log."""

import json
import shlex
import subprocess
from pathlib import Path

import pytest

from sayso.agents.keys import log
from sayso.agents.keys.key import Key, origin_of, value_of
from sayso.agents.keys.vault import Vault
from sayso.base.errors import UsageError
from tests.support.confined import HUNG_SECONDS, PASSPHRASE, SAYSO, VALUE, User, at_a_terminal, finish
from tests.support.sandbox import program


@pytest.fixture
def user(box):
    return User(box, needs_sandbox=False)


def stored(passphrase=PASSPHRASE):
    return Vault(ask=lambda is_new: passphrase).keys()


@pytest.mark.parametrize(
    "typed", [f"{VALUE}\n".encode(), f"  {VALUE}\r\n\r\n".encode("utf-8-sig"), f"{VALUE}\r\n".encode("utf-16")]
)
def test_a_value_as_people_paste_and_pipe_it(typed):
    assert value_of(typed, is_bound=True) == VALUE


def test_a_key_file_keeps_its_lines():
    assert value_of(b"one\r\ntwo\r\n", is_bound=False) == "one\ntwo\n"


@pytest.mark.parametrize("typed", [b"", b" \n", b"\xff\xfa\x80", b"one\ntwo", "s\N{EM DASH}k".encode(), b"a" * 70_000])
def test_what_is_no_value_for_a_header_is_refused(typed):
    with pytest.raises(UsageError):
        value_of(typed, is_bound=True)


@pytest.mark.parametrize(
    ("url", "origin"),
    [
        ("api.example.com", "https://api.example.com:443"),
        (" HTTPS://API.example.com/v1/ ", "https://api.example.com:443"),
        ("http://[::1]:8600", "http://[::1]:8600"),
    ],
)
def test_a_url_stands_for_its_server(url, origin):
    assert origin_of(url) == origin


@pytest.mark.parametrize("url", ["", "https://*.example.com", "ftp://a.com", "https://me:pw@a.com", "https://a.com:x"])
def test_what_is_not_one_server_is_refused(url):
    with pytest.raises(UsageError):
        origin_of(url)


def test_keys_are_set_listed_replaced_and_removed(user):
    user.set_key("DEPLOY", value="old")
    user.set_key("MODEL", "--for", "https://api.example.com")
    user.set_key("DEPLOY")
    listed = [{"name": "DEPLOY", "url": None}, {"name": "MODEL", "url": "https://api.example.com:443"}]
    assert user.json("key list")["keys"] == listed
    assert user.json("key remove", "MODEL")["keys"] == listed[1:]
    assert user.json("key remove", "MODEL")["error"]["code"] == "no-such-key"
    assert stored() == {"DEPLOY": Key("DEPLOY", VALUE)}
    vault = user.state / "vault.json"
    assert vault.stat().st_mode & 0o077 == 0
    assert "DEPLOY" not in vault.read_text()


def test_keys_that_are_set_at_once_are_all_kept(user):
    processes = [user.start("key", "set", f"KEY_{number}") for number in range(4)]
    for process in processes:
        process.stdin.write(VALUE)
        process.stdin.close()
    assert [process.wait(HUNG_SECONDS) for process in processes] == [0] * 4
    assert len(stored()) == 4


@pytest.mark.parametrize("words", [["DEPLOY", VALUE], [f"DEPLOY={VALUE}"], ["DEPLOY", f"--value={VALUE}"], [VALUE]])
def test_a_value_among_the_arguments_is_refused_and_not_repeated(user, words):
    done = user.sayso("key", "set", *words, stdin="other")
    assert done.returncode == 2
    assert VALUE not in done.stdout + done.stderr
    assert not (user.state / "vault.json").exists()


def flip_a_letter(text):
    vault = json.loads(text)
    return json.dumps(vault | {"sealed": vault["sealed"].swapcase()})


@pytest.mark.parametrize(
    ("passphrase", "damage", "words"),
    [
        ("wrong", str, "does not open"),
        ("", str, "needs a passphrase"),
        (PASSPHRASE, flip_a_letter, "is damaged"),
        (PASSPHRASE, lambda text: text[:40], "is damaged"),
        (PASSPHRASE, lambda text: "", "is damaged"),
        (PASSPHRASE, lambda text: text.replace('"version": 1', '"version": 2'), "later release"),
    ],
)
def test_a_vault_that_does_not_open_is_never_overwritten(user, passphrase, damage, words):
    user.set_key("DEPLOY")
    vault = user.state / "vault.json"
    vault.write_text(damage(vault.read_text()))
    before = vault.read_bytes()
    user.env["SAYSO_VAULT_PASSPHRASE"] = passphrase
    done = user.sayso("key", "set", "OTHER", stdin="other")
    assert done.returncode == 2
    assert words in done.stderr
    assert vault.read_bytes() == before


def test_an_accent_in_the_passphrase_may_be_spelt_either_way(user):
    user.env["SAYSO_VAULT_PASSPHRASE"] = "caf\u00e9"
    user.set_key("DEPLOY")
    assert list(stored("cafe\u0301")) == ["DEPLOY"]


def test_a_terminal_is_asked_and_shows_nothing_that_is_typed(user):
    del user.env["SAYSO_VAULT_PASSPHRASE"]
    user.env["PYTHON_KEYRING_BACKEND"] = "keyring.backends.fail.Keyring"
    key_file = f"-----BEGIN KEY-----\n{VALUE}\n-----END KEY-----"
    answers = [("Value of DEPLOY", key_file), ("Choose a passphrase", PASSPHRASE), ("Repeat", PASSPHRASE)]
    code, shown = at_a_terminal(user, ["key", "set", "DEPLOY"], answers)
    assert code == 0
    assert VALUE not in shown
    assert PASSPHRASE not in shown
    assert stored()["DEPLOY"].value == f"{key_file}\n"


def test_the_systems_keyring_is_used_where_there_is_one(user):
    del user.env["SAYSO_VAULT_PASSPHRASE"]
    sayso = shlex.join(SAYSO)
    script = f"""
        echo password | {program("gnome-keyring-daemon")} --unlock --components=secrets >/dev/null
        echo {VALUE} | {sayso} key set DEPLOY >/dev/null && {sayso} key list --json
    """
    own_session = {name: value for name, value in user.env.items() if not name.startswith(("XDG_", "DBUS_"))}
    command = [program("dbus-run-session"), "sh", "-c", script]
    listing = json.loads(finish(subprocess.Popen(command, env=own_session, text=True, stdout=-1, stderr=-1)).stdout)
    assert (listing["place"], listing["keys"]) == ("the system's keyring", [{"name": "DEPLOY", "url": None}])
    assert not any(VALUE.encode() in file.read_bytes() for file in user.home.parent.rglob("*") if file.is_file())


def test_the_log_survives_a_torn_line_and_never_holds_a_value(user):
    key = Key("DEPLOY", VALUE)
    log.record([key], purpose="first", folder=Path("/shop"))
    with log.log_file().open("a") as file:
        file.write('{"version": 1, "ti')
    log.record([key], purpose=f"curl -u {VALUE}\nnext line", folder=Path("/shop"), agent="codex")
    shown = user.json("key log")
    assert [release["purpose"] for release in shown["releases"]] == ["first", "curl -u [key DEPLOY]\nnext line"]
    assert shown["releases"][1]["who"].endswith("agent:codex")
    assert shown["unreadable"] == 1
    assert "1 line of" in user.sayso("key", "log").stdout
