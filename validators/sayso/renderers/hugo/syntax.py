"""Hugo's Markdown: Goldmark with attributes, and the shortcodes that name pages and files."""

import re
import unicodedata
from bisect import bisect
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from sayso.markdown.dialect import Dialect
from sayso.markdown.page import Heading, Include, Link, LinkKind, Page
from sayso.renderers.hugo.shortcodes import TAG, Argument, arguments_of, pairs_in, stands_alone
from sayso.renderers.patterns import blanked

if TYPE_CHECKING:
    from sayso.markdown.scan import Scan
    from sayso.renderers.hugo.config import HugoConfig

ARGUMENT = "{argument}"  # the label of a link that is a shortcode's argument
ADDRESS_KEYS = ("link", "href", "url")  # the arguments that may be one
OUTPUT = "{{…}}"  # what stands for a shortcode in a heading's text

# Each character of a shortcode gives way to one of these, which Markdown takes for a letter.
_IN_A_REF = "\ue001"
_IN_ANOTHER = "\ue002"
_STAND_INS = re.compile(f"[{_IN_A_REF}{_IN_ANOTHER}]+")

_REFS = ("ref", "relref")
_PATH_KEYS = ("0", "file", "path", "page", "filename", "source")
# What these names mean in Hugo and the common themes.
_USUAL_INCLUDES = ("include", "readfile")
_USUALLY_NOT_MARKDOWN = ("highlight", "mermaid", "katex", "math", "chart", "plantuml", "goat")

_COMMENT = re.compile(r"(?<!`)<!--(?:(?!<!--|-->).)*+-->", re.DOTALL)
_MEDIA_FILE = re.compile(r"^[^*]*\.(?:png|jpe?g|gif|svg|webp|avif|mp4|webm|pdf)$", re.IGNORECASE)
_FRAGMENT = re.compile(r"/?#[^\s()<>\"'{}]+")
_ATTRIBUTES = re.compile(r"\{ *+(?:[#.]|[\w-]++=)[^{}\n]*+\}(?= *$)", re.MULTILINE)
_ID_ATTRIBUTE = re.compile(r"""[{\s,](?:#|id=["']?)(?P<id>[^\s"'{},]+)""")
_TERMS = re.compile(r"^(?P<terms>(?:[^\s:][^\n]*+\n){1,4})\n?: ", re.MULTILINE)
_DISPLAYED_FORMULA = re.compile(r"^\\\[\n(?:[^\n]++\n){1,40}?\\\]$", re.MULTILINE)
_CODE_OR_DASHES = re.compile(r"`[^`]*+`|-{2,}")


