"""Judges a reported link by the built site, without knowing the generator.

The built page is the one that shares most phrases with the source. On it, the link is found by its address and text.
"""

import posixpath
import re
from collections import Counter, defaultdict
from enum import StrEnum
from functools import cached_property
from urllib.parse import unquote

from tests.support.served import BuiltLink, Fate, ServedSite

PHRASE_WORDS = 4
# A built page that has less of the source's phrases than this is another page.
LEAST_SHARE = 0.3


class Judgement(StrEnum):
    REAL = "real"
    FALSE = "false"
    CANNOT_TELL = "cannot tell"


class BuiltJudge:
    def __init__(self, served: ServedSite) -> None:
        self._served = served
        self._pages_with: defaultdict[int, list[str]] = defaultdict(list)
        self._sizes = {}
        for name, page in served.pages.items():
            phrases = _phrases(" ".join(page.texts))
            self._sizes[name] = len(phrases)
            for phrase in phrases:
                self._pages_with[phrase].append(name)

    def judge(self, source: str, line: int, address: str) -> tuple[Judgement, str]:
        """Return the judgement on the link to `address` on that line of the text `source`, and its ground."""
        page = self._page_built_from(source)
        if page is None:
            return Judgement.CANNOT_TELL, "no built page has this text"
        written = "".join(source.split("\n")[line - 1 : line])
        links = _links_built_from(written, address, self._served.pages[page].links)
        if not links:
            return Judgement.CANNOT_TELL, f"{page} has no such link"
        fates = {link.address: self._served.follow(page, link.address) for link in links}
        ground = f"{page}: " + "; ".join(f"{built} ({fate})" for built, fate in list(fates.items())[:3])
        if all(fate.dead for fate in fates.values()):
            if any(self._may_lead_to_a_neighbour(page, built) for built in fates):
                return Judgement.CANNOT_TELL, f"{ground}, unless the site is served below the top: give --url"
            return Judgement.REAL, ground
        if all(fate is Fate.LIVE for fate in fates.values()):
            return Judgement.FALSE, ground
        return Judgement.CANNOT_TELL, ground

    def _may_lead_to_a_neighbour(self, page: str, address: str) -> bool:
        """Tell whether a link is dead only if the site is where it was taken to be."""
        if address.startswith("/"):
            return self._seems_built_for_another_path
        return posixpath.normpath(posixpath.join(posixpath.dirname(page), address)).startswith("../")

    @cached_property
    def _seems_built_for_another_path(self) -> bool:
        pages = self._served.pages
        rooted = {link.address: name for name in pages for link in pages[name].links if link.address.startswith("/")}
        fates = Counter(self._served.follow(name, address) for address, name in rooted.items())
        return fates[Fate.NO_FILE] > fates[Fate.LIVE]

    def _page_built_from(self, source: str) -> str | None:
        phrases = _phrases(re.sub(r"\]\([^)\n]*\)|<[^<>\n]*>|(?m:^\[[^\]\n]*\]:.*)", " ", source))
        shared = Counter(page for phrase in phrases for page in self._pages_with.get(phrase, ()))
        most = max(shared.values(), default=0)
        if not most or most < LEAST_SHARE * len(phrases):
            return None
        # A page that prints the whole site has as many, so the size counts too.
        close = [page for page, number in shared.items() if number >= 0.9 * most]
        return max(sorted(close), key=lambda page: shared[page] / self._sizes[page])


def _phrases(text: str) -> set[int]:
    words = re.findall(r"[^\W_]+", text.lower())
    return {hash(tuple(words[start : start + PHRASE_WORDS])) for start in range(len(words) - PHRASE_WORDS + 1)}


def _links_built_from(line: str, address: str, links: list[BuiltLink]) -> list[BuiltLink]:
    """Return the best matches. A like address alone is none: the page's menu may link to the same page correctly."""
    texts = {_letters(text) for text in re.findall(r"\[([^\[\]]*)\]", line) + re.findall(r">([^<>]+)<", line)}
    own_text = re.search(rf"\[([^\[\]]*)\]\([^()]*?{re.escape(address)}", line)
    if own_text:
        texts = {_letters(own_text[1])}
    same_address = [link for link in links if unquote(link.address) == unquote(address)]
    same_text = [link for link in links if _letters(link.text) in texts - {""}]
    # A definition's text is written elsewhere.
    is_definition = re.match(r"\s*\[[^\]]*\]:", line)
    alike = [link for link in (links if is_definition else same_text) if _gist(link.address) == _gist(address)]
    # A generator writes its menus in its own way, so an address that it kept is the author's.
    return same_address or alike or (same_text if own_text else [])


def _gist(address: str) -> tuple[str, str]:
    """Return what generators keep of an address: the letters of its last name, and those of its anchor."""
    path, _, fragment = unquote(address).partition("#")
    path = re.sub(r"(?i)(/(_?index|readme))?(\.(mdx?|html))?/?$", "", path, count=1)
    return _letters(posixpath.basename(path)), _letters(fragment)


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text.lower())
