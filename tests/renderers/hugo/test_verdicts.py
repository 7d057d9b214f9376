"""What stays unchecked on a Hugo site, and what damaged input does."""

import pytest

from sayso.documents.links.references import ProjectLinks
from sayso.project.project import Project

PAGES = {"content/a.md": "[1](b.md)\n\n[2](gone.md)\n", "content/b.md": "Text.\n"}


def verdicts(box):
    return [reference.verdict for reference in ProjectLinks(Project(box.root))]


def blamed_lines(box):
    return [line for _, line, _ in box.findings()]


def test_an_absent_theme_leaves_only_the_links_that_need_a_hook_unchecked(box):
    box.write({**PAGES, "hugo.toml": 'theme = "rare"\n'})
    needs_hook, dead = verdicts(box)
    assert needs_hook.unchecked
    assert "`themeHasHooks`" in needs_hook.detail
    assert dead.problem


@pytest.mark.parametrize(("value", "lines"), [("true", [3]), ("false", [1, 3])])
def test_the_advised_setting_settles_it(box, value, lines):
    stated = f'[generator."hugo.toml"]\nthemeHasHooks = {value}\n'
    box.write({**PAGES, "hugo.toml": 'theme = "rare"\n', "sayso.toml": stated})
    assert not any(verdict.unchecked for verdict in verdicts(box))
    assert blamed_lines(box) == lines


@pytest.mark.parametrize("setting", ['generated = ["content/api/**"]', 'foreign = ["/api/"]'])
def test_pages_from_elsewhere_can_be_declared(box, setting):
    box.write({"hugo.toml": "\n", "content/a.md": "[1](/api/run/)\n", "sayso.toml": f"{setting}\n"})
    assert box.findings() == []


def test_a_changed_redirect_is_noticed_after_a_cached_run(box):
    box.write({"hugo.toml": "\n", "content/a.md": "[1](/old/)\n", "static/_redirects": "/old /a/\n"}).settle()
    assert box.findings() == []
    box.write({"static/_redirects": "/older /a/\n"}).settle()
    assert blamed_lines(box) == [1]


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"hugo.toml": "title = \n"}, "not valid TOML"),
        ({"hugo.json": "[" * 100_000}, "not valid JSON"),
        ({"hugo.yaml": "a: [\n"}, "not valid YAML"),
        ({"hugo.toml": "\n", "config/_default/menus.yaml": "a: [\n"}, "config/_default/menus.yaml"),
    ],
)
def test_a_damaged_configuration_is_a_finding(box, files, words):
    findings = box.write({**PAGES, **files}).json("check")["findings"]
    assert any(words in finding["message"] for finding in findings)


@pytest.mark.parametrize("value", ["7", "text", "[1, [2], {a: 3}]", "{a: [b], c: {d: 1}}", "null", "'(a+)+$['"])
def test_values_of_any_type_do_no_harm(box, value):
    site_keys = "languages module permalinks taxonomies menus markup cascade ignoreFiles theme outputs uglyURLs params"
    page_keys = "slug url aliases tags date draft build cascade menu layout type"
    config = "".join(f"{key}: {value}\n" for key in site_keys.split())
    front_matter = "".join(f"{key}: {value}\n" for key in page_keys.split())
    box.write({"hugo.yaml": config, "content/docs/_index.md": f"---\n{front_matter}---\n[1](/gone/#a)\n\n[2](#b)\n"})
    assert blamed_lines(box) == [14, 16]


def test_a_byte_order_mark_and_crlf_change_nothing(box):
    box.write({"hugo.toml": '\ufeffcontentDir = "p"\r\n', "p/a.md": "\ufeff## A {#b}\r\n\r\n[1](#b)\r\n[2](#a)\r\n"})
    assert blamed_lines(box) == [4]


def test_includes_may_form_a_loop_and_never_leave_the_repository(box):
    (box.root.parent / "secret.md").write_text("## Secret\n")
    page = '{{% read "content/a.md" %}}\n{{% read "../../secret.md" %}}\n\n[1](#secret)\n'
    box.write({"hugo.toml": "\n", "layouts/shortcodes/read.html": "{{ readFile (.Get 0) }}", "content/a.md": page})
    assert blamed_lines(box) == [2, 4]


@pytest.mark.parametrize("piece", ['{{< a "', "{{< a `", "{{< a >}}", "<!-- ", "{#", "{{% ref x %}}#"])
def test_a_long_line_of_open_syntax_is_read(box, piece):
    box.write({"hugo.toml": "\n", "content/x.md": f"[1](/gone/)\n\n{piece * 3000}\n"})
    assert 1 in blamed_lines(box)


def test_a_setting_of_hugos_can_be_stated(box):
    box.write({**PAGES, "hugo.toml": 'baseURL = "https://site.invalid/repo/"\n', "content/a.md": "[1](/b/)\n"})
    assert blamed_lines(box) == [1]
    box.write({"sayso.toml": '[generator."hugo.toml"]\nbaseURL = "https://site.invalid/"\n'})
    assert box.findings() == []
