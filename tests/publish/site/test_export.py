import subprocess
import sys

from tests.support.documents import BASE, page

ZENSICAL = '[project]\nsite_name = "Notes"\ndocs_dir = "out"\nextra_css = ["sayso/sayso.css"]\ntheme.font = false\n'


def test_zensical_builds_the_export(box):
    box.write(BASE | {"kb/index.md": page("Home", "> [!NOTE]\n> Mind it.", role="reference")})
    box.json("export", "out", code=0)
    box.write({"zensical.toml": ZENSICAL})
    subprocess.run([sys.executable, "-m", "zensical", "build", "--strict"], cwd=box.root, check=True)
    notice = box.read("site/0001-jwt/index.html").partition("sayso-notice")[2].partition("</div>")[0]
    assert 'href="../0002-sessions/"' in notice
    assert "admonition note" in box.read("site/index.html")


def test_a_later_export_touches_only_what_an_earlier_one_wrote(box):
    box.write(BASE).json("export", "out", code=0)
    box.write({"out/CNAME": "docs.example.org\n", "kb/0003-rollout.md": ""})
    assert box.json("export", "out", code=0)["removed"] == ["0003-rollout.md"]
    assert (box.root / "out/CNAME").exists() and not (box.root / "out/0003-rollout.md").exists()


def test_it_overwrites_nothing_of_the_users(box):
    before = box.write(BASE | {"out/0001-jwt.md": "Mine.\n"}).snapshot()
    assert box.json("export", "out", code=1)["error"]["code"] == "exists"
    box.json("export", "kb/out", code=2)
    box.json("export", "fresh", "--dry-run", code=0)
    assert box.snapshot() == before


def test_a_manifest_cannot_remove_what_lies_outside_its_folder(box):
    box.write(BASE | {"out/.sayso-export.json": '{"version": 1, "files": ["../src/auth/login.py"]}'})
    box.json("export", "out", code=0)
    assert box.read("src/auth/login.py") == BASE["src/auth/login.py"]


def test_a_symlink_to_a_folder_around_the_site_exports_nothing_more(box):
    box.write(BASE)
    (box.root / "kb/top").symlink_to("..")
    assert [place for place in box.json("export", "out")["files"] if place.startswith("top/")] == []
