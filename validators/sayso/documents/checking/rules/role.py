"""Rules for what a governed document must say of itself."""

from collections.abc import Iterator
from itertools import islice

from sayso.base.findings import Finding, Location, Severity
from sayso.base.globs import FileIndex, TooManyAlternatives
from sayso.base.wording import did_you_mean, is_typo_of
from sayso.documents.checking.context import CheckContext
from sayso.documents.knowledge.base import KnowledgeBase
from sayso.documents.knowledge.document import Document, sayso_front_matter
from sayso.documents.knowledge.shared_numbers import shared_numbers
from sayso.documents.knowledge.vocabulary import DECLARABLE_ROLES, DOCUMENT_KEYS, OWNER_KEYS, Role, normal_key, slug
from sayso.rules.catalogue import rule
from sayso.rules.examples import OWNER_FILE, canonical_text, document_text

_ONE_OF_THE_ROLES = f"one of {', '.join(DECLARABLE_ROLES)}"
_DECISION_ROLES = (Role.CANONICAL, Role.HISTORICAL, Role.DRAFT)
# These look like misspellings of Sayso's keys, and are not.
_OTHER_TOOLS_KEYS = ("rule", "reviewed_by", "consumers", "consumed", "superseded", "owned", "contract", "signed")
# These are other tools' keys too, so they are misspellings only where the real key is needed and absent.
_SINGULAR_OR_PLURAL_KEYS = ("topic", "owners", "roles", "contacts", "parents")
_MAX_OWNERS_SHOWN = 8
_MAX_STATUS_LENGTH = 80


@rule(
    "role/missing",
    example={**OWNER_FILE, "kb/setup.md": "# Setup\n"},
    repair={"kb/setup.md": "---\nrole: reference\n---\n# Setup\n"},
)
def missing(context: CheckContext) -> Iterator[Finding]:
    """A governed document has no `role`, so nobody can tell whether it has authority.

    A skill carries its role under `metadata` in `SKILL.md`. Its other files need no role.
    """
    for document, key, keyword in context.schema_faults:
        if key == "role" and keyword == "required":
            yield Finding(
                path=document.path,
                line=1,
                column=1,
                message="The document has no role.",
                fix=_how_to_add_role(document),
            )


def _how_to_add_role(document: Document) -> str:
    """Return the repair. It names `sayso adopt` only where there is a status for that to go by."""
    addition = f"`role: {document.own_role}`"
    if document.is_skill:
        addition += " under `metadata`"
    if document.stage:
        return f"Add {addition}, as its status implies. `sayso adopt` does that wherever a status leaves no doubt."
    return f"Add {addition} if it only informs. A decision is `canonical`, `draft` or `historical`."


@rule(
    "role/missing-folder",
    Severity.WARNING,
    example={"sayso.toml": 'kb = ["adr"]\n', "docs/adr/a.md": document_text("draft")},
    repair={"sayso.toml": 'kb = ["docs/adr"]\n'},
)
def missing_folder(context: CheckContext) -> Iterator[Finding]:
    """`kb` in `sayso.toml` names a folder that does not exist, so nothing there is governed."""
    project = context.project
    if not project.config.kb:
        return
    for folder in project.config.kb:
        if not project.tree.is_folder(folder):
            yield Finding(
                path="sayso.toml",
                line=1,
                column=1,
                message=f"The governed folder `{folder}` does not exist.",
                fix="Correct `kb`.",
                subject=folder,
            )


@rule("role/unknown", example={"kb/a.md": document_text("refrence")}, repair={"kb/a.md": document_text("reference")})
def unknown(context: CheckContext) -> Iterator[Finding]:
    """The `role` is not one of canonical, historical, owner, draft and reference."""
    for document, key, keyword in context.schema_faults:
        if key == "role" and keyword == "enum":
            written = str(document.values["role"])
            yield Finding(
                path=document.path,
                line=document.line("role"),
                column=1,
                message=f"`{written}` is no role.",
                fix=did_you_mean(written, DECLARABLE_ROLES, f"Use {_ONE_OF_THE_ROLES}."),
                subject=written,
            )


