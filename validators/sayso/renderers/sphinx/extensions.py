"""What is known about Sphinx's own directives and the common extensions."""

import re
from collections.abc import Iterable

# Each of these is a label too.
BUILT_IN_DOCUMENTS = ("genindex", "modindex", "py-modindex", "search")
SECTION_LABELS = "sphinx.ext.autosectionlabel"

# The body of these is not markup.
_LITERAL_DIRECTIVE = re.compile(
    r"code|code-block|code-cell|code-tab|sourcecode|literalinclude|include|raw|raw-cell|math|toctree|eval-rst"
    r"|doctest|test\w+|ipython3?|jupyter-\w+|plot|.*-plot|mermaid|graphviz|(?:di)?graph|uml|plantuml|tikz"
    r"|productionlist|autosummary|autodoc2-summary|terminal|prompt|console|py-\w+|meta|bibliography|csv-table"
)
# These give a page no anchor but their `name`.
_PLAIN_DIRECTIVE = re.compile(
    r"admonition|attention|caution|danger|error|hint|important|note|seealso|tip|todo|warning|deprecated|version-?\w+"
    r"|image|figure|figure-md|table|list-table|contents|rubric|topic|sidebar|margin|epigraph|container|only|highlight"
    r"|div|dropdown|toggle|card|card-carousel|grid|grid-item|grid-item-card|button-\w+|tabs?|tab-\w+|group-tab|youtube"
    r"|currentmodule|index|rst-class|glossary"
)
_DIRECTIVE_WITH_ANCHORS = re.compile(r"raw|bibliography|productionlist")
# These add no label, unless a document or a docstring names it.
_HARMLESS = re.compile(
    r"myst_parser|myst_nb|numpydoc|notfound\.extension|sphinxext\.\w+|sphinxcontrib\.(?:mermaid|jquery|youtube|spelling)"
    r"|sphinx\.ext\.\w+|sphinx_autodoc_typehints"
    r"|sphinx_(?:copybutton|design|inline_tabs|tabs\.tabs|togglebutton|reredirects|sitemap|external_toc|\w+_theme)"
)
_OUTPUT_FOLDERS = {"autodoc2": "apidocs", "autoapi.extension": "autoapi", "sphinx_gallery.gen_gallery": "auto_examples"}


def is_literal(directive: str) -> bool:
    """Return whether a directive's body is something other than markup."""
    return bool(_LITERAL_DIRECTIVE.fullmatch(directive))


def may_add_anchors(directive: str) -> bool:
    if _DIRECTIVE_WITH_ANCHORS.fullmatch(directive):
        return True
    return not is_literal(directive) and not _PLAIN_DIRECTIVE.fullmatch(directive)


def may_add_labels(extension: str) -> bool:
    return not _HARMLESS.fullmatch(extension)


def documents_code(extension: str) -> bool:
    return bool(re.search("autodoc|autosummary|autoapi|automod|apidoc|breathe", extension))


def output_folders(extensions: Iterable[str]) -> set[str]:
    """Return the folders to which these extensions write documents, unless they are told otherwise."""
    return {_OUTPUT_FOLDERS[name] for name in extensions if name in _OUTPUT_FOLDERS}
