"""Reading robots.txt as RFC 9309 says."""

from typing import NamedTuple
from urllib.parse import unquote

_SEARCH_ENGINES = ("*", "googlebot", "bingbot")


class PathRule(NamedTuple):
    """An `Allow` or a `Disallow` line."""

    line: int
    pattern: str
    allows: bool


class SitemapLine(NamedTuple):
    line: int
    url: str


class Robots:
    """The rules and the sitemaps that a robots.txt names."""

    def __init__(self, text: str) -> None:
        self.sitemaps: list[SitemapLine] = []
        self._rules_by_agent: dict[str, list[PathRule]] = {}
        group_agents: set[str] = set()
        group_has_rules = False
        for number, line in enumerate(text.splitlines(), 1):
            key, value = _key_and_value(line)
            if key == "sitemap":
                self.sitemaps.append(SitemapLine(number, value))
            elif key == "user-agent":
                if group_has_rules:  # so this line starts the next group
                    group_agents = set()
                    group_has_rules = False
                if value.lower() in _SEARCH_ENGINES:
                    group_agents.add(value.lower())
            elif key in ("allow", "disallow"):
                group_has_rules = True
                if value:
                    self._add(PathRule(line=number, pattern=value, allows=key == "allow"), group_agents)

    def rule_against(self, url_path: str) -> PathRule | None:
        """Return the rule that keeps a search engine from this path, if there is one."""
        for agent in _SEARCH_ENGINES:
            rules = self._rules_by_agent.get(agent, ())
            matching = [rule for rule in rules if _matches(unquote(rule.pattern), url_path)]
            # The longest rule that matches decides, and `Allow` wins a tie.
            deciding = max(matching, key=lambda rule: (len(rule.pattern), rule.allows), default=None)
            if deciding and not deciding.allows:
                return deciding
        return None

    def _add(self, rule: PathRule, agents: set[str]) -> None:
        for agent in agents:
            self._rules_by_agent.setdefault(agent, []).append(rule)


def _key_and_value(line: str) -> tuple[str, str]:
    without_comment, _, _ = line.partition("#")
    key, _, value = without_comment.partition(":")
    return key.strip().lower(), value.strip()


def _matches(pattern: str, path: str) -> bool:
    """Tell whether a path starts with the pattern, in which `*` stands for anything and a final `$` for the end."""
    is_anchored = pattern.endswith("$")
    first, *after_wildcards = pattern.removesuffix("$").split("*")
    if not path.startswith(first):
        return False
    if not after_wildcards:
        return path == first or not is_anchored

    *middle, last = after_wildcards
    offset = len(first)
    for part in middle:
        start = path.find(part, offset)
        if start < 0:
            return False
        offset = start + len(part)
    if is_anchored:
        return path.endswith(last, offset)
    return last in path[offset:]
