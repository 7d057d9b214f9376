import pytest

from sayso.renderers.path_patterns import path_rule


@pytest.mark.parametrize(
    ("source", "destination", "path", "expected"),
    [
        ("en/:rest*", ":rest*", "en/a/b.md", "a/b.md"),
        ("en/:rest*", ":rest*", "end/a.md", None),
        ("/v1/:slug*", "/v2/:slug*", "/v1", "/v2"),
        (":dir/README.md", ":dir/index.md", "a/b/README.md", None),
        ("(.*)/README.md", "(.*)/index.md", "a/b/README.md", "a/b/index.md"),
        ("/:lang(en|de)/old", "/:lang/new", "/de/old", "/de/new"),
        ("/old-*", "/new-*", "/old-12", "/new-12"),
    ],
)
def test_a_path_that_fits_is_rewritten(source, destination, path, expected):
    assert path_rule(source, destination).apply(path) == expected


@pytest.mark.parametrize("source", [r":id(\d+)", "((a+)+)", "^a", "{/:a}?", ":a:b", "*/*/*"])
def test_other_regular_expressions_are_not_run(source):
    assert path_rule(source, "") is None
