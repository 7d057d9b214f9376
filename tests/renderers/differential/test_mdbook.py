from tests.renderers.differential.comparison import assert_agreement, observe
from tests.renderers.differential.generators import build
from tests.renderers.differential.seeded import HEADINGS, PAGES, SeededSite, html_link, markdown_link
from tests.renderers.differential.spellings import spell_address
from tests.support.served import ServedSite

UNLISTED = "guide/deep/max_size.md"
CONFIG = """\
[book]
[output.html]
site-url = "/book/"
[output.html.redirect]
"/gone.html" = "intro.html"
"""


def below_the_base_path(random, source, target):
    address = spell_address(random, source, target)
    return f"/book{address}" if address.startswith("/") else address


def test_a_seeded_book(box):
    summary = "".join(f"- [Chapter](<{page}>)\n" for page in PAGES if page != UNLISTED)
    site = SeededSite(
        1,
        folder="src",
        headings=(*HEADINGS, "Long title { #short }", "हिन्दी पाठ", "The `--all` flag"),
        forms=(markdown_link, markdown_link, html_link),
        spell=below_the_base_path,
        links_per_page=80,
        other_files={"book.toml": CONFIG, "src/SUMMARY.md": summary},
    )
    site.pages["guide/setup.md"].blocks.append("{{#include ../../parts/shared.md}}")
    site.other_files["parts/shared.md"] = "\n\n".join(["## Install", *site.link_lines("guide/setup.md", 30)])
    box.write(site.files())
    built = build("mdbook", box, "build")
    assert_agreement(
        box,
        site,
        observe(ServedSite(built.folder / "book", base="/book/"), ignore=["print.html"]),
        exempt=lambda link: link.file.endswith(UNLISTED),
        # Anchors behind a redirect, and those that mdBook made before 0.5.
        may_be_unchecked=lambda link: "gone" in link.text or ("#" in link.text and not link.text.isascii()),
    )
