"""The marked block that `sayso install` keeps in AGENTS.md.

It lists the skills, because an agent that is not told of a skill often never loads it.
"""

import re
from collections.abc import Collection, Iterable

FILE = "AGENTS.md"
BEGIN = "<!-- sayso:begin (format 1; `sayso install` rewrites this block) -->"
END = "<!-- sayso:end -->"

# The skills that come with Sayso, and what each is for.
SKILL_PURPOSES = {
    "knowledge-routing": "finding or recording a decision",
    "consistency": "two sources that disagree, or a shared rule that must change",
    "planning": "work with several dependent steps",
    "sanity-check": "bugs in state, order or persistence",
    "refactor-baseline": "reshaping code whose behaviour must stay",
    "repo-restructure": "moving files and folders",
    "main-consolidation": "merging and clearing away branches",
    "teamwork": "partners on other machines",
    "change-review": "reviewing a diff against the rules that govern it",
    "design-review": "how a page looks and is operated",
    "seo": "being found by search engines",
    "publication": "making something public",
}

_MOST_TOPICS = 60
_PLAIN_TOPIC = r"[\w./: -]{1,60}"
_BLOCK = re.compile(r"(?ms)^(?:<!--|#) sayso:begin.*?^(?:<!-- sayso:end -->|# sayso:end)")
_BEGINNING = re.compile(r"(?m)^(?:<!--|#) sayso:begin")
_FENCE_OR_MARKER = re.compile(r"(?m)^(?:(?P<fence>`{3,}|~{3,})|(?:<!--|#) sayso:(?:begin|end))")
_ADVICE = """\
- Before you design or change behaviour, run `sayso route "TASK" --path FILE`.
  Canonical documents hold; historical ones do not.
- Change a rule only at its source, which `sayso owner TOPIC` names.
- Before you say that you are done, run `sayso check`, and `sayso verify` if checks are declared.
- Pushing, publishing, approving and deleting unsaved work need a person's authorisation."""


def render(skills: Collection[str], topics: Collection[str]) -> str:
    """Return the block that tells an agent of Sayso, of these skills and of these topics."""
    paragraphs = [_ADVICE]
    rows = [f"| `{name}` | {purpose} |" for name, purpose in SKILL_PURPOSES.items() if name in skills]
    if rows:
        paragraphs.append("\n".join(["| Load the skill | For |", "|---|---|", *rows]))
    # A topic is someone's text, and must not become markup or an instruction of its own.
    plain_topics = sorted(topic for topic in topics if re.fullmatch(_PLAIN_TOPIC, topic))
    listed = [f"`{topic}`" for topic in plain_topics[:_MOST_TOPICS]]
    if listed:
        if len(listed) < len(topics):
            listed.append("and more")
        paragraphs.append(f"Topics that have a source here: {', '.join(listed)}.")
    return between_markers(paragraphs)


def between_markers(paragraphs: Iterable[str]) -> str:
    """Return a block of Markdown that holds these paragraphs."""
    return "\n\n".join([BEGIN, *paragraphs, END])


def find(text: str) -> re.Match[str] | None:
    """Return the first block in Markdown or TOML, with its markers."""
    all_markers = markers(text)
    if not all_markers:
        return None
    beginning = _BEGINNING.search(text, all_markers[0].start())
    if not beginning:
        return None
    return _BLOCK.match(text, beginning.start())


def markers(text: str) -> list[re.Match[str]]:
    """Return each marker that begins or ends a block. One in fenced code is only an example."""
    if "sayso:" not in text:
        return []
    matches = list(_FENCE_OR_MARKER.finditer(text))
    closing_marks = _closing_marks(matches)
    found = []
    awaited = ""
    for match in matches:
        if awaited:
            if match[0].startswith(awaited):
                awaited = ""
        elif match["fence"]:
            awaited = closing_marks[match.start()]
        else:
            found.append(match)
    return found


def _closing_marks(matches: list[re.Match[str]]) -> dict[int, str]:
    """Return, by the offset of each fence, the marks that close it. A fence that nothing closes hides nothing."""
    closing_marks = {}
    longest_later = {"`": 0, "~": 0}
    for match in reversed(matches):
        fence = match["fence"]
        if fence:
            mark = fence[0]
            closing_marks[match.start()] = fence[: longest_later[mark]]
            longest_later[mark] = max(longest_later[mark], len(fence))
    return closing_marks


def is_current(block: str, topics: Collection[str]) -> bool:
    """Return whether the block says what this release would write for its skills and these topics."""
    skills = [name for name in SKILL_PURPOSES if f"| `{name}`" in block]
    return has_same_words(block, render(skills, topics))


def has_same_words(block: str, other: str) -> bool:
    """Return whether two blocks differ only in layout, which a formatter may have changed."""
    return re.findall(r"\w+", block) == re.findall(r"\w+", other)
