"""Why a name that no document defines may still be a target once the site is built."""

import re
from collections.abc import Iterable
from functools import cached_property

from sayso.base.paths import parent, stem
from sayso.renderers.settings import how_to_state, where_to_state
from sayso.renderers.sphinx import extensions
from sayso.renderers.sphinx.documents import SphinxDocuments
from sayso.renderers.sphinx.markup import normal_name
from sayso.renderers.sphinx.python_names import PythonNames
from sayso.renderers.sphinx.wildcards import as_regex
from sayso.renderers.targets import slug_skeleton
from sayso.renderers.verdicts import LinkProblem, LinkStyle, LinkVerdict, UncheckedReason

_SHORTEST_TO_MISSPELL = 3
_LONGEST_SLIP = 2
_SEPARATORS = str.maketrans("_/: ", "----")
_DOTTED_NAME = re.compile(r"~?\.?[A-Za-z_]\w*+(?:\.\w++)++(?:\(\))?")
_FILE_ENDING = re.compile(r"\.(?:md|rst|ipynb|html?|txt|pdf|png|jpe?g|gif|svg|webp|py|sh|ya?ml|json|toml|csv|zip)$")
_IDENTIFIER = re.compile(r"(?=\w*?[A-Z_])\w++(?:\(\))?|module-[\w.]+")
_NUMBERED_ID = re.compile(r"(?:id|index-|footnote-)\d+")
_SLUG_SETTINGS = ("myst_heading_anchors", "myst_heading_slug_func")
_LABEL_SETTINGS = ("autosectionlabel_prefix_document", "extensions")


def is_misspelt(name: str, known: Iterable[str]) -> bool:
    """Return whether a name is one slip away from a known one, and so is unlikely to be another target."""
    name = name.lower()
    # A slip leaves one end of the name alone, which spares most comparisons.
    alike = [meant for meant in map(str.lower, known) if meant.startswith(name[:2]) or meant.endswith(name[-2:])]
    return any(_is_slip(name, meant) for meant in alike if len(meant) >= _SHORTEST_TO_MISSPELL)


def _is_slip(name: str, meant: str) -> bool:
    """A slip is other separators, stray letters in a word, or a wrong character or two. Another number is no slip."""
    if name.translate(_SEPARATORS) == meant.translate(_SEPARATORS):
        return True
    start = _shared_start(name, meant)
    end = _shared_start(name[start:][::-1], meant[start:][::-1])
    added = name[start : len(name) - end]
    lost = meant[start : len(meant) - end]
    if any(map(str.isdigit, added + lost)):
        return False
    if added.isalpha() and not lost:
        return True
    if len(added) == len(lost) == _LONGEST_SLIP and added != lost[::-1]:  # another short word, as `api` for `gui`
        return False
    return max(len(added), len(lost)) <= min(_LONGEST_SLIP, start + end - _LONGEST_SLIP)


def _shared_start(first: str, second: str) -> int:
    """Return how many characters two texts start alike with."""
    for index, (one, other) in enumerate(zip(first, second, strict=False)):
        if one != other:
            return index
    return min(len(first), len(second))


def is_dotted_name(name: str) -> bool:
    """Return whether a name looks like `package.module.Class`, and not like a file's."""
    return bool(_DOTTED_NAME.fullmatch(name)) and not _FILE_ENDING.search(name)


def is_file_name(name: str) -> bool:
    return bool(_FILE_ENDING.search(name))


