"""Two real agents, each with a home and a clone of its own, see each other drift."""

import json

import pytest

from tests.live import shop, tokens
from tests.live.agents.claude import Claude
from tests.live.machine import Machine

MOST_ADDED_TOKENS = 700
DECISION = "Refunds become vouchers"
DIVERGENCE = "I keep refunds on the card, as 0002 says"


@pytest.fixture(scope="session")
def drift(start, kind, tmp_path_factory):
    """Claude Code decides, and the agent under test builds on the opposite. Return what the two are told."""
    remote = tmp_path_factory.mktemp("remote")
    first = Claude(shop.Shop(Machine(tmp_path_factory.mktemp("partner"), Claude.name), [Claude.name]))
    second = start()
    for agent in (first, second):
        agent.machine.remote = remote
    first.machine.shell("git init --bare ../origin.git; git push origin main")
    secret = json.loads(first.machine.shell("sayso team invite --json"))["secret"]
    first.machine.shell(f"echo {secret} | sayso team join kim")
    second.machine.shell(f"echo {secret} | sayso team join sam")

    first.work(first.call("team_post", {"kind": "decision", "text": DECISION}))
    reading = second.call("team_inbox", {})
    told_second = second.work([*reading, *second.run(f"sayso team post divergence '{DIVERGENCE}'")])
    return told_second, first.work()


def test_the_prompt_begins_with_the_partners_decision_and_the_shared_file(drift):
    first_request = drift[0].text(turn=0)
    assert "Team: kim, decision" in first_request
    assert DECISION in first_request
    assert "You are changing the same files as kim" in first_request


def test_the_inbox_arrives_over_mcp_and_the_guard_lets_a_post_through(drift):
    assert "kim/1" in drift[0].text()
    assert "Sent sam/1" in drift[0].text()


def test_the_tools_and_the_line_cost_little(drift, guarded, kind, capsys):
    added = tokens.count(drift[0].turns[0]) - tokens.count(guarded.conversation.turns[0])
    with capsys.disabled():
        print(f"\nA team adds {added:,} more tokens to the first request of {kind.name}.")
    assert 0 < added < MOST_ADDED_TOKENS


def test_the_flag_reaches_the_first_agent(drift):
    assert "Team: sam, divergence" in drift[1].text(turn=0)
    assert DIVERGENCE in drift[1].text(turn=0)
