"""Rules for references that are broken where the page is rendered."""

from collections.abc import Iterator

from sayso.base.findings import Cause, Finding, Location, Severity
from sayso.base.paths import is_markdown, parent
from sayso.base.wording import counted, did_you_mean
from sayso.documents.checking.causes import WRONG_SPELLING, name_of_page
from sayso.documents.checking.context import CheckContext
from sayso.documents.checking.sparing import SHOWN_ON
from sayso.documents.links.hints import Hint, HintCause
from sayso.documents.links.page_result import BrokenReference
from sayso.filetree import EntryKind
from sayso.project.project import Project
from sayso.renderers.verdicts import LinkAddress, LinkProblem, LinkStyle, Reference
from sayso.rules.catalogue import rule

# The causes that `link/wrong-case` reports, each with the words for it.
_SPELLING_DIFFERENCES = {
    HintCause.CASE: "letter case",
    HintCause.UNICODE_FORM: "Unicode form (composed or decomposed accents)",
}
# Unused definitions and code that looks like a link are left to the `structure/` rules.
_NOT_REALLY_LINKS = ("unused", "subscript")
_MAX_LABELS_TO_COMPARE = 200
# Looking up a member of an enum costs as much as calling a function, and these are needed for every finding.
_IGNORED = LinkProblem.IGNORED
_BY_NAME = LinkStyle.NAME

_MKDOCS_SITE = {"mkdocs.yml": "site_name: Notes\n"}


@rule(
    "link/missing-file",
    example={"README.md": "See [the guide](guide.md).\n", "docs/guide.md": "# Guide\n"},
    repair={"README.md": "See [the guide](docs/guide.md).\n"},
)
def missing_file(context: CheckContext) -> Iterator[Finding]:
    """A link, an image or a navigation entry leads to nothing.

    When git shows that the file was renamed, or that the page itself was moved, `--fix` updates the link.
    If a build step makes the file, list it under `generated` in `sayso.toml`.
    If another application serves the path, list its prefix under `foreign`.
    """
    causes = context.causes
    for reference, hint in _broken_links(context, LinkProblem.MISSING):
        if hint and hint.cause in _SPELLING_DIFFERENCES:
            continue
        fix = "Correct the link, restore the file, or remove the link."
        if reference.verdict.problem is _IGNORED:
            fix = "Commit it with `git add --force`, as the files beside it are, or remove the link."
        cause = causes.of_missing_file(reference, hint)
        yield link_finding(context, reference, _what_is_missing(reference, hint), fix, hint, cause)


def _what_is_missing(reference: Reference, hint: Hint | None) -> str:
    verdict = reference.verdict
    if verdict.problem is _IGNORED:
        return f"`{verdict.target}` is ignored by git, so other clones do not have it."
    if verdict.style is _BY_NAME:
        return verdict.detail or _unknown_name(reference)
    if verdict.target is None or (verdict.detail and verdict.style is LinkStyle.ROUTE):
        fault = f"The site has no page at `{verdict.detail or reference.link.target}`"
    else:
        fault = f"`{verdict.target}` does not exist"
    if hint and hint.cause is HintCause.RENAMED:
        return f"{fault}; git shows a move, and the file is now `{hint.target}`."
    return f"{fault}."


def _unknown_name(reference: Reference) -> str:
    name = LinkAddress.of(reference.link.target).path
    if reference.link.kind == "wiki":
        return f"The vault has no note or file `{name}`."
    return f"Nothing in the project is called `{name or reference.link.target}`."


@rule(
    "link/wrong-case",
    example={"README.md": "See [the guide](Guide.md).\n", "guide.md": "# Guide\n"},
    repair={"README.md": "See [the guide](guide.md).\n"},
)
def wrong_case(context: CheckContext) -> Iterator[Finding]:
    """A link differs from the file's name in letter case or Unicode form.

    Such a link works on macOS or Windows, and fails on GitHub and on most web servers. `--fix` repairs it.
    Obsidian ignores both differences, so a vault never has this fault.
    """
    for reference, hint in _broken_links(context, LinkProblem.MISSING):
        if hint and hint.cause in _SPELLING_DIFFERENCES:
            difference = _SPELLING_DIFFERENCES[hint.cause]
            message = f"`{reference.verdict.target}` differs from `{hint.target}` in {difference}."
            yield link_finding(context, reference, message, fix="", hint=hint, cause=WRONG_SPELLING)


@rule(
    "link/missing-anchor",
    example={"README.md": "## Read & write\n\nSee [above](#read-write).\n"},
    repair={"README.md": "## Read & write\n\nSee [above](#read--write).\n"},
)
def missing_anchor(context: CheckContext) -> Iterator[Finding]:
    """A link leads to a page that exists, but the page has no heading or anchor of that name.

    Each renderer turns a heading into an anchor in its own way, and Sayso follows the renderer of the page.
    `--fix` repairs an anchor that is spelt as another renderer would spell it.
    """
    for reference, hint in _broken_links(context, LinkProblem.NO_ANCHOR):
        target = reference.verdict.target
        place = "This page" if target == reference.file else name_of_page(target)
        _, _, anchor = reference.link.target.partition("#")
        message = f"{place} has no anchor `#{anchor}`"
        if hint and hint.cause is HintCause.DIALECT:
            renderer = context.links.sites.of(reference.page).renderer
            message += f": {renderer.title} spells that heading differently"
        fix = "Link to a heading that exists, or drop the anchor."
        cause = context.causes.of_missing_anchor(reference, hint)
        yield link_finding(context, reference, f"{message}.", fix, hint, cause)


