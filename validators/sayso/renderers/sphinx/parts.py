"""The options of an `include`, and the part of a file that they take."""

import re
from collections.abc import Mapping

CUTTING_OPTIONS = ("start-line", "end-line", "start-after", "end-before")
READING_OPTIONS = ("parser", "relative-docs", "relative-images")

_OPTION_NAME = re.compile(rf"(?:^| ):({'|'.join(CUTTING_OPTIONS + READING_OPTIONS)}): ")


def packed(options: Mapping[str, str], names: tuple[str, ...]) -> str:
    """Return some options on one line, in a form that a message can show."""
    return " ".join(f":{name}: {options[name]}" for name in names if name in options)


def unpacked(text: str) -> dict[str, str]:
    _, *pieces = _OPTION_NAME.split(text)
    return dict(zip(pieces[::2], pieces[1::2], strict=True))


def excerpt(text: str, part: str) -> str | None:
    """Return a text with all but a part blanked, or None if it lacks the words at which the part starts or ends."""
    from sayso.renderers.includes import only_lines  # reading a page needs this module, and no link site

    options = unpacked(part)
    numbers = range(1, text.removesuffix("\n").count("\n") + 2)
    text = only_lines(text, numbers[_number(options.get("start-line")) : _number(options.get("end-line"))])
    if options.get("start-after"):
        before, marker, rest = text.partition(options["start-after"])
        if not marker:
            return None
        skipped = before + marker
        # Spaces would make code of what is left of the line, and without a filler its columns would be wrong.
        filler = "." * len(skipped.rpartition("\n")[2]) if rest.partition("\n")[0].strip() else ""
        text = "\n" * skipped.count("\n") + filler + rest
    if options.get("end-before"):
        text, marker, _ = text.partition(options["end-before"])
        if not marker:
            return None
    return text


def _number(text: str | None) -> int | None:
    if text and re.fullmatch(r"-?[0-9]{1,9}", text):
        return int(text)
    return None
