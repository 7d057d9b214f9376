"""The benchmark plants only where a reader would notice, and gives no tool credit for noise."""

import pytest

from tests.benchmarks import planting
from tests.benchmarks.planting_breaks import Outcome, Report, choose_breaks, outcome
from tests.benchmarks.planting_built import BuiltJudge, Judgement
from tests.benchmarks.planting_prose import internal_links
from tests.support.served import ServedSite

PAGE = """\
---
summary: "[a](no)"
---
[a](yes1.md "Title") ![b](<yes 2.png>) `[c](no)` [d](https://example.org/no) [e][used]
<!-- [a](no) --> {/* [a](no) */} <code>[a](no)</code> {% comment %} [a](no) {% endcomment %}

    [a](no)

- An item

    <Card href="/yes3" />

````md
```
[a](no)
````

```{note}
{doc}`Text <yes4>` {ref}`yes5` {ref}`python:no`
```

[a]({{< relref "yes6" >}}) {{</* ref "no" */>}}
[a]({% link yes7.md %}) [b]({{ '/yes8' | relative_url }}) [c]({{ site.baseurl }}/yes9) [d]({{ page.no }})

[used]: yes10.md
[unused]: no.md
"""


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_only_links_in_prose_are_found(line_end):
    links = list(internal_links(PAGE.replace("\n", line_end)))
    assert [link.address for link in links] == [
        *("yes1.md", "yes 2.png", "/yes3", "yes4", "yes5"),
        *("yes6", "yes7.md", "/yes8", "/yes9", "yes10.md"),
    ]
    for link in links:
        assert PAGE.split("\n")[link.line - 1][link.column :].startswith(link.address)


@pytest.mark.parametrize(
    ("address", "broken"),
    [("../b/", "../bqaaaz/"), ("v1.2", "v1.2qaaaz"), ("./#top", "./#topqaaaz"), ("a.py#L3", "aqaaaz.py#L3")],
)
def test_a_typo_goes_at_the_end_of_a_name(box, address, broken):
    box.write({"a.md": f"[a]({address}) [top](../)\n"})
    assert [planted.address for planted in choose_breaks(box.root, ["a.md"], per_kind=5, seed=0)] == [broken]


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ([], [(1, "/bqaaaz")], Outcome.FOUND),
        ([], [(1, "no target named")], Outcome.FOUND),
        ([], [(7, "/bqaaaz")], Outcome.FOUND),
        ([(1, "..")], [(1, ".."), (1, "/bqaaaz")], Outcome.FOUND),
        ([(1, "..")], [(1, "..")], Outcome.MISSED),
        ([], [(2, "/c")], Outcome.MISSED),
        ([(1, "file:///b")], [(1, "file:///bqaaaz")], Outcome.FLAGGED_BEFORE),
        ([(7, "/b")], [(7, "/bqaaaz")], Outcome.FLAGGED_BEFORE),
    ],
)
def test_only_a_new_report_about_the_link_counts(box, before, after, expected):
    [planted] = choose_breaks(box.write({"a.md": "[b](/b) [up](..)\n"}).root, ["a.md"], per_kind=1, seed=0)
    earlier, later = ({Report("a.md", *report) for report in reports} for reports in (before, after))
    assert outcome(planted, earlier, later) is expected


def test_an_error_is_judged_on_the_page_that_was_built_from_its_file(box):
    prose = "These are the words of the first page."
    source = f"{prose}\n[kept](b.md)\n[rewritten](b.md#x)\n[dropped](c.md)\n"
    built = f'<a href="b.html">Menu</a> {prose} <a href="b.md">kept</a> <a href="b.html#x">rewritten</a> dropped'
    judge = BuiltJudge(ServedSite(box.write({"a.html": built, "b.html": '<p id="x">Other</p>'}).root))
    assert judge.judge(source, 2, "b.md")[0] is Judgement.REAL
    assert judge.judge(source, 3, "b.md#x")[0] is Judgement.FALSE
    assert judge.judge(source, 4, "c.md")[0] is Judgement.CANNOT_TELL
    assert judge.judge("A page that was never built.\n[kept](b.md)", 2, "b.md")[0] is Judgement.CANNOT_TELL


@pytest.mark.parametrize("address", ["../other-book/a.html", "/base/a.html"])
def test_an_error_is_not_called_real_when_that_rests_on_where_the_site_is_served(box, address):
    box.write({"a.html": f'These are the words of <a href="{address}">it</a>'})
    judgement, ground = BuiltJudge(ServedSite(box.root)).judge(f"These are the words of [it]({address})", 1, address)
    assert judgement is Judgement.CANNOT_TELL
    assert "give --url" in ground


def test_a_run_finds_the_breaks_and_leaves_the_folder_alone(box, capsys):
    box.write({"docs/a.md": "# A\n\n[a](a.md)\n\n[top](#a)\n\n![i](i.png)\n\n[old](gone.md)\n", "docs/i.png": "PNG"})
    box.write({"README.md": "[a](docs/a.md)\n"})
    before = box.snapshot()
    planting.main([f"{box.root}:docs", "--no-rivals", "--list"])
    output = capsys.readouterr().out
    assert "4 checked, 0 unchecked" in output
    assert "link errors: 1 in the pages" in output
    assert "flagged before: docs/a.md:9" in output
    assert "of 4 breaks, of which some tool found 3:\n  sayso found 3 " in output
    assert box.snapshot() == before
