"""Moving a file or folder, and every reference to it and from it."""

import os
import re
from collections.abc import Iterator
from urllib.parse import quote

from sayso.base.errors import SaysoError, UsageError
from sayso.base.findings import Edit
from sayso.base.globs import Globs, may_match
from sayso.base.paths import basename, child, is_within, parent, relative, stem
from sayso.documents import suppressions as suppressed
from sayso.documents.editing.front_matter import Value
from sayso.documents.editing.outcome import Note, Outcome, conclude
from sayso.documents.editing.settings import govern
from sayso.documents.editing.transaction import Change
from sayso.documents.instructions import instructions
from sayso.documents.knowledge.base import Knowledge, governed_folders
from sayso.documents.knowledge.conventions import Claim
from sayso.documents.knowledge.document import Document
from sayso.documents.knowledge.lookup import name_of, number_of
from sayso.documents.knowledge.vocabulary import Role
from sayso.documents.links import rewriting
from sayso.documents.links.references import Links
from sayso.documents.upstream import lock
from sayso.filetree import Kind
from sayso.project.project import Project
from sayso.renderers.verdicts import Problem, Reference, Style

_SETTINGS = re.compile(r"\.(?:ya?ml|toml|json|ini|cfg|sh|gradle)$|(?:^|/)(?:Dockerfile|Makefile|justfile|\.\w+ignore)$")


def move(project: Project, old: str, new: str, *, dry_run: bool = False) -> Outcome:
    """As `mv` does, a `new` that is a folder takes `old` in."""
    source, target = project.path_of(old), project.path_of(new)
    if not source or project.tree.find(source).kind in (Kind.MISSING, Kind.IGNORED):
        raise UsageError("no-such-path", f"{old} is no file or folder of the project.", "Check the spelling.")
    if project.tree.is_folder(target) or (new.endswith(("/", os.sep)) and project.tree.is_file(source)):
        target = child(target, basename(source))
    if is_within(target, source) or ".git" in target.split("/"):
        raise UsageError(
            "usage", f"{source} cannot be moved to {target}.", "Name a place outside it, and outside .git."
        )
    # On a file system that ignores case, a new spelling of the same name seems to exist.
    if basename(target) in project.tree.listing(parent(target)) or (
        os.path.lexists(project.root / target) and target.lower() != source.lower()
    ):
        raise SaysoError("exists", f"{target} already exists.", "Choose another name, or remove it first.")
    return _Move(project, source, target).carry_out(dry_run=dry_run)


