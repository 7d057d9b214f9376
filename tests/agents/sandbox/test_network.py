"""Which hosts a command reaches, and which of them get a key."""

import pytest

from sayso.agents.sandbox.access import parse_hosts
from sayso.base.errors import UsageError
from tests.support.certificates import self_signed
from tests.support.confined import VALUE, serving

CURL = "curl --silent --fail --max-time 60"
WITH_KEY = f'{CURL} --header "Authorization: $MODEL"'


@pytest.mark.parametrize(
    ("written", "host"),
    [
        (" Example.COM ", "example.com"),
        ("*.example.com:8443", "*.example.com:8443"),
        ("https://example.com/simple/", "example.com:443"),
        ("[::1]:80", "[::1]:80"),
    ],
)
def test_a_host_as_people_write_it(written, host):
    assert parse_hosts([written], "--allow") == [host]


@pytest.mark.parametrize("written", ["", "*", "*.com", "a b.com", "a.com:0", "a.com:70000", "ftp://a.com", "a.com/b"])
def test_what_is_no_host_is_refused(written):
    with pytest.raises(UsageError, match="which is no host"):
        parse_hosts([written], "--allow")


def test_only_allowed_hosts_are_reached_and_the_refused_ones_are_named(user):
    with serving() as allowed, serving() as other:
        script = f"{CURL} {allowed.address}; {CURL} {other.address}; {CURL} --noproxy '*' {other.address}; true"
        done = user.inside(script, "--allow", allowed.address)
    assert (done.stdout, other.seen) == ("hello", [])
    assert done.stderr == f"sayso: The sandbox refused {other.address}. --allow HOST lets one in.\n"


def test_the_settings_allow_a_host_and_the_rules_are_made_anew(user):
    with serving("127.0.0.2") as server:
        user.box.write({"sayso.toml": f'[sandbox]\nallow = ["{server.address}"]\n'})
        assert user.inside(f"{CURL} {server.address}").stdout == "hello"
        user.box.write({"sayso.toml": "#\n"})
        assert user.inside(f"{CURL} {server.address}").stdout == ""


def test_settings_that_a_command_has_written_below_widen_nothing(user):
    user.inside("""printf '[sandbox]\\nallow = ["127.0.0.2"]\\n' > src/sayso.toml""")
    done = user.inside("true", cwd=user.box.root / "src")
    assert done.returncode == 125
    assert "is not in git" in done.stderr


def test_a_bound_key_goes_to_its_own_port_and_only_in_a_header(user):
    with serving() as model, serving() as same_host, serving("127.0.0.2") as other:
        user.set_key("MODEL", "--for", f"http://{model.address}/v1")
        calls = [f'{WITH_KEY} --data "$MODEL" {server.address}' for server in (model, same_host, other)]
        script = "; ".join([*calls, "cat /proc/*/environ /proc/*/cmdline", 'printf "\\n%s" "$MODEL"'])
        done = user.inside(script, "--key", "MODEL", "--allow", same_host.address, "--allow", other.address)
    placeholder = done.stdout.rpartition("\n")[2]
    assert VALUE not in done.stdout + done.stderr
    assert (model.seen, same_host.seen, other.seen) == ([(VALUE, placeholder)], [], [(placeholder, placeholder)])
    assert f"http://{same_host.address} (the key is for http://{model.address})" in done.stderr


def test_a_bound_key_goes_over_tls_only_to_a_server_that_is_trusted(user):
    certificate = self_signed(user.home / "server.pem", "localhost")
    with serving(certificate=certificate) as model:
        user.set_key("MODEL", "--for", f"https://{model.address}")
        assert user.inside(f"{WITH_KEY} https://{model.address}", "--key", "MODEL").stdout == ""
        user.env["NODE_EXTRA_CA_CERTS"] = str(certificate)
        assert user.inside(f"{WITH_KEY} https://{model.address}", "--key", "MODEL").stdout == "hello"
    assert model.seen == [(VALUE, "")]


@pytest.mark.parametrize("options", [[], ["--key", "MODEL"]])
def test_the_users_own_authority_holds_for_an_allowed_host(user, options):
    certificate = self_signed(user.home.parent / "company.pem", "localhost")
    user.env["CURL_CA_BUNDLE"] = str(certificate)
    user.set_key("MODEL", "--for", "https://127.0.0.2")
    with serving(certificate=certificate) as server:
        assert user.inside(f"{CURL} https://{server.address}", "--allow", server.address, *options).stdout == "hello"


def test_a_key_for_https_never_travels_in_the_clear(user):
    with serving() as plain, serving("127.0.0.2") as other:
        user.set_key("MODEL", "--for", f"https://{plain.address}")
        user.set_key("OTHER", "--for", f"http://{other.address}")
        user.inside(f"{WITH_KEY} http://{plain.address}", "--key", "MODEL", "--key", "OTHER")
    assert plain.seen == []


def test_an_unbound_key_is_a_file_in_memory_and_its_release_is_logged(user):
    value = "-----BEGIN-----\nit's $many `lines` of a key file\n-----END-----\n"
    user.set_key("DEPLOY", value=value)
    script = (
        'cat "$DEPLOY_FILE"; stat --file-system --format=%T "$DEPLOY_FILE"; cat /proc/*/environ /proc/*/cmdline >&2'
    )
    done = user.inside(script, "--key", "DEPLOY", "--purpose", "release 4")
    assert done.stdout == f"{value}tmpfs\n"
    assert "`lines`" not in done.stderr
    assert not any(b"`lines`" in file.read_bytes() for file in user.home.parent.rglob("*") if file.is_file())
    [release] = user.json("key log")["releases"]
    assert (release["key"], release["purpose"], release["folder"]) == ("DEPLOY", "release 4", str(user.box.root))


@pytest.mark.parametrize("target", ["/dev/null", "/dev/full", "/"])
def test_no_log_entry_no_key(user, target):
    user.set_key("DEPLOY")
    (user.state / "keys.log").symlink_to(target)
    done = user.inside("touch started", "--key", "DEPLOY")
    assert done.returncode == 125
    assert "no key is released" in done.stderr
    assert not (user.box.root / "started").exists()
