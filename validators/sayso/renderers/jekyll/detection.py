"""Reading `_config.yml`, and telling Jekyll's from those of other tools."""

import re
from dataclasses import replace

from sayso.base.files import Unreadable
from sayso.base.paths import child, is_markdown, parent
from sayso.filetree import FileTree
from sayso.renderers.contract import StatedSettings
from sayso.renderers.jekyll import plugins
from sayso.renderers.jekyll.config import JekyllConfig, has_front_matter

_KEYS_OF_HEXO_AND_JUPYTER_BOOK = frozenset({"source_dir", "public_dir", "new_post_name", "execute", "sphinx"})
_FOLDERS_OF_A_SITE = frozenset({"_layouts", "_posts", "_includes", "_data"})
_NEIGHBOURS_OF_A_SITE = frozenset({"CNAME", "index.md", "index.markdown", "index.html"})
_USUAL_KEY = re.compile(
    r"(?i)jekyll|\b(?:title|name|description|(?:remote_)?theme|(?:base)?url|plugins|gems|markdown|kramdown|permalink"
    r"|collections|defaults|include|exclude|source|destination|highlighter)\b"
)
# Jupyter Book, Hexo and its themes, a site that turns Jekyll off, and generators that often succeed GitHub Pages.
_SIGNS_OF_ANOTHER_TOOL = frozenset(
    {"_toc.yml", "scaffolds", "layout", ".nojekyll", "conf.py", "mkdocs.yml", ".vitepress", "_sidebar.md"}
)


def read_config(tree: FileTree, file: str, stated: StatedSettings) -> JekyllConfig | None:
    """Return the site that a file configures, or None if it is another tool's. Raises `Unreadable` or `ParseError`."""
    home = parent(file)
    if _belongs_to_another_tool(tree, file, stated):
        return None
    from sayso.markdown import inert_yaml

    values = inert_yaml.load(tree.read(file).text, configuration=True).value or {}
    if not isinstance(values, dict):
        raise Unreadable("holds no table of settings", "Write each setting as `name: value`.")
    if not _KEYS_OF_HEXO_AND_JUPYTER_BOOK.isdisjoint(values):
        return None

    config = JekyllConfig(source=home, file=file, values={**values, **stated.get(file, {})})
    source = tree.join(home, config.text("source").lstrip("/"))
    if source is None or not tree.is_folder(source):
        return None
    config = replace(config, source=source, has_theme=bool(config.text("theme") or config.text("remote_theme")))
    has_cname = tree.is_file(child(source, "CNAME"))
    has_own_domain = has_cname or ("//" in config.text("url") and ".github.io" not in config.text("url"))
    is_base_path_open = "baseurl" not in stated.get(file, {})
    has_base_path = bool(config.text("baseurl").strip("/"))
    return replace(
        config,
        plugins=plugins.loaded_plugins(tree, config),
        may_have_base_path=is_base_path_open and not has_base_path and not has_own_domain,
        may_lack_base_path=is_base_path_open and has_base_path and has_cname,
        is_only_a_theme=_is_only_a_theme(tree, config),
    )


def _belongs_to_another_tool(tree: FileTree, file: str, stated: StatedSettings) -> bool:
    home = parent(file)
    names = tree.names_in(home)
    if not _FOLDERS_OF_A_SITE.isdisjoint(names) or "Gemfile" in names:
        return False
    if not _SIGNS_OF_ANOTHER_TOOL.isdisjoint(names) or tree.is_file(child(parent(home), "mkdocs.yml")):
        return True
    if '"hexo"' in tree.text_or_nothing(child(home, "package.json")):
        return True
    return file not in stated and _lacks_any_sign_of_jekyll(tree, file)


def _lacks_any_sign_of_jekyll(tree: FileTree, file: str) -> bool:
    """Return whether a file has settings, and neither they nor the files beside it suggest a site."""
    home = parent(file)
    names = tree.names_in(home)
    if not _NEIGHBOURS_OF_A_SITE.isdisjoint(names):
        return False
    lines = tree.text_or_nothing(file).split("\n")
    settings = [line for line in lines if line.strip() and not line.startswith(("#", "---"))]
    if not settings or any(map(_USUAL_KEY.search, settings)):
        return False
    pages = [child(home, name) for name in names if is_markdown(name)]
    return not any(has_front_matter(tree.text_or_nothing(page)) for page in pages)


def _is_only_a_theme(tree: FileTree, config: JekyllConfig) -> bool:
    if tree.to_top(config.source) or not config.has_theme or "collections" in config.values:
        return False
    if tree.is_folder(child(config.source, "_posts")):
        return False
    indexes = [child(config.source, f"index.{ending}") for ending in ("md", "markdown", "html")]
    return not any(has_front_matter(tree.text_or_nothing(index)) for index in indexes)
