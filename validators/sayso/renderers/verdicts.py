"""The records that say where a link leads, and whether it holds."""

from enum import StrEnum, auto
from typing import NamedTuple
from urllib.parse import unquote

from sayso.markdown.page import Link


class LinkProblem(StrEnum):
    """Why a link is broken."""

    MISSING = auto()
    IGNORED = auto()
    DANGLING = auto()
    OUTSIDE = auto()
    UNPUBLISHED = auto()
    NO_ANCHOR = auto()
    NO_LINE = auto()
    UNDEFINED = auto()
    BAD_INCLUDE = auto()


class UncheckedReason(StrEnum):
    """Why a link cannot be judged."""

    EXTERNAL = "external-url"
    TEMPLATE = "template-expression"
    ROUTE = "generator-route"
    GENERATED_PAGE = "generated-page"
    GENERATED_ANCHOR = "generated-anchor"
    FOREIGN = "foreign-prefix"
    BEYOND = "outside-repository"
    NOT_CHECKED_OUT = "not-checked-out"
    OPAQUE = "anchor-in-other-format"
    UNREADABLE = "unreadable-target"


class LinkStyle(StrEnum):
    """How a reference names its target."""

    RELATIVE = auto()  # a path from the page's folder
    FROM_FILE = auto()  # a path from the folder of the included file that holds the link
    ROOTED = auto()  # a path from the top of the repository or site
    ROUTE = auto()  # the target's URL on the built site
    NAME = auto()  # a name that is looked up anywhere


class LinkVerdict(NamedTuple):
    """Where a link leads. The link is sound unless it has a `problem` or is `unchecked`."""

    target: str | None = None  # the path reached or sought
    problem: LinkProblem | None = None
    unchecked: UncheckedReason | None = None
    style: LinkStyle = LinkStyle.RELATIVE
    # For a missing route, the route. For a link that is unpublished or a bad include, what is true of its target.
    # For an unchecked link, a sentence that names the setting which would settle it.
    detail: str = ""

    @property
    def sound(self) -> bool:
        return self.problem is None and self.unchecked is None


class NavigationEntry(NamedTuple):
    """A link in a site's configuration, and the file that holds it."""

    file: str
    link: Link


class Unspellable(Exception):
    """A kind of reference, such as "An include", would read a part of a new name as syntax."""


class Reference(NamedTuple):
    """A link with its verdict. It is written in `file`, which is `page` itself or a snippet that `page` includes."""

    page: str
    file: str
    link: Link
    verdict: LinkVerdict

    def where_written(self) -> "Reference":
        """Return the reference with the page at which its path starts, which may be the included file itself."""
        if self.verdict.style is not LinkStyle.FROM_FILE:
            return self
        return self._replace(page=self.file, verdict=self.verdict._replace(style=LinkStyle.RELATIVE))


class LinkAddress(NamedTuple):
    """A target's three parts, with their `?` and `#`, so that joining them gives the target again."""

    path: str
    query: str
    fragment: str

    @classmethod
    def of(cls, target: str) -> "LinkAddress":
        rest, hash_sign, fragment = target.partition("#")
        path, question_mark, query = rest.partition("?")
        # This runs for every link, and the record's own constructor would double its cost.
        return tuple.__new__(cls, (path, question_mark + query, hash_sign + fragment))

    @property
    def anchor(self) -> str:
        """The decoded name that the fragment points at."""
        # What follows `:~:` is text for the browser to find.
        name, _, _ = self.fragment.removeprefix("#").partition(":~:")
        return unquote(name)

    def __str__(self) -> str:
        return "".join(self)
