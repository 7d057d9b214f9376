"""Why a name that no document defines may still be a target once the site is built."""

import re
from collections.abc import Iterable
from functools import cached_property
from os.path import commonprefix

from sayso.base.paths import parent, stem
from sayso.renderers.settings import how_to_state
from sayso.renderers.sphinx import extensions
from sayso.renderers.sphinx.documents import SphinxDocuments
from sayso.renderers.sphinx.markup import normal_name
from sayso.renderers.verdicts import LinkVerdict, UncheckedReason

_SHORTEST_TO_MISSPELL = 3
_LONGEST_SLIP = 2
_DOTTED_NAME = re.compile(r"~?\.?[A-Za-z_]\w*+(?:\.\w++)++(?:\(\))?")
_FILE_ENDING = re.compile(r"\.(?:md|rst|ipynb|html?|txt|pdf|png|jpe?g|gif|svg|webp|py|sh|ya?ml|json|toml|csv|zip)$")
_IDENTIFIER = re.compile(r"\w*[A-Z_]\w*+(?:\(\))?|module-[\w.]+")
_NUMBERED_ID = re.compile(r"(?:id|index-|footnote-)\d+")
_SLUG_SETTINGS = ("myst_heading_anchors", "myst_heading_slug_func")
_LABEL_SETTINGS = ("autosectionlabel_prefix_document", "extensions")


def is_misspelt(name: str, known: Iterable[str]) -> bool:
    """Return whether a name is one slip away from a known one, and so is unlikely to be another target."""
    return any(_is_slip(name.lower(), meant.lower()) for meant in known if len(meant) >= _SHORTEST_TO_MISSPELL)


def _is_slip(name: str, meant: str) -> bool:
    """A slip is stray letters in a word, or a character or two that are wrong. Another number is another name."""
    start = len(commonprefix([name, meant]))
    end = len(commonprefix([name[start:][::-1], meant[start:][::-1]]))
    added = name[start : len(name) - end]
    lost = meant[start : len(meant) - end]
    if any(map(str.isdigit, added + lost)):
        return False
    if added.isalpha() and not lost:
        return True
    return max(len(added), len(lost)) <= min(_LONGEST_SLIP, start + end - _LONGEST_SLIP)


def is_dotted_name(name: str) -> bool:
    """Return whether a name looks like `package.module.Class`, and not like a file's."""
    return bool(_DOTTED_NAME.fullmatch(name)) and not _FILE_ENDING.search(name)


def is_file_name(name: str) -> bool:
    return bool(_FILE_ENDING.search(name))


class Doubts:
    """Each method returns an unchecked verdict, or None if the name is certainly missing."""

    def __init__(self, site: SphinxDocuments) -> None:
        self._site = site
        self._config = site.config

    def about_anchor(self, page: str, anchor: str) -> LinkVerdict | None:
        site = self._site
        for setting in _SLUG_SETTINGS:
            if setting in self._config.unknown and self._is_like_a_heading(page, anchor):
                return _unchecked(how_to_state(self._config.file, setting), page)
        if _NUMBERED_ID.fullmatch(anchor):
            return _unchecked("", page)
        if not site.may_generate(page, anchor):
            return None
        if not is_dotted_name(anchor) and is_misspelt(anchor, site.anchors(page)):
            return None
        return _unchecked("", page)

    def about_object(self, name: str) -> LinkVerdict | None:
        """Doubt a name that may be that of a function, a class or a term."""
        if name.lower() in self._site.objects:
            return _unchecked("")
        if not self._generators and not self._config.inventories:
            return None
        if is_dotted_name(name):
            return _unchecked("")
        if _IDENTIFIER.fullmatch(name) and any(map(extensions.documents_code, self._generators)):
            return self._unless_misspelt(name, "")
        return None

    def about_name(self, name: str, *, sought: str | None) -> LinkVerdict | None:
        """Doubt the target of a Markdown link, unless it is nearly that of a document near the file `sought`."""
        scheme, colon, _ = name.partition(":")
        if colon and ("myst_url_schemes" in self._config.unknown or scheme in self._config.inventories):
            return LinkVerdict(unchecked=UncheckedReason.EXTERNAL)
        if "/" in name or sought is None:
            return None
        neighbours = self._site.tree.names_in(parent(sought))
        if is_misspelt(name, [*neighbours, *map(stem, neighbours)]):
            return None
        if is_file_name(name) and not self._config.writes_labels:
            return None
        return self.about_object(name) or self.about_label(name, in_role=False)

    def about_label(self, name: str, *, in_role: bool) -> LinkVerdict | None:
        config = self._config
        prefix, colon, _ = name.partition(":")
        if colon and prefix.lower() in map(str.lower, config.inventories):
            return LinkVerdict(unchecked=UncheckedReason.EXTERNAL)
        if name.startswith("sphx_glr") or normal_name(name) in self._site.labels_in_code:
            return _unchecked("")
        if config.writes_labels:
            detail = f"{config.file} writes labels. List the start of their names under `foreign` in sayso.toml."
            return self._unless_misspelt(name, detail)
        has_inventories = config.inventories or "intersphinx_mapping" in config.unknown
        if has_inventories and (config.roles_use_inventories or not in_role):
            detail = (
                "intersphinx may find these labels in other projects. Write each as `project:label`, then state "
                f'`intersphinx_disabled_reftypes = ["*"]` in sayso.toml, under `[generator."{config.file}"]`.'
            )
            return self._unless_misspelt(name, detail)
        for setting in _LABEL_SETTINGS:
            if setting in config.unknown:
                return self._unless_misspelt(name, how_to_state(config.file, setting))
        if self._generators:
            detail = (
                f"An extension such as `{self._generators[0]}` may add these labels. If none does, state "
                f'`extensions` without it in sayso.toml, under `[generator."{config.file}"]`.'
            )
            return self._unless_misspelt(name, detail)
        return None

    @cached_property
    def _generators(self) -> list[str]:
        return list(filter(extensions.may_add_targets, self._config.extensions))

    def _unless_misspelt(self, name: str, detail: str) -> LinkVerdict | None:
        if is_misspelt(name, self._site.labels):
            return None
        return _unchecked(detail)

    def _is_like_a_heading(self, page: str, anchor: str) -> bool:
        wanted = _letters(anchor).rstrip("0123456789")
        headings = self._site.composition(page).headings
        return any(_letters(heading.text).rstrip("0123456789") == wanted for heading in headings)


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.lower()))


def _unchecked(detail: str, page: str | None = None) -> LinkVerdict:
    return LinkVerdict(page, unchecked=UncheckedReason.GENERATED_ANCHOR, detail=detail)
