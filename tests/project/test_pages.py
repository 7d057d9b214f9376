"""Pages are read once, and are fetched from the cache only when they are asked for."""

import shutil

import pytest

from sayso.base import cache
from sayso.markdown import parse
from sayso.project import page_reading
from sayso.project.project import Project

FILES = {f"p{number}.md": f"# Page {number}\n\n[x](https://example.com) [y](p0.md)\n" for number in range(100)}


@pytest.fixture
def parsed(monkeypatch):
    """The paths that are parsed."""
    paths = []
    real = parse.parse_file
    monkeypatch.setattr(parse, "parse_file", lambda *job: paths.append(job[1]) or real(*job))
    return paths


@pytest.fixture
def fetched(monkeypatch):
    """The keys of the pages that the store is asked for, in a list for each time."""
    requests = []
    real = cache.Store.get_many

    def get_many(store, keys):
        page_keys = [key for key in keys if key.endswith(" strict")]
        if page_keys:
            requests.append(page_keys)
        return real(store, keys)

    monkeypatch.setattr(cache.Store, "get_many", get_many)
    return requests


def test_a_warm_run_fetches_only_what_is_asked_for(box, fetched):
    box.write(FILES).settle()
    assert len(Project(box.root).pages) == 100
    fetched.clear()
    pages = Project(box.root).pages
    assert (pages.external_link_count, len(pages.with_links()), pages.remarkable) == (100, 100, {})
    assert fetched == []
    assert pages["p7.md"].title == "Page 7"
    assert fetched == [[pages.keys_by_path["p7.md"]]]


def test_many_pages_are_fetched_together(box, fetched):
    box.write(FILES).settle()
    cold = dict(Project(box.root).pages)
    fetched.clear()
    assert dict(Project(box.root).pages) == cold
    assert len(fetched) < 5


def test_a_new_checkout_parses_nothing(box, tmp_path, parsed):
    box.write(FILES)
    cold = dict(Project(box.root).pages)
    parsed.clear()
    copy = shutil.copytree(box.root, tmp_path / "copy")
    assert dict(Project(copy).pages) == cold
    assert parsed == []


def test_pages_that_leave_the_cache_during_a_run(box, tmp_path):
    box.write(FILES).settle()
    cold = dict(Project(box.root).pages)
    pages = Project(box.root).pages
    shutil.rmtree(tmp_path / "cache")
    assert dict(pages) == cold


def test_a_file_that_changes_while_it_is_read_gets_no_key(box, monkeypatch):
    box.write({"a.md": "# Old\n"}).settle()
    real = page_reading.read_bytes

    def read_and_change(location):
        content = real(location)
        box.write({"a.md": "# New\n"})
        return content

    with monkeypatch.context() as patch:
        patch.setattr(page_reading, "read_bytes", read_and_change)
        assert Project(box.root).pages.keys_by_path == {}
    box.settle()
    assert Project(box.root).pages["a.md"].title == "New"


def test_a_path_that_is_no_document(box):
    box.write({"a.md": "# A\n"})
    assert Project(box.root).pages.get("b.md") is None
