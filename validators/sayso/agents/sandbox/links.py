"""Putting back a protected symlink. A mount protects where a link leads, but the link itself can be replaced."""

import os
from collections.abc import Collection
from pathlib import Path


def links_among(top: Path, protected: Collection[Path]) -> dict[str, str]:
    """Return the target of each symlink on the way from the top to a protected path."""
    steps = {step for path in protected for step in (path, *path.parents) if step.parent.is_relative_to(top)}
    return {str(step): os.readlink(step) for step in sorted(steps) if step.is_symlink()}


def restore(links: dict[str, str]) -> list[str]:
    """Put back each link that has changed, and return their paths. What took a link's place is kept beside it."""
    changed = []
    for link, target in links.items():
        if os.path.islink(link) and os.readlink(link) == target:
            continue
        if os.path.lexists(link):
            os.rename(link, f"{link}.from-sandbox-{os.urandom(3).hex()}")
        os.symlink(target, link)
        changed.append(link)
    return changed