class Doubts:
    """Each method returns the verdict on a name that the sources lack, or None if the name is certainly missing."""

    def __init__(self, site: SphinxDocuments) -> None:
        self._site = site
        self._config = site.config
        self._python = PythonNames(site)
        self._stated = re.compile(as_regex(*site.config.extra_targets or ()), re.IGNORECASE)

    def about_anchor(self, page: str, anchor: str) -> LinkVerdict | None:
        site = self._site
        for setting in _SLUG_SETTINGS:
            if setting in self._config.unknown and self._is_like_a_heading(page, anchor):
                detail = how_to_state(self._config.file, setting)
                return LinkVerdict(page, unchecked=UncheckedReason.GENERATED_ANCHOR, detail=detail)
        is_possible = bool(_NUMBERED_ID.fullmatch(anchor))
        if site.may_generate(page, anchor):
            is_slip = self._is_misspelt_anchor(page, anchor) or self.is_misspelt_label(anchor)
            is_possible |= (is_dotted_name(anchor) or not is_slip) and not self._missing_part(anchor)
        verdict = self._verdict(anchor, is_possible=is_possible)
        return verdict._replace(target=page) if verdict else None

    def about_object(self, name: str, *, page: str = "") -> LinkVerdict | None:
        """Doubt a name that may be that of a function, a class or a term, unless it misspells an anchor of `page`."""
        config = self._config
        is_possible = name.lower() in self._site.objects
        if is_dotted_name(name):
            has_source = config.documents_code or self._has_inventories or self._adds_labels
            is_possible |= has_source and not self._missing_part(name)
        elif config.documents_code and _IDENTIFIER.fullmatch(name):
            is_slip = page and self._is_misspelt_anchor(page, name) and not self._python.is_spelt(name.rstrip("()"))
            is_possible |= not is_slip and not self.is_misspelt_label(name)
        return self._verdict(name, is_possible=is_possible)

    def judge_python_name(self, name: str) -> LinkVerdict:
        """Return the verdict on a dotted name on a site that documents code."""
        detail = f"`extra_targets` does not list `{name}`."
        part = self._missing_part(name)
        if part:
            detail = f"`{name}` cannot be documented: no Python source in the repository has the name `{part}`."
        return self.about_object(name) or LinkVerdict(problem=LinkProblem.MISSING, style=LinkStyle.NAME, detail=detail)

    def about_label(self, name: str, *, in_role: bool) -> LinkVerdict | None:
        """Doubt a name that an extension may add, or that intersphinx may find in another project."""
        if self._is_in_other_project(name):
            return LinkVerdict(unchecked=UncheckedReason.EXTERNAL)
        is_possible = name.startswith("sphx_glr") or normal_name(name) in self._site.labels_in_code
        asks_others = self._asks_others("std:label") if in_role else self._has_inventories
        if asks_others or self._adds_labels:
            is_possible |= not self.is_misspelt_label(name)
        return self._verdict(name, is_possible=is_possible)

    def about_document(self, name: str, *, sought: str) -> LinkVerdict | None:
        """Doubt the name in a `doc` role, for which there is no file `sought`."""
        if self._is_in_other_project(name):
            return LinkVerdict(unchecked=UncheckedReason.EXTERNAL)
        is_possible = self._asks_others("std:doc") and not self.is_misspelt_path(sought)
        return self._verdict(name, is_possible=is_possible)

    def about_anything(self, name: str, *, sought: str) -> LinkVerdict | None:
        """Doubt the target of a Markdown link, for which there is no file `sought`."""
        if ":" in name and "myst_url_schemes" in self._config.unknown and not self.is_misspelt_label(name):
            detail = how_to_state(self._config.file, "myst_url_schemes")
            return LinkVerdict(unchecked=UncheckedReason.EXTERNAL, detail=detail)
        is_path = name.startswith((".", "/")) or ("/" in name and self._site.tree.is_folder(parent(sought)))
        if _FILE_ENDING.search(name):
            is_path |= "/" in name or not self._config.writes_labels
        if is_path or self.is_misspelt_path(sought):
            return self._verdict(name, is_possible=False)
        return self.about_object(name) or self.about_label(name, in_role=False)

    def is_misspelt_label(self, name: str) -> bool:
        in_code = self._site.labels_in_code
        known = [*self._site.labels, *in_code, *extensions.BUILT_IN_DOCUMENTS]
        return normal_name(name) not in in_code and is_misspelt(name, known)

    def _missing_part(self, name: str) -> str | None:
        if not self._config.documents_code or not is_dotted_name(name):
            return None
        if normal_name(name) in self._site.labels_in_code:
            return None
        return self._python.missing_part(name)

    def _is_misspelt_anchor(self, page: str, anchor: str) -> bool:
        titles = [heading.text for heading in self._site.composition(page).headings if "_" in heading.text]
        return is_misspelt(anchor, [*self._site.anchors(page), *titles])

    def _is_in_other_project(self, name: str) -> bool:
        """Return whether a name starts with that of an inventory, as in `python:tutorial`."""
        prefix, colon, _ = name.partition(":")
        if not colon:
            return False
        if "intersphinx_mapping" in self._config.unknown:
            return not self.is_misspelt_label(name)
        return prefix.lower() in map(str.lower, self._config.inventories)

    @cached_property
    def _has_inventories(self) -> bool:
        return bool(self._config.inventories) or "intersphinx_mapping" in self._config.unknown

    @cached_property
    def _adds_labels(self) -> bool:
        config = self._config
        if config.writes_labels or any(setting in config.unknown for setting in _LABEL_SETTINGS):
            return True
        return any(map(extensions.may_add_labels, config.extensions))

    def _asks_others(self, kind: str) -> bool:
        """Return whether intersphinx looks in other projects for a role's target that has no prefix."""
        return self._has_inventories and {"*", "std:*", kind}.isdisjoint(self._config.disabled_reftypes)

    def _verdict(self, name: str, *, is_possible: bool) -> LinkVerdict | None:
        if self._stated.fullmatch(name):
            return LinkVerdict()
        if not is_possible or self._config.extra_targets is not None:
            return None
        place = where_to_state(self._config.file)
        detail = f"An extension or intersphinx may add these targets. List all such names as `extra_targets` {place}."
        if is_dotted_name(name) and self._config.documents_code:
            detail = (
                "Only a build shows which Python objects are documented: run `sphinx-build -n`. "
                f"To accept them here, list patterns such as `package.*` as `extra_targets` {place}."
            )
        return LinkVerdict(unchecked=UncheckedReason.GENERATED_ANCHOR, detail=detail)

    def is_misspelt_path(self, path: str) -> bool:
        missing = self._site.first_missing(path)
        neighbours = self._site.tree.names_in(parent(missing))
        return is_misspelt(stem(missing), map(stem, neighbours))

    def _is_like_a_heading(self, page: str, anchor: str) -> bool:
        wanted = slug_skeleton(anchor).rstrip("0123456789")
        headings = self._site.composition(page).headings
        return any(slug_skeleton(heading.text).rstrip("0123456789") == wanted for heading in headings)
