"""Which render hook a site's links and images go through."""

import re
from typing import NamedTuple

from sayso.renderers.hugo.config import HugoConfig
from sayso.renderers.hugo.templates import Hook
from sayso.renderers.settings import where_to_state

# What the common themes do, since a repository seldom holds its theme.
_THEME_WITH_HOOKS = re.compile(r"hextra|relearn|blowfish|congo|doks|thulite|lotusdocs", re.IGNORECASE)
_THEME_WITHOUT_HOOKS = re.compile(
    r"docsy|papermod|ananke|theme-learn|hugo-book|font-awesome|twbs/bootstrap", re.IGNORECASE
)


class Rewriting(NamedTuple):
    """How a site treats the destinations of its links, or of its images."""

    hook: Hook
    is_embedded: bool = False  # the hook is Hugo's own, and so its every step is known
    doubt: str = ""  # why it is unknown whether there is such a hook at all


NO_REWRITING = Rewriting(hook=Hook(looks_up=False))
ANY_REWRITING = Rewriting(hook=Hook(looks_up=True, adds_prefix=True))


def rewriting_of(config: HugoConfig, element: str) -> Rewriting:
    """Return the treatment of an element, which is "link" or "image"."""
    settings = config.options.table(f"markup.goldmark.renderHooks.{element}")
    use_embedded = settings.text("useEmbedded", "auto")
    embedded = Rewriting(hook=Hook(looks_up=True), is_embedded=True)
    if use_embedded == "always":
        return embedded
    if element in config.templates.hooks:
        return Rewriting(hook=config.templates.hooks[element])
    stated = config.options.get("themeHasHooks")
    absent = config.modules.absent if stated is None else ()
    if stated or any(_has_hooks(theme, config) for theme in absent):
        return ANY_REWRITING
    is_automatic = use_embedded == "auto" and len(config.languages) > 1 and not config.duplicates_resources
    if use_embedded == "fallback" or is_automatic or settings.flag("enableDefault"):
        return embedded._replace(is_embedded=not absent)
    for theme in absent:
        if not _THEME_WITHOUT_HOOKS.search(theme):
            return ANY_REWRITING._replace(doubt=_advice(theme, config.file))
    return NO_REWRITING


def _has_hooks(theme: str, config: HugoConfig) -> bool:
    return bool(_THEME_WITH_HOOKS.search(theme) or config.options.get("params.BookPortableLinks"))


def _advice(theme: str, file: str) -> str:
    if not file:
        return "Some links work only with a render hook. Add the site's `hugo.toml` to the repository."
    return (
        f"Some links work only if `{theme}`, which the repository lacks, has a render hook. "
        f"State `themeHasHooks` as true or false {where_to_state(file)}."
    )
