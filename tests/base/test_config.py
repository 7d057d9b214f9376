import json
import re
import tomllib

import pytest

from sayso.base import config
from sayso.base.globs import Globs
from tests.support.sandbox import REPOSITORY, published


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('exlude = ["x"]', "Did you mean `exclude`?"),
        ("exclude = 3", "list of texts"),
        ('dialect = "gatsby"', "generic"),
        ('rules = "off"', "must be a table"),
        ('[rules]\n"link/missing-file" = "of"', "error, warning, off"),
        ("version = 2", "Upgrade"),
    ],
)
def test_the_reader_and_the_schema_refuse_the_same(box, text, words):
    error = box.write({"sayso.toml": text, "a.md": "# A\n"}).json("check", code=2)["error"]
    assert words in error["message"] + error["fix"]
    assert not published("config").is_valid(tomllib.loads(text))


@pytest.mark.parametrize(
    ("text", "words"),
    [("kb = [kb]", "line 1"), ('kb = ["../x"]', "outside"), ('[rules]\nmissing-file = "off"', "link/missing-file")],
)
def test_other_mistakes(box, text, words):
    assert words in json.dumps(box.write({"sayso.toml": text, "a.md": "# A\n"}).json("check", code=2))


def test_the_manuals_example_has_every_setting(box):
    example = re.search(r"```toml\n(.*?)```", (REPOSITORY / "kb/configuration.md").read_text(), re.DOTALL)[1]
    published("config").validate(tomllib.loads(example))
    assert all(config.load(box.write({"sayso.toml": example}).root))
    assert set(published("config").schema["properties"]) >= set(config.Config._fields)


@pytest.mark.parametrize(
    ("patterns", "matches"),
    [
        (["src/**/*.{py,{ts,js}x}"], True),
        (["./src"], True),
        (["src\\a\\**"], True),
        (["src", "!*.tsx"], False),
        (["/b.tsx", "!", "\\"], False),
    ],
)
def test_globs(patterns, matches):
    assert Globs(patterns).match("src/a/b.tsx") is matches
