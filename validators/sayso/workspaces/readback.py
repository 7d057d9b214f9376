"""Did it really go out? Ask the place that it was sent to."""

import hashlib
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from sayso.base.errors import CannotTell, UsageError
from sayso.git import remote
from sayso.git.command import without_credentials
from sayso.git.repository import Repository

_MOST_BYTES = 500_000_000
_EXCERPT = 160


class Readback(NamedTuple):
    holds: bool
    subject: str
    expected: str
    read: str
    excerpt: str | None = None
    record: str | None = None  # its id in the ledger


def of_ref(repository: Repository, name: str | None, expected: str | None, where: str, timeout: float) -> Readback:
    """Whether the remote's branch or tag is at the commit; by default, at that of its local namesake."""
    if not (name := name or repository.text("symbolic-ref", "--quiet", "HEAD", ok=(0, 1))):
        raise UsageError("usage", "HEAD is on no branch.", "Name the branch or tag to read.")
    where = remote.choose(repository, where)
    candidates = [name] if name.startswith("refs/") else [f"refs/heads/{name}", f"refs/tags/{name}"]
    refs = remote.ask(repository, where, *candidates, *(f"{ref}^{{}}" for ref in candidates), timeout=timeout).refs
    found = [ref for ref in candidates if ref in refs] or [ref for ref in candidates if repository.resolve(ref)][:1]
    if len(found) > 1:
        raise UsageError("usage", f"{where} has both a branch and a tag `{name}`.", f"Name {' or '.join(found)}.")
    ref = next(iter(found), candidates[0])
    if not expected and not repository.resolve(ref):
        raise UsageError("usage", f"There is no local {ref} to compare with.", "Name the commit with --expect.")
    commit = repository.commit(expected or ref)
    return Readback(refs.get(ref) == commit, f"{where} {ref}", commit, refs.get(ref, "no such ref"))


def of_url(url: str, texts: Sequence[str], file: Path | None, timeout: float) -> Readback:
    """Whether the URL serves these texts, or exactly that file."""
    if not texts and not file:
        raise UsageError(
            "usage", "An answer alone does not show what went out.", "Pass --contains TEXT or --file FILE."
        )
    digest = file and hashlib.sha256(file.read_bytes()).hexdigest()
    status, final, body, charset = _get(url, timeout)
    try:
        page = body.decode(charset, "replace")
    except LookupError:
        page = body.decode(errors="replace")
    served, absent = hashlib.sha256(body).hexdigest(), [text for text in texts if text not in page]
    expected = [*(f"contains {text!r}" for text in texts), *([f"sha256 {digest}"] if digest else [])]
    read = [f"HTTP {status}", *[f"from {_public(final)}"] * (final != url), f"{len(body):,} bytes", f"sha256 {served}"]
    start = max(page.find(texts[0]) - _EXCERPT // 4, 0) if texts else 0
    return Readback(
        200 <= status < 300 and not absent and digest in (None, served),
        _public(url),
        ", ".join(expected),
        ", ".join([*read, *(f"lacks {text!r}" for text in absent)]),
        " ".join(page[start : start + _EXCERPT].split()) if "\0" not in page[:1000] else None,
    )


def _public(url: str) -> str:
    """A query may hold a token."""
    return without_credentials(url).partition("?")[0]


def _get(url: str, timeout: float) -> tuple[int, str, bytes, str]:
    import time
    from http.client import HTTPException
    from urllib.error import HTTPError
    from urllib.parse import quote
    from urllib.request import Request, urlopen

    headers = {"User-Agent": "sayso", "Cache-Control": "no-cache"}
    deadline, body = time.monotonic() + timeout, bytearray()
    try:
        try:
            response = urlopen(Request(quote(url, safe="%/:?#[]@!$&'()*+,;="), headers=headers), timeout=timeout)
        except HTTPError as error:
            response = error
        with response:
            while chunk := response.read1(1 << 16):
                body += chunk
                if len(body) > _MOST_BYTES or time.monotonic() > deadline:
                    raise TimeoutError("the answer did not end")
            return response.status, response.url, bytes(body), response.headers.get_content_charset() or "utf-8"
    except (OSError, HTTPException, ValueError) as error:
        message = f"{_public(url)} did not answer: {getattr(error, 'reason', type(error).__name__)}."
        raise CannotTell("no-answer", message, "Check the address and the network, or raise --timeout.") from error
