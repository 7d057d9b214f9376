"""The redirects that a host adds."""

import pytest

from sayso.renderers.hosts import rules_in_netlify_toml, rules_in_redirects_file, rules_in_vercel_json

REDIRECTS = "# /comment /new\n/old /new 301\n/alone\n/* /404.html 404\n/gone /new 410!\n"
NETLIFY = """\
redirects = [{from = "/old", to = "/new"}, {from = "/*", to = "/404.html", status = 404}, {from = 1}, "text"]
"""
VERCEL = """\
{"redirects": [{"source": "/old", "destination": "/new"}], "headers": [{"source": "/docs/(.*)", "headers": []}]}
"""


@pytest.mark.parametrize(
    ("read", "text"),
    [(rules_in_redirects_file, REDIRECTS), (rules_in_netlify_toml, NETLIFY), (rules_in_vercel_json, VERCEL)],
)
def test_only_rules_that_lead_somewhere_count(read, text):
    assert list(read(text)) == [("/old", "/new")]


@pytest.mark.parametrize("read", [rules_in_netlify_toml, rules_in_vercel_json])
@pytest.mark.parametrize("text", ["", "[[redirects", "[]", "redirects = 1", '{"redirects": {"a": 1}}'])
def test_a_damaged_file_has_no_rules(read, text):
    assert list(read(text)) == []
