"""Holds Sayso to real builds by Hugo."""

import re

import pytest

from tests.renderers.differential.comparison import assert_agreement, observe
from tests.renderers.differential.generators import build
from tests.renderers.differential.seeded import HEADINGS, SeededSite, html_link, markdown_link
from tests.renderers.differential.spellings import spell_address
from tests.support.served import ServedSite

LAYOUTS = {f"layouts/_default/{name}.html": "<main>{{ .Content }}</main>" for name in ("single", "list")}
PAGES = (
    "_index.md",
    "intro.md",
    "FAQ.md",
    "v1.2.md",
    "guide/_index.md",
    "guide/setup.md",
    "guide/Getting Started.md",
    "guide/bundle/index.md",
    "guide/deep/setup.md",
    "guide/deep/max_size.md",
    "api/README.md",
    "api/client.config.md",
    "Release Notes/2024-01.md",
    "Release Notes/café.md",
)
MORE_HEADINGS = (*HEADINGS, "Long title {#short}", "The --force flag", "The `--dry` flag", "Styled {.wide}")
CONFIG = """\
refLinksErrorLevel = "WARNING"
refLinksNotFoundURL = "/no-such-ref/"
markup.goldmark.renderer.unsafe = true
"""
EMBEDDED_HOOKS = """\
markup.goldmark.renderHooks.link.useEmbedded = "always"
markup.goldmark.renderHooks.image.useEmbedded = "always"
"""


def ref_link(draw):
    name = draw.random.choice([draw.address, draw.target, draw.target.rpartition("/")[2]])
    name = name.replace("%20", " ").replace("%C3%A9", "é")
    if not name or "%" in draw.fragment or draw.random.random() < 0.3:
        return f'[{draw.label}]({{{{< relref "{name or "/" + draw.source}" >}}}}{draw.fragment})'
    return f'[{draw.label}]({{{{< relref "{name}{draw.fragment}" >}}}})'


def is_slugged_with_its_markup(link):
    """Older releases of Hugo make these anchors, and a repository does not say which release builds it."""
    return re.search(r"#.*(_stressed_|---force|styled-wide)", link.text, re.IGNORECASE)


def has_no_text(observation):
    """The anchors of a section without a file are up to the templates."""
    return re.search(r"(api|release-notes|^\.+)(/|/index.html)?#", observation.address)


@pytest.mark.parametrize(("base", "hooks"), [("/", ""), ("/manual/", EMBEDDED_HOOKS)], ids=["plain", "hooks"])
def test_links_and_refs_agree_with_a_build(box, base, hooks):
    def spell(random, source, target):
        address = spell_address(random, source, target)
        if address.startswith("/") and random.random() < 0.5:
            return base + address[1:]
        return address

    site = SeededSite(
        18,
        folder="content",
        pages=PAGES,
        headings=MORE_HEADINGS,
        forms=(markdown_link, markdown_link, html_link, ref_link, ref_link),
        spell=spell,
        links_per_page=90,
        other_files={"hugo.toml": f'baseURL = "https://site.invalid{base}"\n{CONFIG}{hooks}', **LAYOUTS},
    )
    site.pages["intro.md"].front_matter.update(slug="start", aliases=["/intro/"])
    site.pages["guide/setup.md"].front_matter["url"] = "/setup/"
    site.pages["guide/deep/max_size.md"].front_matter["draft"] = True
    box.write(site.files())
    built = build("hugo", box)
    observations = observe(ServedSite(built.folder / "public", base=base))

    def is_exempt(link):
        return link.file.endswith("max_size.md")  # a draft is not built

    def may_be_unchecked(link):
        return "#" in link.text and (is_slugged_with_its_markup(link) or has_no_text(observations[link.label]))

    assert_agreement(box, site, observations, exempt=is_exempt, may_be_unchecked=may_be_unchecked)


