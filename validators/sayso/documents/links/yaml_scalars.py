"""Links that are YAML values: entries of a site's navigation, and wikilinks among a page's properties."""

import json
import re
from collections import defaultdict
from typing import NamedTuple

from sayso.project.project import Project
from sayso.renderers.verdicts import Reference

# A path that is text without quotes, in a flow list too. Its extension keeps it from being a number or a flag.
_SAFE_WITHOUT_QUOTES = re.compile(r"[\w.](?:[\w./()'+-]| (?! ))*\.[A-Za-z]\w*(?:#[\w-]+)?")
# A folder's name, unless YAML would read it as a flag or as nothing.
_PLAIN_FOLDER = re.compile(r"(?!(?:y|n|yes|no|on|off|true|false|null)$)[A-Za-z][\w./-]*", re.IGNORECASE)
_QUOTED_WIKILINK = re.compile(r"""["']\[\[(?P<target>[^\[\]|]+)""")


class _Scalar(NamedTuple):
    """A value as it stands on one line, with its quotes."""

    line: int
    column: int
    written: str


def is_navigation_value(reference: Reference) -> bool:
    """Return whether the link is a whole value in a site's configuration, of which only the line is known."""
    return reference.link.kind == "nav" and reference.link.label.startswith("yaml")


def is_scalar(reference: Reference) -> bool:
    """Return whether the link's written target is a whole YAML value, as `Scalars` makes it."""
    return is_navigation_value(reference) or bool(_QUOTED_WIKILINK.match(reference.link.written))


def with_target(reference: Reference, target: str) -> str:
    """Return the YAML value of such a link with a new target. It keeps its quotes, and gets some if it needs them."""
    from sayso.markdown import inert_yaml

    link = reference.link
    value = target
    if link.kind == "wiki":
        value = str(inert_yaml.load(link.written).value).replace(f"[[{link.target}", f"[[{target}", 1)
    if link.written.startswith("'"):
        return "'" + value.replace("'", "''") + "'"
    is_safe = _SAFE_WITHOUT_QUOTES.fullmatch(value) or _PLAIN_FOLDER.fullmatch(value)
    if is_safe and not link.written.startswith('"'):
        return value
    return json.dumps(value, ensure_ascii=False)


class Scalars:
    """Finds where exactly such links are written. A page's facts only have the line of their key."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._by_file: dict[str, dict[str, list[_Scalar]]] = {}

    def occurrences(self, reference: Reference) -> list[Reference]:
        """Return the reference for each YAML value that it may stand for, or as it is if it is not in YAML."""
        link = reference.link
        is_property = link.kind == "wiki" and link.line < self._project.page(reference.file).body_line
        if not is_property and not is_navigation_value(reference):
            return [reference]
        if reference.file not in self._by_file:
            self._by_file[reference.file] = self._read(reference.file, is_page=is_property)
        scalars = self._by_file[reference.file].get(link.target, [])
        if not is_property:  # the same text under another key is something else
            own_line = min((scalar.line for scalar in scalars if scalar.line >= link.line), default=0)
            scalars = [scalar for scalar in scalars if scalar.line == own_line]
        placed_links = [
            link._replace(target_line=scalar.line, target_column=scalar.column, written=scalar.written)
            for scalar in scalars
        ]
        return [reference._replace(link=placed) for placed in placed_links]

    def _read(self, file: str, *, is_page: bool) -> dict[str, list[_Scalar]]:
        """Return the values in a page's front matter, or in a site's configuration, by the target that they name."""
        import yaml

        lines = self._project.text_or_nothing(file).split("\n")
        if is_page:
            lines = lines[: self._project.page(file).body_line - 1]
        try:
            tokens = list(yaml.scan("\n".join(lines)))
        except yaml.YAMLError:
            return {}

        scalars = defaultdict(list)
        is_key = False
        for token in tokens:
            if isinstance(token, (yaml.KeyToken, yaml.ValueToken)):
                is_key = isinstance(token, yaml.KeyToken)
            if not isinstance(token, yaml.ScalarToken):
                continue
            start = token.start_mark
            if is_key or start.line != token.end_mark.line:
                continue
            written = lines[start.line][start.column : token.end_mark.column]
            scalar = _Scalar(line=start.line + 1, column=start.column + 1, written=written)
            wikilink = _QUOTED_WIKILINK.match(f"'{token.value}")
            if is_page and wikilink:
                scalars[wikilink["target"]].append(scalar)
            elif not is_page:
                scalars[token.value].append(scalar)
        return scalars
