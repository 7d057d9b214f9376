"""Skills that break the Agent Skills format, or that an agent would drop without a word."""

import re
from collections.abc import Iterator

from sayso.base.files import TextFile, Unreadable
from sayso.base.findings import Finding, Severity
from sayso.base.paths import basename, child, parent
from sayso.base.wording import did_you_mean
from sayso.documents.checking.context import Survey
from sayso.documents.instructions.skills import FILE_NAME, KEYS, LONGEST, NAME, OWN_KEYS, Skill
from sayso.rules.catalogue import Files, rule

_TOO_DEEP = re.compile(r"(?:^|/)\.(?:agents|gemini)/skills/(?:[^/]+/){2,}SKILL\.md$")
_MISSPELT = re.compile(r"(?:^|/)skills/[^/]+/skill\.md$", re.IGNORECASE)
_CUT_AT_HASH = re.compile(r"""description:[ \t]+[^"'>|#\s][^#]*[^#\s.!?] #""")


def _tidy(front_matter: str = 'name: tidy\ndescription: "Tidies imports."', opening: str = "---") -> Files:
    return {"skills/tidy/SKILL.md": f"{opening}\n{front_matter}\n---\n"}


def _with_files(survey: Survey) -> Iterator[tuple[Skill, TextFile]]:
    for skill in survey.skills:
        try:
            yield skill, survey.project.read(skill.path)
        except Unreadable:
            continue  # it went away during the run


def _parsed(survey: Survey) -> Iterator[Skill]:
    return (skill for skill in survey.skills if skill.page.body_line > 1 and not skill.page.has("front-matter"))


@rule("skill/unloadable", example=_tidy("name: tidy\ndescription: Use when: imports sprawl"), repair=_tidy())
def unloadable(survey: Survey) -> Iterator[Finding]:
    """An agent cannot read the skill's front matter, and drops the skill without a word.

    Agents are stricter than Markdown renderers: the file must be UTF-8 with no byte-order mark,
    and start with exactly `---` and valid YAML.
    """
    for skill, file in _with_files(survey):
        path, first_line = skill.path, file.text.partition("\n")[0]
        if file.mark or file.encoding != "utf-8":
            form = "starts with a byte-order mark" if file.encoding == "utf-8" else f"is {file.encoding.upper()}"
            message = f"The file {form}: Codex and Gemini CLI drop the skill."
            yield Finding(path, 1, 1, message, "Save it as UTF-8 without a byte-order mark.", "encoding")
        if first_line != "---":
            fault = (
                "A space follows the opening `---`" if first_line.rstrip() == "---" else "The first line is not `---`"
            )
            fix = "Start the file with exactly `---`, then `name` and `description` in YAML."
            yield Finding(path, 1, 1, f"{fault}: Gemini CLI drops the skill.", fix, "opening")
        for defect in skill.page.defects:
            if defect.kind == "front-matter":
                message = f"{defect.message} Claude Code then never picks the skill by itself."
                yield Finding(path, defect.line, 1, message, defect.fix, "yaml")


@rule("skill/name", example=_tidy('name: neat\ndescription: "Tidies imports."'), repair=_tidy())
def name(survey: Survey) -> Iterator[Finding]:
    """The skill's `name` is missing, malformed, or not that of its folder.

    A name has 1 to 64 lowercase letters, digits and single hyphens, with no hyphen first or last.
    """
    for skill in _parsed(survey):
        value, folder = skill.page.meta.get("name"), skill.folder_name
        fix = (
            f"Write `name: {folder}`."
            if NAME.fullmatch(folder)
            else "Give it and its folder a name like `tidy-imports`."
        )
        if value in (None, ""):
            message = "The skill has no `name`: Gemini CLI drops it."
        elif not NAME.fullmatch(str(value)) or len(str(value)) > LONGEST["name"]:
            message = f"`{value}` is not 1 to 64 lowercase letters, digits and hyphens: Copilot and OpenCode drop it."
        elif folder and str(value) != folder:
            message = f"The name `{value}` is not that of the folder, `{folder}`: Cursor drops the skill."
        else:
            continue
        yield Finding(skill.path, skill.line_of("name"), 1, message, fix)


