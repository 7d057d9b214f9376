"""How a cold `check` grows with a governed base and its longest chain: python -m tests.benchmarks.knowledge."""

import os
import shutil
from statistics import median

from tests.benchmarks.speed import BIN, repository, seconds
from tests.support.documents import OWNER, canonical, page


def cold(documents):
    """One document in five is history, and all of those form one chain."""
    chain = documents // 5
    files = {f"kb/d{n}.md": page(f"D{n}", role="historical", superseded_by=f"d{n + 1}.md") for n in range(chain)}
    files |= {f"kb/d{n}.md": canonical(f"D{n}", f"t{n}") for n in range(chain, documents)}

    def forget():
        shutil.rmtree(os.environ["SAYSO_CACHE_DIR"], ignore_errors=True)

    with repository() as box:
        assert box.write(OWNER | files).findings() == []
        return median(seconds([BIN / "sayso", "check"], box.root, forget) for _ in range(5))


def main():
    small, large = cold(1000), cold(10_000)
    print(f"1,000 documents {small:.2f} s, 10,000 documents {large:.2f} s: {large / small:.1f} x")


if __name__ == "__main__":
    main()
