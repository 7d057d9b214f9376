"""Reading the literals of a configuration that is code."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sayso.base.files import Unreadable
from sayso.renderers.javascript import SPREAD, Code, Script, first_object


@pytest.mark.parametrize(
    "source",
    [
        "export default {base: '/a/', deep: {on: true, list: [1, `b`,]}}",
        'module.exports = {"base": "\\/a\\u002f", deep: {on: true, list: [1, "b"]}};\nother();',
        "const base = '/a/'\nconst b = ['b']\nexport default f(g({base, deep: {on: true, list: [1, ...b]}}))",
        "function deep() { return {on: true, list: [1, 'b']} }\nexport default {base: '/a/', deep: deep()}",
        "const c: Config = {base: '/a/' as const, deep: {on: true, list: [1, 'b']}} satisfies C\nexport default c",
        "/* export default {} */ const r = /['{]/g; // it's\n"
        "export default define<T>({base: '/a/', deep: {on: true, list: [1, 'b']}})",
    ],
)
def test_the_ways_to_export_one_object(source):
    assert first_object(Script(source).exported) == {"base": "/a/", "deep": {"on": True, "list": [1, "b"]}}


@pytest.mark.parametrize("value", ["process.env.BASE || '/'", "`/${name}/`", "ci ? '/a/' : '/'", "imported", "'/' + a"])
def test_what_is_no_literal_is_code(value):
    exported = Script(f"export default {{base: {value}, title: 'T'}}").exported
    assert isinstance(exported["base"], Code)
    assert exported["title"] == "T"


def test_an_object_says_when_it_may_have_other_keys():
    assert SPREAD in Script("export default {...shared, a: 1}").exported
    assert Script("const shared = {b: 2}\nexport default {...shared, a: 1}").exported == {"b": 2, "a": 1}


def test_a_text_knows_where_it_stands():
    link = Script('{\n  "pages": ["é", "a\\/b"]\n}').json["pages"][1].as_link()
    assert (link.target, link.written, link.line, link.column) == ("a/b", "a\\/b", 2, 19)


def test_names_that_refer_to_each_other_end():
    assert Script("const a = [b]\nconst b = [a]\nexport default a").exported == [[Code()]]


def test_deep_nesting_is_refused_by_name():
    with pytest.raises(Unreadable, match="nested"):
        Script("[" * 5000)


PIECES = "{ } [ ] ( ) , : ; ... = => . ' \" ` ${ / // /* \\ \n a as const export default function return import < >"


@given(st.lists(st.sampled_from(PIECES.split(" ")), max_size=40))
def test_any_text_is_read_without_a_crash(pieces):
    script = Script(" ".join(pieces))
    assert isinstance([script.exported, script.json, script.imports, *script.everything()], list)