@rule(
    "role/incomplete",
    example={**OWNER_FILE, "kb/a.md": document_text("canonical", "owner: platform")},
    repair={"kb/a.md": canonical_text("retries")},
)
def incomplete(context: CheckContext) -> Iterator[Finding]:
    """A canonical document lacks an `owner` or `topics`.

    A document needs no `owner` if CODEOWNERS gives it one, and a skill needs no `topics`.
    """
    knowledge = context.knowledge
    for document, key, keyword in context.schema_faults:
        if keyword != "required":
            continue
        if key == "owner" and not knowledge.owner_of(document.path):
            fix = _how_to_add_owner(knowledge)
        elif key == "topics" and not document.is_skill:
            fix = f"Say what it is the one source for, as in `topics: [{slug(document.title)}]`."
        else:
            continue
        yield _key_finding(document, key, message=f"The canonical document has no `{key}`.", fix=fix)


def _how_to_add_owner(knowledge: KnowledgeBase) -> str:
    known_owners = ", ".join(islice(knowledge.owners, _MAX_OWNERS_SHOWN))
    if known_owners:
        return f"Add `owner:` with one of: {known_owners}."
    return "Add one: `sayso new --role owner NAME`."


@rule(
    "role/bad-value",
    example={"kb/a.md": document_text("reference", "review_by: 1 June 2099")},
    repair={"kb/a.md": document_text("reference", "review_by: 2099-06-01")},
)
def bad_value(context: CheckContext) -> Iterator[Finding]:
    """A key has a value that the schema forbids, such as a bad date, or the key is set twice in two spellings."""
    for document, key, keyword in context.schema_faults:
        if keyword != "required" and key != "role":
            message = f"`{key}` cannot be `{document.values[key]}`."
            yield _key_finding(document, key, message=message, fix=_how_to_write_value(key))
    for path, document in context.knowledge.governed.items():
        _, front_matter = sayso_front_matter(path, context.project.pages[path])
        written_keys = [normal_key(key) for key in front_matter]
        for key in DOCUMENT_KEYS:
            if written_keys.count(key) > 1:
                yield _key_finding(document, key, message=f"`{key}` is set twice, in two spellings.", fix="Keep one.")


def _how_to_write_value(key: str) -> str:
    if key == "review_by":
        return "Write a real date as YYYY-MM-DD."
    if key in ("owner", "id", "parent"):
        return "Write one name."
    return "Write a list of texts, as in `[a, b]`."


@rule(
    "role/misspelt-key",
    example={"kb/a.md": document_text("reference", "reveiw_by: 2099-06-01")},
    repair={"kb/a.md": document_text("reference", "review_by: 2099-06-01")},
)
def misspelt_key(context: CheckContext) -> Iterator[Finding]:
    """A key looks like a misspelling of one of Sayso's keys, and so has no effect.

    The keys of other tools are allowed.
    """
    for document in context.knowledge.governed.values():
        valid_keys = (*DOCUMENT_KEYS, *OWNER_KEYS) if document.declared_role is Role.OWNER else DOCUMENT_KEYS
        unknown_keys = document.values.keys() - {*valid_keys, *_OTHER_TOOLS_KEYS}
        for key in unknown_keys:
            meant = next((valid_key for valid_key in valid_keys if is_typo_of(key, valid_key)), None)
            if meant is None:
                continue
            is_needed = document.declared_role in (None, Role.CANONICAL, Role.OWNER) and meant not in document.values
            if is_needed or key not in _SINGULAR_OR_PLURAL_KEYS:
                yield _key_finding(document, key, message=f"`{key}` has no effect.", fix=f"Did you mean `{meant}`?")


