import pytest

from sayso import Project
from sayso.documents.links.references import ProjectLinks

DOCS = "src/content/docs"
IMPORT = "import starlight from '@astrojs/starlight';\n"
SITE = {
    "astro.config.mjs": IMPORT
    + """export default {
  base: '/manual',
  redirects: { '/old': '/manual/guides/b/' },
  integrations: [starlight({
    locales: { root: {}, de: {} },
    sidebar: ['guides/b', { link: '/guides/b/' }, { slug: 'own' }, { autogenerate: { directory: 'guides' } }],
  })],
};
""",
    "tsconfig.json": '{"compilerOptions": {"paths": {"~/*": ["src/*"]}}}\n',
    f"{DOCS}/index.mdx": """---
hero:
  image: {file: ../../assets/x.png}
  actions:
    - link: /manual/guides/b/
---
import Part from './_part.mdx';
import x from '~/assets/x.png';

[1](/manual/guides/b#bee) [2](guides/b/) [3](/manual/de/guides/b/) [4](/manual/own/) ![5](~/assets/x.png)
""",
    f"{DOCS}/_part.mdx": "![1](../../assets/x.png) [2](/manual/terms.pdf)\n",
    f"{DOCS}/guides/b.md": "## Bee\n\n[1](../../own/) ![2](../../../assets/x.png)\n",
    f"{DOCS}/guides/c.md": "---\nslug: own\n---\n[1](../guides/b/)\n",
    "src/assets/x.png": "png\n",
    "public/terms.pdf": "pdf\n",
}


def small_site(options):
    return {
        "astro.config.mjs": f"{IMPORT}export default {{ integrations: [starlight({{}})], {options} }};\n",
        f"{DOCS}/a.md": "[1](/gone/)\n",
    }


def test_a_moved_page_is_named_in_each_style(box):
    box.write(SITE).json("mv", f"{DOCS}/guides/b.md", f"{DOCS}/New Name.md", code=0)
    index = box.read(f"{DOCS}/index.mdx")
    assert "- link: /manual/new-name/\n" in index
    assert "[1](/manual/new-name#bee) [2](new-name/) [3](/manual/de/new-name/)" in index
    assert "['new-name', { link: '/new-name/' }," in box.read("astro.config.mjs")
    assert "'/old': '/manual/new-name/'" in box.read("astro.config.mjs")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (f"{DOCS}/guides/b.md", f"{DOCS}/more/deep/index.md"),
        (f"{DOCS}/guides/c.md", f"{DOCS}/c.md"),
        (f"{DOCS}/guides", f"{DOCS}/how/to"),
        (f"{DOCS}/_part.mdx", f"{DOCS}/parts/_part.mdx"),
        ("src/assets/x.png", "src/images/y.png"),
        ("public/terms.pdf", "public/legal/terms.pdf"),
    ],
)
def test_a_move_breaks_nothing_and_can_be_undone(box, old, new):
    box.write(SITE).json("mv", old, new, code=0)
    assert box.findings() == []
    box.json("mv", new, old, code=0)
    assert {path: box.read(path) for path in SITE} == SITE


@pytest.mark.parametrize(
    ("options", "name", "stated"),
    [("base: process.env.BASE", "base", '"/"'), ("redirects: await load()", "redirects", "{}")],
)
def test_a_setting_that_is_code_can_be_stated(box, options, name, stated):
    box.write(small_site(options))
    [reference] = ProjectLinks(Project(box.root))
    assert reference.verdict.unchecked
    assert f"`{name}` in astro.config.mjs is code" in reference.verdict.detail
    box.write({"sayso.toml": f'[generator."astro.config.mjs"]\n{name} = {stated}\n'})
    assert box.findings() == [(f"{DOCS}/a.md", 1, "link/missing-file")]


def test_a_collection_may_make_its_own_routes(box):
    collections = "export const collections = { docs: defineCollection({ loader: docsLoader({ generateId }) }) };\n"
    box.write(small_site("") | {"src/content.config.ts": collections})
    assert box.findings() == []
    box.write({"sayso.toml": '[generator."astro.config.mjs"]\ngenerateId = false\n'})
    assert box.findings() == [(f"{DOCS}/a.md", 1, "link/missing-file")]


@pytest.mark.parametrize(
    "files",
    [
        small_site("build: 1, srcDir: [], publicDir: '../..', trailingSlash: {}, redirects: { '': 1 }"),
        small_site("") | {"tsconfig.json": '{"compilerOptions": {"baseUrl": 1, "paths": {"~/*": 2}}}'},
        small_site("") | {"tsconfig.json": "[" * 500, "src/content.config.ts": "(" * 500},
        small_site("") | {f"{DOCS}/b.md": "---\nslug: [1]\nhero: {actions: [1, {link: 2}]}\nnext: true\n---\n"},
    ],
)
def test_odd_settings_leave_the_defaults(box, files):
    assert box.write(files).findings() == [(f"{DOCS}/a.md", 1, "link/missing-file")]


def test_astro_without_starlight_stays_unknown(box):
    box.write(small_site("") | {"astro.config.mjs": "export default {}; // no starlight here\n"})
    assert Project(box.root).renderers.of(f"{DOCS}/a.md").name == "generic"


def test_a_folder_that_git_ignores_is_build_output_in_each_locale(box):
    config = f"{IMPORT}export default {{ integrations: [starlight({{ locales: {{ root: {{}}, de: {{}} }} }})] }};\n"
    page = "[1](/made/)\n[2](/de/made/b/)\n[3](/de/b/)\n"
    box.write({"astro.config.mjs": config, ".gitignore": f"/{DOCS}/made/\n", f"{DOCS}/a.md": page})
    assert [rule for _, _, rule in box.findings()] == ["link/ignored-file", "link/ignored-file", "link/missing-file"]