@dataclass(frozen=True, kw_only=True)
class HugoDialect(Dialect):
    """Markdown as one Hugo site reads it."""

    id_type: str = "github"
    terms_have_ids: bool = False
    keeps_html: bool = False
    joins_dashes: bool = True  # `--` becomes a dash, which no anchor keeps
    includes: tuple[str, ...] = ()  # this and the next are names of shortcodes
    not_markdown: tuple[str, ...] = ()
    addresses: tuple[tuple[str, str], ...] = ()  # each shortcode with an argument that its template links to

    def prepare(self, text: str) -> str:
        if self.math:
            text = blanked(_DISPLAYED_FORMULA, text)
        if "{{" not in text:
            return text
        return super().prepare(TAG.sub(_stand_in, self._without_other_languages(text)))

    def refine(self, page: Page, scan: "Scan") -> tuple[Page, list[Heading]]:
        lines = scan.original.split("\n")
        links = [_restored(link, lines) for link in page.links if not link.target.startswith(_IN_A_REF)]
        includes: list[Include] = []
        comment_bounds = [bound for match, _ in scan.in_prose(_COMMENT) for bound in match.span()]
        for tag, line in scan.matches(TAG):
            if bisect(comment_bounds, tag.start()) % 2:
                links += _in_comment(self._links_in(tag, line))
            else:
                links += self._links_in(tag, line)
            if tag["name"] in self.includes:
                includes += _includes_in(tag, line, scan)
        links.sort(key=lambda link: (link.line, link.column))
        headings = [self._heading(heading, lines[heading.line - 1]) for heading in scan.headings]
        return page._replace(links=links, includes=includes, ids=list(self._ids(scan, headings))), headings

    def slug(self, text: str) -> str:
        text = text.strip().lower()
        if self.id_type == "blackfriday":
            return "-".join(re.findall(r"[^\W_]+", text))
        if self.id_type == "github-ascii":
            text = unicodedata.normalize("NFD", text).encode("ascii", "ignore").decode()
        kept = [character for character in text if character.isalpha() or character.isdecimal() or character in "_- "]
        return "".join(kept).replace(" ", "-") or "heading"

    def slugs(self, headings: Sequence[Heading]) -> list[str]:
        return super().slugs([heading._replace(text=heading.sluggable or heading.text) for heading in headings])

    def _without_other_languages(self, text: str) -> str:
        """Blank what stands between the tags of shortcodes that take code, or that hide their content."""
        spans = []
        for opening, closing in pairs_in(text):
            name = opening["name"]
            holds_markdown = text.find("{{%", opening.end(), closing.start()) != -1
            is_code = opening["notation"] == "<" and name in self.not_markdown and not holds_markdown
            if is_code or name == "comment" or name.endswith(".inline"):
                spans.append((opening.end(), closing.start()))
        parts = []
        done = 0
        for start, end in sorted(spans):
            if start >= done:
                parts += [text[done:start], re.sub(".", " ", text[start:end])]
                done = end
        return "".join(parts) + text[done:]

    def _heading(self, heading: Heading, line: str) -> Heading:
        text = _STAND_INS.sub(OUTPUT, heading.text)
        attributes = _ATTRIBUTES.search(text)
        if attributes and line.rstrip(" \t#").endswith("}"):
            text = text[: attributes.start()].rstrip()
            heading = heading._replace(explicit_id=next(_ids_in(attributes[0]), ""))
        if self.joins_dashes and "--" in text:
            heading = heading._replace(sluggable=_with_dashes_joined(text, line))
        return heading._replace(text=text)

    def _ids(self, scan: "Scan", headings: list[Heading]) -> Iterator[str]:
        if self.keeps_html or "{{" in scan.original:  # a shortcode may pass HTML on
            yield from scan.ids
        for number in range(1, len(scan.footnotes) + 1):
            yield from (f"fn:{number}", f"fnref:{number}")
        heading_lines = {heading.line for heading in scan.headings}
        for match, line in scan.matches(_ATTRIBUTES):
            if line not in heading_lines and (not scan.in_code(line) or not scan.in_code(line - 1)):
                yield from _ids_in(match[0])
        if self.terms_have_ids:  # terms and headings count their repeats together
            yield from self.slugs(sorted([*headings, *_terms(scan)], key=lambda heading: heading.line))

    def _links_in(self, tag: re.Match[str], line: int) -> Iterator[Link]:
        arguments = arguments_of(tag)
        if tag["name"] in _REFS:
            yield from _refs_in(tag, line, arguments)
            return
        for key, argument in arguments.items():
            if argument.value.startswith("//") or re.search(r"[:{\n]", argument.value):
                continue
            if argument.value and (tag["name"], key) in self.addresses:
                yield _link_at(tag, line, argument, "link")._replace(label=ARGUMENT)
            elif key in ("src", "image", "img") and _MEDIA_FILE.search(argument.value):
                yield _link_at(tag, line, argument, "image")._replace(label=ARGUMENT)
            elif key in ADDRESS_KEYS and _is_address(tag["name"], argument.value):
                yield _link_at(tag, line, argument, "link")._replace(label=ARGUMENT)


def dialect_for(config: "HugoConfig") -> HugoDialect:
    goldmark = config.options.table("markup.goldmark")
    own = config.templates.shortcodes
    includes = [*_USUAL_INCLUDES, *(name for name in own if own[name].includes)]
    typographer_is_off = goldmark.get("extensions.typographer") is False
    return HugoDialect(
        math=goldmark.flag("extensions.passthrough.enable"),
        id_type=goldmark.text("parser.autoIDType") or goldmark.text("parser.autoHeadingIDType", "github"),
        terms_have_ids=goldmark.flag("parser.autoDefinitionTermID"),
        # A theme's `markup` counts only where the site asks for it with `_merge`.
        keeps_html=goldmark.flag("renderer.unsafe") or "_merge" in repr(config.options),
        joins_dashes=not typographer_is_off and not goldmark.flag("extensions.typographer.disable"),
        includes=tuple(includes),
        not_markdown=(*_USUALLY_NOT_MARKDOWN, *(name for name in own if own[name].hides_markdown)),
        addresses=tuple((name, key) for name in own for key in own[name].addresses),
    )


