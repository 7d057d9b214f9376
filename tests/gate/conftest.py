import pytest

from tests.support.documents import BASE, page

POLICY = '[checks]\ntests = "sh check.sh"\n[gate]\napprovers = "people"\nagents = "agents"\n'
TESTS = "def test_a():\n    assert total([1]) == 1\n\n\ndef test_b():\n    assert total([]) == 0\n"
CODE = "LIMIT = 1\n\n\ndef total(prices):\n    return sum(prices)\n"


@pytest.fixture
def branch(box):
    """Main trusts kim and lee as people and bot as an agent. Eve has a key too. HEAD is a branch from there."""
    keys = {}
    for name in ("kim", "lee", "bot", "eve"):
        box.write({"$": f"ssh-keygen -q -t ed25519 -N '' -f ../{name}"})
        keys[name] = f"{name}@example.org {box.read(f'../{name}.pub')}"
    signers = {
        "people": "\ufeff" + (keys["kim"] + keys["lee"] + keys["bot"]).replace("\n", "\r\n"),
        "agents": keys["bot"],
    }
    owner = {"kb/owners/platform.md": page("Platform", role="owner", signers="[Lee@example.org]")}
    code = {"shop/__init__.py": "from ._sums import total\n", "shop/_sums.py": CODE, "tests/test_shop.py": TESTS}
    box.commit(BASE | signers | owner | code | {"sayso.toml": POLICY, "check.sh": "true\n", "notes.txt": "a\n"})
    box.git("switch", "-c", "topic")
    return box