ROUTES_CONFIG = """\
baseURL: https://site.invalid/
languages:
  en: {weight: 1}
  de: {weight: 2}
  fr: {weight: 3, contentDir: french}
markup: {goldmark: {renderer: {unsafe: true}}}
taxonomies: {tag: tags, author: authors}
uglyURLs: {old: true}
ignoreFiles: ['\\.skip\\.md$']
frontmatter: {date: [":filename", ":default"]}
permalinks:
  posts: /:year/:month/:slug/
  page:
    notes: /n/:sections[1:]/:contentbasename/
  section:
    notes: /n/:sections[1:]/
  term:
    authors: /by/:slug/
"""
SOURCES = {
    "content/posts/one.md": "title: What's new, in 1.0 & C#/F#?\ndate: 2020-03-04T23:00:00-05:00\ntags: [Big Cats]",
    "content/posts/2021-05-06-two.md": "title: Second\nauthors: [Ann Lee]",
    "content/posts/three/index.md": "title: Third\nslug: drei\ndate: 2019-01-02\naliases: [/3, near, /old/3.html]",
    "content/posts/future.md": "title: Future\ndate: 2999-01-01\ntags: [later]",
    "content/notes/_index.md": "title: Notes",
    "content/notes/a/_index.md": "title: A",
    "content/notes/a/b/Note.md": "title: Note",
    "content/old/page.md": "title: Old",
    "content/old/pack/index.md": "title: Pack",
    "content/docs/_index.md": "title: Docs\nslug: manual",
    "content/docs/a.md": "title: A",
    "content/docs/a.de.md": "title: A\nslug: ah\naliases: [/alt/]",
    "content/docs/b.skip.md": "title: B",
    "content/docs/expired.md": "expiryDate: 2001-01-01",
    "content/docs/Pack/index.md": "title: Pack",
    "content/docs/Pack/index.de.md": "title: Pack",
    "content/docs/Pack/part.md": "title: Part",
    "content/docs/own.md": "url: /Own/place",
    "content/docs/own.de.md": "url: eigen.html",
    "content/docs/plain/deep.md": "title: Deep",
    "content/soon/_index.md": "draft: true",
    "content/soon/child.md": "title: Child",
    "content/parts/_index.md": "cascade: {build: {render: never}}",
    "content/parts/one.md": "title: One",
    "content/hidden/index.md": "headless: true",
    "french/docs/a.md": "title: A",
}
FILES = (
    "content/posts/three/P.png",
    "content/docs/Pack/Sub/P.png",
    "content/docs/a/P.png",
    "content/docs/Loose Files/P.png",
    "content/Pictures/P.png",
    "content/old/pack/P.png",
    "static/S.png",
)
ABSENT_ROUTES = """
    /posts/one/ /posts/three/P.png /2999/01/future/ /tags/later/ /categories/ /authors/ann-lee/ /notes/ /old/page/
    /docs/b.skip/ /docs/expired/ /docs/pack/part/ /docs/Pack/ /docs/own/ /own/place/ /docs/plain/ /soon/ /parts/
    /parts/one/ /hidden/ /de/docs/a/ /fr/docs/pack/ /de/docs/pack/Sub/P.png /s.png /de/S.png /pictures/P.png /en/docs/a/
    /docs/a/index.xml /robots.txt /docs/loose-files/P.png /2021/05/second/ /de/posts/ /docs/ /manual/ /soon/child/
"""


def test_routes_agree_with_a_build(box):
    """Link to all that the build makes, and to what a mistaken rule would make."""
    files = {path: f"---\n{front_matter}\n---\n" for path, front_matter in SOURCES.items()}
    files |= {**dict.fromkeys(FILES, "png"), **LAYOUTS, "config/_default/hugo.yaml": ROUTES_CONFIG}
    public = build("hugo", box.write(files)).folder / "public"
    made = [f"/{path.relative_to(public)}" for path in sorted(public.rglob("*")) if path.is_file()]
    site = SeededSite(18, folder="content", pages=["links.md"], links_per_page=0, other_files=files)
    for route in [*made, *ABSENT_ROUTES.split()]:
        address = route.removesuffix("index.html").replace("#", "%23")
        site.pages["links.md"].blocks.append(f'<a href="{address}">{site.label()}</a>')
    built = build("hugo", box.write(site.files()))
    assert_agreement(box, site, observe(ServedSite(built.folder / "public")), at_least=25)
