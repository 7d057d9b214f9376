"""What the theme is told: of the site as a whole, and of each page."""

from html import escape, unescape
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.pages import Page

from sayso.publish.site.content import STYLESHEET
from sayso.publish.site.description import page_description
from sayso.publish.site.theme_keys import STATUSES

_DEFAULT_FONT = {"text": "Roboto", "code": "Roboto Mono"}


def set_up_theme(config: MkDocsConfig) -> None:
    """Add Sayso's styles and statuses, and keep the theme from loading fonts."""
    config.extra_css.insert(0, STYLESHEET)
    config.extra["status"] = STATUSES | dict(config.extra.get("status") or {})
    if config.theme.get("font") == _DEFAULT_FONT:  # Material would fetch these from Google
        config.theme["font"] = False


def drop_unknown_template(page: Page, config: MkDocsConfig) -> None:
    """Remove a page's `template` if the theme has none of that name."""
    if "template" not in page.meta:
        return
    template = str(page.meta["template"])
    if not any(Path(folder, template).is_file() for folder in config.theme.dirs):
        del page.meta["template"]


def describe(page: Page, html: str, config: MkDocsConfig) -> None:
    """Give a page that has no description its opening words as one, or else its title."""
    has_site_description = page.is_homepage and config.site_description
    if has_site_description or "description" in page.meta:
        return
    title = unescape(str(page.title))
    page.meta["description"] = page_description(html) or f"{escape(title)}, in {escape(config.site_name)}."
