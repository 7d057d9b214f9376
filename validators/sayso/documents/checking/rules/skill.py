"""Rules for skills that break the Agent Skills format, or that an agent would silently drop."""

import re
from collections.abc import Iterator

from sayso.base.files import TextFile, Unreadable
from sayso.base.findings import Finding, Severity
from sayso.base.paths import SKILL_FILE, basename, child, parent
from sayso.base.wording import did_you_mean
from sayso.documents.checking.context import CheckContext
from sayso.documents.instructions.skills import AGENT_KEYS, MAX_LENGTHS, STANDARD_KEYS, VALID_SKILL_NAME, Skill
from sayso.rules.catalogue import ExampleFiles, rule

_NESTED_WHERE_GEMINI_LOOKS = re.compile(r"(?:^|/)\.(?:agents|gemini)/skills/(?:[^/]+/){2,}SKILL\.md$")
_SKILL_FILE_IN_ANY_CASE = re.compile(r"(?:^|/)skills/[^/]+/skill\.md$", re.IGNORECASE)
# This one is compiled on first use, since few skills are symlinks.
_FOLDER_OF_AGENT_OTHER_THAN_CODEX = r"(?:^|/)\.(?:claude|cursor|gemini|github|opencode)/"
_DESCRIPTION_CUT_AT_HASH = re.compile(
    r"""
    description:[ \t]+
    [^"'>|\#\s]     # the value is neither quoted nor a block
    [^\#]*
    [^\#\s.!?]      # its sentence has not ended
    [ ]\#           # where YAML starts a comment
    """,
    re.VERBOSE,
)


def _example_skill(front_matter: str = 'name: tidy\ndescription: "Tidies imports."') -> ExampleFiles:
    return {"skills/tidy/SKILL.md": f"---\n{front_matter}\n---\n"}


@rule(
    "skill/unloadable",
    example=_example_skill("name: tidy\ndescription: Use when: imports sprawl"),
    repair=_example_skill(),
)
def unloadable(context: CheckContext) -> Iterator[Finding]:
    """An agent cannot read the skill's front matter, and silently drops the skill.

    Agents are stricter than Markdown renderers. The file must be UTF-8 with no byte-order mark,
    and it must start with exactly `---`, followed by valid YAML.
    """
    for skill, file in _skills_with_files(context):
        encoding_fault = _encoding_fault(file)
        if encoding_fault:
            yield Finding(
                path=skill.path,
                line=1,
                column=1,
                message=f"{encoding_fault}: Codex and Gemini CLI drop the skill.",
                fix="Save it as UTF-8 without a byte-order mark.",
                subject="encoding",
            )
        opening_fault = _opening_fault(file)
        if opening_fault:
            yield Finding(
                path=skill.path,
                line=1,
                column=1,
                message=f"{opening_fault}: Gemini CLI drops the skill.",
                fix="Start the file with exactly `---`, then `name` and `description` in YAML.",
                subject="opening",
            )
        for defect in skill.page.defects:
            if defect.kind == "front-matter":
                yield Finding(
                    path=skill.path,
                    line=defect.line,
                    column=1,
                    message=f"{defect.message} Claude Code then never picks the skill by itself.",
                    fix=defect.fix,
                    subject="yaml",
                )


def _encoding_fault(file: TextFile) -> str | None:
    if file.encoding != "utf-8":
        return f"The file is {file.encoding.upper()}"
    if file.mark:
        return "The file starts with a byte-order mark"
    return None


def _opening_fault(file: TextFile) -> str | None:
    first_line, _, _ = file.text.partition("\n")
    if first_line == "---":
        return None
    if first_line.rstrip() == "---":
        return "A space follows the opening `---`"
    return "The first line is not `---`"


@rule("skill/name", example=_example_skill('name: neat\ndescription: "Tidies imports."'), repair=_example_skill())
def name(context: CheckContext) -> Iterator[Finding]:
    """The skill's `name` is missing, is malformed, or differs from the name of its folder.

    A name has 1 to 64 lowercase letters, digits and single hyphens, and does not start or end with a hyphen.
    """
    for skill in _skills_with_front_matter(context):
        value = skill.page.meta.get("name")
        folder = skill.folder_name
        if value in (None, ""):
            message = "The skill has no `name`: Gemini CLI drops it."
        elif not VALID_SKILL_NAME.fullmatch(str(value)) or len(str(value)) > MAX_LENGTHS["name"]:
            message = f"`{value}` is not 1 to 64 lowercase letters, digits and hyphens: Copilot and OpenCode drop it."
        elif folder and str(value) != folder:
            message = f"The name `{value}` is not that of the folder, `{folder}`: Cursor drops the skill."
        else:
            continue
        yield Finding(path=skill.path, line=skill.line_of("name"), column=1, message=message, fix=_how_to_name(folder))


def _how_to_name(folder: str) -> str:
    if VALID_SKILL_NAME.fullmatch(folder):
        return f"Write `name: {folder}`."
    return "Give it and its folder a name like `tidy-imports`."


@rule("skill/description", example=_example_skill("name: tidy"), repair=_example_skill())
def description(context: CheckContext) -> Iterator[Finding]:
    """The skill's `description` is missing, is not text, or is over 1,024 characters.

    The description is all that an agent sees when it decides whether to use the skill.
    """
    for skill in _skills_with_front_matter(context):
        value = skill.page.meta.get("description")
        if not isinstance(value, str) or not value.strip():
            message = "The skill has no `description` in text: Codex and Gemini CLI drop it."
            fix = "Say in one quoted line what it does and when to use it."
        elif len(value.strip()) > MAX_LENGTHS["description"]:
            length = len(value.strip())
            message = f"The description has {length:,} characters, over 1,024: OpenCode and older Codex drop it."
            fix = "Keep what it does and when to use it, and move the rest into the body."
        else:
            continue
        yield Finding(path=skill.path, line=skill.line_of("description"), column=1, message=message, fix=fix)


