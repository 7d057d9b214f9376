"""Find out whether a test asked for a new name, whose absence raised no error but failed an assertion."""

import re

from sayso.evidence.prove.additions import Additions

_JAVASCRIPT = (
    r"\btypeof\b|['\"] in |\bundefined\b|['\"]function['\"]|\bFunction\)|\bObject\.(?:keys|getOwn)|\bhasOwn|\bReflect\."
    r"|\b(?:toHaveProperty|toBeDefined|toBeTypeOf|respondTo|property)\("
)
# How code asks whether a name is there, by the suffix of the file that would have it.
_REFLECTIONS = {
    ".py": (
        r"\b(?:hasattr|getattr|dir|vars|find_spec|getmembers|assertHasAttr|fields)\(|\b__(?:all|dict|members)__\b"
        r"|\bexcept \(?(?:Import|ModuleNotFound|Attribute|Name)Error"
    ),
    ".go": r"\b(?:Method|Field)ByName\(|\.\(interface ?\{",
    ".java": r"\.get(?:Declared)?(?:Method|Field)s?\(|\bforName\(",
    ".sh": r"\b(?:type|command -v|declare -[fF]) ",
    **dict.fromkeys((".js", ".jsx", ".cjs", ".mjs", ".ts", ".tsx", ".cts", ".mts"), _JAVASCRIPT),
}
_QUOTED_NAME = re.compile(r"['\"]([\w$]+)['\"]")
# Any other word may be a variable of the test's own.
_FOREIGN_NAME = re.compile(r"(?:\.|\b(?:typeof|import|type) |\binterface ?\{ ?| -[vfF] )([\w$]+)")
_USED_NAME = re.compile(r"[.(]([\w$]+)")
_SIGNATURE = re.compile(r"\b(?:signature|getfullargspec)\(|\bco_varnames\b")
_FILE_TEST = re.compile(r"(?:\btest|\[) -[efdsx] |\b(?:exists|existsSync|isfile|is_file)\(")


def name_asked_for(additions: Additions, steps: list[str], report: str) -> str | None:
    """Return a name that the fix adds, and that one of the failing steps of a test only looks for."""
    reflections = [_REFLECTIONS[suffix] for suffix in additions.suffixes if suffix in _REFLECTIONS]
    for step in steps:
        names = additions.new_exports.intersection(_USED_NAME.findall(step))
        if any(re.search(reflection, step) for reflection in reflections):
            # A name that is the test's parameter is spelt out only in the report.
            mentioned = _QUOTED_NAME.findall(step + report) + _FOREIGN_NAME.findall(step)
            names |= additions.new_definitions.intersection(mentioned)
        if _SIGNATURE.search(step):
            names |= additions.new_parameters.intersection(_QUOTED_NAME.findall(step))
        if _FILE_TEST.search(step):
            names |= {word for word in re.findall(r"[\w./-]+", step) if additions.is_new_file(word)}
        if names:
            return min(names)
    return None
