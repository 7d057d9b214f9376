"""Reading a site's `conf.py`. The file is never run."""

import ast
import re
from typing import TypeVar

from sayso.base.paths import child, parent, stem
from sayso.filetree import FileTree
from sayso.markdown.page import Link
from sayso.renderers.contract import StatedSettings
from sayso.renderers.settings import GeneratorSettings
from sayso.renderers.sphinx import extensions, literals
from sayso.renderers.sphinx.config import OPTIONAL_SYNTAX, URL_SCHEMES, SphinxConfig
from sayso.renderers.sphinx.markup import Form

T = TypeVar("T")

_NAMES_MYST = re.compile(r"""(?m)^[^#\n]*["'](?:myst_parser|myst_nb|canonical_sphinx)["']""")
# The paths in these settings are not of files that the build writes.
_NAMES_NO_OUTPUT = re.compile(
    r"html_|latex_|man_|texinfo_|linkcheck_|myst_|intersphinx_|nitpick|.*redirects|exclude_|extensions"
)
_LABEL_TEMPLATE = re.compile(r"(?m)\)=$|^\.\. _(?:$|[{%])")


def read_config(tree: FileTree, file: str, stated: StatedSettings) -> SphinxConfig | None:
    """Return the settings, or None if the file is not that of a site with MyST. Raises `Unreadable`."""
    folder = parent(file)
    text = tree.text_or_nothing(file)
    is_myst = _NAMES_MYST.search(text) or "{toctree}" in tree.text_or_nothing(child(folder, "index.md"))
    if not is_myst and "extensions" not in stated.get(file, {}):
        return None
    module = literals.parse_module(tree.read(file).text)
    values = literals.assigned_values(module)
    # These may set whatever the file itself leaves out.
    if "*" in values or "canonical_sphinx" in text or "extensions" not in values:
        for name in ("extensions", "myst_enable_extensions"):
            values[name] = literals.with_more(values.get(name))
        values.setdefault("myst_heading_anchors", literals.CODE)
    settings = GeneratorSettings(file, values, stated)

    loaded = settings.texts("extensions")
    syntax = settings.texts("myst_enable_extensions")
    if "myst_enable_extensions" in settings.unknown:
        syntax = list(OPTIONAL_SYNTAX)
    static_folders = _folders(settings, "html_static_path")
    extra_folders = _folders(settings, "html_extra_path")
    excluded = settings.texts("exclude_patterns") + _folders(settings, "templates_path")
    if settings.get("myst_heading_slug_func", "github") not in ("github", "docutils", "docutils.nodes.make_id"):
        settings.unknown.add("myst_heading_slug_func")
    redirects = _keys(settings, "rediraffe_redirects")
    external_toc = ""
    if "sphinx_external_toc" in loaded:
        external_toc = child(folder, settings.get("external_toc_path", "_toc.yml"))
    navigation = _named_files(module, text, redirects)
    may_name_root = external_toc or not {"root_doc", "master_doc", "*"}.isdisjoint(values)
    if not may_name_root:
        navigation.append(_default_root(tree, folder))
    return SphinxConfig(
        folder=folder,
        file=file,
        extensions=tuple(loaded),
        suffixes=_suffixes(settings, loaded),
        included=tuple(settings.texts("include_patterns") or ["**"]),
        excluded=(*excluded, *static_folders, *extra_folders),
        paired=tuple(_paired_files(tree, folder)),
        static_folders=tuple(static_folders),
        extra_folders=tuple(extra_folders),
        syntax=tuple(name for name in OPTIONAL_SYNTAX if name in syntax),
        url_schemes=(*URL_SCHEMES, *_keys(settings, "myst_url_schemes")),
        all_links_external=settings.get("myst_all_links_external", False),
        heading_anchors=settings.get("myst_heading_anchors", 0),
        labels_have_document=settings.get("autosectionlabel_prefix_document", False),
        section_label_depth=settings.get("autosectionlabel_maxdepth", 0),
        inventories=tuple(_keys(settings, "intersphinx_mapping")),
        disabled_reftypes=_stated_texts(settings, "intersphinx_disabled_reftypes", ("std:doc",)),
        redirected=(*redirects, *_keys(settings, "redirects")),
        navigation=tuple(navigation),
        external_toc=external_toc,
        output_names=tuple(sorted(_output_names(module) | extensions.output_folders(loaded))),
        writes_labels=any(map(_LABEL_TEMPLATE.search, literals.texts_in(module))),
        builder=str(stated.get(file, {}).get("builder") or _hosted_builder(tree, folder)),
        extra_targets=_stated_texts(settings, "extra_targets", None),
        unknown=tuple(sorted(settings.unknown)),
    )


