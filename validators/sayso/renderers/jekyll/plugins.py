"""Which plugins build a site. GitHub Pages turns some on by itself, so that takes telling where it is hosted."""

import re

from sayso.base.paths import child, parent
from sayso.filetree import FileTree
from sayso.renderers.jekyll.config import JekyllConfig

GITHUB_PAGES_PLUGINS = ("jekyll-optional-front-matter", "jekyll-readme-index", "jekyll-relative-links")

# These add no routes, or only those that `routes.py` lists.
_UNDERSTOOD = re.compile(
    r"github-pages|jemoji|jekyll|jekyll-(?:"
    r"admin|algolia|avatar|coffeescript|commonmark.*|compose|default-layout|feed|gist|github-metadata|include-cache"
    r"|last-modified-at|mentions|minifier|octicons|optional-front-matter|paginate|readme-index|redirect-from"
    r"|relative-links|remote-theme|sass-converter|seo-tag|sitemap|spaceship|tabs|target-blank|theme-.*"
    r"|titles-from-headings|toc|twitter-plugin|watch)"
)
_GEM = re.compile(r"""^[ \t]*+gem[ (]++["'](?P<name>[\w-]+)""", re.MULTILINE)
_NAME_OF_A_PLUGIN = re.compile(r"jekyll[-_]")
_OWN_BUILD = re.compile(r"jekyll (?:build|b\b)|jekyll-(?:deploy-)?action")


def loaded_plugins(tree: FileTree, config: JekyllConfig) -> tuple[str, ...]:
    """Return the names of the gems that the configuration, the Gemfile and the host turn on."""
    gemfile = tree.text_or_nothing(child(parent(config.file), "Gemfile"))
    gemfile = gemfile or tree.text_or_nothing(tree.from_top("Gemfile"))
    gems = _GEM.findall(gemfile)
    names = {*config.texts("plugins"), *config.texts("gems")}
    if "jekyll_plugins" in gemfile:
        names.update(filter(_NAME_OF_A_PLUGIN.match, gems))
    is_on_github_pages = config.values.get("github_pages")
    if not isinstance(is_on_github_pages, bool):
        is_on_github_pages = "github-pages" in (*gems, *names) or _seems_built_by_github(tree, config)
    if is_on_github_pages:
        names.update(GITHUB_PAGES_PLUGINS)
    return tuple(sorted(names))


def has_unknown_gem(config: JekyllConfig) -> bool:
    """Return whether a gem is loaded that may add any page."""
    return not all(map(_UNDERSTOOD.fullmatch, config.plugins))


def _seems_built_by_github(tree: FileTree, config: JekyllConfig) -> bool:
    workflows = tree.from_top(".github/workflows")
    scripts = [child(workflows, name) for name in tree.names_in(workflows)]
    scripts += [tree.from_top(".gitlab-ci.yml"), tree.from_top("netlify.toml")]
    commands = "\n".join(tree.text_or_nothing(script) for script in scripts)
    if "actions/jekyll-build-pages" in commands:
        return True
    # A build that is not deployed, such as one that tests a pull request, says nothing about the host.
    is_deployed = re.search("deploy|gh-pages|publish|artifacts", commands)
    if (is_deployed and _OWN_BUILD.search(commands)) or tree.is_folder(config.folder("plugins")):
        return False
    names = tree.names_in(config.source)
    if config.has_theme or "CNAME" in names or "_layouts" in names:
        return True
    # Without those plugins, such a page would leave the site with no front page.
    front_page = tree.text_or_nothing(child(config.source, "index.md" if "index.md" in names else "README.md"))
    return bool(front_page) and not front_page.startswith("---") and "index.html" not in names
