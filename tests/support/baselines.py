"""Baselines as the first release wrote them."""


def version_1(paths, surface):
    """Return a baseline that holds only a public surface."""
    return {
        "version": 1,
        "paths": paths,
        "invariants": [],
        "accepted": [],
        "conditions": {"masks": [], "writes": [], "timeout": 600.0},
        "probes": [],
        "formats": {"globs": [], "files": {}},
        "tests": {"reports": [], "command": "", "outcomes": {}},
        "surface": surface,
    }
