"""Render a review as one HTML page, which loads nothing and runs nothing."""

from collections.abc import Iterator
from html import escape
from pathlib import Path

from sayso.base.wording import counted
from sayso.gate.review.build import Review, ReviewedFile, ReviewTable, spell_out_invisible
from sayso.gate.risk.score import Signal

_CONTENT_SECURITY_POLICY = "default-src 'none'; style-src 'unsafe-inline'"
_TAG_BY_DIFF_SIGN = {"+": "ins", "-": "del", "@": "i", "\\": "i"}
_CLASS_BY_CELL_TEXT = {
    "passed": "proceed",
    "approved": "proceed",
    "failed": "block",
    "rejected": "block",
    "stale": "review",
    "missing": "review",
    "forces review": "review",
}


def render(review: Review) -> str:
    """Return the review as a complete HTML document."""
    lines = [
        "<!doctype html>",
        '<html lang="en">',
        *_head(review),
        "<body>",
        "<main>",
        *_summary(review),
        *_files(review.files),
        "</main>",
        "</body>",
        "</html>",
    ]
    return "\n".join(lines) + "\n"


def _head(review: Review) -> Iterator[str]:
    style = Path(__file__).with_name("page.css").read_text(encoding="utf-8")
    yield "<head>"
    yield '<meta charset="utf-8">'
    yield f'<meta http-equiv="Content-Security-Policy" content="{_CONTENT_SECURITY_POLICY}">'
    yield '<meta name="viewport" content="width=device-width, initial-scale=1">'
    yield f"<title>Review: {_as_html(review.headline)}</title>"
    yield f"<style>\n{style}</style>"
    yield "</head>"


def _summary(review: Review) -> Iterator[str]:
    risk = review.risk
    yield f'<h1>Verdict: <span class="{risk.verdict}">{risk.verdict}</span></h1>'
    yield f"<p>Score {risk.score:g}. {_as_html(risk.why.capitalize())}.<br>{_as_html(review.headline)}.</p>"
    for caution in review.cautions:
        yield f'<p class="caution">{_as_html(caution)}</p>'
    for table in review.tables():
        yield f"<h2>{table.title}</h2>"
        yield _table(table)


def _table(table: ReviewTable) -> str:
    heading, *rows = table.rows
    if not rows:
        return f"<p>{table.if_empty}</p>"
    head = "".join(f"<th>{name}</th>" for name in heading)
    body = "".join(_table_row(row) for row in rows)
    return f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"


def _table_row(row: tuple[str, ...]) -> str:
    cells = "".join(_cell(text) for text in row)
    return f"<tr>{cells}</tr>"


def _cell(text: str) -> str:
    if text in _CLASS_BY_CELL_TEXT:
        return f'<td class="{_CLASS_BY_CELL_TEXT[text]}">{text}</td>'
    return f"<td>{_as_html(text)}</td>"


def _files(files: list[ReviewedFile]) -> Iterator[str]:
    yield "<h2>Files, in the order to read them</h2>"
    links = [f'<li><a href="#file-{index}">{_as_html(file.risk.path)}</a></li>' for index, file in enumerate(files)]
    yield f'<nav aria-label="Files"><ol>{"".join(links)}</ol></nav>'
    for index, file in enumerate(files):
        yield from _file(index, file)


def _file(index: int, file: ReviewedFile) -> Iterator[str]:
    risk = file.risk
    facts = f"score {risk.score:g} · +{risk.added:,} -{risk.removed:,} · {', '.join(file.remarks)}"
    yield f'<details id="file-{index}" open>'
    yield f"<summary><b>{_as_html(risk.path)}</b> <small>{_as_html(facts)}</small></summary><ul>"
    for signal in sorted(risk.signals, key=lambda signal: not signal.forces_review):
        yield _signal_item(signal)
    yield "</ul>"
    if file.agent_confidence is not None:
        yield f'<p class="hearsay">The agent\'s own word: {file.agent_confidence:.0%} confident.</p>'
    if file.diff:
        diff = "".join(_diff_line(line) for line in file.diff)
        yield f"<pre>{diff}</pre>"
    if file.lines_cut:
        yield f'<p class="caution">{counted(file.lines_cut, "line")} cut.</p></details>'
    else:
        yield "</details>"


def _signal_item(signal: Signal) -> str:
    label = signal.points_label
    if signal.forces_review:
        label = f'<span class="review">{label}</span>'
    return f"<li>{signal.name}, {label}: {_as_html(signal.why)}</li>"


def _diff_line(line: str) -> str:
    tag = _TAG_BY_DIFF_SIGN.get(line[:1], "span")
    return f"<{tag}>{escape(line)}\n</{tag}>"


def _as_html(text: str) -> str:
    return escape(spell_out_invisible(text))
