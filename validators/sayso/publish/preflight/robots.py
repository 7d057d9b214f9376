"""Reading robots.txt as RFC 9309 says."""

import re
from typing import NamedTuple

from sayso.publish.preflight.robots_patterns import PathPattern, comparable

ROBOTS_FILE = "robots.txt"
_SEARCH_ENGINES = ("*", "googlebot", "bingbot")
_BYTES_SURELY_READ = 500 * 1024
_LINE_END = re.compile(r"\r\n?|\n")
_BLANKS = " \t"
# Crawlers drop what follows the token, such as the version in `Googlebot/2.1`.
_PRODUCT_TOKEN = re.compile(r"\*(?!\S)|[A-Za-z_-]*")
_KEY_WITHOUT_COLON = re.compile(r"(?i)(?:user-agent|allow|disallow|sitemap)(?:[ \t]|$)")


class PathRule(NamedTuple):
    """An `Allow` or a `Disallow` line."""

    line: int
    pattern: PathPattern
    allows: bool


class SitemapLine(NamedTuple):
    line: int
    url: str


class RobotsFlaw(NamedTuple):
    """Something that crawlers may pass over, although its author meant it."""

    line: int
    message: str
    fix: str


class Robots:
    """The rules and the sitemaps that a robots.txt names."""

    def __init__(self, content: bytes) -> None:
        self.sitemaps: list[SitemapLine] = []
        self.flaws: list[RobotsFlaw] = []
        self.first_disallow: PathRule | None = None
        self._rules_by_agent: dict[str, list[PathRule]] = {}
        # The search engines that the present group is for. There is no group before the first `User-agent`.
        self._group: set[str] | None = None
        self._group_has_rules = False
        for number, line in enumerate(_LINE_END.split(self._decode(content)), 1):
            self._read_line(number, line)

    def rule_against(self, address: str) -> PathRule | None:
        """Return the rule that keeps a search engine from an address, which is a URL's path and query.

        An engine without a group of its own obeys the group for `*`, which is tried first.
        """
        path = comparable(address)
        if path == f"/{ROBOTS_FILE}":
            return None
        for agent in _SEARCH_ENGINES:
            matching = [rule for rule in self._rules_by_agent.get(agent, ()) if rule.pattern.matches(path)]
            # The longest rule that matches decides, and `Allow` wins a tie.
            deciding = max(matching, key=lambda rule: (rule.pattern.length, rule.allows), default=None)
            if deciding and not deciding.allows:
                return deciding
        return None

    def _decode(self, content: bytes) -> str:
        if len(content) > _BYTES_SURELY_READ:
            line = len(content[: _BYTES_SURELY_READ + 1].splitlines())
            self._note(line, "Crawlers may stop reading here, after 500 KiB.", "Join rules with `*`, or drop some.")
        try:
            return content.decode("utf-8-sig")
        except UnicodeDecodeError as error:
            line = len(error.object[: error.start + 1].splitlines())
            self._note(line, "The file is not UTF-8, so crawlers may misread it.", "Save it as UTF-8.")
            return content.decode("utf-8-sig", "replace")

    def _read_line(self, number: int, line: str) -> None:
        """Lines with other keys, such as `Crawl-delay`, are allowed and do not end a group."""
        record, _, _ = line.partition("#")
        key, colon, value = record.partition(":")
        key = key.strip(_BLANKS).lower()
        value = value.strip(_BLANKS)
        if colon and key == "sitemap":
            self.sitemaps.append(SitemapLine(line=number, url=value))
        elif colon and key == "user-agent":
            self._read_agent(value)
        elif colon and key in ("allow", "disallow"):
            self._read_rule(PathRule(line=number, pattern=PathPattern(value), allows=key == "allow"))
        elif _KEY_WITHOUT_COLON.match(key):
            self._note(number, "Crawlers may pass over this line, since no colon follows its key.", "Add the colon.")

    def _read_agent(self, value: str) -> None:
        if self._group is None or self._group_has_rules:
            self._group = set()
            self._group_has_rules = False
        token = _PRODUCT_TOKEN.match(value.lower())
        if token and token[0] in _SEARCH_ENGINES:
            self._group.add(token[0])

    def _read_rule(self, rule: PathRule) -> None:
        self._group_has_rules = True
        if not rule.pattern.written:
            return
        if self._group is None:
            self._note(rule.line, "This rule is in no group, so no crawler obeys it.", "Put `User-agent: *` above it.")
            return
        if not rule.pattern.written.startswith(("/", "*")):
            self._note(rule.line, "This rule matches no address.", "Give a path that starts with `/`.")
            return
        if not rule.allows and not self.first_disallow:
            self.first_disallow = rule
        for agent in self._group:
            self._rules_by_agent.setdefault(agent, []).append(rule)

    def _note(self, line: int, message: str, fix: str) -> None:
        self.flaws.append(RobotsFlaw(line=line, message=message, fix=fix))
