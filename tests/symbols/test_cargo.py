"""What Cargo.toml adds to the public surface of Rust code, and what it keeps out of it."""

import json

import pytest

from tests.support.baselines import version_1

FUNCTION = "pub fn get() {}\n"


def manifest(name, rest=""):
    return f'[package]\nname = "{name}"\nversion = "1.0.0"\nedition = "2021"\n{rest}\n'


def reported(box, *paths):
    changes = box.json("baseline compare", "--against", "HEAD", *paths)["changes"]
    return [f"{change['kind']} {change['subject']}" for change in changes]


@pytest.fixture
def library(box):
    return box.commit({"Cargo.toml": manifest("shop"), "src/lib.rs": FUNCTION})


@pytest.mark.parametrize("path", ["examples/demo.rs", "build.rs", "src/bin/tool/main.rs"])
def test_only_the_library_is_public(library, path):
    library.commit({path: FUNCTION}).write({path: "fn broken( {\n"})
    assert reported(library) == []


def test_an_unpublished_crate_counts_only_if_it_is_named(library):
    library.commit({"util/Cargo.toml": manifest("util", "publish = false"), "util/src/lib.rs": FUNCTION})
    library.write({"util/src/lib.rs": "\n"})
    assert reported(library) == []
    assert reported(library, "util") == ["broken util.get"]


def test_a_project_that_publishes_nothing_counts_whole(box):
    box.commit({"Cargo.toml": manifest("shop", "publish = false"), "src/lib.rs": FUNCTION})
    assert reported(box.write({"src/lib.rs": "\n"})) == ["broken crate.get"]


@pytest.mark.parametrize("text", ["[package\n", "package = 3\nlib = 4\n", manifest("util", '[lib]\npath = "no.rs"')])
def test_a_damaged_manifest_hides_nothing(library, text):
    library.commit({"util/Cargo.toml": text, "util/src/lib.rs": FUNCTION}).write({"util/src/lib.rs": "\n"})
    assert reported(library) == ["broken util.get"]


def test_the_root_of_a_library_may_have_any_name(box):
    root = "pub mod open;\nmod closed;\n"
    box.commit({"Cargo.toml": manifest("shop", '[lib]\npath = "code/shop.rs"'), "code/shop.rs": root})
    box.commit({"code/open.rs": FUNCTION + "pub fn put() {}\n", "code/closed.rs": FUNCTION})
    box.write({"code/open.rs": FUNCTION, "code/closed.rs": "\n"})
    assert reported(box) == ["broken crate.open.put"]


def test_features_are_promises(library):
    library.commit({"Cargo.toml": manifest("shop", '[features]\ndefault = ["a"]\na = []\nb = []\n_private = []')})
    library.write({"Cargo.toml": manifest("shop", "[features]\na = []")})
    assert reported(library) == ["broken crate.feature:b", "broken crate.feature:default"]


def test_an_item_may_move_to_a_feature_that_the_old_one_turns_on(box):
    features = manifest("shop", '[features]\nstd = ["alloc"]\nalloc = []')
    box.commit({"Cargo.toml": features, "src/lib.rs": f'#[cfg(feature = "std")]\n{FUNCTION}'})
    assert reported(box.write({"src/lib.rs": f'#[cfg(feature = "alloc")]\n{FUNCTION}'})) == []
    box.commit({}).write({"src/lib.rs": f'#[cfg(feature = "std")]\n{FUNCTION}'})
    assert reported(box) == ["broken crate.get"]


def test_a_new_name_for_the_crate_is_a_break(library):
    library.write({"Cargo.toml": manifest("store")})
    assert reported(library) == ["broken crate.crate:shop", "added crate.crate:store"]


def test_a_crate_may_move_to_another_folder(library):
    (library.root / "shop").mkdir()
    library.git("mv", "Cargo.toml", "src", "shop")
    assert reported(library) == []


def test_an_item_may_move_to_another_crate_of_the_workspace(library):
    library.commit({"base/Cargo.toml": manifest("base"), "base/src/lib.rs": "\n"})
    library.write({"Cargo.toml": manifest("shop", '[dependencies]\nbase = { path = "base" }')})
    library.write({"src/lib.rs": "pub use base::get;\n", "base/src/lib.rs": FUNCTION})
    assert reported(library) == ["added base.get"]


def test_a_crate_that_leaves_the_workspace_is_unknown(library):
    library.commit({"base/Cargo.toml": manifest("base"), "base/src/lib.rs": FUNCTION}).git("rm", "-r", "base")
    assert reported(library) == ["unknown base.crate:base", "unknown base.feature:default", "unknown base.get"]


def test_a_derive_macro_is_known_by_the_name_that_callers_write(library):
    library.commit({"src/lib.rs": "#[proc_macro_derive(Shop, attributes(item))]\npub fn one() {}\n"})
    library.write({"src/lib.rs": "#[proc_macro_derive(Shop, attributes(item))]\npub fn two() {}\n"})
    assert reported(library) == []
    assert reported(library.write({"src/lib.rs": "#[proc_macro_derive(Shop)]\npub fn one() {}\n"})) == [
        "broken crate.Shop"
    ]


def test_a_dependency_that_only_a_feature_turned_on_is_unknown(library):
    dependencies = '[dependencies]\nzip = { version = "1", optional = true }\njson = { version = "1", optional = true }'
    library.commit({"Cargo.toml": manifest("shop", f'[features]\npack = ["zip"]\n{dependencies}')})
    library.write({"Cargo.toml": manifest("shop", "[features]\npack = []")})
    assert reported(library) == ["broken crate.feature:json", "unknown crate.dependency:zip"]


SOURCE_OF_VERSION_1 = """
#[cfg(unix)] #[repr(C)] #[cfg_attr(new, non_exhaustive)]
pub struct S<const N: usize = 1> { #[doc(hidden)] pub a: u8 }
pub unsafe trait T { type A: Clone; }
pub static mut C: u8 = 0;
"""
BASELINE_OF_VERSION_1 = version_1(
    ["src"],
    {
        "src/lib.rs": [
            {"names": ["crate.C"], "kind": "constant", "type": "u8", "value": "0"},
            {"names": ["crate.S"], "kind": "class", "generics": ["N"]},
            {"names": ["crate.S.a"], "kind": "field", "type": "u8", "traits": ["required"]},
            {"names": ["crate.T"], "kind": "interface"},
            {"names": ["crate.T.A"], "kind": "type", "traits": ["required"]},
        ]
    },
)


def test_a_baseline_of_version_1_shows_only_changes_in_the_code(library):
    library.write({".sayso/baselines/default.json": json.dumps(BASELINE_OF_VERSION_1)})
    library.write({"src/lib.rs": SOURCE_OF_VERSION_1})
    assert library.json("baseline compare", code=0)["changes"] == []
    library.write({"src/lib.rs": SOURCE_OF_VERSION_1.replace("C: u8", "C: u16")})
    assert [change["subject"] for change in library.json("baseline compare", code=1)["changes"]] == ["crate.C"]
