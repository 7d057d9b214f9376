"""What a governed document must say of itself."""

from collections import defaultdict
from collections.abc import Iterator

from sayso.base.findings import Finding, Location, Severity
from sayso.base.globs import FileIndex
from sayso.base.wording import closest, is_slip
from sayso.documents.checking.context import Survey
from sayso.documents.knowledge.document import Document, own_keys
from sayso.documents.knowledge.lookup import Number, name_of, number_of
from sayso.documents.knowledge.vocabulary import DECLARABLE, KEYS, OWNER_KEYS, Role, normal_key, slug
from sayso.rules.catalogue import rule
from sayso.rules.examples import OWNER, canonical, document

_ROLES = f"one of {', '.join(DECLARABLE)}"
_OTHER_TOOLS_KEYS = ("rule", "reviewed_by", "consumers", "consumed", "superseded", "owned", "contract", "signed")
# These are other tools' keys too, so they are slips only where the real key is needed and absent.
_PLURALS = ("topic", "owners", "roles", "contacts", "parents")
_YEARS = range(1990, 2100)


@rule(
    "role/missing",
    example={**OWNER, "kb/setup.md": "# Setup\n"},
    repair={"kb/setup.md": "---\nrole: reference\n---\n# Setup\n"},
)
def missing(survey: Survey) -> Iterator[Finding]:
    """A governed document has no `role`, so nobody can tell whether it has authority.

    A skill carries its role under `metadata`, and its other files need none.
    """
    for found, key, keyword in survey.schema_faults:
        if (key, keyword) == ("role", "required"):
            where = " under `metadata`" if found.is_skill else ""
            fix = f"Add `role: {found.own_role}`{where}, or another: {_ROLES}. `sayso adopt` does a whole folder."
            yield Finding(found.path, 1, 1, "The document has no role.", fix)


@rule(
    "role/missing-folder",
    Severity.WARNING,
    example={"sayso.toml": 'kb = ["adr"]\n', "docs/adr/a.md": document("draft")},
    repair={"sayso.toml": 'kb = ["docs/adr"]\n'},
)
def missing_folder(survey: Survey) -> Iterator[Finding]:
    """`kb` in `sayso.toml` names a folder that does not exist, so nothing there is governed."""
    for folder in survey.project.config.kb or ():
        if not survey.project.tree.is_folder(folder):
            yield Finding(
                "sayso.toml", 1, 1, f"The governed folder `{folder}` does not exist.", "Correct `kb`.", folder
            )


@rule("role/unknown", example={"kb/a.md": document("refrence")}, repair={"kb/a.md": document("reference")})
def unknown(survey: Survey) -> Iterator[Finding]:
    """The `role` is none of canonical, historical, owner, draft and reference."""
    for found, key, keyword in survey.schema_faults:
        if (key, keyword) == ("role", "enum"):
            written = str(found.values["role"])
            fix = f"Did you mean `{meant}`?" if (meant := closest(written, DECLARABLE)) else f"Use {_ROLES}."
            yield Finding(found.path, found.line("role"), 1, f"`{written}` is no role.", fix, written)


@rule(
    "role/incomplete",
    example={**OWNER, "kb/a.md": document("canonical", "owner: platform")},
    repair={"kb/a.md": canonical("retries")},
)
def incomplete(survey: Survey) -> Iterator[Finding]:
    """A canonical document lacks an `owner` or `topics`.

    An owner that CODEOWNERS gives is enough, and a skill needs no topics.
    """
    knowledge = survey.knowledge
    for found, key, keyword in survey.schema_faults:
        if (key, keyword) == ("owner", "required") and not knowledge.owner_of(found.path):
            known = ", ".join(list(knowledge.owners)[:8])
            fix = f"Add `owner:` with one of: {known}." if known else "Add one: `sayso new --role owner NAME`."
        elif (key, keyword) == ("topics", "required") and not found.is_skill:
            fix = f"Say what it is the one source for, as in `topics: [{slug(found.title)}]`."
        else:
            continue
        yield Finding(found.path, found.line(key), 1, f"The canonical document has no `{key}`.", fix, key)


@rule(
    "role/bad-value",
    example={"kb/a.md": document("reference", "review_by: 1 June 2099")},
    repair={"kb/a.md": document("reference", "review_by: 2099-06-01")},
)
def bad_value(survey: Survey) -> Iterator[Finding]:
    """A key has a value that the schema forbids, such as a bad date, or is set twice in two spellings."""
    for found, key, keyword in survey.schema_faults:
        if keyword != "required" and key != "role":
            fix = "Write one name." if key in ("owner", "id", "parent") else "Write a list of texts, as in `[a, b]`."
            fix = "Write a real date as YYYY-MM-DD." if key == "review_by" else fix
            yield Finding(found.path, found.line(key), 1, f"`{key}` cannot be `{found.values[key]}`.", fix, key)
    for path, found in survey.knowledge.governed.items():
        written = [normal_key(key) for key in own_keys(path, survey.project.pages[path])[1]]
        for key in (key for key in KEYS if written.count(key) > 1):
            yield Finding(path, found.line(key), 1, f"`{key}` is set twice, in two spellings.", "Keep one.", key)


