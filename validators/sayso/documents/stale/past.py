"""Which documents and sections speak of the past, or of a project other than this one."""

import re
from functools import lru_cache

from sayso.base.paths import stem
from sayso.documents.knowledge.document import Document
from sayso.documents.knowledge.vocabulary import Role
from sayso.markdown.page import Page

_PAST_NAME = re.compile(
    r"""
      (?:^|[._ -]) (?: change-?_?logs? | release[_ -]?notes? | relnotes | what'?s[_ -]?new | breaking[_ -]changes
                     | migrating | migrate | upgrading | upgrade | deprecations | post-?mortems? | retrospective
                   ) (?:$|[._ -])
    | (?:^|[._ -]) migration (?: $ | [._ -] (?:guides?|notes|from|to|plan|summary|v?\d) )
    | \w [_ -] (?: plan | audit | findings | investigation | summary | report ) $
    | ^ (?: pr | issue ) [_-]? \d+ | ^ investigation [_-]
    | ^ (?: changes | history | news | releases ) (?: $ | [._-] (?:v?\d|[a-z]{2}$|old|archive) )
    | ^ (?:release[_-])? v? \d+ \. (?:\d+|x) (?: \.(?:\d+|x) )? (?:$|-(?:alpha|beta|rc))
    | (?:^|\D) (?:19|20)\d\d -? [01]\d -? [0-3]\d (?:\D|$)
    """,
    re.IGNORECASE | re.VERBOSE,
)
_PAST_FOLDER = re.compile(
    r"""
    (?:^|/) [._]?
    (?: change-?logs?(?:[._-]\w+)? | changes | changesets? | release[_-]?notes | releases | news(?:fragments)?
      | blogs? | posts | announcements | archived? | archives | history | post-?mortems? | incidents | meetings?
      | migration(?:[_-]guides?)? | migrating | upgrad(?:e|es|ing)(?:[_-]guides?)? | versioned_docs | version-\d[^/]*
      | (?<=docs/) v\d[\d.x]* | v\d[\d.x]* [_-] (?:notes|docs)
      | completed | deprecated | (?:19|20)\d\d(?:-\d\d[^/]*)?
    ) /
    """,
    re.IGNORECASE | re.VERBOSE,
)
# A record says what was decided or planned at one time. It is not kept up to date unless it is canonical.
_RECORD_FOLDER = re.compile(
    r"(?:^|/)\.?(?:adrs?|decisions|decision-records|rfcs?|proposals?|[a-z]eps|plans|exec-plans)/"
    r"|(?:^|/)(?:specs/\d{3}-|(?:adr|rfc)[_-]?\d)",
    re.IGNORECASE,
)
_FOREIGN_FOLDER = re.compile(
    r"(?:^|/)(?:_?vendor(?:ed)?|third[_-]?party|testdata|__fixtures__|__snapshots__)/"
    r"|(?:^|/)(?:tests?|__tests__|e2e)/(?:.*/)?(?:fixtures?|format|snapshots|cases|data)/"
)
# An instruction may be about plans or upgrades, and is still meant for today.
_INSTRUCTIONS = re.compile(
    r"(?:^|/)(?:(?:AGENTS|CLAUDE|GEMINI|SKILL)\.md$|\.\w+/(?:commands|rules|agents|prompts|instructions|skills)/)"
)
_PAST_HEADING = re.compile(
    r"""
      \b (?: change\s?log | release\ notes | what'?s\ new | breaking\ changes? | (?:version|revision)\ history
           | migrat(?:e|ing|ion)\ (?:from|to|guide|notes) | upgrad(?:e|ing)\ (?:from|to|guide|notes)
           | changes\ (?:in|from|since|to) | recent\ changes | (?:removed|renamed)\ in ) \b
    | ^ \W* (?: history | removed | renamed | migration | migrating | upgrading | deprecations? ) \W* $
    | ^ \W* (?:version\ |release\ |v)? \d+\.\d+\.\d+ \b (?!\.?\ [a-z])
    | ^ \W* (?:removed|deleted) \b
    | ^ \W* (?:version\ |v) \d+\.\d+
    | \b (?:19|20)\d\d-\d\d-\d\d \b
    """,
    re.IGNORECASE | re.VERBOSE,
)
_FOR_CONTRIBUTORS = re.compile(
    r"agents|claude|gemini|copilot|cursor|contribut|develop|hacking|architecture|internals|maintain|releas|testing"
    r"|(?:^|/)(?:\.github|dev)/",
    re.IGNORECASE,
)
_DATED_OR_CLOSED = re.compile(
    r"""
    ^ [>*_ -]* (?: (?:\w+\ )? (?<!update\ ) date | created | written ) [*_]* : .{0,24} \b20\d\d
    | ^ [>*_ -]* status [*_]* : \W* (?: completed? | done | resolved | superseded | obsolete | archived | historical )
    | \b this\ (?:is\ a\ (?:plan|proposal) | (?:document|doc)\ proposes) \b
    | \b describes \b .{0,100} \b as\ of\ (?:the\ )? (?:20\d\d|v?\d+\.\d)
    | \b this\ (?:document|page|doc|file|plan|proposal|design)\ (?:is|has\ been)\ (?:now\ |kept\ for\ |an?\ )? \W*
      (?: historical | archived | superseded | obsolete )
    """,
    re.IGNORECASE | re.MULTILINE | re.VERBOSE,
)
_OPENING_LENGTH = 600  # characters
_DATE_KEYS = ("date", "pubdate", "publishdate", "published_at")
_POST_KEYS = ("author", "authors", "categories", "tags")


def is_past_or_foreign(path: str) -> bool:
    """Return whether a document's path shows that it tells of the past, or belongs to another project."""
    if _FOREIGN_FOLDER.search(path):
        return True
    if _INSTRUCTIONS.search(path):
        return False
    return bool(_PAST_NAME.search(stem(path)) or _PAST_FOLDER.search(path))


def is_record(path: str, page: Page, text: str) -> bool:
    """Return whether a document's role, front matter, first lines or folder makes it a record of one moment."""
    document = Document.as_declared(path, page)
    if document.declared_role is Role.HISTORICAL or document.text("kind").lower() == "report":
        return True
    if document.declared_role:
        return False
    if any(key in document.values for key in _DATE_KEYS) and any(key in document.values for key in _POST_KEYS):
        return True
    if stem(path).lower() == "readme" or _INSTRUCTIONS.search(path):
        return False
    if _RECORD_FOLDER.search(path):
        return True
    *_, body = text.split("\n", page.body_line - 1)
    return bool(_DATED_OR_CLOSED.search(body[:_OPENING_LENGTH]))


@lru_cache(maxsize=64)
def is_past_heading(text: str) -> bool:
    """Return whether a heading opens a section about earlier versions."""
    return bool(_PAST_HEADING.search(text))


def is_for_contributors(path: str) -> bool:
    """Return whether a document is about working on this repository, and not about its readers' own projects."""
    return bool(_FOR_CONTRIBUTORS.search(path))
