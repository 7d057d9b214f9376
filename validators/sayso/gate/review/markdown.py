"""A review as a comment on a pull request. Text from the change stands only in code spans and fences."""

import re
from collections.abc import Iterator
from itertools import accumulate

from sayso.base.wording import counted, fence_for
from sayso.gate.review.build import Review, Room, Shown, visible

ROOM = Room(per_file=200, in_all=1000, per_line=300)

_LONGEST = 60_000  # GitHub refuses a comment of more than 65,536 characters
_FOR_NAMES = 15_000  # of those, kept for naming the files whose diffs no longer fit
_MOST_ROWS = 30


def render(review: Review, *, full: bool = False) -> str:
    risk = review.risk
    parts = [
        f"## Verdict: {risk.verdict}, with a score of {risk.score:g}",
        f"{risk.why.capitalize()}. {_code(review.headline)}",
    ]
    parts += (f"> {caution}" for caution in review.cautions)
    for title, (heading, *rows), otherwise in review.tables():
        shown = rows if full else rows[:_MOST_ROWS]
        lines = [
            " | ".join(heading),
            " | ".join("---" for _ in heading),
            *(" | ".join(map(_cell, row)) for row in shown),
        ]
        parts += [f"### {title}", "\n".join(f"| {line} |" for line in lines) if rows else otherwise]
        parts += [f"{counted(len(rows) - len(shown), 'row')} cut."] * (shown != rows)
    parts.append("### Files, in the order to read them")
    length = sum(map(len, parts))
    for number, file in enumerate(review.files):
        part = "\n\n".join(_file(file))
        if not full and length + len(part) > _LONGEST - _FOR_NAMES:
            part = "\n\n".join(_file(_fitted(file, (_LONGEST - _FOR_NAMES - length) // 2)))
        if not full and (length := length + len(part) + 2) > _LONGEST:
            parts.append(
                f"**{counted(len(review.files) - number, 'file')} cut, to fit a comment.** `--full` shows all."
            )
            break
        parts.append(part)
    return "\n\n".join(parts) + "\n"


def _fitted(file: Shown, room: int) -> Shown:
    kept = sum(length <= room for length in accumulate(len(line) + 1 for line in file.diff))
    return file._replace(diff=file.diff[:kept], lines_cut=file.lines_cut + len(file.diff) - kept)


def _file(file: Shown) -> Iterator[str]:
    yield f"#### {_code(file.risk.path)}"
    lines = [
        f"Score {file.risk.score:g}, +{file.risk.added:,} -{file.risk.removed:,}: {_code(', '.join(file.remarks))}"
    ]
    lines += (
        f"**Forces review** ({found.name}): {_code(found.why)}" for found in file.risk.signals if found.forces_review
    )
    if file.agent_confidence is not None:
        lines.append(f"*The agent's own word: {file.agent_confidence:.0%} confident.*")
    yield "\n".join(f"- {line}" for line in lines)
    if text := "\n".join(file.diff):
        yield f"{fence_for(text)}diff\n{text}\n{fence_for(text)}"
    if file.lines_cut:
        yield f"**{counted(file.lines_cut, 'line')} cut.**"


def _code(text: str) -> str:
    text = visible(text)
    return f"{fence_for(text, 1)} {text} {fence_for(text, 1)}" if "`" in text else f"`{text}`"


def _cell(text: str) -> str:
    return text if re.fullmatch(r"[a-z ]*|[\d.]+", text) else _code(text).replace("|", "\\|")