@rule("skill/description", example=_tidy("name: tidy"), repair=_tidy())
def description(survey: Survey) -> Iterator[Finding]:
    """The skill's `description` is missing, is not text, or is over 1,024 characters.

    It is all that an agent sees when it decides whether to use the skill.
    """
    for skill in _parsed(survey):
        value = skill.page.meta.get("description")
        if not isinstance(value, str) or not value.strip():
            message = "The skill has no `description` in text: Codex and Gemini CLI drop it."
            fix = "Say in one quoted line what it does and when to use it."
        elif len(value.strip()) > LONGEST["description"]:
            message = f"The description has {len(value):,} characters, over 1,024: OpenCode and older Codex drop it."
            fix = "Keep what it does and when to use it, and move the rest into the body."
        else:
            continue
        yield Finding(skill.path, skill.line_of("description"), 1, message, fix)


@rule(
    "skill/field",
    example=_tidy('name: tidy\ndescription: "Tidies imports."\nmetadata: stable'),
    repair=_tidy('name: tidy\ndescription: "Tidies imports."\nmetadata:\n  stage: "stable"'),
)
def field(survey: Survey) -> Iterator[Finding]:
    """An optional key has a value that the format forbids.

    `metadata` is a map, and `compatibility` is text of at most 500 characters.
    """
    for skill in _parsed(survey):
        path, meta = skill.path, skill.page.meta
        if not isinstance(meta.get("metadata") or {}, dict):
            fix = 'Write `key: "value"` lines under it.'
            yield Finding(path, skill.line_of("metadata"), 1, "`metadata` is not a map.", fix, "metadata")
        needs = meta.get("compatibility") or ""
        if not isinstance(needs, str) or len(needs) > LONGEST["compatibility"]:
            message = "`compatibility` is not text of at most 500 characters."
            yield Finding(path, skill.line_of("compatibility"), 1, message, "Write one short line.", "compatibility")


@rule(
    "skill/not-portable",
    Severity.WARNING,
    example=_tidy('name: tidy\ndescription: "Tidies imports."\nstage: stable'),
    repair=_tidy('name: tidy\ndescription: "Tidies imports."\nmetadata:\n  stage: "stable"'),
)
def not_portable(survey: Survey) -> Iterator[Finding]:
    """The skill loads, but some tool refuses it or loses part of its description.

    The format has six keys. Uploading to claude.ai and the reference validator refuse any other;
    an agent's own keys are fine in the folder that only that agent reads, and in a Claude Code plugin.
    """
    for skill, file in _with_files(survey):
        path, meta = skill.path, skill.page.meta
        plugin = survey.project.tree.is_folder(child(parent(parent(parent(path))), ".claude-plugin"))
        homes = f"/{path}" + "/.claude/" * plugin
        allowed = {*KEYS, *(key for home, keys in OWN_KEYS.items() if f"/{home}" in homes for key in keys)}
        for key in meta.keys() - allowed:
            fix = did_you_mean(key, KEYS, "Move it under `metadata`.")
            message = f"`{key}` is no key of the format: uploading to claude.ai refuses the skill."
            yield Finding(path, skill.line_of(key), 1, message, fix, key)
        if isinstance(text := meta.get("description"), str):
            line = skill.line_of("description")
            if _CUT_AT_HASH.match("".join(file.lines()[line - 1 : line])):
                yield Finding(path, line, 1, "YAML cuts the description at ` #`.", "Put it in quotes.", "description")
            elif "---" in text:
                message = "The reference validator cuts the description at `---`."
                yield Finding(path, line, 1, message, "Use another kind of dash.", "description")


@rule(
    "skill/not-found",
    example={"skills/tidy/skill.md": '---\nname: tidy\ndescription: "Tidies imports."\n---\n'},
    repair={"skills/tidy/skill.md": "", **_tidy()},
)
def not_found(survey: Survey) -> Iterator[Finding]:
    """A skill is not where an agent looks: its file is not named `SKILL.md`, is a symlink, or lies too deep."""
    project, tree = survey.project, survey.project.tree
    for path in tree.files:
        if path[-8:].lower() != "skill.md" or project.excluded.match(path):
            continue
        if basename(path) != FILE_NAME:
            if _MISSPELT.search(path) and not tree.is_file(child(parent(path), FILE_NAME)):
                message = f"The file is named `{basename(path)}`: Codex and Gemini CLI look for exactly `SKILL.md`."
                yield Finding(path, 1, 1, message, "Rename it with `git mv`.")
        elif path in tree.symlinks and not re.search(r"(?:^|/)\.(?:claude|cursor|gemini|github|opencode)/", path):
            fix = "Copy the file, or make the skill's folder the symlink."
            yield Finding(path, 1, 1, "`SKILL.md` is a symlink: Codex skips it.", fix)
        elif _TOO_DEEP.search(path):
            fix = "Move its folder to right under `skills/`."
            yield Finding(path, 1, 1, "The skill is in a nested folder: Gemini CLI does not look there.", fix)