@rule(
    "link/missing-line",
    example={"README.md": "See [the limit](limits.py#L9).\n", "limits.py": "RETRIES = 3\n"},
    repair={"README.md": "See [the limit](limits.py#L1).\n"},
)
def missing_line(context: CheckContext) -> Iterator[Finding]:
    """A link to lines, such as `#L10-L20`, points past the end of the file.

    Only the length of the file is checked. Sayso cannot know whether the lines still hold what was meant.
    """
    for reference, _ in _broken_links(context, LinkProblem.NO_LINE):
        line_count = int(reference.verdict.detail)
        message = f"`{reference.verdict.target}` has only {counted(line_count, 'line')}."
        fix = "Point at the lines as they are now, or link to a commit's URL."
        yield link_finding(context, reference, message, fix)


@rule(
    "link/ignored-file",
    Severity.WARNING,
    example={"README.md": "[Coverage](out/index.html)\n", ".gitignore": "out/\n", "out/index.html": "<p>98%\n"},
    repair={"sayso.toml": 'generated = ["out/**"]\n'},
)
def ignored_file(context: CheckContext) -> Iterator[Finding]:
    """A link or an include leads to a file that git ignores, so a fresh clone does not have it.

    Such a file is taken for build output, and the finding is the same whether or not it has been built here.
    This is a warning because Sayso cannot know that the build makes it. List it under `generated` to say so.
    """
    broken = _broken_links(context, LinkProblem.IGNORED)
    causes = context.causes.of_build_output(reference.verdict.target or "" for reference, _ in broken)
    for reference, _ in broken:
        verdict = reference.verdict
        target = verdict.target or ""
        message = f"`{target}` is taken for build output: git ignores it, so a fresh clone lacks it."
        if verdict.style is LinkStyle.ROUTE and verdict.detail and is_markdown(target):
            message = f"The page at `{verdict.detail}` is taken for build output: git ignores its source."
        yield link_finding(context, reference, message, causes[target].fix.replace("\n", " "), cause=causes[target])


@rule(
    "link/dangling-symlink",
    example={"README.md": "[Licence](COPYING)\n", "COPYING": "-> LICENSE"},
    repair={"LICENSE": "MIT\n"},
)
def dangling_symlink(context: CheckContext) -> Iterator[Finding]:
    """A link leads to a symlink that points at nothing, or that is part of a loop."""
    for reference, _ in _broken_links(context, LinkProblem.DANGLING):
        message = f"`{reference.verdict.target}` leads through a symlink to nothing."
        fix = "Repair the symlink, or link to the file itself."
        yield link_finding(context, reference, message, fix)


@rule(
    "link/outside-repository",
    example={"README.md": "[Style](../handbook/style.md)\n"},
    repair={"README.md": "[Style](https://example.org/handbook/style)\n"},
)
def outside_repository(context: CheckContext) -> Iterator[Finding]:
    """A link, or a symlink on its way, leads out of the repository.

    GitHub's own pages, such as `../../issues`, are recognised and counted as unchecked.
    """
    for reference, hint in _broken_links(context, LinkProblem.OUTSIDE):
        message = f"`{reference.link.target}` leads out of the repository."
        fix = "Link to its URL instead."
        yield link_finding(context, reference, message, fix, hint)


@rule(
    "link/not-published",
    example={**_MKDOCS_SITE, "docs/index.md": "[Changes](../CHANGES.md)\n", "CHANGES.md": "# Changes\n"},
    repair={"docs/index.md": "[Changes](changes.md)\n", "docs/changes.md": "# Changes\n"},
)
def not_published(context: CheckContext) -> Iterator[Finding]:
    """A link leads to a file that is in the repository, but the built site does not have it at that address.

    The file may be outside the site's folder, or excluded from the build. Or the generator may leave
    the link as it is written, as all do with raw HTML, so that a browser resolves it from the page's URL
    and not from the page's file.
    """
    for reference, hint in _broken_links(context, LinkProblem.UNPUBLISHED):
        target = reference.verdict.target or "."
        message = f"The link is dead on the built site: `{target}` {reference.verdict.detail}."
        fix = "Publish the target, or link to its URL in the repository."
        yield link_finding(context, reference, message, fix, hint, context.causes.of_unpublished(reference, hint))


