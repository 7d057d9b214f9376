"""Files that cannot be had as text."""

from collections.abc import Iterator

from sayso.base.findings import Finding
from sayso.documents.checking.context import Survey
from sayso.rules.catalogue import rule


@rule("file/unreadable", example={"notes.md": "-> notes.md"}, repair={"notes.md": "# Notes\n"})
def unreadable(survey: Survey) -> Iterator[Finding]:
    """A document, a folder or a site's configuration cannot be read.

    It may be over 10 MB, binary, in an encoding other than UTF-8, UTF-16 or UTF-32,
    closed to this user, or a symlink that leads nowhere or out of the repository. The rest is still checked.
    """
    project = survey.project
    yield from survey.defects("unreadable")
    for path, defect in project.renderers.defects.items():
        yield Finding(path, defect.line, 1, defect.message, defect.fix)
    for folder, reason in project.tree.unlistable.items():
        if folder in project.tree.folders and not project.excluded.match(f"{folder}/"):
            fix = "Allow reading it, or list it under `exclude` in sayso.toml."
            yield Finding(folder, 1, 1, f"The folder cannot be read: {reason}.", fix)