@rule(
    "role/contradicts-status",
    example={**OWNER_FILE, "kb/a.md": canonical_text("queues", "status: rejected")},
    repair={"kb/a.md": document_text("historical", "status: rejected")},
)
def contradicts_status(context: CheckContext) -> Iterator[Finding]:
    """A document's role contradicts the status that the document itself states.

    A superseded document may keep the status that it had, since many series of decisions leave it unchanged.
    """
    knowledge = context.knowledge
    for path, document in knowledge.governed.items():
        role = document.declared_role
        status = document.status
        if role not in _DECISION_ROLES or not status or not status.stage:
            continue
        if status.stage.role is role or not status.line:  # being merged is only the default
            continue
        if role is Role.HISTORICAL and path in knowledge.succession.successors:
            continue
        yield Finding(
            path=path,
            line=document.line("role"),
            column=1,
            message=f"The role is `{role}`, but the status says `{status.text[:_MAX_STATUS_LENGTH]}`.",
            fix=f"Write `role: {status.stage.role}`, or correct the status.",
            related=[Location(path=path, line=status.line, note="the status")],
        )


@rule(
    "role/duplicate-number",
    example={"kb/0007-logs.md": document_text("draft"), "kb/0007-queues.md": document_text("draft")},
    repair={"$": "sayso mv kb/0007-queues.md kb/0008-queues.md"},
)
def duplicate_number(context: CheckContext) -> Iterator[Finding]:
    """Two decisions in one folder have the same number, as happens when two branches each add the next one."""
    governed = context.knowledge.governed
    decisions = [path for path, document in governed.items() if document.declared_role in _DECISION_ROLES]
    for number, (first, *others) in shared_numbers(decisions).items():
        for path in others:
            yield Finding(
                path=path,
                line=1,
                column=1,
                message=f"The number {number.value} is taken.",
                fix="Give it the next free number, with `sayso mv`.",
                related=[Location(path=first, line=1, note="has it too")],
            )


@rule(
    "role/governs-nothing",
    example={
        **OWNER_FILE,
        "kb/a.md": canonical_text("auth", 'applies_to: ["src/login/**"]'),
        "src/auth/login.py": "pass\n",
    },
    repair={"kb/a.md": canonical_text("auth", 'applies_to: ["src/auth/**"]')},
)
def governs_nothing(context: CheckContext) -> Iterator[Finding]:
    """A glob in `applies_to` matches no file.

    Drafts and historical documents are exempt, since their code may not exist yet, or may be gone.
    """
    knowledge = context.knowledge
    tree = context.project.tree
    file_index = None  # built only if some document has a glob
    for path, document in knowledge.governed.items():
        if knowledge.roles[path] in (Role.DRAFT, Role.HISTORICAL):
            continue
        for glob in document.items("applies_to"):
            if file_index is None:
                file_index = FileIndex(tree.files)
            try:
                if glob.startswith("!") or file_index.has_match(glob) or tree.may_match_unlisted(glob):
                    continue
                message = f"`{glob}` matches no file."
                fix = "Point it at where the code is now. Globs start at the root, not at the document."
            except TooManyAlternatives as error:
                message = error.message
                fix = error.fix
            yield Finding(path=path, line=document.line("applies_to"), column=1, message=message, fix=fix, subject=glob)


@rule(
    "role/review-overdue",
    Severity.WARNING,
    example={"kb/a.md": document_text("reference", "review_by: 2020-06-01")},
    repair={"kb/a.md": document_text("reference", "review_by: 2099-06-01")},
)
def review_overdue(context: CheckContext) -> Iterator[Finding]:
    """The `review_by` date has passed. The document keeps its role."""
    for path, document in context.knowledge.governed.items():
        if context.knowledge.is_overdue(path):
            date = document.text("review_by")
            yield Finding(
                path=path,
                line=document.line("review_by"),
                column=1,
                message=f"Its review was due by {date}.",
                fix="Have its owner confirm it and set a new date, or supersede it.",
                subject=date,
            )


def _key_finding(document: Document, key: str, *, message: str, fix: str) -> Finding:
    """Return a finding about one key of the document's front matter."""
    return Finding(path=document.path, line=document.line(key), column=1, message=message, fix=fix, subject=key)
