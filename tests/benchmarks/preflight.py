"""A built site of 1,000 pages, beside lychee: python -m tests.benchmarks.preflight."""

import subprocess

from tests.benchmarks.corpus import lay
from tests.benchmarks.site import SITE
from tests.benchmarks.speed import BIN, compare, repository


def main():
    with repository() as box:
        lay(box.root / "kb", 1000)
        box.write({"mkdocs.yml": SITE + "site_url: https://example.org/\n"})
        subprocess.run([BIN / "mkdocs", "build", "--quiet"], cwd=box.root, check=True, capture_output=True)
        site = box.root / "site"
        lychee = [BIN / "lychee", "--offline", "--include-fragments", "--no-progress", "--root-dir", site, site]
        compare("preflight", box.root, [BIN / "sayso", "preflight", "site", "--json"], lychee)


if __name__ == "__main__":
    main()
