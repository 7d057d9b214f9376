"""The quick encoder prints just what the plain one would."""

import json
from typing import Any, NamedTuple

from hypothesis import given
from hypothesis import strategies as st

from sayso.base.findings import Cause, Location, Severity
from sayso.base.json_output import document, document_text


class Row(NamedTuple):
    value: Any
    other: Any


class Listing(NamedTuple):
    items: list[Any]


SCALAR = st.none() | st.sampled_from([0, 1, True, 1.0, "", "%s", 'é"\n\udc80', Severity.ERROR, (), Cause("a", "b")])
VALUE = st.recursive(
    SCALAR | st.builds(Location, st.text(max_size=2), st.integers(), st.just("")),
    lambda inner: st.lists(inner, max_size=3) | st.builds(Row, inner, inner) | st.dictionaries(st.just("k"), inner),
    max_leaves=8,
)


@given(st.lists(VALUE, max_size=5), st.sampled_from([1, 1, 1, 260]))
def test_any_list_is_printed_as_the_standard_encoder_prints_it(items, repeats):
    listing = Listing(items * repeats)
    assert "".join(document_text(listing)) == json.dumps(document(listing), separators=(",", ":")) + "\n"
