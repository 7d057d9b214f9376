"""What a site's templates do to links and anchors, as far as their text shows it. None of them is run."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from sayso.base.paths import is_markdown
from sayso.filetree import FileTree
from sayso.renderers.hugo.mounts import Modules, files_of
from sayso.renderers.patterns import blanked

_COMMENT = re.compile(r"\{\{-? ?/\*.*?(?:\*/ ?-?\}\}|\Z)", re.DOTALL)
_PARTIAL_CALL = re.compile(r'\bpartial(?:Cached|s\.Include|s\.IncludeCached)?\s++"(?P<name>[^"\n]++)"')
_SHORTCODE_PATH = re.compile(r"(?:^|/)_?shortcodes/(?P<name>[^.]+)")
_PARTIAL_PATH = re.compile(r"_?partials/(?P<name>[^.]+)")
_HOOK_PATH = re.compile(r"_markup/render-(?P<name>link|image)(?:\.html)*$")

_FIXED_ID = re.compile(r"""\s(?:id|name)=["']?(?P<id>[\w:.-]++)(?!\{)""")
_COMPUTED_ID = re.compile(r"""\s(?:id|a name)=["']?[\w-]*+(?:\{\{|%[sv])|^#{1,6} [^\n{]*+\{\{|"#{2,6} """, re.MULTILINE)
_HANDS_ON = re.compile(r"\.Page\.(?:Scratch|Store)\.(?:Set|Add)")  # to another template, which may make ids of it
_FIXED_HEADING = re.compile(r"^#{1,6} (?P<text>[^\n{]++)(?:\{#(?P<id>[\w-]++)\})?", re.MULTILINE)
_READS_A_FILE = re.compile(r"[rR]eadFile|\.(?:Raw)?Content\b|\.RenderShortcodes")
_FIXED_READ = re.compile(r'[rR]eadFile "/?(?P<path>[^"\n]++)"')
_READS_DATA = re.compile(r"\.Data\b|\.(?:Regular)?Pages\b|getJSON|getCSV|GetRemote|[uU]nmarshal|[sS]ite\.Params")
_RENDERS_MARKDOWN = re.compile(r"markdownify|RenderString")
_SHOWS_CODE = re.compile(r"\b[hH]ighlight [$(.]|\| highlight|<pre\b|<code\b|```|Remarshal")
_TAKES_A_PATH = re.compile(r'\.Get (?:0|"(?:file|path|page|filename|source)")')
_BUILDS_A_PATH = re.compile(r"\bprintf?\b|path\.Join|\badd\b|\breplace|Match\b|\bdelimit\b")
_FOLDER = re.compile(r'"(?:[\w/-]{0,200}+%[sv])?/?(?P<folder>[\w-][\w/-]{0,200}+)(?:%[sv][\w.]*+)?"')
_ARGUMENT = r'\.Get "?(?P<key>[\w-]++)"?'
_NAMED_ARGUMENT = re.compile(rf"(?P<variable>\$\w++) ?:= ?{_ARGUMENT} ?-?\}}\}}")
_WHOLE_ADDRESS = re.compile(
    rf"""\shref=["']\{{\{{-? ?(?:{_ARGUMENT}|(?P<variable>\$\w++))(?: ?\| ?\w+URL)*+ ?-?\}}\}}["']"""
)
_BRANCH_ON_FRONT_MATTER = re.compile(
    r'if eq \$?(?:\.Page)?\.Params\.(?P<key>[\w.]++) "(?P<value>[^"\n]++)"'
    r"(?=(?P<branch>(?:(?!\{\{-? ?(?:else|end)\b).){0,2000}+))",
    re.DOTALL,
)
_LOOKS_UP = re.compile(r"GetPage|[rR]esources\.Get|\b(?:[rR]el)?[rR]ef\b|\.md\b|\.File\.Dir")
_ADDS_A_PREFIX = re.compile(r"(?i)\b(?:rel|abs)(?:Lang)?URL\b|BaseURL|LanguagePrefix")
_COMPARISON = re.compile(r'\b(?P<test>eq|hasPrefix|HasPrefix) [$.][\w.]++ "(?P<text>[^"\n]++)"')


