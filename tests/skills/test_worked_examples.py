"""Each skill's worked example, run as written."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from sayso.rules.examples import built_page
from tests.support import transcripts
from tests.support.documents import BASE, CONSUMER
from tests.support.partners import clone_of, join
from tests.support.repositories import Team
from tests.support.sandbox import REPOSITORY, Sandbox


def consistency(box):
    standards = Sandbox(box.root.parent / "standards").write(BASE)
    box.write(CONSUMER | {"$": "sayso consistency --accept"})
    standards.write({"kb/0003-rollout.md": BASE["kb/0003-rollout.md"].replace("one canary", "two canaries")})


def consolidation(box):
    team = Team(box).develop().merge("--squash")
    team.topic.write({".env": "KEY=1\n"})
    team.worktree("search").commit({"search.py": "LIMIT = 10\n"})
    box.commit({"sayso.toml": '[consolidate]\ngrace = 0\n[checks]\ntests = "true"\n'}).git("push")


def sanity_check(box):
    example = REPOSITORY / "skills/sanity-check/assets"
    fixed, test = ((example / name).read_text() for name in ("search.py", "test_search.py"))
    buggy = fixed.replace("        if ticket == self._latest:\n    ", "")
    box.commit({"search.py": buggy}).write({"search.py": fixed, "test_search.py": test})


def planning(box):
    plan = re.search(r"(?s)```markdown\n(.*?)```", (REPOSITORY / "skills/planning/SKILL.md").read_text())[1]
    box.write(BASE | {"kb/plans/longer-sessions.md": plan})


def shop(box):
    price = "import sys\ndef total(prices, tax=0): return sum(prices) * (1 + tax)\nif len(sys.argv) < 2: sys.exit(2)\n"
    others = {"README.md": "# Shop\n\n[Prices](shop/price.py)\n", "CODEOWNERS": "/shop/ @billing\n"}
    box.commit({"shop/__init__.py": "\n", "shop/price.py": price} | others)


def design_review(box):
    box.commit(
        built_page(body='<img src="chart.png">')
        | dict.fromkeys(("site/chart.png", "../before.png", "../after.png"), "x")
    )


def seo(box):
    page = built_page(head='<meta name="robots" content="noindex"><link rel="canonical" href="https://example.org/">')
    box.write(page | {"templates/index.html": page["site/index.html"], "build.sh": "cp templates/* site\n"})


def publication(box):
    Team(box)
    box.commit({"deploy.sh": "rsync -a out web1.shop.internal:/srv\n"})


def change_review(box):
    box.commit(BASE).git("switch", "--create", "longer")
    box.write({path: BASE[path].replace("30", "480") for path in ("src/auth/login.py", "kb/0002-sessions.md")})


def teamwork(box):
    kim = Team(box.commit(BASE)).main
    secret = kim.json("team invite")["secret"]
    sam = clone_of(kim, "sam")
    for member, name in [(kim, "kim"), (sam, "sam")]:
        join(member, name, secret)
    sam.write({"src/auth/passkeys.py": "#\n"}).run("team", "post", "decision", "Passkeys replace passwords")
    kim.write({"src/auth/login.py": "RESET = True\n"})


SET_UPS = {
    "teamwork": teamwork,
    "change-review": change_review,
    "design-review": design_review,
    "seo": seo,
    "publication": publication,
    "refactor-baseline": shop,
    "repo-restructure": shop,
    "planning": planning,
    "sanity-check": sanity_check,
    "consistency": consistency,
    "knowledge-routing": lambda box: box.write(BASE),
    "main-consolidation": consolidation,
}


@pytest.mark.parametrize("name", sorted(path.parent.name for path in REPOSITORY.glob("skills/*/SKILL.md")))
def test_the_example_prints_what_it_shows(box, name):
    SET_UPS[name](box)
    text = (REPOSITORY / "skills" / name / "SKILL.md").read_text(encoding="utf-8")
    assert_transcript(box, text.partition("## Worked example")[2])


def assert_transcript(box, text):
    transcript = "".join(block for _, block in re.findall(r"(?s)(`{3,})console\n(.*?)\1", text))
    steps = transcripts.steps(transcript)
    assert steps
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    for command, shown in steps:
        done = subprocess.run(command, shell=True, cwd=box.root, env=environment, capture_output=True, text=True)
        assert not done.stderr, command
        assert [line for line in shown.splitlines() if line not in done.stdout] == [], done.stdout
