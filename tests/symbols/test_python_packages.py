"""Which Python files are part of a package, and how baselines of earlier releases and large moves are compared."""

import json

import pytest

from tests.support.baselines import version_1

OLD = "def old(): ...\n"
PYPROJECT = '[project]\nname = "shop"\n'


def broken_after_removal(box, path, files, *args):
    """Return what is reported when the file loses its one function."""
    box.commit({"shop/__init__.py": "def total(): ...\n", path: OLD, **files}).write({path: "\n"})
    return [change["subject"] for change in box.json("baseline compare", "--against", "HEAD", *args)["changes"]]


@pytest.mark.parametrize("path", ["docs/conf.py", "examples/app/main.py", "scripts/release.py", "unasync.py"])
def test_what_lies_beside_the_package_is_not_public(box, path):
    assert broken_after_removal(box, path, {"pyproject.toml": PYPROJECT}) == []


def test_docs_need_no_manifest_to_be_left_out(box):
    assert broken_after_removal(box, "docs/conf.py", {}) == []


@pytest.mark.parametrize(
    ("path", "files"),
    [
        ("shop/examples/cart.py", {"pyproject.toml": PYPROJECT}),
        ("src/tools/cart.py", {"pyproject.toml": PYPROJECT}),
        ("other/cart.py", {"pyproject.toml": PYPROJECT}),
        ("tools/cart.py", {}),
        ("tools/cart.py", {"pyproject.toml": PYPROJECT, "tools/pyproject.toml": '[project]\nname = "cart"\n'}),
        ("cart.py", {"pyproject.toml": "[project\n"}),
        ("cart.py", {"pyproject.toml": "project = 1\ntool = []\n"}),
        ("cart.py", {"pyproject.toml": '[project]\nname = "elsewhere"\n'}),
        ("cart.py", {"pyproject.toml": PYPROJECT + '[tool.setuptools]\npy-modules = ["cart"]\n'}),
        ("cart.py", {"setup.cfg": "[metadata]\nname = shop\n[options]\npy_modules = cart\n"}),
        ("cart.py", {"setup.py": 'setup(name="shop", py_modules=MODULES)\n'}),
        ("examples/cart.py", {"setup.py": 'setup(packages=["shop", "examples"])\n'}),
    ],
)
def test_what_may_be_installed_is_public(box, path, files):
    [subject] = broken_after_removal(box, path, files)
    assert subject.endswith("cart.old")


@pytest.mark.parametrize("named", ["scripts", "scripts/release.py"])
def test_a_script_counts_if_it_is_named(box, named):
    assert broken_after_removal(box, "scripts/release.py", {"pyproject.toml": PYPROJECT}, named) == [
        "scripts.release.old"
    ]


@pytest.mark.parametrize(("package", "code"), [(OLD, 0), ("from examples.legacy import old\n__all__ = ['old']\n", 3)])
def test_an_example_that_does_not_parse_matters_only_if_it_is_imported(box, package, code):
    box.commit({"shop/__init__.py": package + "A = 1\n", "examples/legacy.py": "print 'hello'\n"})
    box.json("baseline compare", "--against", "HEAD", code=code)


def test_a_move_of_many_names_takes_one_line(box):
    source = "".join(f"def f{number}(): ...\n" for number in range(40))
    facade = "from shop.{} import f0\n__all__ = ['f0']\n"
    box.commit({"shop/__init__.py": facade.format("old"), "shop/old.py": source})
    box.git("mv", "shop/old.py", "shop/new.py")
    box.write({"shop/__init__.py": facade.format("new")})
    first, _, hint = box.run("baseline", "compare", "--against", "HEAD").stdout.splitlines()
    assert first == "broken: 40 names of shop/old.py: moved to shop/new.py"
    assert "name its __init__.py" in hint
    assert box.json("baseline compare", "--against", "HEAD", "shop/__init__.py", code=0)["changes"] == []


