import pytest

from tests.support.documents import BASE

ROUTES = '[[route]]\ntask = "ship a canary"\nexpect = "kb/0003-rollout.md"\n'


def test_it_fails_once_a_task_stops_finding_its_document(box):
    box.write(BASE | {"kb/routes.toml": ROUTES}).json("recall", code=0)
    box.write({"kb/0003-rollout.md": "# Rollout\n\nRelease by ring.\n"})
    assert box.json("recall", code=1)["trials"][0]["missing"] == ["kb/0003-rollout.md"]


@pytest.mark.parametrize(
    ("text", "code"),
    [(ROUTES.replace("expect", "expects"), 2), (ROUTES + "within = 0", 2), ("[", 2), ("version = 1", 3)],
)
def test_a_list_that_checks_nothing_is_no_pass(box, text, code):
    assert (
        "tasks.toml"
        in box.write(BASE | {"tasks.toml": text}).json("recall", "tasks.toml", code=code)["error"]["message"]
    )
