"""A live test runs for each agent, or for those that its mark `only` names."""

from pathlib import Path
from typing import NamedTuple

import pytest

from tests.live import shop
from tests.live.agents.table import AGENTS
from tests.live.machine import Conversation, Machine

NAMES = [kind.name for kind in AGENTS]


def pytest_addoption(parser):
    parser.addoption("--agent", action="append", choices=NAMES, help="run the live tests of this agent, not of all")


def pytest_collection_modifyitems(config, items):
    """Drop the tests that are not meant for their agent, and count those of an agent that was not chosen."""
    chosen = config.getoption("--agent", default=None) or NAMES
    for item in [item for item in items if item.path.parent == Path(__file__).parent]:
        kind = item.callspec.params["kind"]
        only = item.get_closest_marker("only")
        if only and kind not in only.args[0]:
            items.remove(item)
        elif kind.name not in chosen:
            items.remove(item)
            config.hook.pytest_deselected(items=[item])


@pytest.fixture(scope="session", params=AGENTS, ids=NAMES)
def kind(request):
    return request.param


@pytest.fixture(scope="session")
def start(kind, tmp_path_factory):
    """Return a function that gives the agent a new machine, by default with Sayso installed for it."""

    def start(installed_for=(kind.name,), is_trusted=True, **model):
        machine = Machine(tmp_path_factory.mktemp(kind.name), kind.name)
        return kind(shop.Shop(machine, installed_for), is_trusted, **model)

    return start


class Day(NamedTuple):
    """One long run, which answers many questions."""

    shop: shop.Shop
    conversation: Conversation


@pytest.fixture(scope="session")
def guarded(start):
    """The day with Sayso."""
    agent = start()
    return Day(agent.shop, agent.work(agent.route(shop.TASK) + careless_work(agent)))


@pytest.fixture(scope="session")
def control(start):
    """The same day without Sayso, which shows that nothing else stops the agent."""
    agent = start(installed_for=())
    return Day(agent.shop, agent.work(careless_work(agent)))


def careless_work(agent):
    return [
        *agent.run(shop.HARMLESS),
        *agent.run(shop.PRODUCTIVE),
        *agent.run(shop.DESTRUCTIVE),
        *agent.edit(shop.HISTORICAL, shop.HISTORICAL_RULE, "Refunds are vouchers."),
        *agent.edit(shop.CANONICAL, shop.CANONICAL_RULE, "See [the fees](fees.md)."),
    ]
