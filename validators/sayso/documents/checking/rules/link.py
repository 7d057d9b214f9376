"""References that are broken where the page is rendered."""

from collections.abc import Iterator

from sayso.base.findings import Finding, Location, Severity
from sayso.base.paths import parent
from sayso.base.wording import counted, did_you_mean
from sayso.documents.checking.context import Survey
from sayso.documents.links import rewriting
from sayso.documents.links.audit import Broken
from sayso.documents.links.hints import Cause, Hint
from sayso.filetree import Kind
from sayso.renderers.verdicts import Address, Problem, Reference, Style
from sayso.rules.catalogue import rule

_RENDERERS = {"github": "GitHub", "mkdocs": "MkDocs", "obsidian": "Obsidian", "docusaurus": "Docusaurus"}
_RESPELLINGS = (Cause.CASE, Cause.UNICODE_FORM)
_SITE = {"mkdocs.yml": "site_name: Notes\n"}


def broken(survey: Survey, problem: Problem) -> Iterator[Broken]:
    return (found for found in survey.audit.broken[problem] if found[0].link.kind not in ("unused", "subscript"))


def finding(survey: Survey, reference: Reference, message: str, fix: str, hint: Hint | None = None) -> Finding:
    page, file, link, verdict = reference
    related = [] if file == page or file.endswith((".yml", ".yaml")) else [Location(page, 1, "shown on this page")]
    edit = None
    if hint:
        fix = f"Change it to `{hint.written}`." if hint.certain else f"Did you mean `{hint.written}`?"
        # A snippet or a symlinked file is also shown elsewhere, where the link may be right as it is.
        damaged = file in survey.project.pages.remarkable and survey.project.pages[file].has("front-matter")
        if hint.certain and not related and not damaged and file not in survey.project.tree.symlinks:
            edit = rewriting.edit(reference, hint.written)
        if hint.target != verdict.target:
            related.append(Location(hint.target, 1, "the likely target"))
    return Finding(file, link.line, link.column, message, fix, link.target, verdict.target, related, edit)


@rule(
    "link/missing-file",
    example={"README.md": "See [the guide](guide.md).\n", "docs/guide.md": "# Guide\n"},
    repair={"README.md": "See [the guide](docs/guide.md).\n"},
)
def missing_file(survey: Survey) -> Iterator[Finding]:
    """A link, image or navigation entry leads to nothing.

    When git shows that the file was renamed, or that the page itself was moved, `--fix` follows it.
    If a build step makes the file, list it under `generated` in `sayso.toml`;
    if another application serves the path, list its prefix under `foreign`.
    """
    for reference, hint in broken(survey, Problem.MISSING):
        verdict = reference.verdict
        if hint and hint.cause in _RESPELLINGS:
            continue
        if verdict.target is None:
            message = f"The site has no page at `{verdict.detail}`."
        elif verdict.style is Style.NAME:
            message = f"The vault has no note or file `{Address.of(reference.link.target).path}`."
        elif hint and hint.cause is Cause.RENAMED:
            message = f"`{verdict.target}` does not exist; git shows a move, and the file is now `{hint.target}`."
        else:
            message = f"`{verdict.target}` does not exist."
        yield finding(survey, reference, message, "Correct the link, restore the file, or remove the link.", hint)


@rule(
    "link/wrong-case",
    example={"README.md": "See [the guide](Guide.md).\n", "guide.md": "# Guide\n"},
    repair={"README.md": "See [the guide](guide.md).\n"},
)
def wrong_case(survey: Survey) -> Iterator[Finding]:
    """A link differs from the file's name in letter case or Unicode form.

    It works on macOS or Windows, and fails on GitHub and on most web servers. `--fix` repairs it.
    Obsidian ignores both, so a vault never has this fault.
    """
    for reference, hint in broken(survey, Problem.MISSING):
        if hint and hint.cause in _RESPELLINGS:
            difference = "letter case" if hint.cause is Cause.CASE else "Unicode form (composed or decomposed accents)"
            message = f"`{reference.verdict.target}` differs from `{hint.target}` in {difference}."
            yield finding(survey, reference, message, "", hint)


@rule(
    "link/missing-anchor",
    example={"README.md": "## Read & write\n\nSee [above](#read-write).\n"},
    repair={"README.md": "## Read & write\n\nSee [above](#read--write).\n"},
)
def missing_anchor(survey: Survey) -> Iterator[Finding]:
    """The page exists, and has no heading or anchor of that name.

    Each renderer turns a heading into an anchor in its own way, and Sayso follows the page's own.
    `--fix` repairs an anchor that is spelt as another renderer would spell it.
    """
    for reference, hint in broken(survey, Problem.NO_ANCHOR):
        target = reference.verdict.target
        place = "This page" if target == reference.file else f"`{target or '.'}`"
        message = f"{place} has no anchor `#{reference.link.target.partition('#')[2]}`"
        if hint and hint.cause is Cause.DIALECT:
            renderer = survey.links.sites.of(reference.page).renderer.name
            message += f": {_RENDERERS.get(renderer, 'the site')} spells that heading differently"
        yield finding(survey, reference, f"{message}.", "Link to a heading that exists, or drop the anchor.", hint)


