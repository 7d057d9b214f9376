"""VitePress's own build decides which links are dead."""

import json

import pytest

from tests.renderers.differential.comparison import assert_agreement, observe
from tests.renderers.differential.generators import build
from tests.renderers.differential.seeded import HEADINGS, SeededSite, markdown_link
from tests.support.served import ServedSite

PLAIN = {}
REARRANGED = {
    "base": "/manual/",
    "cleanUrls": True,
    "srcDir": "src",
    "rewrites": {"api/README.md": "api/index.md", "guide/deep/:page": "deep/:page"},
}
MARKED_HEADINGS = {
    "Own {#Own_id}": ("Own_id", "own"),
    "Early {#taken}": ("taken", "early"),
    "Taken": ("taken-1", "taken-2"),
    "Styled {.wide}": ("styled", "styled-wide"),
    "Both {.wide #both-id}": ("both-id", "both"),
    "`use({ a })`": ("use-a", "use"),
    "Party :tada: time": ("party-time", "party-tada-time"),
    "`:root:` rule": ("root-rule", "rule"),
    'Flags <Badge text="new" />': ("flags", "flags-new"),
    "Modes <Badge>beta</Badge>": ("modes-beta", "modes"),
    "It\u2019s \u2014 done": ("it-s-\u2014-done", "its-done"),
    "Old &rarr; new": ("old-rarr-new", "old-new"),
    "[Linked](https://site.invalid/) word": ("linked-word", "word"),
}


@pytest.mark.parametrize("settings", [PLAIN, REARRANGED], ids=["plain", "rearranged"])
def test_the_dead_links_are_those_of_the_build(box, settings):
    folder = f"docs/{settings.get('srcDir', '')}".rstrip("/")
    config = json.dumps({"ignoreDeadLinks": True, "srcExclude": ["parts/**"], **settings})
    site = SeededSite(3, folder=folder, headings=HEADINGS, forms=(markdown_link,))
    part = [
        "## Outside",
        "<!-- #region kept -->",
        "## Inside",
        *site.link_lines("intro.md", 12),
        "<!-- #endregion kept -->",
    ]
    site.other_files = {
        "docs/.vitepress/config.mjs": f"export default {config}\n",
        f"{folder}/parts/shared.md": "\n\n".join(part) + "\n",
        f"{folder}/public/terms.pdf": "terms\n",
        f"{folder}/guide/beside.pdf": "beside\n",
    }
    blocks = site.pages["intro.md"].blocks
    blocks += ["<!--@include: ./parts/shared.md#kept-->", f"::: tip\n[{site.label()}](#inside)\n:::"]
    targets = ["#outside", "/terms.pdf", "terms.pdf", "/public/terms.pdf", "guide/beside.pdf", "/parts/shared", "/404"]
    for heading, anchors in MARKED_HEADINGS.items():
        blocks.append(f"## {heading}")
        targets += [f"#{anchor}" for anchor in anchors]
    blocks += [f"[{site.label()}]({target})" for target in targets]
    box.write(site.files())

    built = build("vitepress", box, "build", "docs")

    served = ServedSite(
        built.folder / "docs/.vitepress/dist", base=settings.get("base", "/"), clean_urls="cleanUrls" in settings
    )
    assert_agreement(box, site, observe(served))
