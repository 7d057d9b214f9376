"""Docusaurus's links, held to a real build."""

from tests.renderers.differential.comparison import assert_agreement, observe
from tests.renderers.differential.generators import build
from tests.renderers.differential.seeded import PAGES, SeededSite
from tests.support.served import ServedSite

CONFIG = """\
module.exports = {
  title: 'Seeded',
  url: 'https://site.invalid',
  baseUrl: '/',
  onBrokenLinks: 'ignore',
  onBrokenAnchors: 'ignore',
  markdown: {hooks: {onBrokenMarkdownLinks: 'ignore'}},
  presets: [['classic', {docs: {routeBasePath: '/'}, blog: {onUntruncatedBlogPosts: 'ignore'}}]],
};
"""
OTHER_PAGES = {
    "src/pages/about.md": "# About\n\n## Team\n",
    "src/pages/people/index.mdx": "## Team\n",
    "src/pages/moved.md": "---\nslug: /legal/terms\n---\n\n## Team\n",
    "src/pages/soon.md": "---\ndraft: true\n---\n\nSoon.\n",
    "src/pages/_part.md": "Part.\n",
    "src/pages/app.js": "export default function App() { return null; }\n",
    "blog/2020-03-04-hello.md": "# Hello\n\n## Team\n",
    "blog/2020-03-05-named/index.md": "---\nslug: welcome\n---\n\n# Named\n\n## Team\n",
}
ADDRESSES = """
    /about /about#team /about#about /people /people/#team /people/index /moved /legal/terms#team /soon /_part /app
    ../src/pages/about.md /blog /blog/2020/03/04/hello#team /blog/hello /blog/welcome /blog/2020/03/05/named
    ../blog/2020-03-04-hello.md /start /guide/deep/renamed /guide/by-id /steps/first /01-steps/02-first
    /topic /topic/topic
"""


def test_a_seeded_site(box):
    pages = [*PAGES, "01-steps/02-first.md", "topic/topic.md", "later.md"]
    site = SeededSite(7, folder="docs", pages=pages, other_files={"docusaurus.config.js": CONFIG, **OTHER_PAGES})
    site.other_files["package.json"] = "{}\n"
    site.pages["intro.md"].front_matter["slug"] = "/start"
    site.pages["guide/deep/setup.md"].front_matter["slug"] = "renamed"
    site.pages["guide/setup.md"].front_matter["id"] = "by-id"
    site.pages["later.md"].front_matter["draft"] = True
    site.pages["FAQ.md"].blocks += [f"[{site.label()}]({address})" for address in ADDRESSES.split()]
    box.write(site.files())
    built = build("docusaurus", box, "build", "--no-minify")

    def is_beyond_a_static_server(link):
        """The draft is not built. And it is the router in the browser that drops `.html`."""
        return link.file == "docs/later.md" or ".html" in link.text

    assert_agreement(box, site, observe(ServedSite(built.folder / "build")), exempt=is_beyond_a_static_server)