@rule(
    "skill/field",
    example=_example_skill('name: tidy\ndescription: "Tidies imports."\nmetadata: stable'),
    repair=_example_skill('name: tidy\ndescription: "Tidies imports."\nmetadata:\n  stage: "stable"'),
)
def field(context: CheckContext) -> Iterator[Finding]:
    """An optional key of a skill has a value that the Agent Skills format forbids.

    `metadata` must be a map, and `compatibility` must be text of at most 500 characters.
    """
    for skill in _skills_with_front_matter(context):
        metadata = skill.page.meta.get("metadata")
        if metadata and not isinstance(metadata, dict):
            message = "`metadata` is not a map."
            yield _key_finding(skill, "metadata", message=message, fix='Write `key: "value"` lines under it.')
        compatibility = skill.page.meta.get("compatibility") or ""
        if not isinstance(compatibility, str) or len(compatibility) > MAX_LENGTHS["compatibility"]:
            message = "`compatibility` is not text of at most 500 characters."
            yield _key_finding(skill, "compatibility", message=message, fix="Write one short line.")


@rule(
    "skill/not-portable",
    Severity.WARNING,
    example=_example_skill('name: tidy\ndescription: "Tidies imports."\nstage: stable'),
    repair=_example_skill('name: tidy\ndescription: "Tidies imports."\nmetadata:\n  stage: "stable"'),
)
def not_portable(context: CheckContext) -> Iterator[Finding]:
    """The skill loads, but some tool refuses it or loses part of its description.

    The Agent Skills format has six keys. The upload to claude.ai and the reference validator refuse any other key.
    An agent's own keys are fine in the folder that only that agent reads, and in a Claude Code plugin.
    """
    for skill, file in _skills_with_files(context):
        for key in skill.page.meta.keys() - _allowed_keys(context, skill):
            message = f"`{key}` is no key of the format: uploading to claude.ai refuses the skill."
            yield _key_finding(
                skill, key, message=message, fix=did_you_mean(key, STANDARD_KEYS, "Move it under `metadata`.")
            )

        text = skill.page.meta.get("description")
        if not isinstance(text, str):
            continue
        if _DESCRIPTION_CUT_AT_HASH.match(_text_of_line(file, skill.line_of("description"))):
            message = "YAML cuts the description at ` #`."
            yield _key_finding(skill, "description", message=message, fix="Put it in quotes.")
        elif "---" in text:
            message = "The reference validator cuts the description at `---`."
            yield _key_finding(skill, "description", message=message, fix="Use another kind of dash.")


def _allowed_keys(context: CheckContext, skill: Skill) -> set[str]:
    """Return the keys of the format, and those of the agent in whose folder the skill lies."""
    location = f"/{skill.path}"
    plugin_root = parent(parent(parent(skill.path)))  # a plugin's skill is at PLUGIN/skills/NAME/SKILL.md
    if context.project.tree.is_folder(child(plugin_root, ".claude-plugin")):
        location += "/.claude/"  # a plugin counts as Claude Code's folder
    allowed = set(STANDARD_KEYS)
    for agent_folder, keys in AGENT_KEYS.items():
        if f"/{agent_folder}" in location:
            allowed.update(keys)
    return allowed


def _text_of_line(file: TextFile, line: int) -> str:
    lines = file.lines()
    if not 1 <= line <= len(lines):
        return ""
    return lines[line - 1]


@rule(
    "skill/not-found",
    example={"skills/tidy/skill.md": '---\nname: tidy\ndescription: "Tidies imports."\n---\n'},
    repair={"skills/tidy/skill.md": "", **_example_skill()},
)
def not_found(context: CheckContext) -> Iterator[Finding]:
    """An agent does not find the skill: its file is not named `SKILL.md`, is a symlink, or is nested too deep."""
    project = context.project
    tree = project.tree
    for path in tree.files:
        if not path.lower().endswith("skill.md") or project.excluded.match(path):
            continue
        if basename(path) != SKILL_FILE:
            if not _SKILL_FILE_IN_ANY_CASE.search(path) or tree.is_file(child(parent(path), SKILL_FILE)):
                continue
            message = f"The file is named `{basename(path)}`: Codex and Gemini CLI look for exactly `SKILL.md`."
            fix = "Rename it with `git mv`."
        elif path in tree.symlinks and not re.search(_FOLDER_OF_AGENT_OTHER_THAN_CODEX, path):
            message = "`SKILL.md` is a symlink: Codex skips it."
            fix = "Copy the file, or make the skill's folder the symlink."
        elif _NESTED_WHERE_GEMINI_LOOKS.search(path):
            message = "The skill is in a nested folder: Gemini CLI does not look there."
            fix = "Move its folder to right under `skills/`."
        else:
            continue
        yield Finding(path=path, line=1, column=1, message=message, fix=fix)


def _skills_with_files(context: CheckContext) -> Iterator[tuple[Skill, TextFile]]:
    for skill in context.skills:
        try:
            file = context.project.read(skill.path)
        except Unreadable:
            continue  # it went away during the run
        yield skill, file


def _skills_with_front_matter(context: CheckContext) -> Iterator[Skill]:
    """Yield the skills whose front matter exists and parses. `skill/unloadable` reports the others."""
    for skill in context.skills:
        if skill.page.body_line > 1 and not skill.page.has_defect("front-matter"):
            yield skill


def _key_finding(skill: Skill, key: str, *, message: str, fix: str) -> Finding:
    """Return a finding about one key of the skill's front matter."""
    return Finding(path=skill.path, line=skill.line_of(key), column=1, message=message, fix=fix, subject=key)