class _Move:
    def __init__(self, project: Project, old: str, new: str) -> None:
        self.project, self.old, self.new = project, old, new
        self.links, self.knowledge, self.change = Links(project), Knowledge(project), Change(project)
        self.notes: list[Note] = []

    def carry_out(self, *, dry_run: bool) -> Outcome:
        edits = {edit[:3]: edit for edit in (*self.link_edits(), *self.mention_edits())}
        self.change.edit(edits.values())
        for path, document in self.knowledge.documents.items():
            if path not in self.project.tree.symlinks:
                self.change.set_keys(path, dict(self.keys_for(document)))
        self.carry_stored_files({(edit.path, edit.old): edit.new for edit in edits.values()})
        governed = list(governed_folders(self.project))
        if (folders := [self.after(folder) for folder in governed]) != governed:
            govern(self.project, self.change, folders)
        self.change.move(self.old, self.new)
        return conclude(self.change, [*self.notes, *self.beyond_repair()], dry_run=dry_run)

    def after(self, path: str) -> str:
        return self.new + path[len(self.old) :] if is_within(path, self.old) else path

    def link_edits(self) -> Iterator[Edit]:
        for reference in self.links:
            written = self.rewritten(reference)
            if written is None or written == reference.link.written:
                continue
            edit = None if reference.file in self.project.tree.symlinks else rewriting.edit(reference, written)
            if edit:
                yield edit
            else:
                self.notes.append(Note(reference.file, f"Line {reference.link.line} should now link to `{written}`."))

    def rewritten(self, reference: Reference) -> str | None:
        page, file, link, verdict = reference
        site, target = self.links.sites.of(page), verdict.target
        if (
            target is None
            or not site.split(link).path
            or (verdict.unchecked and not self.project.tree.is_file(target) and "{" in link.target)
        ):
            return None
        if link.kind == "subscript" and verdict.problem:
            return None
        moved_page = page if file.endswith((".yml", ".yaml")) else self.after(page)
        moved_target = (
            target if verdict.problem is Problem.MISSING and not is_within(page, self.old) else self.after(target)
        )
        if link.kind == "include" and site.renderer.mkdocs:
            return self.from_base(link.written, target)
        is_relative = verdict.style is Style.RELATIVE or (verdict.style is Style.ROUTE and link.target[0] != "/")
        if (moved_page, moved_target) == (page, target) or (moved_target == target and not is_relative):
            return None
        if verdict.style is Style.RELATIVE and relative(target, parent(page)) == relative(
            moved_target, parent(moved_page)
        ):
            return None
        return rewriting.retargeted(site, reference, moved_target, moved_page)

    def from_base(self, written: str, target: str) -> str | None:
        """A snippet's path starts at a base folder, wherever its page is."""
        path, colon, selection = written.removeprefix("./").partition(":")
        if self.after(target) == target or not target.endswith(path):
            return None
        return relative(self.after(target), target.removesuffix(path).rstrip("/")) + colon + selection

    def mention_edits(self) -> Iterator[Edit]:
        """Imports and quoted paths in agents' instructions."""
        for file, line, written, target, is_import, _ in instructions.mentions(self.project):
            from_root = not is_import and target == written.removeprefix("./").rstrip("/")
            was = target if from_root else relative(target, parent(file))
            path = self.after(target) if from_root else relative(self.after(target), parent(self.after(file)))
            if path != was and self.project.tree.find(target).kind is not Kind.MISSING:
                old, new = (
                    (f"@{written}", "@" + path.replace(" ", "\\ "))
                    if is_import
                    else (f"`{written}`", f"`{path}{'/' * written.endswith('/')}`")
                )
                source = self.change.read(file).lines()[line - 1]
                yield from (
                    Edit(file, line, found.start() + 1, old, new) for found in re.finditer(re.escape(old), source)
                )

    def keys_for(self, document: Document) -> Iterator[tuple[str, Value]]:
        path = document.path
        if document.declared is Role.OWNER and not document.text("id") and stem(self.after(path)) != stem(path):
            yield "id", stem(path)  # documents name it by this
        pinned = document.items("pins")
        if (followed := [self.pin_after(pin) for pin in pinned]) != pinned:
            yield "pins", followed
        globs = document.items("applies_to")
        if (moved := [self.glob_after(glob) for glob in globs]) != globs:
            yield "applies_to", moved
        elif any(may_match(glob, self.old) for glob in globs) and Globs(globs).match(self.old) > Globs(globs).match(
            self.new
        ):
            self.notes.append(
                Note(self.after(path), f"Its `applies_to` covered {self.old}, and does not cover {self.new}.")
            )
        changes = {
            claim.reference: written for claim in document.claims if (written := self.reference_after(path, claim))
        }
        for key, line in document.lines.items() if changes else ():
            if any(claim.line == line and claim.reference in changes for claim in document.claims):
                value = document.values[key]
                items = [_replaced(item, changes) for item in (value if isinstance(value, list) else [value])]
                as_list = isinstance(value, list) or (
                    "," in str(items[0]) and "," not in str(value)
                )  # a comma would split it
                if (replaced := items if as_list else items[0]) != value:
                    yield key, replaced
        for claim in document.claims:
            linked = any(link.written == claim.reference for link in self.project.pages[path].links)
            if claim.reference in changes and claim.line >= self.project.pages[path].body_line and not linked:
                self.notes.append(
                    Note(
                        path, f"Line {claim.line} names `{claim.reference}`, which is now `{changes[claim.reference]}`."
                    )
                )

    def reference_after(self, source: str, claim: Claim) -> str | None:
        """The path that must take a reference's place, if it would no longer find its document."""
        found = self.knowledge.lookup.find(claim.reference, source)
        if len(found) != 1 or claim.reference.startswith("http"):
            return None
        target, moved_source, moved_target = found[0], self.after(source), self.after(found[0])
        path = relative(moved_target, parent(moved_source))
        if (moved_source, moved_target) == (source, target) or path == relative(target, parent(source)):
            return None
        numbers = number_of(target), number_of(moved_target)
        keeps_its_number = numbers[0] and numbers[1] and numbers[0][1:] == numbers[1][1:]
        if (
            keeps_its_number
            and re.fullmatch(r"[A-Za-z]*[-_ #]*\d+", claim.reference)
            and name_of(moved_target)[0] == name_of(moved_source)[0]
        ):
            return None
        return quote(path) if "%" in claim.reference else path

    def pin_after(self, pin: str) -> str:
        path, mark, symbol = pin.partition("#")
        return self.after(path) + mark + symbol if mark else pin

    def glob_after(self, glob: str) -> str:
        lead = re.match(r"!?(?:\.?/)?", glob)
        rest = glob[lead.end() :] if lead else glob
        return glob[: len(glob) - len(rest)] + self.after(rest)

    def carry_stored_files(self, subjects: dict[tuple[str, str], str]) -> None:
        entries = list(suppressed.read(self.project).elements())
        moved = [
            suppressed.Entry(self.after(path), rule, subjects.get((path, subject), subject))
            for path, rule, subject in entries
        ]
        if moved != entries:
            self.change.write(suppressed.FILE, suppressed.render(moved))
        pins = lock.read(self.project)
        if any(is_within(consumer, self.old) for consumer, _ in pins):
            self.change.write(
                lock.FILE, lock.render({(self.after(consumer), rule): pin for (consumer, rule), pin in pins.items()})
            )

    def beyond_repair(self) -> Iterator[Note]:
        project, tree = self.project, self.project.tree
        sites = [
            renderer.mkdocs.file
            for renderer in project.renderers
            if renderer.mkdocs and is_within(renderer.folder, self.old)
        ]
        own = [*filter(None, ("sayso.toml", self.knowledge.codeowners.file))]
        # In other tools' settings, a bare word is too often something else.
        as_path = "" if re.search(r"[/.]", self.old) else "/"
        for file in dict.fromkeys((*own, *sites, *filter(_SETTINGS.search, tree.files))):
            ending = r"(?![\w.-]| *=)" if file in own or not as_path else as_path
            text = self.change.read(file).text if file in self.change.paths else project.text_or_nothing(file)
            is_named = re.search(rf"(?<![\w.-]){re.escape(self.old)}{ending}", text)
            if is_named and file.startswith(".sayso/baselines/"):
                yield Note(file, "Compare it with the new path, then capture it again there with --replace.")
            elif file in sites or (is_named and file != suppressed.FILE):
                advice = f"It refers to `{self.old}`: change that to `{self.new}` where it should follow."
                yield Note(self.after(file), advice)
        for symlink in tree.symlinks:
            if is_within(symlink, self.old) != is_within(tree.find(symlink).path, self.old):
                yield Note(self.after(symlink), "This symlink must be made again.")
        yield from (
            Note(path, "It cannot be read, so its links were not repaired.")
            for path in project.pages
            if not project.pages.is_readable(path)
        )


def _replaced(item: object, changes: dict[str, str]) -> object:
    names = "|".join(map(re.escape, sorted(changes, key=len, reverse=True)))
    text = re.sub(rf"(?<![\w./-])(?:{names})(?![\w/-]|\.\w)", lambda found: changes[found[0]], str(item))
    return item if text == str(item) else text
