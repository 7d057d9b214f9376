import pytest

from sayso.markdown import front_matter

BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 40))


@pytest.mark.parametrize(
    "text",
    [
        "---\ntitle: T\ntags: [no, 2026-01-31]\n---\nBody",
        "\n--- \ntitle: T\ntags:\n- no\n- 2026-01-31\n...\nBody",
        '+++\ntitle = "T"\ntags = ["no", 2026-01-31]\n+++\nBody',
        '{\n"title": "T",\n"tags": ["no", "2026-01-31"]\n}\nBody',
        ';;;\n"title": "T",\n"tags": ["no", "2026-01-31"]\n;;;\nBody',
    ],
)
def test_every_syntax_gives_the_same_data(text):
    found = front_matter.read(text)
    assert (found.meta, text[found.body_start :]) == ({"title": "T", "tags": ["no", "2026-01-31"]}, "Body")
    assert "tags" in text.split("\n")[found.lines["tags"] - 1]


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("---\na: 1\nb: 2\na: 3\n---\n", 4, "already set on line 2"),
        ("---\na: 1\nb: x: y\n---\n", 3, "mapping values"),
        ("---\na: [x\nb: 1\n\n---\n", 2, "flow sequence"),
        ("---\na:\n\t- x\n---\n", 3, "cannot start any token"),
        ("---\na: *.py\n---\n", 2, "alias"),
        ("---\na: \x01\n---\n", 2, "control characters"),
        ("---\na: 1\n\n# T\n", 1, "never closed"),
        ("---\nrole:owner\n---\n", 2, "not a set of keys"),
        (f"---\n{BOMB}---\n", 13, "10,000 nodes"),
        (f"---\na: {'[' * 100_000}\n---\n", 2, "nest"),
        (f"---\na: {'x' * 256_001}\n---\n", 2, "256 KB"),
        ("+++\na = 1\nb = \n+++\n", 3, "invalid value"),
        ('{\n"a": 1,\n"b": ,\n}\n', 3, "expecting value"),
        ('{\n"a": 1,\n"a": 2\n}\n', 3, "set twice"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_fault_has_its_line(text, line, words):
    error = front_matter.read(text).error
    assert (error.line, words in error.message) == (line, True), error


@pytest.mark.parametrize(
    "text",
    ["---\n\nProse under a rule.\n", "---\n\nNote: this: is prose\n\n---\n", "---\n\n# Slide\n\n---\n", "{{< x >}}\n"],
)
def test_what_only_looks_like_front_matter(text):
    found = front_matter.read(text)
    assert (found.body_start, found.error) == (0, None)


def test_tags_construct_nothing_and_merges_apply():
    found = front_matter.read("---\na: &a {x: 1}\nb: {<<: *a, y: !!python/object/apply:os.exit [1]}\n---\n")
    assert found.meta["b"] == {"x": 1, "y": [1]}


def test_templates_and_lenient_readers_forgive():
    assert front_matter.read("---\ndate: {{ now }} {% x %}\n---\n").error is None
    assert front_matter.read("---\nglobs: *.ts,*.tsx\n---\n", lenient=True).meta == {"globs": "*.ts,*.tsx"}
