from tests.renderers.differential.comparison import assert_agreement, observe
from tests.renderers.differential.generators import build
from tests.renderers.differential.seeded import HEADINGS, PAGES, SeededSite, html_link, markdown_link
from tests.renderers.differential.spellings import spell_address
from tests.support.served import ServedSite

DRAFT = "guide/deep/max_size.md"
FILES = {
    "package.json": '{"type": "module", "dependencies": {"astro": "^5.0.0"}}\n',
    "astro.config.mjs": """\
import starlight from '@astrojs/starlight';
const locales = { root: { label: 'English', lang: 'en' }, de: { label: 'Deutsch' } };
export default {
  base: '/manual',
  redirects: { '/gone': '/manual/intro/' },
  integrations: [starlight({ title: 'Seeded', pagefind: false, locales })],
};
""",
    "src/content.config.ts": """\
import { defineCollection } from 'astro:content';
import { docsLoader } from '@astrojs/starlight/loaders';
import { docsSchema } from '@astrojs/starlight/schema';
export const collections = { docs: defineCollection({ loader: docsLoader(), schema: docsSchema() }) };
""",
    "src/pages/setup.astro": "<p>Text</p>\n",
}


def below_the_base_path(random, source, target):
    address = spell_address(random, source, target)
    if not address.startswith("/"):
        return address
    return random.choice(["/manual", "/manual", "/manual/de"]) + address


def test_a_seeded_site(box):
    site = SeededSite(
        1,
        folder="src/content/docs",
        pages=(*PAGES, "de/intro.md", "guide/tabs.mdx"),
        headings=(*HEADINGS, "The `<Image />`", "Ready ?"),
        forms=(markdown_link, markdown_link, html_link),
        spell=below_the_base_path,
        links_per_page=120,
        other_files=FILES,
    )
    for page in site.pages.values():
        page.front_matter["title"] = page.title
    site.pages[DRAFT].front_matter["draft"] = True
    site.pages["FAQ.md"].front_matter["slug"] = "FAQ"
    site.pages["guide/tabs.mdx"].blocks += ["import Part from './_part.mdx';", "<Part />"]
    part = ["## Install", *site.link_lines("guide/tabs.mdx", 30)]
    site.other_files["src/content/docs/guide/_part.mdx"] = "\n\n".join(part)
    box.write(site.files())

    served = ServedSite(build("starlight", box, "build").folder / "dist", base="/manual/")
    fallbacks = [name for name in served.pages if name.startswith("de/") and name != "de/intro/index.html"]
    assert_agreement(
        box,
        site,
        observe(served, ignore=fallbacks),
        exempt=lambda link: link.file.endswith(DRAFT),
        # Anchors behind a redirect, and those of a page in `src/pages`.
        may_be_unchecked=lambda link: "#" in link.text and ("gone" in link.text or "setup" in link.text),
    )