def _paired_files(tree: FileTree, folder: str) -> list[str]:
    notebooks = [path for path in tree.files_below(folder) if path.endswith(".ipynb")]
    return list(filter(tree.is_file, [path.removesuffix(".ipynb") + ".md" for path in notebooks]))


def _hosted_builder(tree: FileTree, folder: str) -> str:
    """Return `dirhtml` if Read the Docs is told to build with it."""
    for place in (folder, parent(folder), ""):
        for name in (".readthedocs.yaml", ".readthedocs.yml"):
            if re.search(r"(?m)^[^#\n]*dirhtml", tree.text_or_nothing(child(place, name))):
                return "dirhtml"
    return ""


def _stated_texts(settings: GeneratorSettings, name: str, default: T) -> tuple[str, ...] | T:
    return tuple(settings.texts(name)) if name in settings else default


def _folders(settings: GeneratorSettings, name: str) -> list[str]:
    return [folder.removeprefix("./").rstrip("/") for folder in settings.texts(name)]


def _keys(settings: GeneratorSettings, name: str) -> list[str]:
    """Return the keys of a table, or the items of a list that stands in its place."""
    value = settings.get(name, object())
    if name not in settings:
        return []
    if isinstance(value, str):
        return [value]
    items = list(value) if isinstance(value, (dict, list)) else [value]
    keys = [item for item in items if isinstance(item, str)]
    if len(keys) < len(items):
        settings.unknown.add(name)
    return keys


def _suffixes(settings: GeneratorSettings, loaded: list[str]) -> tuple[str, ...]:
    suffixes = [".md", *_keys(settings, "source_suffix"), *_keys(settings, "nb_custom_formats")]
    if "source_suffix" not in settings or "source_suffix" in settings.unknown:
        suffixes.append(".rst")
    if "myst_nb" in loaded or "nbsphinx" in loaded or "extensions" in settings.unknown:
        suffixes.append(".ipynb")
    if "nbsphinx_link" in loaded:
        suffixes.append(".nblink")
    return tuple(dict.fromkeys(filter(None, suffixes)))


def _default_root(tree: FileTree, folder: str) -> Link:
    """Return a link to the root document of a site that names none. It is not written, so `mv` lists it."""
    stems = set(map(stem, tree.names_in(folder)))
    name = "contents" if "contents" in stems and "index" not in stems else "index"
    return Link.on_line("nav", name, 1)._replace(written="")


def _named_files(module: ast.Module, text: str, redirects: list[str]) -> list[Link]:
    """Return a link for the root document, the logo, the icon, and each final target of a redirect."""
    nodes: list[tuple[ast.expr, Form]] = []
    for statement in module.body:
        match statement:
            case ast.Assign(targets=[ast.Name(id="rediraffe_redirects")], value=ast.Dict(values=targets)):
                nodes += [(target, Form.ENTRY) for target in targets]
            case ast.Assign(targets=[ast.Name(id="root_doc" | "master_doc")], value=value):
                nodes.append((value, Form.ENTRY))
            case ast.Assign(
                targets=[ast.Name(id="html_logo" | "html_favicon")], value=ast.Constant(str(path)) as value
            ):
                if path and "//" not in path:
                    nodes.append((value, Form.FILE))
    lines = text.split("\n")
    links = []
    for node, form in nodes:
        if isinstance(node, ast.Constant) and isinstance(node.value, str) and node.value not in redirects:
            before = "".join(lines[node.lineno - 1 : node.lineno]).encode()[: node.col_offset]
            column = len(before.decode(errors="ignore")) + len('"') + 1
            links.append(Link.at("nav", node.value, line=node.lineno, column=column)._replace(label=form))
    return links


def _output_names(module: ast.Module) -> set[str]:
    """Return the names in each text that may be the path of something which `conf.py` or an extension writes."""
    names = set()
    for statement in module.body:
        match statement:
            case ast.Assign(targets=[ast.Name(id=name)]) if _NAMES_NO_OUTPUT.match(name):
                continue
        for text in literals.texts_in(statement):
            if re.fullmatch(r"[\w./-]+", text):
                names.update(text.split("/"))
    return names
