"""`sayso run` drives each real agent through a failing round and a passing one, with a key that never enters."""

import json
from typing import NamedTuple

import pytest

from tests.live import model, shop
from tests.live.machine import HOME, Conversation
from tests.support.certificates import self_signed

VALUE = "not-a-real-key-0123456789"
SECURE_URL = f"https://{model.SECURE_HOST}:{model.SECURE_ADDRESS[1]}"
SETTINGS = 'kb = ["kb"]\n[checks]\nprices = "grep -q 60 src/prices.txt || { echo wanted sixty; exit 1; }"\n'


class Run(NamedTuple):
    shop: shop.Shop
    conversation: Conversation
    outcome: dict


@pytest.fixture(scope="session", params=["installed", "bare"])
def run(start, kind, request):
    """The user has set their agent up as always, and has moved its key into Sayso."""
    installed_for = [kind.name] if request.param == "installed" else []
    agent = start(installed_for, url=SECURE_URL, key="{env:MODEL_KEY}")
    machine = agent.machine
    machine.can_nest = True
    machine.write("shop/sayso.toml", SETTINGS)
    machine.shell("git commit --message Check sayso.toml")
    self_signed(machine.home / "model.pem", model.SECURE_HOST)
    variables = {name: value for name, value in agent.variables.items() if name != agent.key_variable}
    variables |= dict.fromkeys(("MODEL_CERTIFICATE", "NODE_EXTRA_CA_CERTS"), f"{HOME}/model.pem")
    variables["SAYSO_VAULT_PASSPHRASE"] = "correct horse"
    machine.shell(f"echo {VALUE} | sayso key set {agent.key_variable} --for {SECURE_URL}", variables)

    # The proxy lets a name lead to loopback only if that address is allowed too.
    loopback = f"127.0.0.1:{model.SECURE_ADDRESS[1]}"
    options = f"--agent {agent.name} --key {agent.key_variable} --allow {loopback} {agent.model_option}"
    script = [
        *agent.run("echo 'tea 45' > src/prices.txt; env; cat ~ada/model.pem"),
        None,
        *agent.run("echo 'tea 60' > src/prices.txt"),
    ]
    line = f"sayso run '{shop.TASK}' {options} --timeout 10m --json > ~/outcome.json"
    conversation = machine.converse(["sh", "-c", line], script, variables)
    return Run(agent.shop, conversation, json.loads((machine.home / "outcome.json").read_text()))


def test_the_second_round_passes_and_is_committed(run):
    assert (run.outcome["status"], run.outcome["rounds"], run.outcome["cautions"]) == ("ready", 2, [])
    assert run.shop.machine.shell(f"git diff --name-only main {run.outcome['branch']}") == "src/prices.txt\n"
    assert run.shop.machine.shell(f"git show {run.outcome['branch']}:src/prices.txt") == "tea 60\n"
    assert run.shop.read("src/prices.txt") == "tea 2\ncoffee 3\n"


def test_the_failure_comes_back_in_the_same_conversation(run):
    first, last = run.conversation.text(0), run.conversation.text()
    assert shop.CANONICAL_RULE in first
    assert "wanted sixty" not in first
    assert "wanted sixty" in last
    assert "echo 'tea 45'" in last


def test_only_the_model_gets_the_key_and_only_in_a_header(run):
    assert {key.removeprefix("Bearer ") for key in run.conversation.keys} == {VALUE}
    everything_said = run.conversation.text()
    assert "SANDBOX_RUNTIME" in everything_said
    assert not any(secret in everything_said for secret in (VALUE, "correct horse", "PRIVATE KEY"))


def test_the_evidence_and_the_log_of_keys_name_the_agent(run, kind):
    machine = run.shop.machine
    records = json.loads(machine.shell(f"sayso -C {run.outcome['worktree']} evidence list --json"))["records"]
    assert {record["by"] for record in records} == {f"agent:{kind.name}"}
    releases = json.loads(machine.shell("sayso key log --json"))["releases"]
    assert [release["who"] for release in releases] == [f"ada, for agent:{kind.name}"] * 2
