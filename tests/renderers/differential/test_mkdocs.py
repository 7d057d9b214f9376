"""Sayso's verdicts on MkDocs sites, held to builds with the real plugins."""

import re
from datetime import date

import pytest

from tests.documents.links.test_cases import cases
from tests.renderers.differential.comparison import assert_agreement, observe
from tests.renderers.differential.generators import build
from tests.renderers.differential.seeded import PAGES, SeededSite, html_link, markdown_link
from tests.renderers.differential.spellings import python_markdown_slug, without_markup
from tests.support.served import ServedSite

CONFIGURATION = """\
site_name: Seeded
site_url: https://site.invalid/
theme: {name: material, font: false, custom_dir: overrides}
markdown_extensions:
  - attr_list
  - markdown_include.include: {base_path: shared}
  - pymdownx.snippets: {base_path: [shared, docs]}
plugins:
  - autorefs
  - include-markdown
  - blog
  - redirects:
      redirect_maps: {gone.md: intro.md, guide/intro.md: guide/setup.md}
"""
POST = "blog/posts/first.md"
INCLUDES = {
    "intro.md": '--8<-- "{name}"',
    "guide/setup.md": "{{!{name}!}}",
    "FAQ.md": '{{% include "../shared/{name}" %}}',
}


def autoref(draw):
    heading = draw.random.choice(["Install", "Getting started", "Read & write", "On no page", "Nor this"])
    return f"[{draw.label}][{python_markdown_slug(without_markup(heading))}]"


def built_site(box):
    return ServedSite(build("mkdocs", box, "build").folder / "site")


@pytest.mark.parametrize(("seed", "directory_urls"), [(1, "true"), (2, "false")])
def test_a_seeded_site_with_plugins(box, seed, directory_urls):
    forms = [markdown_link] * 5 + [html_link] * 2 + [autoref]
    site = SeededSite(seed, folder="docs", pages=[*PAGES, "guide/old.mkdn", POST], forms=forms)
    site.pages[POST].front_matter["date"] = date(2020, 3, 4)
    site.pages[POST].blocks.insert(0, "<!-- more -->")
    for number, (page, directive) in enumerate(INCLUDES.items()):
        site.other_files[f"shared/{number}.md"] = "\n\n".join(["## Install", *site.link_lines(page, 20)]) + "\n"
        site.pages[page].blocks.append(directive.format(name=f"{number}.md"))
    # The links of this part start at its own folder.
    site.other_files["docs/api/.part.md"] = "\n\n".join(site.link_lines("api/.part.md", 30)) + "\n"
    site.pages["guide/deep/setup.md"].blocks.append('{% include-markdown "api/.part.md" %}')
    site.other_files["overrides/logo.svg"] = "<svg/>"
    site.pages["index.md"].blocks += [f"![{site.label()}](logo.svg)", f"![{site.label()}](overrides/logo.svg)"]
    site.other_files["mkdocs.yml"] = f"INHERIT: base.yml\nuse_directory_urls: {directory_urls}\n"
    site.other_files["base.yml"] = CONFIGURATION

    box.write(site.files())
    assert_agreement(box, site, observe(built_site(box)))


def test_a_seeded_monorepo(box):
    """The pages are seeded as one site, and then its folder `guide` becomes a sub-site."""
    seeded = SeededSite(3, folder="docs", forms=[markdown_link, markdown_link, html_link])
    files = {path.replace("docs/guide/", "team/pages/"): text for path, text in seeded.files().items()}
    files["team/mkdocs.yml"] = "site_name: guide\ndocs_dir: pages\n"
    files["mkdocs.yml"] = (
        "site_name: Seeded\nsite_url: https://site.invalid/\nplugins: [monorepo]\n"
        "nav: [index.md, Guide: '!include team/mkdocs.yml']\n"
    )
    site = SeededSite(3, folder="docs", pages=[], other_files=files)
    box.write(files)
    assert_agreement(box, site, observe(built_site(box)))


@pytest.mark.parametrize("files", [*cases("mkdocs_plugins")])
def test_the_cases_agree_with_a_real_build(box, files):
    served = built_site(box.write(files))
    links = [(name, link) for name, page in served.pages.items() for link in page.links if link.text in ("ok", "BAD")]
    for name, link in links:
        assert served.follow(name, link.address).dead == (link.text == "BAD"), (name, link.address)
    live_labels = re.findall(r"[\[>]ok[\]<]", "".join(files.values()))
    assert [link.text for _, link in links].count("ok") == len(live_labels)