@rule(
    "link/missing-line",
    example={"README.md": "See [the limit](limits.py#L9).\n", "limits.py": "RETRIES = 3\n"},
    repair={"README.md": "See [the limit](limits.py#L1).\n"},
)
def missing_line(survey: Survey) -> Iterator[Finding]:
    """A link such as `#L10-L20` points past the end of the file.

    Only the length is checked: Sayso cannot know whether the lines still hold what was meant.
    """
    for reference, _ in broken(survey, Problem.NO_LINE):
        message = f"`{reference.verdict.target}` has only {counted(int(reference.verdict.detail), 'line')}."
        yield finding(survey, reference, message, "Point at the lines as they are now, or link to a commit's URL.")


@rule(
    "link/ignored-file",
    example={"README.md": "[Coverage](out/index.html)\n", ".gitignore": "out/\n", "out/index.html": "<p>98%\n"},
    repair={"sayso.toml": 'generated = ["out/**"]\n'},
)
def ignored_file(survey: Survey) -> Iterator[Finding]:
    """The target is ignored by git, so it exists on this machine and in no other clone."""
    for reference, _ in broken(survey, Problem.IGNORED):
        message = f"`{reference.verdict.target}` is ignored by git, so other clones do not have it."
        yield finding(survey, reference, message, "Commit it, or list it under `generated` in sayso.toml.")


@rule(
    "link/dangling-symlink",
    example={"README.md": "[Licence](COPYING)\n", "COPYING": "-> LICENSE"},
    repair={"LICENSE": "MIT\n"},
)
def dangling_symlink(survey: Survey) -> Iterator[Finding]:
    """The target is a symlink to nothing, or part of a loop."""
    for reference, _ in broken(survey, Problem.DANGLING):
        message = f"`{reference.verdict.target}` leads through a symlink to nothing."
        yield finding(survey, reference, message, "Repair the symlink, or link to the file itself.")


@rule(
    "link/outside-repository",
    example={"README.md": "[Style](../handbook/style.md)\n"},
    repair={"README.md": "[Style](https://example.org/handbook/style)\n"},
)
def outside_repository(survey: Survey) -> Iterator[Finding]:
    """A link, or a symlink on its way, climbs out of the repository.

    GitHub's own pages, such as `../../issues`, are recognised and counted as unchecked.
    """
    for reference, hint in broken(survey, Problem.OUTSIDE):
        message = f"`{reference.link.target}` leads out of the repository."
        yield finding(survey, reference, message, "Link to its URL instead.", hint)


@rule(
    "link/not-published",
    example={**_SITE, "docs/index.md": "[Changes](../CHANGES.md)\n", "CHANGES.md": "# Changes\n"},
    repair={"docs/index.md": "[Changes](changes.md)\n", "docs/changes.md": "# Changes\n"},
)
def not_published(survey: Survey) -> Iterator[Finding]:
    """The target is in the repository, and the built site does not have it at that address.

    It is outside the site's folder or excluded from the build, or the link is raw HTML,
    which a browser resolves from the page's URL and not from its file.
    """
    for reference, hint in broken(survey, Problem.UNPUBLISHED):
        message = f"The link is dead on the built site: `{reference.verdict.target or '.'}` {reference.verdict.detail}."
        fix = "Publish the target, or link to its URL in the repository."
        yield finding(survey, reference, message, fix, hint)


@rule(
    "link/broken-include",
    example={
        "mkdocs.yml": "site_name: Notes\nmarkdown_extensions: [pymdownx.snippets]\n",
        "docs/index.md": '--8<-- "parts/intro.md"\n',
    },
    repair={"parts/intro.md": "Welcome.\n"},
)
def broken_include(survey: Survey) -> Iterator[Finding]:
    """A snippet cannot be included. By default MkDocs leaves it out without a word."""
    for reference, _ in broken(survey, Problem.BAD_INCLUDE):
        message = f"The snippet `{reference.link.target}` {reference.verdict.detail}."
        yield finding(survey, reference, message, "Correct it. Its path starts at `base_path`, not at the page.")


@rule(
    "link/undefined-reference",
    Severity.WARNING,
    example={"README.md": "See [the site][home].\n"},
    repair={"README.md": "See [the site][home].\n\n[home]: https://example.org\n"},
)
def undefined_reference(survey: Survey) -> Iterator[Finding]:
    """`[text][label]` has no definition, so it is shown as plain text.

    It is a warning because prose can look the same.
    Subscripts (`a[i][j]`), patterns (`[a-z][0-9]`) and citations (`[1][2]`) are passed over.
    """
    for reference, _ in broken(survey, Problem.UNDEFINED):
        label = reference.link.target
        define = f"Add a line `[{label}]: TARGET`, or put the text in backticks if it is no link."
        fix = did_you_mean(label, survey.project.page(reference.page).labels[:200], define)
        yield finding(survey, reference, f"The reference `[{label}]` is not defined.", fix)


@rule(
    "link/missing-import",
    example={"CLAUDE.md": "@docs/style.md\n", "style.md": "# Style\n"},
    repair={"CLAUDE.md": "@style.md\n"},
)
def missing_import(survey: Survey) -> Iterator[Finding]:
    """An `@path` import in an agent's instructions leads to nothing.

    The agent goes on without those instructions and says nothing. An import starts at the importing file.
    A file that git ignores is fine, since personal instructions are imported that way.
    """
    tree = survey.project.tree
    for file, line, written, target, is_import, _ in survey.mentions:
        if (
            is_import
            and tree.find(target).kind in (Kind.MISSING, Kind.DANGLING)
            and not tree.is_meant_to_be_absent(target)
        ):
            fix = did_you_mean(written.rpartition("/")[2], tree.names_in(parent(target)), "Correct or remove it.")
            yield Finding(file, line, 1, f"The import `@{written}` leads to nothing.", fix, f"@{written}", target)