class Shortcode(NamedTuple):
    """What a shortcode's template does."""

    includes: bool = False  # it shows the file that its argument names
    builds_path: bool = False  # that file's path is more than the argument
    folders: tuple[str, ...] = ()  # where that path may start
    hides_markdown: bool = False  # what stands between its tags is not Markdown
    adds_any_anchor: bool = False
    computes_ids: bool = False  # most likely from its arguments or the page's front matter
    headings: tuple[str, ...] = ()
    addresses: tuple[str, ...] = ()  # the keys of the arguments that become the whole target of a link


class Hook(NamedTuple):
    """What a render hook for links or images does."""

    looks_up: bool  # it takes a destination for the name of a page or resource
    adds_prefix: bool = False  # it may put the base path or the language before a destination
    keywords: tuple[str, ...] = ()  # globs for the destinations that it treats in a way of its own


@dataclass(frozen=True, kw_only=True)
class Templates:
    """The templates that are in the repository."""

    shortcodes: Mapping[str, Shortcode] = field(default_factory=dict)
    hooks: Mapping[str, Hook] = field(default_factory=dict)  # by "link" and "image"
    ids: tuple[str, ...] = ()  # that some template spells out
    layouts_with_anchors: tuple[str, ...] = ()  # those that make anchors from data, by path without the ending
    settings_with_anchors: tuple[tuple[str, str], ...] = ()  # keys and values of front matter that turn on such ids
    files_shown: tuple[tuple[str, str], ...] = ()  # each layout with a file that it reads into the page
    files: tuple[str, ...] = ()
    redirects: tuple[str, ...] = ()  # the files from which a `_redirects` is built


def read_templates(tree: FileTree, home: str, modules: Modules) -> Templates:
    """Return what the layouts of a site and of its themes do."""
    files: dict[str, str] = {}
    for mount in modules.mounts:
        if mount.component == "layouts":
            for file, path in files_of(tree, mount):
                files.setdefault(path, file)
    sources = {path: _COMMENT.sub("", tree.text_or_nothing(file)) for path, file in files.items()}
    texts = {path: _with_files_read(tree, home, source) for path, source in sources.items()}
    partials = _by_name(_PARTIAL_PATH, texts)
    ids = {match["id"] for text in texts.values() for match in _FIXED_ID.finditer(text)}
    layouts = [path for path in texts if not re.search("partials/|shortcodes/|_markup/", path)]
    return Templates(
        shortcodes={name: _shortcode(text, partials) for name, text in _by_name(_SHORTCODE_PATH, texts).items()},
        hooks={name: _hook(text, partials) for name, text in _by_name(_HOOK_PATH, texts).items()},
        ids=tuple(sorted(ids)),
        layouts_with_anchors=tuple(path.partition(".")[0] for path in layouts if _COMPUTED_ID.search(texts[path])),
        settings_with_anchors=tuple(_settings_with_anchors(texts.values(), partials)),
        files_shown=tuple(_files_shown(tree, home, layouts, sources)),
        files=tuple(files.values()),
        redirects=tuple(files[path] for path in layouts if "redir" in path.partition(".")[2]),
    )


def without_comments(text: str) -> str:
    """Return a template in which all else keeps its line and column."""
    return blanked(_COMMENT, text)


