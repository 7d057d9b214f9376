"""Where a path leads: to a document, to a file among the sources, or to an address of the built site."""

import posixpath
import re

from sayso.base.paths import basename, child, is_within, parent
from sayso.renderers.settings import where_to_state
from sayso.renderers.sphinx.documents import SphinxDocuments
from sayso.renderers.sphinx.doubts import is_dotted_name
from sayso.renderers.sphinx.extensions import BUILT_IN_DOCUMENTS
from sayso.renderers.sphinx.wildcards import as_regex
from sayso.renderers.verdicts import LinkProblem, LinkStyle, LinkVerdict, UncheckedReason

_BUILT_FOLDERS = ("_modules", "_sources", "_downloads")


class Files:
    """Follows the paths of one site. Each starts at the folder of a page, or with `/` at the source folder."""

    def __init__(self, site: SphinxDocuments) -> None:
        self._site = site
        self._tree = site.tree
        self._config = site.config

    def file(self, page: str, path: str) -> LinkVerdict:
        """Return the verdict on a file that Sphinx reads or copies. It may be anywhere in the repository."""
        if path.startswith("/"):
            target, style = self._tree.join(self._config.folder, path.lstrip("/")), LinkStyle.ROOTED
        else:
            target, style = self._tree.join(parent(page), path), LinkStyle.RELATIVE
        if target is None:
            return LinkVerdict(problem=LinkProblem.OUTSIDE)
        if self._tree.is_folder(target):
            return _unpublished(LinkVerdict(target, style=style), "is a folder, which Sphinx cannot link to")
        verdict = self._site.at(target, style)
        if verdict.problem and self._site.is_written_by_build(target):
            return self._site.generated(target)._replace(style=style)
        return verdict

    def image(self, page: str, path: str) -> LinkVerdict:
        """Return the verdict on an image, whose ending may be `.*` for whichever the builder prefers."""
        verdict = self.file(page, path)
        if not path.endswith(".*") or verdict.target is None:
            return verdict
        start = basename(verdict.target).removesuffix("*")
        for name in sorted(self._tree.names_in(parent(verdict.target))):
            if name.startswith(start):
                return self._site.at(child(parent(verdict.target), name), verdict.style)
        return verdict

    def source(self, page: str, path: str) -> LinkVerdict:
        """Return the verdict on a document that is named with its ending."""
        verdict = self.file(page, path)
        target = verdict.target or ""
        if not verdict.sound or self._config.builds(target) or self._config.builds_twin(target):
            return verdict
        if not is_within(target, self._config.folder):
            return _unpublished(verdict, "is outside Sphinx's source folder")
        return _unpublished(verdict, "is not among the documents that Sphinx builds")

    def document(self, page: str, name: str) -> LinkVerdict:
        """Return the verdict on a document that is named without its ending."""
        # Sphinx takes `..` at the top of the source folder for the top.
        inner = posixpath.normpath(posixpath.join("/", parent(self._config.inner(page)), name)).lstrip("/")
        if name.startswith("/") or not is_within(page, self._config.folder):
            verdicts = [self.source(page, posixpath.normpath(name) + suffix) for suffix in self._config.suffixes]
        else:
            verdicts = [self.source(page, f"/{inner}{suffix}") for suffix in self._config.suffixes]
            verdicts = [verdict._replace(style=LinkStyle.RELATIVE) for verdict in verdicts]
        best = min(verdicts, key=_rank)
        if best.problem is not LinkProblem.MISSING:
            return best
        for verdict in verdicts:
            if verdict.target and self._may_be_generated(verdict.target):
                return self._site.generated(verdict.target)._replace(style=verdict.style)
        as_written = self.file(page, name)
        if as_written.sound:
            return _unpublished(as_written, "must be a document here, and be named without its ending")
        return best

    def matching(self, page: str, pattern: str) -> LinkVerdict:
        """Return the verdict on a toctree's pattern, which must match some other document."""
        config = self._config
        inner = posixpath.normpath(posixpath.join("/", parent(config.inner(page)), pattern)).lstrip("/")
        regex = re.compile(as_regex(inner))
        for document in self._site.documents:
            if document != page and regex.fullmatch(config.without_suffix(config.inner(document))):
                return LinkVerdict()
        sought = child(config.folder, inner)
        if self._site.is_written_by_build(sought) or self._may_be_generated(sought + config.suffixes[0]):
            return self._site.generated(sought)
        return LinkVerdict(problem=LinkProblem.MISSING, detail=pattern)

    def address(self, page: str, path: str) -> LinkVerdict:
        """Return the verdict on an address that Sphinx leaves as it is, so that the browser follows it."""
        if path.startswith("/"):
            detail = "Where `/` leads depends on the host. List such a prefix under `foreign` in sayso.toml."
            return LinkVerdict(unchecked=UncheckedReason.BEYOND, detail=detail)
        inner = self._config.inner(page)
        builder = self._config.builder
        verdict = self._served(posixpath.join(parent(inner), path), pages_are_folders=False)
        if builder == "html" or (verdict.sound and not builder):
            return verdict
        name = self._config.without_suffix(inner)
        folder = parent(name) if basename(name) == "index" else name
        with_folders = self._served(posixpath.join(folder, path), pages_are_folders=True)
        if builder == "dirhtml":
            return with_folders
        if with_folders.problem or with_folders.unchecked is UncheckedReason.BEYOND:
            return verdict
        place = where_to_state(self._config.file)
        detail = f'These links need the builder `dirhtml`. State `builder = "dirhtml"` {place}.'
        return LinkVerdict(unchecked=UncheckedReason.ROUTE, detail=detail)

    def _served(self, address: str, *, pages_are_folders: bool) -> LinkVerdict:
        """Return what is at an address from the top of the built site."""
        config = self._config
        path = posixpath.normpath(address)
        top, _, rest = path.partition("/")
        if top == "..":
            return LinkVerdict(unchecked=UncheckedReason.BEYOND)
        name = path.removesuffix(".html")
        is_redirected = name in map(config.without_suffix, config.redirected)
        is_written = name != path and path in config.output_names and not self.document("", f"/{name}").sound
        if top in _BUILT_FOLDERS or name in BUILT_IN_DOCUMENTS or is_redirected or is_written:
            return LinkVerdict(unchecked=UncheckedReason.GENERATED_PAGE)
        if top == "_images" and any(basename(file) == rest for file in self._tree.files):
            return LinkVerdict(unchecked=UncheckedReason.GENERATED_PAGE)  # if some page shows that image

        copies = [f"/{folder}/{path}" for folder in config.extra_folders]
        copies += [f"/{file}" for file in config.extra_folders if basename(file) == path]
        if top == "_static":
            copies += [f"/{folder}/{rest}" for folder in config.static_folders]
        for copy in copies:
            for verdict in (self.file("", copy), self.file("", f"{copy}/index.html")):
                if verdict.sound or (verdict.unchecked and top == "_static"):
                    return verdict._replace(style=LinkStyle.ROUTE)
        if top == "_static" and any(map(self._is_build_output, config.static_folders)):
            detail = "`html_static_path` has a folder that git ignores, so only a build shows what `_static` holds."
            return LinkVerdict(unchecked=UncheckedReason.GENERATED_PAGE, detail=detail)

        if path.endswith(".html") and not pages_are_folders:
            return self.document("", f"/{name}")._replace(style=LinkStyle.ROUTE)
        folder = f"/{path}".removesuffix("/index.html")
        names = [f"{folder}/index"]
        if pages_are_folders and basename(folder) != "index":
            names.append(folder or "/")
        for verdict in (self.document("", name) for name in names):
            if verdict.sound:
                return verdict._replace(style=LinkStyle.ROUTE)
        verdict = self._site.at(child(config.folder, path), LinkStyle.ROUTE)
        if verdict.sound:
            return _unpublished(verdict, "is not served at this address, which Sphinx leaves as it is")
        return verdict

    def _is_build_output(self, folder: str) -> bool:
        path = self._tree.join(self._config.folder, folder)
        while path and not self._tree.is_meant_to_be_absent(path):
            path = parent(path)
        return bool(path)

    def _may_be_generated(self, path: str) -> bool:
        """Return whether git would ignore a missing document, or it has the name of a page of autosummary or apidoc."""
        name = self._config.without_suffix(basename(path))
        return self._tree.is_meant_to_be_absent(path) or (self._config.documents_code and is_dotted_name(name))


def _unpublished(verdict: LinkVerdict, reason: str) -> LinkVerdict:
    return verdict._replace(problem=LinkProblem.UNPUBLISHED, detail=reason)


def _rank(verdict: LinkVerdict) -> tuple[bool, bool, bool]:
    return not verdict.sound, verdict.problem is not None, verdict.problem is LinkProblem.MISSING
