"""What the plugin adds to a MkDocs build: python -m tests.benchmarks.site [PAGES]."""

import os
import shutil
import sys
import tempfile
from pathlib import Path

from tests.benchmarks.corpus import govern, lay
from tests.benchmarks.speed import BIN, compare

SITE = "site_name: S\ndocs_dir: kb\ntheme: {name: material, font: false, features: [navigation.prune]}\n"


def main(pages="1000"):
    with tempfile.TemporaryDirectory() as scratch:
        root, cache = Path(scratch, "project"), Path(scratch, "cache")
        os.environ["SAYSO_CACHE_DIR"] = str(cache)
        lay(root / "kb", int(pages))
        govern(root / "kb")
        (root / "mkdocs.yml").write_text(SITE + "plugins: [search, sayso]\n")
        (root / "plain.yml").write_text(SITE + "plugins: [search]\n")
        build = [BIN / "mkdocs", "build", "--quiet", "--site-dir", Path(scratch, "site")]
        compare("build, cold", root, build, [*build, "-f", "plain.yml"], lambda: shutil.rmtree(cache, True), runs=3)


if __name__ == "__main__":
    main(*sys.argv[1:])
