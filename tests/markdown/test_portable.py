"""Python-Markdown, given the rewritten text, must see what CommonMark sees in the original."""

import re

import markdown
import pytest
from markdown_it import MarkdownIt

from sayso.markdown.portable import make_portable


def outline(html):
    return re.findall(r"</?(?:ul|ol|li|pre|blockquote)\b|\b(?:one|two|three)\b", html)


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
    ],
)
def test_lists_keep_their_shape(text):
    built = markdown.markdown(make_portable(text), extensions=["pymdownx.superfences"])
    assert outline(built) == outline(MarkdownIt().render(text))
