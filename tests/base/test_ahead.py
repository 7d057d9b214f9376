"""Items that another process makes ahead of their use."""

import os
import subprocess
import sys
from textwrap import dedent

import pytest

from sayso.base.ahead import made_ahead
from sayso.base.processes import in_background

needs_another_core = pytest.mark.skipif(
    sys.platform != "linux" or len(os.sched_getaffinity(0)) < 2, reason="nothing is forked here"
)


def output_of(script):
    """Run a script in a process of its own, since the test runner's threads would forbid forking."""
    start = "import itertools, os\nfrom sayso.base.ahead import made_ahead\nparent = os.getpid()\n"
    done = subprocess.run([sys.executable, "-c", start + dedent(script)], capture_output=True, text=True, timeout=60)
    assert done.stderr == ""
    return done.stdout.strip()


@needs_another_core
def test_large_items_come_whole_and_in_order_from_another_process():
    script = """
        items = list(made_ahead(lambda: ((os.getpid(), str(n) * 200_000) for n in range(10))))
        print([text for _, text in items] == [str(n) * 200_000 for n in range(10)], parent in dict(items))
    """
    assert output_of(script) == "True False"


@needs_another_core
def test_what_a_process_that_dies_leaves_undone_is_made_here():
    script = """
        def make():
            for number in range(4):
                if number == 2 and os.getpid() != parent:
                    os._exit(1)
                yield number, os.getpid() == parent
        print(list(made_ahead(make)))
    """
    assert output_of(script) == "[(0, False), (1, False), (2, True), (3, True)]"


@needs_another_core
def test_an_error_is_raised_here_after_the_items_before_it():
    script = """
        def make():
            yield 1
            raise OSError("no more")
        try:
            for item in made_ahead(make):
                print(item)
        except OSError as error:
            print(error)
    """
    assert output_of(script) == "1\nno more"


@needs_another_core
def test_closing_ends_the_process():
    script = """
        items = made_ahead(lambda: (os.getpid() for _ in itertools.count()))
        maker = next(items)
        items.close()
        print(os.path.exists(f"/proc/{maker}"))
    """
    assert output_of(script) == "False"


def test_beside_another_thread_nothing_is_forked():
    wait = in_background(lambda: list(made_ahead(lambda: [os.getpid(), "last"])))
    assert wait() == [os.getpid(), "last"]