def _settings_with_anchors(texts: Iterable[str], partials: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    for text in texts:
        for match in _BRANCH_ON_FRONT_MATTER.finditer(text):
            if _COMPUTED_ID.search(_with_partials(match["branch"], partials)):
                yield match["key"], match["value"]


def _files_shown(
    tree: FileTree, home: str, layouts: list[str], sources: Mapping[str, str]
) -> Iterator[tuple[str, str]]:
    partials = _by_name(_PARTIAL_PATH, sources)
    for layout in layouts:
        for call in _FIXED_READ.finditer(_with_partials(sources[layout], partials)):
            file = tree.join(home, call["path"])
            if file and is_markdown(file) and tree.is_file(file):
                yield layout.partition(".")[0], file


def _with_files_read(tree: FileTree, home: str, source: str) -> str:
    """Return a template with the text of each file that it reads by a fixed path."""

    def text_read(call: re.Match[str]) -> str:
        text = tree.text_or_nothing(tree.join(home, call["path"]) or "")
        return f"\n{text}\n" if text else call[0]

    return _FIXED_READ.sub(text_read, source)


def _by_name(pattern: re.Pattern[str], texts: Mapping[str, str]) -> dict[str, str]:
    named: dict[str, str] = {}
    for path, text in texts.items():
        match = pattern.search(path)
        if match:
            named.setdefault(match["name"], text)
    return named


def _with_partials(text: str, partials: Mapping[str, str]) -> str:
    """Return a template's text together with that of each partial which it reaches."""
    texts = [text]
    seen = set()
    for caller in texts:
        for match in _PARTIAL_CALL.finditer(caller):
            name = match["name"].partition(".")[0]
            if name in partials and name not in seen:
                seen.add(name)
                texts.append(partials[name])
    return "\n".join(texts)


def _shortcode(own_text: str, partials: Mapping[str, str]) -> Shortcode:
    text = _with_partials(own_text, partials)
    is_wrapper = ".Inner" in own_text
    reads_an_asset = ".svg" in own_text or ("resources.Get" in own_text and not _RENDERS_MARKDOWN.search(text))
    reads_a_file = bool(_READS_A_FILE.search(own_text)) and not reads_an_asset
    includes = reads_a_file and not is_wrapper and bool(_TAKES_A_PATH.search(own_text))
    only_shows_code = bool(_SHOWS_CODE.search(own_text)) and not _RENDERS_MARKDOWN.search(text)
    lists_data = not is_wrapper and "range " in text and _READS_DATA.search(text) and _COMPUTED_ID.search(text)
    statements = "\n".join(line for line in own_text.split("\n") if "errorf" not in line and "warnf" not in line)
    return Shortcode(
        includes=includes,
        builds_path=bool(_BUILDS_A_PATH.search(statements) or _PARTIAL_CALL.search(statements)),
        folders=_folders_read(text),
        hides_markdown=is_wrapper and only_shows_code,
        adds_any_anchor=bool(lists_data) or (reads_a_file and not includes and not only_shows_code),
        computes_ids=bool(_COMPUTED_ID.search(text) or _HANDS_ON.search(own_text)),
        headings=_distinct(match["id"] or match["text"] for match in _FIXED_HEADING.finditer(text)),
        addresses=_addresses(own_text),
    )


def _addresses(text: str) -> tuple[str, ...]:
    keys = {match["variable"]: match["key"] for match in _NAMED_ARGUMENT.finditer(text)}
    keys = {variable: key for variable, key in keys.items() if f"{variable} = " not in text}  # not changed later
    found = (match["key"] or keys.get(match["variable"]) for match in _WHOLE_ADDRESS.finditer(text))
    return _distinct(filter(None, found))


def _folders_read(text: str) -> tuple[str, ...]:
    if not _READS_A_FILE.search(text):
        return ()
    return _distinct(match["folder"] for match in _FOLDER.finditer(text))


def _hook(own_text: str, partials: Mapping[str, str]) -> Hook:
    text = _with_partials(own_text, partials)
    keywords = []
    for match in _COMPARISON.finditer(own_text):
        if match["test"] == "eq":
            keywords.append(match["text"])
        elif match["text"].strip("./#"):
            keywords.append(f"{match['text']}*")
    return Hook(
        looks_up=bool(_LOOKS_UP.search(text)),
        adds_prefix=bool(_ADDS_A_PREFIX.search(text)),
        keywords=_distinct(keywords),
    )


def _distinct(texts: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(texts))
