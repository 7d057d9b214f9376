import random

import pytest
from pathspec import GitIgnoreSpec

from sayso.base.glob_matching import PiecewisePattern
from sayso.base.globs import Globs, TooManyAlternatives, expand_braces, gitignore

IN_GLOBS = ["*", "*", "*", "/", "/**/", "/*/", "a", "a", "b", "?", "[!a]", "[ab]", "[]*]", "\\*", "\\["]
IN_PATHS = ["a", "a", "a", "b", "b", "/", "/", "*", "[", "\n"]


@pytest.mark.filterwarnings("ignore::FutureWarning")
def test_a_glob_with_many_stars_matches_what_pathspec_matches():
    rng = random.Random(1)
    matched_in_pieces = 0
    for _ in range(1500):
        lines = [sign + "".join(rng.choices(IN_GLOBS, k=rng.randint(3, 9))) for sign in ("", "!")]
        ours = gitignore(lines)
        theirs = GitIgnoreSpec.from_lines(lines)
        for _ in range(20):
            path = "".join(rng.choices(IN_PATHS, k=rng.randint(1, 14)))
            result = ours.check_file(path)
            assert result == theirs.check_file(path), (lines, path)
            if result.index is not None and isinstance(ours.patterns[result.index], PiecewisePattern):
                matched_in_pieces += 1
    assert matched_in_pieces > 500


@pytest.mark.parametrize(
    "glob, near_miss, match",
    [
        ("*a" * 40 + "b", "b" + "a" * 200, "a" * 200 + "b"),
        ("*" * 40 + "b", "b" + "a" * 200, "src/" + "a" * 200 + "b/c"),
        ("**/a/" * 30 + "b", "b/" + "a/" * 100 + "c", "a/" * 100 + "b"),
    ],
)
def test_many_stars_give_an_answer(glob, near_miss, match):
    assert not Globs([glob]).match(near_miss)
    assert Globs([glob]).match(match)


def test_braces_are_written_out_in_full_or_refused():
    assert len(expand_braces("{a,b}" * 10)) == 1024
    for glob in ("{a,b}" * 11, "{a,b}" * 8 + "c" * 2000, "{a," * 5000 + "}" * 5000):
        with pytest.raises(TooManyAlternatives, match="limit of 1,024 alternatives"):
            expand_braces(glob)


def test_an_open_brace_stays_text():
    glob = "{" + "a," * 500_000
    assert expand_braces(glob) == [glob]
