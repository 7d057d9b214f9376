"""A review as one HTML page, which loads nothing and runs nothing."""

from collections.abc import Iterator
from html import escape
from pathlib import Path

from sayso.base.wording import counted
from sayso.gate.review.build import Review, Shown, visible

_POLICY = "default-src 'none'; style-src 'unsafe-inline'"
_LINES = {"+": "ins", "-": "del"}


def render(review: Review) -> str:
    risk, style = review.risk, Path(__file__).with_name("page.css").read_text(encoding="utf-8")
    parts = [
        '<!doctype html>\n<html lang="en">\n<head>\n<meta charset="utf-8">',
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>Review: {_text(review.headline)}</title>\n<style>\n{style}</style>\n</head>\n<body>\n<main>",
        f'<h1>Verdict: <span class="{risk.verdict}">{risk.verdict}</span></h1>',
        f"<p>Score {risk.score:g}. {_text(risk.why.capitalize())}.<br>{_text(review.headline)}.</p>",
        *(f'<p class="caution">{_text(caution)}</p>' for caution in review.cautions),
    ]
    for title, (heading, *rows), otherwise in review.tables():
        parts += [f"<h2>{title}</h2>", _table(heading, rows) if rows else f"<p>{otherwise}</p>"]
    parts.append("<h2>Files, in the order to read them</h2>")
    links = (
        f'<li><a href="#file-{number}">{_text(file.risk.path)}</a></li>' for number, file in enumerate(review.files)
    )
    parts.append(f'<nav aria-label="Files"><ol>{"".join(links)}</ol></nav>')
    parts += (part for number, file in enumerate(review.files) for part in _file(number, file))
    return "\n".join([*parts, "</main>\n</body>\n</html>\n"])


def _table(heading: tuple[str, ...], rows: list[tuple[str, ...]]) -> str:
    body = "".join(f"<tr>{''.join(map(_cell, row))}</tr>" for row in rows)
    return (
        f"<table><thead><tr>{''.join(f'<th>{name}</th>' for name in heading)}</tr></thead><tbody>{body}</tbody></table>"
    )


def _cell(text: str) -> str:
    tones = {"passed": "proceed", "approved": "proceed", "failed": "block", "rejected": "block"}
    tones |= dict.fromkeys(("stale", "missing", "forces review"), "review")
    return f'<td class="{tones[text]}">{text}</td>' if text in tones else f"<td>{_text(text)}</td>"


def _file(number: int, file: Shown) -> Iterator[str]:
    risk = file.risk
    facts = f"score {risk.score:g} · +{risk.added:,} -{risk.removed:,} · {', '.join(file.remarks)}"
    yield f'<details id="file-{number}" open>'
    yield f"<summary><b>{_text(risk.path)}</b> <small>{_text(facts)}</small></summary><ul>"
    for signal in sorted(risk.signals, key=lambda signal: not signal.forces_review):
        label = '<span class="review">forces review</span>' if signal.forces_review else f"{signal.points:g}"
        yield f"<li>{signal.name}, {label}: {_text(signal.why)}</li>"
    yield "</ul>"
    if file.agent_confidence is not None:
        yield f'<p class="hearsay">The agent\'s own word: {file.agent_confidence:.0%} confident.</p>'
    if file.diff:
        tags = (_LINES.get(line[:1], "i" if line.startswith(("@", "\\")) else "span") for line in file.diff)
        yield (
            "<pre>"
            + "".join(f"<{tag}>{escape(line)}\n</{tag}>" for tag, line in zip(tags, file.diff, strict=True))
            + "</pre>"
        )
    yield f'<p class="caution">{counted(file.lines_cut, "line")} cut.</p></details>' if file.lines_cut else "</details>"


def _text(text: str) -> str:
    return escape(visible(text))
