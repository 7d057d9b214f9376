"""Python-Markdown, given the rewritten text, must see what CommonMark sees in the original."""

import random
from html.parser import HTMLParser

import markdown
import pytest
from markdown_it import MarkdownIt

from sayso.markdown.portable import make_portable, without_fence_options

GITHUB = MarkdownIt().enable("table")
SITE = markdown.Markdown(
    extensions=["tables", "md_in_html", "pymdownx.highlight", "pymdownx.superfences"],
    extension_configs={"pymdownx.highlight": {"use_pygments": False}},
)
UNSEEN = ("p", "div", "tbody", "thead")  # a tight list and a loose one say the same
LEAVES = [
    "one two",
    "one\ntwo\\\nthree",
    "see\n#12 and \\<T\\> at \\$5",
    "## Heading",
    "Heading\n---",
    "```py\nif a:\n\n    - b\n```",
    "~~~rust,ignore\n# a\n~~~~",
    "| a | b |\n|---|:-:|\n| `c\\|d` | e |",
    "[`one`] and [two][] [three][two]",
    "***",
    "- one\n  two\n- `<three>`",
    "| a | b |\n|---|---|\n| c | d |",
]
DEFINITIONS = "\n\n[`one`]: a.md\n[two]: <b.md> 'Title'\n"


class Outline(HTMLParser):
    """The elements and the words of a page, in order."""

    def __init__(self, html):
        super().__init__()
        self.parts = []
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        if tag not in UNSEEN:
            self.parts.append((tag, *(value for name, value in attrs if name in ("start", "href", "src"))))

    def handle_endtag(self, tag):
        if tag not in UNSEEN:
            self.parts.append(f"/{tag}")

    def handle_data(self, data):
        self.parts += data.split()


def built(text):
    return SITE.reset().convert(make_portable(text))


def assert_same_as_on_github(text):
    assert Outline(built(text)).parts == Outline(GITHUB.render(text)).parts, text


def random_blocks(chance, depth):
    blocks = [random_block(chance, depth) for _ in range(chance.randint(1, 3))]
    return "\n\n".join(blocks)


def random_block(chance, depth):
    kind = chance.choice(["leaf", "leaf", "list", "list", "quote"])
    if kind == "leaf" or depth == 0:
        return chance.choice(LEAVES)
    if kind == "quote":
        return "> " + random_blocks(chance, depth - 1).replace("\n", "\n> ")
    marker = chance.choice(["- ", "* ", "+   ", "1. ", "1) ", "3. ", "10. "])
    items = []
    for _ in range(chance.randint(1, 3)):
        content = chance.choice(["", "item\n", "item\n\n"]) + random_blocks(chance, depth - 1)
        items.append(marker + content.replace("\n", "\n" + " " * len(marker)))
    return chance.choice(["\n", "\n\n"]).join(items)


@pytest.mark.parametrize("seed", range(4))
def test_random_documents_keep_their_shape(seed):
    chance = random.Random(seed)
    for _ in range(40):
        assert_same_as_on_github(random_blocks(chance, depth=2) + chance.choice([DEFINITIONS, "\n"]))


@pytest.mark.parametrize(
    "text",
    [
        "- one\n  - two\n    - three\n",
        "one\n- two\n- three\n",
        "1. one\n   - two\n2. three\n",
        "- one\n\n  two\n- three\n",
        "1. one\n\n   ```\n   - two\n   ```\n2. three\n",
        "```\n- one\n  - two\n```\n",
        "- one\n    - two\n",
        "- one\n\n1. two\n",
        "- one\n* two\n",
        "- one\n\n\n- two\n",
        "1. one\n\n```\ncode\n```\n\n2. two\n3. three\n",
        "- one\n\n[a]: b.md\n\n- [a]\n",
        "- [a]\n\n  [a]: b.md\n",
        "[a]\n\n[a]: first.md\n[a]: second.md\n",
        "> one\n\n> two\n",
        "-\n- two\n",
        "- one\n\n      code\n",
        "   ## Indented\n\n# C#\n",
        "#12 is no heading\n",
        "a | b\n-|-\n| 1 | 2\n",
        "Result<T, E> and a <b>tag</b>\n",
        '<div align="center">\n\n![Logo](a.png)\n\n</div>\n',
        "<details>\n<summary>More</summary>\n\n- one\n  - two\n\n</details>\n",
        "<table><tr><td>\n\n*one*\n\n</td></tr></table>\n",
        "- one\n\t- two\n\n\t\t```\n\t\tcode\n\t\t```\n",
    ],
)
def test_blocks_keep_their_shape(text):
    assert_same_as_on_github(text)


@pytest.mark.parametrize(
    ("text", "html"),
    [
        ("A Vec<T> in <your name>.", "A Vec&lt;T&gt; in &lt;your name&gt;."),
        ("Set <title> and go on.", "&lt;title&gt; and go on."),
        ("(See https://example.org/a_(b).)", '<a href="https://example.org/a_(b)">https://example.org/a_(b)</a>.)'),
        ("[See https://example.org](a.md)", '<a href="a.md">See https://example.org</a>'),
    ],
)
def test_words_in_angle_brackets_show_and_urls_are_links(text, html):
    assert html in built(text)


@pytest.mark.parametrize(
    "text",
    [
        '!!! note "Title"\n    One\n\n    - two\n\n    ```py\n    three\n    ```\n\nAfter\n',
        '- one\n\n    === "Tab"\n\n        two\n',
        "!!! note\n\n    See [one].\n\n- two\n\n  [one]: a.md\n",
        "[Some text]\n[label]\n\n[label]: a.md\n",
        "/// note\n- one\n///\n",
        "Term\n:   One\n\n    Two\n",
        "::: package.module\n    options:\n      members: true\n",
        "$$\na \\, b\n$$\n\nAnd $a \\, b$.\n",
        '<div class="cards">\n\n    <p>One</p>\n\n</div>\n',
        '--8<-- "part.md"\n',
        "#Title\n\n## Part {#part}\n",
        '```py title="a.py"\none\n```\n',
    ],
)
def test_what_was_written_for_mkdocs_stays(text):
    assert make_portable(text) == text


def test_an_empty_last_row_is_no_paragraph():
    assert "|" not in built("a | b\n--- | ---\n1 | 2\n |\n")


def test_options_are_dropped_from_fences_and_not_from_code():
    text = '````md title="a"\n```py title="b"\n```\n````\n\n> ```py title="c"\n> ```'
    assert without_fence_options(text) == '````md\n```py title="b"\n```\n````\n\n> ```py\n> ```'


def test_endless_nesting_is_left_as_it_is():
    text = "> " * 5000 + "one\n"
    assert make_portable(text) == text
