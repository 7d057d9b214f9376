import os

from sayso.base.cache.code import content_stamp


def test_an_upgrade_outdates_the_cache_even_where_installs_fix_modification_times(box):
    stamps = set()
    for code in ("LIMIT = 1\n", "LIMIT = 2\n"):
        box.write({"parser.py": code}).settle()
        os.utime(box.root / "parser.py", (0, 0))
        stamps.add(content_stamp(box.root))
    assert len(stamps) == 2
