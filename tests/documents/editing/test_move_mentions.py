"""A move lists where a site's other files still have the old route or name."""


def listed(box, files, old, new):
    notes = box.write(files).json("mv", old, new, code=0)["undecided"]
    return [(note["path"], note["message"].partition(" where it should")[0]) for note in notes]


def test_the_ids_and_routes_of_a_docusaurus_site(box):
    files = {
        "docusaurus.config.js": "export default {presets: ['classic'], themeConfig: {navbar: {items: [\n"
        "{label: 'intro'},\n{type: 'doc', docId: 'intro'},\n{to: '/docs/intro/'},\n{to: '/docs/intro-2'}]}}}\n",
        "docs/intro.md": "# Intro\n",
        "docs/a.md": "---\npagination_next: intro\n---\n\nAn intro at `/docs/intro`.\n",
        "src/pages/index.js": '<Link to="/docs/intro#top" />\n',
        "src/server.js": "get('/docs/intro')\n",
    }
    assert listed(box, files, "docs/intro.md", "docs/start.md") == [
        ("docs/a.md", "Line 2 refers to `intro`: change that to `start`"),
        ("docusaurus.config.js", "Line 3 refers to `intro`: change that to `start`"),
        ("docusaurus.config.js", "Line 4 refers to `/docs/intro`: change that to `/docs/start`"),
        ("src/pages/index.js", "Line 1 refers to `/docs/intro`: change that to `/docs/start`"),
    ]


def test_what_was_rewritten_is_not_listed(box):
    files = {
        "docusaurus.config.js": "export default {presets: [['classic', {docs: {sidebarPath: './sidebars.js'}}]]}\n",
        "sidebars.js": "export default {docs: ['api/compose']}\n",
        "docs/api/compose.md": "---\nid: compose\n---\n",
    }
    assert listed(box, files, "docs/api/compose.md", "docs/api/compose/index.md") == []
    assert "'api/compose/compose'" in box.read("sidebars.js")


def test_a_layout_and_the_full_urls_of_the_site(box):
    files = {
        "site/hugo.toml": 'baseURL = "https://example.org/manual/"\n',
        "site/layouts/index.html": '<a href="/manual/start/">Go</a>\n',
        "site/content/start.md": "# Start\n",
        "README.md": "[a](https://example.org/manual/start/)\n[b](https://example.com/start/)\n",
    }
    assert listed(box, files, "site/content/start.md", "site/content/begin.md") == [
        ("README.md", "Line 1 refers to `/start`: change that to `/begin`"),
        ("site/layouts/index.html", "Line 1 refers to `/start`: change that to `/begin`"),
    ]


VITEPRESS = {
    "docs/.vitepress/config.mjs": "export default {themeConfig: {\nlogo: '/logo.svg',\n"
    "sidebar: {'/guide/':\n[{link: '/guide/forms/'}]}}}\n",
    "docs/guide/forms/index.md": "# Forms\n",
    "docs/public/logo.svg": "<svg/>",
}


def test_the_key_of_a_sidebar(box):
    note = ("docs/.vitepress/config.mjs", "Line 3 refers to `/guide`: change that to `/manual`")
    assert listed(box, VITEPRESS, "docs/guide", "docs/manual") == [note]


def test_a_logo(box):
    note = ("docs/.vitepress/config.mjs", "Line 2 refers to `/logo.svg`: change that to `/brand.svg`")
    assert listed(box, VITEPRESS, "docs/public/logo.svg", "docs/public/brand.svg") == [note]


def test_a_folders_route_becomes_a_pages(box):
    assert listed(box, VITEPRESS, "docs/guide/forms/index.md", "docs/guide/forms.md") == []
    assert "link: '/guide/forms'" in box.read("docs/.vitepress/config.mjs")


def test_a_page_that_was_left_out(box):
    files = {"mkdocs.yml": "site_name: S\nexclude_docs: secret.md\n", "docs/secret.md": "# Secret\n"}
    assert listed(box, files, "docs/secret.md", "docs/hidden.md") == [
        ("docs/hidden.md", "The site left it out, and will now publish it. To keep it out, change mkdocs.yml."),
        ("mkdocs.yml", "Line 2 refers to `secret.md`: change that to `hidden.md`"),
    ]
