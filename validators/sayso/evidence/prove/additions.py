"""The names that a fix brings, as far as its diff tells."""

import re
from pathlib import PurePosixPath

from sayso.evidence.prove.fix import Fix

# These bring in names that the diff does not spell out.
_WILDCARD = re.compile(r"(?:import|export) \*|\bextends\b|^class \w+\(|\.\.\.require|Object\.assign", re.MULTILINE)
_DEFINITIONS = (
    r"\b(?:def |class |interface |enum |type |function\*? |func (?:\([^()\n]{1,99}\) )?)([\w$]+)",
    r"\b(?:exports|self|prototype)\.([\w$]+)",
    r"^(?:const |let |var )?([\w$]+)(?:: [^=\n]{1,99})? =",
    r"(?<![\w$.])([\w$]+)\([^()\n]{0,300}\)(?:: [^{\n]{1,99}| throws [^{\n]{1,99}| )?\{",  # a method
    r"\b(?:public|protected|private|static) [^=;({\n]{1,99} ([\w$]+)(?: =|;)",  # a field in Java
    r"^\t([A-Z]\w*) +[\w*\[]",  # a field in Go
    r"^    (\w+): \w|^    ([A-Z_]+) = ",  # a field or a constant of a class in Python
    r"^from \S+ import (.+)",
)
_DEFINITION = re.compile("|".join(_DEFINITIONS), re.MULTILINE)
_PARAMETERS = re.compile(r"\bdef \w+\(([^)]{0,2000})")
_EXPORT = re.compile(r"\bexports\.([\w$]+) ?=|\bexport (?:async )?\w+ ([\w$]+)|\bexport(?:s =)? \{([^}]{0,2000})")


class Additions:
    """The words, definitions and files that only the side with the fix has."""

    def __init__(self, fix: Fix) -> None:
        old_text = "\n".join(file.old_text for file in fix.files)
        added_text = "\n".join(file.added_text for file in fix.files)
        present_text = "\n".join(file.now.decode(errors="replace") for file in fix.files)
        new_paths = [PurePosixPath(file.path) for file in fix.files if file.old.content is None]

        def new_names(pattern: re.Pattern[str]) -> set[str]:
            return _names_in(pattern, present_text) - _names_in(pattern, old_text)

        self._new_paths = new_paths
        self.suffixes = {PurePosixPath(file.path).suffix for file in fix.files}
        self.fixed_file_names = {PurePosixPath(file.path).name for file in fix.files}
        self.new_file_names = {path.name for path in new_paths}
        self.old_words = _words_in(old_text)
        self.added_words = _words_in(added_text) | set(re.findall(r"[\w-]+", " ".join(map(str, new_paths))))
        self.has_wildcard = bool(_WILDCARD.search(added_text))
        self.new_exports = new_names(_EXPORT)
        self.new_definitions = new_names(_DEFINITION) | self.new_exports | {path.stem for path in new_paths}
        self.new_parameters = new_names(_PARAMETERS)

    def is_new_file(self, word: str) -> bool:
        """Return whether a word is the path of a file that the fix adds, or the end of that path."""
        return any(f"/{path}".endswith("/" + word.removeprefix("./")) for path in self._new_paths)


def _words_in(text: str) -> set[str]:
    return set(re.findall(r"[\w$]+", text))


def _names_in(pattern: re.Pattern[str], text: str) -> set[str]:
    """Return the words in the groups of a pattern, wherever it matches."""
    return _words_in(" ".join(match[match.lastindex or 0] for match in pattern.finditer(text)))