@rule(
    "role/misspelt-key",
    example={"kb/a.md": document("reference", "reveiw_by: 2099-06-01")},
    repair={"kb/a.md": document("reference", "review_by: 2099-06-01")},
)
def misspelt_key(survey: Survey) -> Iterator[Finding]:
    """A key is a near miss of one of Sayso's, and so has no effect. Keys of other tools pass."""
    for path, found in survey.knowledge.governed.items():
        ours = (*KEYS, *OWNER_KEYS) if found.declared is Role.OWNER else KEYS
        for key in found.values.keys() - {*ours, *_OTHER_TOOLS_KEYS}:
            meant = next((own for own in ours if is_slip(key, own)), None)
            needed = found.declared in (None, Role.CANONICAL, Role.OWNER) and meant not in found.values
            if meant and (key not in _PLURALS or needed):
                yield Finding(path, found.line(key), 1, f"`{key}` has no effect.", f"Did you mean `{meant}`?", key)


@rule(
    "role/contradicts-status",
    example={**OWNER, "kb/a.md": canonical("queues", "status: rejected")},
    repair={"kb/a.md": document("historical", "status: rejected")},
)
def contradicts_status(survey: Survey) -> Iterator[Finding]:
    """The role says one thing and the document's own status another.

    A superseded document may keep the status that it had, as many series leave it.
    """
    knowledge = survey.knowledge
    for path, found in knowledge.governed.items():
        status, role = found.status, found.declared
        if not (status and status.stage and _is_decision(found)) or status.stage.role is role:
            continue
        if role is not Role.HISTORICAL or path not in knowledge.succession.successors:
            message = f"The role is `{role}`, but the status says `{status.text[:80]}`."
            fix = f"Write `role: {status.stage.role}`, or correct the status."
            yield Finding(
                path, found.line("role"), 1, message, fix, related=[Location(path, status.line, "the status")]
            )


@rule(
    "role/duplicate-number",
    example={"kb/0007-logs.md": document("draft"), "kb/0007-queues.md": document("draft")},
    repair={"$": "sayso mv kb/0007-queues.md kb/0008-queues.md"},
)
def duplicate_number(survey: Survey) -> Iterator[Finding]:
    """Two decisions in one folder have the same number, as happens when two branches each add the next."""
    series: dict[Number, dict[str, str]] = defaultdict(dict)
    for path, found in survey.knowledge.governed.items():
        if _is_decision(found) and (number := number_of(path)) and (number.prefix or number.value not in _YEARS):
            series[number].setdefault(name_of(path)[1].partition(".")[0], path)  # `0007-logs.de.md` is a translation
    for number, paths in series.items():
        first, *others = paths.values()
        for path in others:
            message, fix = f"The number {number.value} is taken.", "Give it the next free number, with `sayso mv`."
            yield Finding(path, 1, 1, message, fix, related=[Location(first, 1, "has it too")])


@rule(
    "role/governs-nothing",
    example={**OWNER, "kb/a.md": canonical("auth", 'applies_to: ["src/login/**"]'), "src/auth/login.py": "pass\n"},
    repair={"kb/a.md": canonical("auth", 'applies_to: ["src/auth/**"]')},
)
def governs_nothing(survey: Survey) -> Iterator[Finding]:
    """A glob in `applies_to` matches no file.

    Drafts and historical documents are exempt, since their code may not exist yet, or any more.
    """
    knowledge, index = survey.knowledge, None
    for path, found in knowledge.governed.items():
        for glob in found.items("applies_to") if knowledge.roles[path] not in (Role.DRAFT, Role.HISTORICAL) else ():
            index = index or FileIndex(survey.project.tree.files)
            if not glob.startswith("!") and not index.has_match(glob) and not survey.project.tree.may_hold(glob):
                fix = "Point it at where the code is now. Globs start at the root, not at the document."
                yield Finding(path, found.line("applies_to"), 1, f"`{glob}` matches no file.", fix, glob)


@rule(
    "role/review-overdue",
    Severity.WARNING,
    example={"kb/a.md": document("reference", "review_by: 2020-06-01")},
    repair={"kb/a.md": document("reference", "review_by: 2099-06-01")},
)
def review_overdue(survey: Survey) -> Iterator[Finding]:
    """The `review_by` date has passed. The document keeps its role."""
    for path, found in survey.knowledge.governed.items():
        if survey.knowledge.is_overdue(path):
            date, fix = found.text("review_by"), "Have its owner confirm it and set a new date, or supersede it."
            yield Finding(path, found.line("review_by"), 1, f"Its review was due by {date}.", fix, date)


def _is_decision(found: Document) -> bool:
    return found.declared in (Role.CANONICAL, Role.HISTORICAL, Role.DRAFT)
