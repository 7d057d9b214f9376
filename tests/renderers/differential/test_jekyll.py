import pytest

from tests.renderers.differential.comparison import assert_agreement, observe
from tests.renderers.differential.generators import build
from tests.renderers.differential.seeded import HEADINGS, PAGES, SeededSite, html_link, markdown_link
from tests.support.served import ServedSite

PLAIN = """\
collections: {notes: {output: true}}
plugins: [jekyll-redirect-from]
"""
WITH_RELATIVE_LINKS = """\
baseurl: /manual
permalink: pretty
collections: {notes: {output: true}}
plugins: [jekyll-redirect-from, jekyll-relative-links]
"""
DOCUMENTS = ("_posts/2020-03-04-Hello.md", "_notes/deep/note.md")
ROUTES = (
    "/2020/03/04/Hello.html",
    "/news/2020/03/04/Hello.html",
    "/news/2020/03/04/Hello/",
    "/notes/deep/note",
    "/notes/deep/note/",
    "/start/",
    "/former",
    "/former/",
    "/intro.html",
    "/guide/",
)


def filtered_link(draw):
    route = draw.random.choice(ROUTES)
    return f"[{draw.label}]({{{{ '{route}' | relative_url }}}})"


def link_tag(draw):
    """A tag that names no page stops the build, so only its fragment is left to chance."""
    target = draw.target if draw.target in (*PAGES, *DOCUMENTS) and draw.target != "FAQ.md" else "intro.md"
    return f"[{draw.label}]({{% link {target} %}}{draw.fragment})"


@pytest.mark.parametrize(("config", "base"), [(PLAIN, "/"), (WITH_RELATIVE_LINKS, "/manual/")], ids=["plain", "plugin"])
def test_exactly_the_links_that_jekyll_leaves_dead_are_reported(box, config, base):
    site = SeededSite(
        18,
        folder="",
        pages=(*PAGES, *DOCUMENTS),
        headings=(*HEADINGS, "Then -- now", "The `--force` flag"),
        forms=(markdown_link, markdown_link, markdown_link, html_link, filtered_link, link_tag),
        other_files={"_config.yml": config},
    )
    for page in site.pages.values():
        page.front_matter["title"] = page.title
    site.pages["intro.md"].front_matter |= {"permalink": "/start/", "redirect_from": "/former"}
    site.pages["FAQ.md"].front_matter["published"] = False
    site.pages[DOCUMENTS[0]].front_matter["category"] = "News"
    site.pages["guide/setup.md"].blocks.append("{% include part.md %}")
    site.other_files["_includes/part.md"] = "\n\n".join(["## Install", *site.link_lines("guide/setup.md", 20)]) + "\n"
    box.write(site.files())

    built = build("jekyll", box, "build")
    observations = observe(ServedSite(built.folder / "_site", base=base, clean_urls=True))
    assert_agreement(box, site, observations, exempt=lambda link: link.file == "FAQ.md")
