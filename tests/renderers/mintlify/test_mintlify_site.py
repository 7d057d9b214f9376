import pytest

from sayso.renderers.mintlify.slugs import heading_slug, parameter_slug

SITE = {
    "docs/docs.json": """\
{"name": "Site", "navigation": {"$ref": "./nav/pages.json"}, "logo": {"light": "/images/logo.png"},
 "redirects": [{"source": "/old", "destination": "/guide/a#setup"}]}
""",
    "docs/nav/pages.json": '{"pages": ["index", "guide/index", "guide/a"]}\n',
    "docs/index.mdx": """\
[1](/guide/a#setup) [2](./guide/a.mdx) [3](/old) [4](/guide) ![5](/images/logo.png)

<Card style={{ a: 1 }} href="/guide/a" />
""",
    "docs/guide/index.mdx": "[1](./a)\n",
    "docs/guide/a.mdx": """\
import Part from "/snippets/part.mdx";

## Setup

[1](../index) ![2](../images/logo.png)
""",
    "docs/snippets/part.mdx": "[1](/guide/a)\n",
    "docs/images/logo.png": "png",
}


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (
            "guide/a.mdx",
            "other/deep/b.mdx",
            [
                '"destination": "/other/deep/b#setup"',
                '"guide/index", "other/deep/b"',
                "[1](/other/deep/b#setup) [2](./other/deep/b.mdx) [3](/old)",
                'href="/other/deep/b"',
                "[1](../../index) ![2](../../images/logo.png)",
                "[1](/other/deep/b)\n",
            ],
        ),
        ("guide", "manual", ['"manual/index", "manual/a"', "[4](/manual)", "[1](./a)"]),
        ("snippets/part.mdx", "snippets/shared/part.mdx", ['"/snippets/shared/part.mdx"']),
        ("images/logo.png", "logo.png", ['"light": "/logo.png"', "![5](/logo.png)", "![2](../logo.png)"]),
    ],
)
def test_a_move_keeps_the_style_of_each_reference_and_can_be_taken_back(box, old, new, expected):
    box.commit(SITE)
    assert box.run("mv", f"docs/{old}", f"docs/{new}").exit_code == 0
    everything = "".join(content.decode() for content in box.snapshot().values() if content)
    assert [text for text in expected if text not in everything] == []
    assert box.findings() == []

    assert box.run("mv", f"docs/{new}", f"docs/{old}").exit_code == 0
    assert {name: box.read(name) for name in SITE} == SITE


@pytest.mark.parametrize(
    ("text", "slug"), [("Step 2: Run", "step-2-run"), ("max_size", "max_size"), ("Größe", "größe"), ("A - B", "a-b")]
)
def test_the_slug_of_a_heading(text, slug):
    assert heading_slug(text) == slug


def test_the_slug_of_a_parameter_parts_its_words():
    assert parameter_slug("user.HTTPProxy") == "param-user-http-proxy"


@pytest.mark.parametrize(
    "config",
    [
        '\ufeff{"name": "Site",\r\n"navigation": 3, "redirects": [1, {"source": 2}], "openapi": [null, "gone.json"]}',
        '{"name": "Site", "navigation": {"$ref": "./docs.json", "openapi": "docs.json"}}',
        '{"name": "Site", "navigation": {"openapi": "a.mdx"}, "redirects": [{"source": "(a+)", "destination": ""}]}',
    ],
)
def test_an_odd_configuration_still_gets_its_links_checked(box, config):
    box.write({"docs.json": config, "a.mdx": 'import Self from "./a.mdx"\n\n[here](/a) [gone](/gone)\n'})
    assert box.findings() == [("a.mdx", 3, "link/missing-file")]


@pytest.mark.parametrize(
    ("config", "reason"),
    [('{"navigation": [', "is not valid JSON"), ('{"name": "", "navigation": {"$ref": "../x.json"}}', "`../x.json`")],
)
def test_a_damaged_configuration_is_a_finding(box, config, reason):
    box.write({"docs.json": config, "a.mdx": "Text.\n"})
    [finding] = box.json("check")["findings"]
    assert reason in finding["message"]
