"""Sayso agrees with Sphinx and MyST on which references are dead."""

import posixpath
import re
from urllib.parse import unquote

import pytest

from tests.renderers.differential.comparison import Observation, assert_agreement, observe
from tests.renderers.differential.generators import build
from tests.renderers.differential.seeded import SeededSite, html_link, markdown_link
from tests.support.served import Fate, ServedSite

CONFIG = """\
extensions = ["myst_parser"]
myst_enable_extensions = ["colon_fence", "deflist", "attrs_block", "attrs_inline"]
exclude_patterns = ["parts", "**/max_*.md"]
"""
LEGACY = "Legacy\n======\n\n.. _old-label:\n\nOld ways\n--------\n\n::\n\n   .. _shown-label:\n"
TARGETS = """\
# Targets

(Mixed-Case)=
## The {sub}`low` road

(api:start)=
## Start

```{note}
:name: a-note
Text.
```

{#a-paragraph}
Some [words]{#a-span}.

```md
(in-code)=
```

% (in-comment)=

```{eval-rst}
.. _embedded:

Text.
```

```{include} parts/labels.md
:start-after: <!-- start -->
:end-before: <!-- end -->
```
"""
PART = "(before)=\nA\n\n<!-- start -->\n(between)=\nB\n\n<!-- end -->\n(after)=\nC\n"
LABELS = (
    *("old-label", "shown-label", "mixed-case", "Mixed-Case", "api:start", "a-note", "a-paragraph", "a-span"),
    *("in-code", "in-comment", "embedded", "before", "between", "after", "nothing", "genindex"),
)
OTHER_TARGETS = ("/legacy", "/legacy.rst", "/legacy.rst#old-ways", "/legacy.rst#new-ways", "/legacy.md")
TARGET_ANCHORS = ("the--road", "the-low-road", "the-sublow-road", "a-note", "api-start", "between", "after")


def document_role(draw):
    return f"{{doc}}`{draw.label} <{unquote(draw.address) or 'intro'}>`"


def project_link(draw):
    return f"[{draw.label}](project:{draw.address}{draw.fragment})"


def label_link(draw):
    name = draw.random.choice(LABELS)
    return draw.random.choice(
        [f"{{ref}}`{draw.label} <{name}>`", f"[{draw.label}](#{name})", f"[{draw.label}]({name})"]
    )


def other_link(draw):
    targets = [*OTHER_TARGETS, *(f"/targets.md#{anchor}" for anchor in TARGET_ANCHORS)]
    return f"[{draw.label}]({draw.random.choice(targets)})"


def nested_link(draw):
    layouts = ["```{{note}}\n{}\n```", "::::{{tip}}\n:::{{note}}\n:class: x\n{}\n:::\n::::", "Term\n:   A\n\n    {}"]
    return draw.random.choice(layouts).format(markdown_link(draw))


@pytest.mark.parametrize("depth", [0, 2])
def test_a_seeded_site(box, depth):
    forms = [*[markdown_link] * 4, html_link, document_role, project_link, label_link, other_link, nested_link]
    other_files = {
        "docs/conf.py": f"{CONFIG}myst_heading_anchors = {depth}\n",
        "docs/legacy.rst": LEGACY,
        "docs/targets.md": TARGETS,
        "docs/parts/labels.md": PART,
        "sayso.toml": '[generator."docs/conf.py"]\nbuilder = "html"\n',
    }
    site = SeededSite(depth, folder="docs", forms=forms, other_files=other_files)
    site.pages["guide/deep/max_size.md"].blocks = []  # it is excluded
    site.other_files["docs/parts/links.md"] = "\n\n".join(site.link_lines("guide/setup.md", 30)) + "\n"
    site.pages["guide/setup.md"].blocks.append("```{include} ../parts/links.md\n```")
    box.write(site.files())

    built = build("sphinx", box, "-q", "docs", "site")
    observations = observe(ServedSite(built.folder / "site"))
    warned = set(re.findall(r"-built/(docs/[^:\n]+):(\d+): WARNING: Could not find document", built.log))
    for link in site.links():
        if (link.file, str(link.line)) in warned:
            observations[link.label] = Observation(fate=Fate.NO_LINK)

    def is_left_to_the_browser(link):
        """Sayso cannot know what a host serves at `/`, nor which version of MyST meets a built address."""
        return "href=" in link.text or not re.search(r"\.md|\.rst|\(#|`", link.text)

    def climbs_out(link):
        """MyST warns about such a link. It arrives only because this site is at the top of its host."""
        address = re.search(r"\]\((\.\.[^#)]*)", link.text)
        return bool(address) and not posixpath.normpath(f"{link.file}/../{address[1]}").startswith("docs/")

    assert_agreement(box, site, observations, may_be_unchecked=is_left_to_the_browser, exempt=climbs_out)
