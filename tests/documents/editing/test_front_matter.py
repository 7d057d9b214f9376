import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from sayso import SaysoError
from sayso.base.files import TextFile
from sayso.documents.editing.front_matter import with_keys


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("# T\n", "---\nrole: draft\ntopics: [a, b]\n---\n\n# T\n"),
        (
            '---\n# why\nRole:   "owner" # agreed\nx: 1\ntopics:\n  - a # first\n\n# end\n---\n',
            '---\n# why\nRole: "draft" # agreed\nx: 1\ntopics:\n  - a # first\n  - b\n\n# end\n---\n',
        ),
        ("---\ntopics: [\n  a\n]\nz: |\n  t\n---", "---\ntopics: [a, b]\nz: |\n  t\nrole: draft\n---"),
        ('+++\nrole = "owner" # c\n+++\nB', '+++\nrole = "draft" # c\ntopics = ["a", "b"]\n+++\nB'),
        ('{"z": 1}\nB', '{"z": 1, "role": "draft", "topics": ["a", "b"]}\nB'),
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_all_else_stays(before, after, newline):
    edited = with_keys(TextFile(before.replace("\n", newline)), "a.md", {"role": "draft", "topics": ["a", "b"]})
    assert edited.verbatim == after.replace("\n", newline)


@pytest.mark.parametrize("metadata", ["", 'metadata:\n    by: "x"\n'])
def test_a_skill_keeps_its_keys_under_metadata(metadata):
    text = with_keys(
        TextFile(f"---\n{metadata}name: a\n---\n"), "SKILL.md", {"topics": ["a", "b"]}, under="metadata"
    ).text
    assert yaml.safe_load(text.strip("-\n"))["metadata"]["topics"] == "a, b"


@pytest.mark.parametrize("text", ["---\na: [\n---\n", "---\n{role: owner, a: 1}\n---\n"])
def test_what_cannot_be_edited_safely_is_refused(text):
    with pytest.raises(SaysoError):
        with_keys(TextFile(text), "a.md", {"role": "draft"})


@given(
    st.text("ano01 .-:#,[]{}*&!|>'\"@é\\", min_size=1) | st.sampled_from(["no", "1e3", "0x1f", "2026-01-01", ".inf"])
)
def test_text_stays_text_for_any_yaml_reader(value):
    text = with_keys(TextFile("# T\n"), "a.md", {"owner": value, "topics": [value]}).text
    assert next(yaml.safe_load_all(text)) == {"owner": value, "topics": [value]}