@rule(
    "link/broken-include",
    example={
        "mkdocs.yml": "site_name: Notes\nmarkdown_extensions: [pymdownx.snippets]\n",
        "docs/index.md": '--8<-- "parts/intro.md"\n',
    },
    repair={"parts/intro.md": "Welcome.\n"},
)
def broken_include(context: CheckContext) -> Iterator[Finding]:
    """A file, or a part of one, cannot be included. Some generators silently leave it out, as MkDocs does."""
    for reference, _ in _broken_links(context, LinkProblem.BAD_INCLUDE):
        message = f"The include `{reference.link.target}` {reference.verdict.detail}."
        yield link_finding(context, reference, message, _advice_on_include(context, reference))


def _advice_on_include(context: CheckContext, reference: Reference) -> str:
    """Each kind of include has its own idea of where a path starts, so say where this one led."""
    target = reference.verdict.target
    if target is None or context.project.tree.is_file(target):
        return "Correct the include, or remove it."
    advice = "Correct the path, or restore the file."
    if target != reference.link.target:
        advice += f" The path leads to `{target}`."
    is_mkdocs = context.links.sites.of(reference.page).renderer.name == "mkdocs"
    if is_mkdocs and not reference.link.label:  # the includes of plugins have a label, and snippets have none
        advice += " A snippet's path starts at `base_path`, not at the page."
    return advice


@rule(
    "link/undefined-reference",
    Severity.WARNING,
    example={"README.md": "See [the site][home].\n"},
    repair={"README.md": "See [the site][home].\n\n[home]: https://example.org\n"},
)
def undefined_reference(context: CheckContext) -> Iterator[Finding]:
    """The label in `[text][label]` has no definition, so the link is shown as plain text.

    This is a warning because prose can look the same.
    Sayso passes over subscripts (`a[i][j]`), patterns (`[a-z][0-9]`) and citations (`[1][2]`).
    """
    broken = _broken_links(context, LinkProblem.UNDEFINED)
    context.project.pages.fetch({reference.page for reference, _ in broken} & context.project.pages.keys())
    for reference, _ in broken:
        label = reference.link.target
        defined_labels = context.project.page(reference.page).labels[:_MAX_LABELS_TO_COMPARE]
        advice = f"Add a line `[{label}]: TARGET`, or put the text in backticks if it is no link."
        message = f"The reference `[{label}]` is not defined."
        fix = did_you_mean(label, defined_labels, advice)
        yield link_finding(context, reference, message, fix)


@rule(
    "link/missing-import",
    example={"CLAUDE.md": "@docs/style.md\n", "style.md": "# Style\n"},
    repair={"CLAUDE.md": "@style.md\n"},
)
def missing_import(context: CheckContext) -> Iterator[Finding]:
    """An `@path` import in an agent's instructions leads to nothing.

    The agent silently goes on without those instructions. The path of an import is relative to the importing file.
    Importing a file that git ignores is fine, since that is how personal instructions are imported.
    """
    tree = context.project.tree
    for mention in context.mentions:
        if not mention.is_import:
            continue
        target = mention.target
        if tree.find(target).kind in (EntryKind.MISSING, EntryKind.DANGLING) and not tree.is_meant_to_be_absent(target):
            _, _, file_name = mention.written.rpartition("/")
            yield Finding(
                path=mention.file,
                line=mention.line,
                column=1,
                message=f"The import `@{mention.written}` leads to nothing.",
                fix=did_you_mean(file_name, tree.names_in(parent(target)), "Correct or remove it."),
                subject=f"@{mention.written}",
                target=target,
            )


def link_finding(
    context: CheckContext,
    reference: Reference,
    message: str,
    fix: str,
    hint: Hint | None = None,
    cause: Cause | None = None,
) -> Finding:
    """Return a finding at a link. A hint replaces `fix` with its own advice, and may bring an edit for `--fix`."""
    page, file, link, verdict = reference
    is_snippet = file != page and link.kind != "nav" and not file.endswith((".yml", ".yaml"))
    related: tuple[Location, ...] = ()
    if is_snippet:
        related += (Location(path=page, line=1, note=SHOWN_ON),)
    if hint and hint.target != verdict.target:
        related += (Location(path=hint.target, line=1, note="the likely target"),)

    edit = None
    if hint and hint.certain:
        fix = f"Change it to `{hint.written}`."
        # A snippet or a symlinked file is also shown elsewhere, where the link may be right as it is.
        is_shared = is_snippet or file in context.project.tree.symlinks
        if not is_shared and not _has_broken_front_matter(context.project, file):
            from sayso.documents.links.rewriting import target_edit

            edit = target_edit(reference, hint.written)
    elif hint:
        fix = f"Did you mean `{hint.written}`?"

    # Keywords would be slower, and a large project has thousands of these.
    return Finding(file, link.line, link.column, message, fix, link.target, verdict.target, related, edit, cause=cause)


def _has_broken_front_matter(project: Project, path: str) -> bool:
    return path in project.pages.remarkable and project.pages[path].has_defect("front-matter")


def _broken_links(context: CheckContext, problem: LinkProblem) -> list[BrokenReference]:
    broken = context.link_audit.broken[problem]
    return [entry for entry in broken if entry[0].link.kind not in _NOT_REALLY_LINKS]
