"""Finding paths in someone's home folder."""

import re
from collections.abc import Collection, Iterator

from sayso.leaks.hits import HOME_PATH, Hit, text_before

_SLASH = r"(?:\\?/|%2[Ff])"  # JSON and URLs escape it
_USER = r"(?P<user>[\w.-]+)"
_BACKSLASH = r"\\{1,4}"  # each round of escaping doubles it


def _unix_home(folder: str) -> re.Pattern[str]:
    """Return a pattern that opens with fixed text, for speed, and then looks back for the slash before it."""
    return re.compile(rf"{folder}(?:(?<=/{folder})|(?<=%2[Ff]{folder})){_SLASH}{_USER}")


_HOME_FOLDERS = (
    _unix_home("home"),
    _unix_home("Users"),
    _unix_home("root"),
    re.compile(rf":{_BACKSLASH}[Uu]sers{_BACKSLASH}{_USER}"),
)
_PLACEHOLDER_USERS = {"user", "username", "you", "me", "name", "yourname", "your-name", "example", "foo", "someone"}
_SYSTEM_USERS = {"runner", "shared", "public", "default", "node", "app", "ubuntu", "linuxbrew", "jovyan", "web_user"}
_IMPERSONAL_USERS = _PLACEHOLDER_USERS | _SYSTEM_USERS | {"..."}

_HOME_LIKE_SECTION = re.compile(r"(?<![^/])(?:home|Users|root)/[\w.-]+")
_END_OF_FOLDER_NAME = re.compile(r"[\w.~)}]\\?$")
# What may stand before an absolute path, although it ends as a folder's name does.
_BEFORE_ABSOLUTE_PATH = re.compile(
    r"""
    (?:
        \\[nrt] | %[\dA-Fa-f]{2}     # an escape
      | /mnt/\w | (?<![\w.-])/var    # a place where home folders are mounted
      | (?<![\w-])-[A-Za-z]          # an option, as in -I/home/kim
      | \.\./\.\.                    # a climb to the root
    )$
    """,
    re.VERBOSE,
)
_LINK_OPENINGS = ('href="', "href='", "](")
_DEEP_FILE = re.compile(r"(?:/[\w.-]+){2,}\.\w")
_CONTEXT_BEFORE = 8
_CONTEXT_AFTER = 200


class HomeFinder:
    """Finds home folders. If the published `files` include `home/news.html`, then `/home/news` is not one."""

    def __init__(self, files: Collection[str]) -> None:
        self._own_sections = {
            section.removesuffix(".html") for path in files for section in _HOME_LIKE_SECTION.findall(path)
        }

    def candidates(self, text: str) -> Iterator[re.Match[str]]:
        """Yield all that may be a person's home folder, whatever surrounds it. The group `user` holds the name."""
        for pattern in _HOME_FOLDERS:
            for match in pattern.finditer(text):
                is_own_section = match[0].removesuffix(".html") in self._own_sections
                if not is_own_section and match["user"].lower() not in _IMPERSONAL_USERS:
                    yield match

    def find(self, text: str) -> Iterator[Hit]:
        """Yield the candidates that start an absolute path on some machine."""
        for match in self.candidates(text):
            start = match.start()
            is_windows_path = match[0].startswith(":")
            if not is_windows_path:
                slash = "/" if text[start - 1] == "/" else "%2F"
                start -= len(slash)
                before = text_before(text, start, _CONTEXT_BEFORE)
                if _continues_a_path(before) or _is_link_to_a_section(text, match, before):
                    continue
            yield Hit(kind=HOME_PATH, description="a path in someone's home folder", start=start, end=match.end())


def _continues_a_path(before: str) -> bool:
    return bool(_END_OF_FOLDER_NAME.search(before)) and not _BEFORE_ABSOLUTE_PATH.search(before)


def _is_link_to_a_section(text: str, match: re.Match[str], before: str) -> bool:
    if not match[0].startswith(("home", "root")) or not before.endswith(_LINK_OPENINGS):
        return False
    # A site may have a section of that name, but hardly a file deep in one that it lacks.
    return not _DEEP_FILE.match(text, match.end(), match.end() + _CONTEXT_AFTER)
