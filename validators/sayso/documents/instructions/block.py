"""The block in AGENTS.md. An agent that is not told of a skill often never loads it."""

import re
from collections.abc import Collection

FILE = "AGENTS.md"
BEGIN, END = "<!-- sayso:begin (format 1; `sayso install` rewrites this block) -->", "<!-- sayso:end -->"

SERVES = {
    "knowledge-routing": "finding or recording a decision",
    "consistency": "two sources that disagree, or a shared rule that must change",
    "planning": "work with several dependent steps",
    "sanity-check": "bugs in state, order or persistence",
    "refactor-baseline": "reshaping code whose behaviour must stay",
    "repo-restructure": "moving files and folders",
    "main-consolidation": "merging and clearing away branches",
    "design-review": "how a page looks and is operated",
    "seo": "being found by search engines",
    "publication": "making something public",
}

_MOST_TOPICS = 60
_BLOCK = re.compile(r"(?ms)^(?:<!--|#) sayso:begin.*?^(?:<!-- sayso:end -->|# sayso:end)")
_MARKER = re.compile(r"(?ms)^(?P<fence>`{3,}|~{3,}).*?^(?P=fence)|^(?:<!--|#) sayso:(?:begin|end)")
_ADVICE = """\
- Before you design or change behaviour, run `sayso route "TASK" --path FILE`.
  Canonical documents hold; historical ones do not.
- Change a rule only at its source, which `sayso owner TOPIC` names.
- Before you say that you are done, run `sayso check`, and `sayso verify` if checks are declared.
- Pushing, publishing, approving and deleting unsaved work need a person's authorisation."""


def render(skills: Collection[str], topics: Collection[str]) -> str:
    parts = [_ADVICE]
    if rows := [f"| `{name}` | {serves} |" for name, serves in SERVES.items() if name in skills]:
        parts.append("\n".join(["| Load the skill | For |", "|---|---|", *rows]))
    # A topic is someone's text, and must not become markup or an instruction of its own.
    named = sorted(topic for topic in topics if re.fullmatch(r"[\w./: -]{1,60}", topic))[:_MOST_TOPICS]
    more = ", and more" * (len(topics) > len(named))
    parts += [f"Topics that have a source here: {', '.join(f'`{topic}`' for topic in named)}{more}."] * bool(named)
    return "\n\n".join([BEGIN, *parts, END])


def find(text: str) -> re.Match[str] | None:
    """In Markdown or in TOML."""
    return _BLOCK.search(text, first.start()) if (first := next(iter(markers(text)), None)) else None


def markers(text: str) -> list[re.Match[str]]:
    """One in fenced code is only an example."""
    return [found for found in _MARKER.finditer(text) if not found["fence"]] if "sayso:" in text else []


def is_current(block: str, topics: Collection[str]) -> bool:
    return says_the_same(block, render([name for name in SERVES if f"| `{name}`" in block], topics))


def says_the_same(one: str, other: str) -> bool:
    """A formatter may have laid it out anew."""
    return re.findall(r"\w+", one) == re.findall(r"\w+", other)
