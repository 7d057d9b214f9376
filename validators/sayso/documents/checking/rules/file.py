"""The rule for files that cannot be read as text."""

from collections.abc import Iterator

from sayso.base.findings import Finding
from sayso.documents.checking.context import CheckContext
from sayso.rules.catalogue import rule


@rule("file/unreadable", example={"notes.md": "-> notes.md"}, repair={"notes.md": "# Notes\n"})
def unreadable(context: CheckContext) -> Iterator[Finding]:
    """A document, a folder or a site's configuration cannot be read.

    The file may be over 10 MB, binary, or in an encoding other than UTF-8, UTF-16 or UTF-32.
    This user may lack the permission to read it, or it may be a symlink that leads nowhere or out of the repository.
    The rest of the project is still checked.
    """
    project = context.project
    yield from context.defect_findings("unreadable")
    for path, defect in project.renderers.defects.items():
        yield Finding(path=path, line=defect.line, column=1, message=defect.message, fix=defect.fix)
    for folder, reason in project.tree.unlistable.items():
        if folder in project.tree.folders and not project.excluded.match(f"{folder}/"):
            yield Finding(
                path=folder,
                line=1,
                column=1,
                message=f"The folder cannot be read: {reason}.",
                fix="Allow reading it, or list it under `exclude` in sayso.toml.",
            )