def test_a_baseline_of_version_1_holds_as_it_did(box):
    source = (
        "WAIT = timedelta(seconds=5)\nHERE = Path(__file__).parent\n"
        "class Colour(Enum):\n    RED = auto()\n"
        "@retrying\ndef rows(wait=WAIT) -> Rows:\n    yield 1\n"
    )
    surface = {
        "api.py": [
            {"names": ["api.Colour"], "kind": "enum", "bases": ["Enum"]},
            {"names": ["api.Colour.RED"], "kind": "variant"},
            {"names": ["api.WAIT"], "kind": "constant"},
            {"names": ["api.HERE"], "kind": "import", "value": "Path(__file__).parent"},
            {"names": ["api.rows"], "kind": "function", "parameters": ["wait = WAIT"], "type": "Rows"},
        ],
        "docs/conf.py": [{"names": ["docs.conf.old"], "kind": "function", "parameters": []}],
    }
    baseline = json.dumps(version_1([""], surface))
    box.commit({"api.py": source, "docs/conf.py": OLD, ".sayso/baselines/default.json": baseline})
    assert box.json("baseline compare", code=0)["changes"] == []
    box.write({"api.py": source.replace("wait=WAIT", "")})
    assert [change["subject"] for change in box.json("baseline compare", code=1)["changes"]] == ["api.rows"]


@pytest.mark.parametrize(
    ("manifest", "template"),
    [
        ("pyproject.toml", PYPROJECT + "[tool.setuptools]\npackages = {names}\n"),
        ("pyproject.toml", PYPROJECT + "[tool.hatch.build.targets.wheel]\npackages = {names}\n"),
        ("setup.py", 'setup(name="shop", packages={names})\n'),
        ("setup.cfg", "[options]\npackages = {words}\n"),
    ],
)
def test_a_package_that_the_manifest_drops_is_unknown(box, manifest, template):
    def listing(*names):
        return {manifest: template.format(names=json.dumps(names), words=", ".join(names))}

    box.commit({"shop/__init__.py": OLD, "extras/__init__.py": OLD, "spare/__init__.py": OLD})
    box.commit(listing("shop", "extras")).write(listing("shop", "spare"))
    [change] = box.json("baseline compare", "--against", "HEAD", code=3)["changes"]
    assert change["subject"] == "extras.old"
    assert "manifest" in change["why"]


@pytest.mark.parametrize(
    "arguments",
    [
        "packages=find_packages()",
        'packages=find_packages(), py_modules=["cart"]',
        'packages=["store"], package_dir={"store": "shop"}',
        "packages=7",
    ],
)
def test_a_manifest_without_a_plain_list_drops_nothing(box, arguments):
    box.commit({"shop/__init__.py": OLD, "setup.py": 'setup(packages=["shop"])\n'})
    box.write({"setup.py": f"setup({arguments})\n"})
    assert box.json("baseline compare", "--against", "HEAD", code=0)["changes"] == []


def test_a_new_package_that_is_not_listed_takes_nothing_away(box):
    box.commit({"shop/__init__.py": OLD, "setup.py": 'setup(packages=["shop"])\n'})
    box.write({"extras/__init__.py": "from shop import old\n__all__ = ['old']\n"})
    box.json("baseline compare", "--against", "HEAD", code=0)


@pytest.mark.parametrize(
    ("settings", "subjects"),
    [
        ("", []),
        ('[tool.setuptools.packages.find]\nwhere = ["src", "."]\n', ["server.old"]),
        ('[tool.hatch.build.targets.wheel]\npackages = ["src/cart", "server"]\n', ["server.old"]),
    ],
)
def test_a_package_beside_src_is_public_only_if_the_manifest_installs_it(box, settings, subjects):
    files = {"pyproject.toml": f'[project]\nname = "cart"\n{settings}', "src/cart/__init__.py": OLD}
    assert broken_after_removal(box, "server/__init__.py", files) == subjects


def test_version_1_keeps_the_fallback_of_a_class_and_has_no_lazy_names(box):
    source = (
        "class Secure:\n    def __init__(self, host): ...\n"
        "if not ssl:\n    Secure = None\n"
        "def __getattr__(name):\n    if name == 'old':\n        return 1\n"
    )
    surface = {"api.py": [{"names": ["api.Secure"], "kind": "constant", "value": "None"}]}
    box.commit({"api.py": source, ".sayso/baselines/default.json": json.dumps(version_1([""], surface))})
    assert box.json("baseline compare", code=0)["changes"] == []
