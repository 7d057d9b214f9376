"""Capturing 100,000 lines, beside griffe: python -m tests.benchmarks.baseline."""

import os
import shutil
from pathlib import Path

import networkx

from tests.benchmarks.speed import BIN, compare, repository


def main():
    with repository() as box:
        shutil.copytree(
            Path(networkx.__file__).parent, box.root / "networkx", ignore=shutil.ignore_patterns("tests", "*.pyc")
        )
        print(f"{sum(file.read_bytes().count(10) for file in box.root.rglob('*.py')):,} lines of networkx")

        def forget():
            shutil.rmtree(os.environ["SAYSO_CACHE_DIR"], ignore_errors=True)
            shutil.rmtree(box.root / ".sayso", ignore_errors=True)

        griffe = [BIN / "griffe", "dump", "--search", ".", "networkx"]
        compare("capture, cold", box.root, [BIN / "sayso", "baseline", "capture", "networkx"], griffe, forget)
        compare("compare, warm", box.root, [BIN / "sayso", "baseline", "compare"], griffe)


if __name__ == "__main__":
    main()
