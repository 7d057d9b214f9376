"""How Sphinx and MyST resolve a reference: as a file, as a document, or as a name that the whole site shares."""

import posixpath
from collections.abc import Iterator
from urllib.parse import unquote

from sayso.base.paths import basename, child, is_markdown, is_within, parent, relative
from sayso.base.wording import closest
from sayso.markdown.page import Link
from sayso.renderers.contract import ProjectView, Renderer
from sayso.renderers.sphinx import parts
from sayso.renderers.sphinx.documents import SphinxDocuments
from sayso.renderers.sphinx.doubts import Doubts, is_dotted_name, is_file_name
from sayso.renderers.sphinx.extensions import BUILT_IN_DOCUMENTS
from sayso.renderers.sphinx.files import Files
from sayso.renderers.sphinx.markup import Form, normal_name
from sayso.renderers.sphinx.navigation import toc_entries
from sayso.renderers.sphinx.syntax import myst_setting
from sayso.renderers.verdicts import LinkAddress, LinkProblem, LinkStyle, LinkVerdict, Reference, UncheckedReason

# These kinds of link have no fragment and no percent-encoding.
_NOT_URLS = ("label", "source", "nav")


class SphinxLinkSite(SphinxDocuments):
    """Judges and spells the references of one Sphinx site."""

    def __init__(self, project: ProjectView, renderer: Renderer) -> None:
        super().__init__(project, renderer)
        self._files = Files(self)
        self._doubts = Doubts(self)

    def judge(self, page: str, link: Link) -> LinkVerdict:
        if link.target.startswith(self.project.config.foreign):
            return LinkVerdict(unchecked=UncheckedReason.FOREIGN)
        verdict = self._resolve(page, link)
        if verdict.problem:
            return self.excused(page, link, verdict)
        return verdict

    def judge_in_part(self, page: str, file: str, link: Link) -> LinkVerdict:
        if file != page and self._starts_at_part(page, file, link):
            verdict = self.judge_from_file(page, file, link)
            if verdict.style is LinkStyle.FROM_FILE:
                return verdict
        return super().judge_in_part(page, file, link)

    def split(self, link: Link) -> LinkAddress:
        if link.kind in _NOT_URLS and link.label != Form.URL:
            return LinkAddress(path=link.target, query="", fragment="")
        return super().split(link)

    def follow_fragment(self, verdict: LinkVerdict, address: LinkAddress) -> LinkVerdict:
        target = verdict.target or ""
        if not verdict.sound or not address.anchor:
            return verdict
        if not target.endswith(self.config.suffixes):
            return verdict._replace(unchecked=UncheckedReason.OPAQUE)
        if self.page(target).has_defect("unreadable"):
            return verdict._replace(unchecked=UncheckedReason.UNREADABLE)
        if self.has_anchor(target, address.anchor) or address.anchor.lower() == "top":
            return verdict
        doubt = self._doubts.about_anchor(target, address.anchor)
        if doubt:
            return doubt._replace(style=verdict.style)
        return verdict._replace(problem=LinkProblem.NO_ANCHOR)

    def navigation(self) -> Iterator[Reference]:
        """Yield the references outside Markdown: in the settings, in reStructuredText and in notebooks."""
        config = self.config
        links = [(config.file, link) for link in config.navigation]
        if config.external_toc:
            entries = toc_entries(self.project.text_or_nothing(config.external_toc))
            links += [(config.external_toc, link) for link in entries]
        for file, link in links:
            yield Reference(page=file, file=file, link=link, verdict=self.judge(config.file, link))
        for document in self.documents:
            if not is_markdown(document):
                yield from self._paths_in(document)

    def spell(self, page: str, target: str, like: str, verdict: LinkVerdict) -> str:
        config = self.config
        if verdict.style is LinkStyle.ROUTE:
            return self._spell_address(page, target, like)
        if verdict.style is LinkStyle.NAME:
            return like
        if like.endswith(".*"):
            target = posixpath.splitext(target)[0] + ".*"
        elif config.without_suffix(like) == like and (verdict.target or "").endswith(config.suffixes):
            target = config.without_suffix(target)
        if verdict.style is LinkStyle.ROOTED:
            return "/" + relative(target, config.folder)
        return super().spell(page, target, like.rstrip("/"), verdict)

    def can_name(self, target: str, *, like: str) -> bool:
        return self.config.builds(target) or not self.config.builds(like)

    def _paths_in(self, document: str) -> Iterator[Reference]:
        """Yield the references that a move can break. Sayso does not check the labels of other formats."""
        for reference in self.references(document):
            if reference.link.kind != "label" or is_markdown(reference.file):
                yield reference

    def _resolve(self, page: str, link: Link) -> LinkVerdict:
        files = self._files
        address = self.split(link)
        path = address.path
        if link.kind not in _NOT_URLS or link.label == Form.URL:
            path = unquote(path, errors="surrogateescape")

        if link.label == Form.LABEL:
            return self._label(path)
        if link.label == Form.DOCUMENT:
            return self._document(page, path, may_be_foreign=True)
        if link.label == Form.FILE:
            return files.file(page, path)
        if link.kind == "nav" and path.startswith("_static/"):  # a redirect may lead to a copied page
            copy = files.address(page, self.config.without_suffix(path).removesuffix(".html") + ".html")
            if not copy.problem:
                return copy._replace(target=None)
        if link.label == Form.ENTRY or link.kind == "nav":
            return self._document(page, self.config.without_suffix(path), may_be_foreign=False)
        if link.label == Form.GLOB:
            return files.matching(page, path)
        if link.label == Form.EXTERNAL:
            verdict = self._address(page, path, address)
            return LinkVerdict(unchecked=UncheckedReason.EXTERNAL) if verdict.problem else verdict
        if link.label == Form.IMAGE or link.kind == "image":
            return files.image(page, path.replace("\\", ""))  # a directive drops the backslash of an escape
        if link.label == Form.PROJECT and path:
            return self.follow_fragment(files.source(page, path), address)
        if link.kind == "src" and "html_image" in self.config.syntax:
            image = files.image(page, path)
            if not image.problem or files.address(page, path).problem:
                return image
        if link.label == Form.URL or link.kind in ("href", "src") or self._has_only_urls(page):
            return self._address(page, path, address)
        if not path:
            return self._fragment(page, address)
        return self._anything(page, path, address)

    def _label(self, name: str) -> LinkVerdict:
        """Resolve the target of a `ref` role."""
        verdict = self._own_label(name) or self._doubts.about_label(name, in_role=True)
        return verdict or self._missing_label(name)

    def _missing_label(self, name: str) -> LinkVerdict:
        detail = f"The site has no label `{normal_name(name)}`."
        similar = closest(name, self.labels)
        if similar:
            detail += f" The nearest is `{similar}`."
        return LinkVerdict(problem=LinkProblem.MISSING, style=LinkStyle.NAME, detail=detail)

    def _own_label(self, name: str) -> LinkVerdict | None:
        document = self.labels.get(normal_name(name))
        if document or name in BUILT_IN_DOCUMENTS:
            return LinkVerdict(document, style=LinkStyle.NAME)
        return None

    def _document(self, page: str, name: str, *, may_be_foreign: bool) -> LinkVerdict:
        verdict = self._files.document(page, name)
        if verdict.sound:
            return verdict
        if name.lstrip("/") in BUILT_IN_DOCUMENTS:
            return LinkVerdict()
        if verdict.problem is LinkProblem.MISSING and may_be_foreign:
            return self._doubts.about_document(name, sought=verdict.target or "") or verdict
        return verdict

    def _address(self, page: str, path: str, address: LinkAddress) -> LinkVerdict:
        verdict = self._files.address(page, path) if path else LinkVerdict(page)
        return self.follow_fragment(verdict, address)

    def _fragment(self, page: str, address: LinkAddress) -> LinkVerdict:
        """Resolve `#name`, which is sought on the page and then on the whole site."""
        name = address.anchor
        verdict = self.follow_fragment(LinkVerdict(page), address)
        if verdict.sound or any(normal_name(heading.text) == name for heading in self.composition(page).headings):
            return LinkVerdict(page)
        if self._files.document(page, name).sound:
            return LinkVerdict()
        return self._own_label(name) or self._doubts.about_object(name, page=page) or verdict

    def _anything(self, page: str, path: str, address: LinkAddress) -> LinkVerdict:
        """Resolve a Markdown link, which MyST tries as a file, a label, a document and an object."""
        file = self._files.file(page, path)
        target = file.target or ""
        if file.sound and target.endswith(self.config.suffixes):
            return self.follow_fragment(self._files.source(page, path), address)
        if file.sound:
            return file  # it becomes a download, and the fragment is dropped

        document = self._files.document(page, path)
        if not address.fragment:
            found = self._own_label(path) or (document if document.sound else None)
            if found or self.has_anchor(page, path):
                return found or LinkVerdict(page, style=LinkStyle.NAME)
        if file.unchecked and self._doubts.is_misspelt_label(path):
            return self._missing_label(path)
        if file.unchecked:
            return file
        if document.sound:
            return document._replace(problem=LinkProblem.UNPUBLISHED, detail="needs its ending before an anchor")
        is_python_name = self.config.documents_code and is_dotted_name(path) and not address.fragment
        if is_python_name and file.problem is LinkProblem.MISSING:
            return self._doubts.judge_python_name(path)
        as_address = self._as_built_address(page, path, address)
        if as_address:
            return as_address
        verdict = file if is_file_name(path) or self.tree.is_folder(target) else document
        if address.fragment or verdict.problem is not LinkProblem.MISSING:
            return verdict
        sought = verdict.target or ""
        if verdict is document and self._doubts.is_misspelt_label(path) and not self._doubts.is_misspelt_path(sought):
            verdict = self._missing_label(path)
        return self._doubts.about_anything(path, sought=sought) or verdict

    def _as_built_address(self, page: str, path: str, address: LinkAddress) -> LinkVerdict | None:
        """Return the verdict on a link that MyST cannot resolve, if it seems to name a part of the built site."""
        if path.startswith("/"):
            verdict = self._address(child(self.config.folder, "index.md"), f".{path}", address)
        else:
            verdict = self._address(page, path, address)
        if verdict.sound:
            detail = "MyST warns about a link to a built address, and older versions drop it. Link to the source file."
            verdict = verdict._replace(unchecked=UncheckedReason.GENERATED_PAGE, detail=detail)
        elif verdict.unchecked is UncheckedReason.BEYOND or verdict.problem:
            is_address = path.endswith(".html") or verdict.problem is LinkProblem.NO_ANCHOR
            if not is_address:
                return None
        return verdict

    def _has_only_urls(self, page: str) -> bool:
        own_setting = myst_setting(self.page(page).meta, "all_links_external")
        return own_setting if isinstance(own_setting, bool) else self.config.all_links_external

    def _starts_at_part(self, page: str, file: str, link: Link) -> bool:
        """Return whether an option of the include makes a link's path start at the included file."""
        for include in self.composition(page).includes:
            if include.verdict.target != file:
                continue
            options = parts.unpacked(include.link.label)
            if link.kind == "image":
                return "relative-images" in options
            is_path = link.kind in ("link", "unused") and not link.target.startswith("#")
            return is_path and "relative-docs" in options and link.target.startswith(options["relative-docs"])
        return False

    def _spell_address(self, page: str, target: str, like: str) -> str:
        config = self.config
        served = target
        start = parent(page)
        if config.builds(target):
            served = self._built_file(target)
        if config.builds(page):
            start = parent(self._built_file(page))
        for folders, place in ((config.static_folders, "_static"), (config.extra_folders, "")):
            for folder in folders:
                source = self.tree.join(config.folder, folder) or folder
                if is_within(parent(target), source):
                    served = child(config.folder, child(place, relative(target, source)))
        path = relative(served, start)
        if like.startswith("/"):
            path = "/" + relative(served, config.folder)
        if like.startswith("./") and not path.startswith("."):
            path = f"./{path}"
        if not like.endswith(".html") and f"/{path}".endswith("/index.html"):
            return path.removesuffix("index.html") or "./"
        return path

    def _built_file(self, document: str) -> str:
        name = self.config.without_suffix(document)
        if self.config.builder == "dirhtml" and basename(name) != "index":
            return f"{name}/index.html"
        return f"{name}.html"
