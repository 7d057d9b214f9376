import pytest

from sayso.documents.links.references import ProjectLinks
from sayso.project.project import Project

CONFIG = "docs/.vitepress/config.ts"
SITE = {
    CONFIG: """\
import { sidebar } from './sidebar'
export default { srcDir: 'src', rewrites: { 'en/:rest*': ':rest*' }, srcExclude: ['parts/**'],
  themeConfig: { sidebar, nav: [{ link: '/guide/a#setup' }, { link: '/guide/' }] } }
""",
    "docs/.vitepress/sidebar.ts": "export const sidebar = [{ base: '/guide/', items: [{ link: 'a' }] }]\n",
    "docs/src/en/index.md": """\
---
hero:
  actions:
    - link: /guide/a
---
[1](/guide/a) [2](./guide/a.md#setup) [3](guide/a.html) [4](/guide/) ![5](/logo.png) ![6](/en/guide/shot.png)
""",
    "docs/src/en/guide/index.md": "[1](./a) [2](../)\n",
    "docs/src/en/guide/a.md": """\
## Setup

[1](./) [2](../index.md) ![3](./shot.png)

<!--@include: ../../parts/p.md{1,}-->

<<< @/parts/code.js{1} [Title]
""",
    "docs/src/en/guide/shot.png": "png",
    "docs/src/parts/p.md": "Text.\n",
    "docs/src/parts/code.js": "run()\n",
    "docs/src/public/logo.png": "png",
}


def link_findings(box):
    return [finding for finding in box.findings() if finding[2].startswith("link/")]


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (
            "en/guide/a.md",
            "en/other/deep/b.md",
            [
                "link: '/other/deep/b#setup'",
                "link: '../other/deep/b'",
                "- link: /other/deep/b\n",
                "[1](/other/deep/b) [2](./other/deep/b.md#setup) [3](other/deep/b.html)",
                "[1](../../guide/) [2](../../index.md) ![3](../../guide/shot.png)",
                "@include: ../../../parts/p.md{1,}",
            ],
        ),
        ("en/guide/index.md", "en/start/index.md", ["link: '/start/'", "[4](/start/)", "[1](../guide/a) [2](../)"]),
        ("en/guide", "en/manual", ["link: '/manual/a#setup'", "![6](/en/manual/shot.png)"]),
        ("parts/p.md", "parts/q.md", ["@include: ../../parts/q.md{1,}"]),
        ("parts/code.js", "code/main.js", ["<<< @/code/main.js{1} [Title]"]),
        ("public/logo.png", "public/img/logo.png", ["![5](/img/logo.png)"]),
    ],
)
def test_a_move_keeps_the_style_of_each_reference_and_can_be_taken_back(box, old, new, expected):
    box.commit(SITE)
    assert box.run("mv", f"docs/src/{old}", f"docs/src/{new}").exit_code == 0
    everything = "".join(content.decode() for content in box.snapshot().values() if content)
    assert [text for text in expected if text not in everything] == []
    assert link_findings(box) == []

    assert box.run("mv", f"docs/src/{new}", f"docs/src/{old}").exit_code == 0
    assert {name: box.read(name) for name in SITE} == SITE


@pytest.mark.parametrize(
    ("name", "code", "stated"),
    [("srcDir", "process.env.PAGES", '"."'), ("rewrites", "(id) => id", "{}"), ("base", "process.env.BASE", '"/"')],
)
def test_a_setting_that_is_code_leaves_links_unchecked_until_it_is_stated(box, name, code, stated):
    box.write({CONFIG: f"export default {{ {name}: {code} }}", "docs/a.md": 'See <a href="/gone">this</a>.\n'})
    [reference] = ProjectLinks(Project(box.root))
    assert reference.verdict.unchecked
    assert f"`{name}` in {CONFIG}" in reference.verdict.detail

    box.write({"sayso.toml": f'[generator."{CONFIG}"]\n{name} = {stated}\n'})
    assert link_findings(box) == [("docs/a.md", 1, "link/missing-file")]


@pytest.mark.parametrize(
    "config",
    [
        "export default {",
        "\ufeffexport default {\r\n cleanUrls: 3, base: [], srcExclude: [1, '[', ''], themeConfig: { nav: 1 } }\r\n",
        "import self from './config'\nexport default { extends: self, ...self, themeConfig: { sidebar: self } }",
        "import outside from '../../../../outside'\nexport default async () => wrap({ themeConfig: outside })",
    ],
)
def test_an_odd_configuration_still_gets_its_links_checked(box, config):
    page = "---\nhero: 3\nfeatures: [{link: 4}]\n---\n<!--@include: ./a.md-->\n\n[gone](./gone)\n"
    box.write({CONFIG: config, "docs/a.md": page})
    assert link_findings(box) == [("docs/a.md", 7, "link/missing-file")]


def test_an_unreadable_configuration_is_a_finding(box):
    box.write({CONFIG: "export default " + "[" * 100, "docs/a.md": "Text.\n"})
    [finding] = box.json("check")["findings"]
    assert "nested" in finding["message"]