def _stand_in(tag: re.Match[str]) -> str:
    filler = _IN_ANOTHER
    if tag["name"] in _REFS:
        filler = _IN_A_REF
    elif stands_alone(tag):
        filler = " "
    return re.sub(".", filler, tag[0])


def _restored(link: Link, lines: list[str]) -> Link:
    """Return a link with the shortcodes in its target as they are written."""
    if not _STAND_INS.search(link.target):
        return link
    start = link.target_column - 1
    written = lines[link.target_line - 1][start : start + len(link.written)]
    return link._replace(target=written or OUTPUT, written=written)


def _refs_in(tag: re.Match[str], line: int, arguments: dict[str, Argument]) -> Iterator[Link]:
    """Yield the page that a `ref` names. A fragment after the tag becomes a part of the target, with the tag's end."""
    path = arguments.get("path") or arguments.get("0")
    if path is None or not path.value or "\n" in path.value:
        return
    fragment = _FRAGMENT.match(tag.string, tag.end())
    if fragment and "#" not in path.value and "\n" not in tag[0]:
        path = path._replace(value=tag.string[path.start : fragment.end()])
    link = _link_at(tag, line, path, "source")
    if "lang" in arguments:
        link = link._replace(label=arguments["lang"].value.lower())
    yield link


def _is_address(shortcode: str, value: str) -> bool:
    return value.startswith(("/", "./", "../", "#")) or (bool(value) and shortcode.endswith(("card", "button")))


def _in_comment(links: Iterator[Link]) -> Iterator[Link]:
    """Nobody follows a link in a comment, but a `ref` there fails the build if its page is missing."""
    for link in links:
        path = re.split('["`#]| [>%]}}', link.target)[0]
        if link.kind == "source" and path:
            yield link._replace(target=path, written=path)


def _includes_in(tag: re.Match[str], line: int, scan: "Scan") -> Iterator[Include]:
    arguments = arguments_of(tag)
    paths = [arguments[key] for key in _PATH_KEYS if key in arguments]
    if not paths or "://" in paths[0].value:
        return
    link = _link_at(tag, line, paths[0], "include")
    is_code = "code" in arguments or not re.search(r"\.(?:md|markdown|html)$|(?:^|/)[^.]*$", link.target)
    in_code = is_code or scan.in_code(line)
    yield Include(target=link.target, line=link.line, column=link.column, form=tag["name"], in_code=in_code)


def _link_at(tag: re.Match[str], line: int, argument: Argument, kind: LinkKind) -> Link:
    line += tag.string.count("\n", tag.start(), argument.start)
    column = argument.start - tag.string.rfind("\n", 0, argument.start)
    return Link.at(kind, argument.value, line=line, column=column)


def _terms(scan: "Scan") -> Iterator[Heading]:
    for match, line in scan.in_prose(_TERMS):
        yield from (Heading(level=0, line=line, text=term) for term in match["terms"].splitlines())


def _ids_in(attributes: str) -> Iterator[str]:
    return (match["id"] for match in _ID_ATTRIBUTE.finditer(attributes))


def _with_dashes_joined(text: str, line: str) -> str:
    """Return a heading's text with a dash for each `--` and `---` that its line has outside code."""
    are_in_code = []
    for match in _CODE_OR_DASHES.finditer(line):
        are_in_code += [match[0].startswith("`")] * len(re.findall("-{2,}", match[0]))
    remaining = iter(are_in_code)

    def join(run: re.Match[str]) -> str:
        if next(remaining, True):
            return run[0]
        return re.sub("---?", "\N{EN DASH}", run[0])

    return re.sub("-{2,}", join, text)
