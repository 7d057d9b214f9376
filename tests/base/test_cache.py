import os
import shutil
import subprocess
import sys

from sayso.base.cache.code import content_stamp
from sayso.base.files import PACKAGE_FOLDER


def test_an_upgrade_outdates_the_cache_even_where_installs_fix_modification_times(box):
    stamps = set()
    for code in ("LIMIT = 1\n", "LIMIT = 2\n"):
        box.write({"parser.py": code}).settle()
        os.utime(box.root / "parser.py", (0, 0))
        stamps.add(content_stamp(box.root))
    assert len(stamps) == 2


def test_two_installs_of_the_same_code_share_a_stamp_and_any_other_code_has_its_own(box):
    code = {"a.py": "A = 1\n", "inner/b.py": "B = 1\n"}
    installs = {
        "first": code,
        "elsewhere/second": code | {"__pycache__/a.py": "compiled"},
        "edited": code | {"inner/b.py": "B = 2\n"},
        "renamed": {"a.py": "A = 1\n", "inner/c.py": "B = 1\n"},
        "grown": code | {"c.py": "\n"},
    }
    for place, files in installs.items():
        box.write({f"{place}/{name}": text for name, text in files.items()})
    first, second, *others = (content_stamp(box.root / place) for place in installs)
    assert first == second
    assert len({first, *others}) == 4


def test_the_stamp_follows_the_versions_of_parsers_and_not_the_place_of_sayso(box):
    def stamp(*folders):
        path = os.pathsep.join(str(folder) for folder in folders)
        command = [sys.executable, "-c", "from sayso.base import cache; print(cache.__file__, cache.code_stamp())"]
        output = subprocess.check_output(command, env=os.environ | {"PYTHONPATH": path}, text=True)
        location, found = output.rsplit(maxsplit=1)
        assert location.startswith(str(folders[0]))
        return found

    copy = box.root / "copy"
    shutil.copytree(PACKAGE_FOLDER, copy / "sayso", copy_function=shutil.copy)
    box.write({"parser/pyromark-99.dist-info/METADATA": "x", "other/rich-99.dist-info/METADATA": "x"})
    here = stamp(PACKAGE_FOLDER.parent)
    assert stamp(copy, box.root / "other") == here
    assert stamp(copy, box.root / "parser") != here
