"""The text of new documents."""

from sayso.documents.editing.front_matter import Value, yaml_of
from sayso.documents.knowledge.vocabulary import Role

_DECISION_BODY = """\
## Decision

<!-- What holds, in the present tense. -->

## Why

<!-- The problem, and the options that lost. -->

## Consequences

<!-- What this makes easier, and what harder. -->
"""
_BODIES_BY_ROLE = {
    Role.CANONICAL: _DECISION_BODY,
    Role.DRAFT: _DECISION_BODY,
    Role.HISTORICAL: "<!-- What was proposed or once held, and why it does not hold. -->\n",
    Role.OWNER: "<!-- Who this is, what they own, and how to ask for a change. -->\n",
}

BODIES_BY_KIND = {
    "plan": """\
## Goal

<!-- What will be true afterwards. -->

## Known and assumed

<!-- Each fact with its source, and each assumption with the step that tests it. -->

## Out of scope

<!-- What will be left alone. -->

## Invariants

<!-- What must hold throughout. Steps may change; these may not. -->

## Steps

<!-- After: the steps that come first. Tier: read, local, productive or destructive; the last two need a way back. -->

| Step | Does | After | Tier | Accepted when | Way back |
|---|---|---|---|---|---|
""",
    "report": """\
## Claims

<!-- Basis: observed (cite a record's id), manual (name who looked) or assumed. Required: yes or no. -->

| Claim | Basis | Evidence | Required |
|---|---|---|---|

## Left open

<!-- What was not examined, and what waits for whom. -->
""",
}

SPEC_BODY = """\
## Purpose

<!-- What this code is for, and what it is not. -->

## Public API

<!-- Drafted from the code. Say what each does, and make private what should not be here. -->

| Symbol | Does |
|---|---|
{rows}

## Invariants

<!-- What callers may rely on, each with the test that guards it, as in `tests/test_api.py::test_retries`. -->

## Errors

<!-- Each way that it fails, and what the caller sees. -->
"""

STARTER_CONFIG = """\
version = 1
kb = ["{folder}"]  # the folders in which every document needs a role
"""
STARTER_SITE = """\
site_name: Knowledge base
docs_dir: {folder}
# repo_url: https://example.org/team/project  # where links to code lead; by default the origin remote
plugins:
  - search
  - sayso:
      warn_of: site  # with `project`, a strict build also fails on documents that are not on the site{publish}
theme:
  name: material
  font: false
  features: [navigation.prune, navigation.indexes]
  palette:
    - media: "(prefers-color-scheme: light)"
      scheme: default
    - media: "(prefers-color-scheme: dark)"
      scheme: slate
"""
PUBLISH_OPTION = """
      publish: {folders}  # the governed folders besides docs_dir"""
STARTER_INDEX = """\
Each document here says in its front matter what authority it has.
[The first decision](decisions/0001-one-source-for-each-topic.md) explains the roles.
"""
STARTER_DECISION = """\
## Decision

Each topic has one canonical document, and that document has one owner.
To change a rule, edit its source or supersede it. Never write a second copy.

| Role | Means |
|---|---|
| `canonical` | the current decision |
| `draft` | proposed, and not yet in force |
| `historical` | superseded, rejected or withdrawn |
| `owner` | a team or person |
| `reference` | helpful, with no authority |

## Why

Neither a new colleague nor a coding agent can tell which of three documents on a subject still holds.

## Consequences

`sayso owner TOPIC` says where a change belongs, and `sayso check` fails when a topic has two sources.
"""


def render_document(role: Role, title: str, keys: dict[str, Value], body: str | None = None) -> bytes:
    """Return the content of a new document. Empty keys are left out, and without a body it gets its role's outline."""
    front_matter = f"role: {yaml_of(role.value)}\n"
    for key, value in keys.items():
        if value:
            front_matter += f"{key}: {yaml_of(value)}\n"
    if body is None:
        body = _BODIES_BY_ROLE.get(role, "")
    heading = " ".join(title.split())
    text = f"---\n{front_matter}---\n\n# {heading}\n\n{body}"
    return text.rstrip("\n").encode(errors="replace") + b"\n"
