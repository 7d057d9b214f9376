"""A job on another core gives its whole result or none, and leaves no process behind."""

import os
import sys
import threading

import pytest

from sayso.base import content_ids
from sayso.base.forking import meanwhile

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")
LARGE = b"x" * 1_000_000  # more than a pipe holds


@pytest.fixture
def forks(monkeypatch):
    """The ids of the processes that are forked, on a machine that has two cores and no other thread."""
    ids = []
    fork = os.fork
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {0, 1})
    monkeypatch.setattr(threading, "active_count", lambda: 1)
    monkeypatch.setattr(os, "fork", lambda: ids.append(fork()) or ids[-1])
    return ids


def test_the_result_comes_after_the_block(forks):
    results = []
    with meanwhile(lambda: LARGE, results.append):
        assert results == []
    assert results == [LARGE]


def test_a_job_that_fails_gives_nothing(forks):
    results = []
    with meanwhile(lambda: 1 / 0, results.append):
        pass
    assert (len(forks), results) == (1, [])


def test_a_block_that_fails_leaves_no_process(forks):
    with pytest.raises(KeyError), meanwhile(lambda: LARGE, print):
        raise KeyError
    with pytest.raises(ChildProcessError):
        os.waitpid(forks[0], os.WNOHANG)


def test_stamps_from_another_core_show_an_edit_and_a_removal(box, forks, monkeypatch):
    monkeypatch.setattr(content_ids, "_MIN_FILES_FOR_ANOTHER_CORE", 3)
    box.write({"a.md": "[x](b.md#one)\n[x](c.md)\n", "b.md": "# One\n", "c.md": "# C\n"}).settle()
    assert box.findings() == []
    box.write({"b.md": "# Two\n", "c.md": ""}).settle()
    assert box.findings() == [("a.md", 1, "link/missing-anchor"), ("a.md", 2, "link/missing-file")]
    assert len(forks) == 1
