import pytest

from sayso.documents.links.references import ProjectLinks
from sayso.project.project import Project

HEAD = "---\n---\n"


def renderer_of(box, path):
    return Project(box.root).renderers.of(path).name


def verdicts(box):
    return {reference.link.target: reference.verdict for reference in ProjectLinks(Project(box.root))}


def link_faults(box):
    return [finding for finding in box.findings() if finding[2].startswith("link/")]


@pytest.mark.parametrize(
    "files",
    [
        {"_config.yml": "title: T\nsource_dir: source\n"},
        {"_config.yml": "title: T\n", "package.json": '{"dependencies": {"hexo": "7"}}'},
        {"_config.yml": "menu: {}\n", "layout/index.ejs": "<p>"},
        {"_config.yml": "title: T\n", "_toc.yml": "root: a\n"},
        {"_config.yml": "theme: minima\n", ".nojekyll": "\n"},
    ],
    ids=["Hexo", "Hexo's package", "a theme of Hexo", "Jupyter Book", "turned off"],
)
def test_another_tools_configuration_is_no_jekyll_site(box, files):
    box.write({**files, "a.md": HEAD})
    assert renderer_of(box, "a.md") != "jekyll"


def test_files_that_the_site_does_not_build_are_read_on_github(box):
    site = {"index.md": HEAD, "notes.md": "Text\n", "_includes/part.md": "Text\n", "_drafts/d.md": HEAD}
    repository = {"README.md": "Text\n", "AGENTS.md": "Text\n", "tools/a.md": HEAD, ".github/a.md": HEAD}
    box.write({"_config.yml": "exclude: [tools]\n", "Gemfile": "gem 'github-pages'\n", **site, **repository})
    assert {renderer_of(box, path) for path in site} == {"jekyll"}
    assert {renderer_of(box, path) for path in repository} == {"github"}


@pytest.mark.parametrize(
    ("files", "rewrites"),
    [
        ({}, False),
        ({"Gemfile": "gem 'github-pages'\n"}, True),
        ({"Gemfile": "group :jekyll_plugins do\n  gem 'jekyll-relative-links'\nend\n"}, True),
        ({"CNAME": "example.org\n"}, True),
        ({"CNAME": "example.org\n", ".github/workflows/a.yml": "name: deploy\nrun: jekyll build\n"}, False),
        ({"sayso.toml": '[generator."_config.yml"]\ngithub_pages = true\n'}, True),
        ({"CNAME": "example.org\n", "sayso.toml": '[generator."_config.yml"]\ngithub_pages = false\n'}, False),
    ],
)
def test_the_host_decides_whether_links_to_markdown_files_work(box, files, rewrites):
    box.write({"_config.yml": "title: T\n", "a.md": f"{HEAD}[b](b.md)\n", "b.md": HEAD, **files})
    assert verdicts(box)["b.md"].sound is rewrites


def test_stating_the_base_path_settles_the_links_below_it(box):
    box.write({"_config.yml": "title: T\n", "a.md": f"{HEAD}[a](/project/a.html)\n"})
    assert "`baseurl`" in verdicts(box)["/project/a.html"].detail
    box.write({"sayso.toml": '[generator."_config.yml"]\nbaseurl = "/project"\n'})
    assert verdicts(box)["/project/a.html"].sound


def test_stating_the_routes_of_plugins_settles_the_others(box):
    page = f"{HEAD}[a](/tags/a/) [b](/tgas/a/)\n"
    box.write({"_config.yml": "title: T\n", "_plugins/tags.rb": "site.pages << page\n", "a.md": page})
    assert "`plugin_routes`" in verdicts(box)["/tgas/a/"].detail
    box.write({"sayso.toml": '[generator."_config.yml"]\nplugin_routes = ["/tags/"]\n'})
    assert verdicts(box)["/tgas/a/"].problem
    assert verdicts(box)["/tags/a/"].unchecked


@pytest.mark.parametrize("text", ["title: [\n", "- a list\n"])
def test_a_damaged_configuration_is_reported(box, text):
    box.write({"_config.yml": text, "a.md": HEAD})
    assert [path for path, _, _ in box.findings()] == ["_config.yml"]


@pytest.mark.parametrize("value", ["7", "true", "[1, [2], {a: b}]", "{a: [b], posts: 3}", "'../..'", "'/(['"])
def test_values_of_the_wrong_type_do_not_crash(box, value):
    settings = "baseurl permalink collections collections_dir defaults exclude include plugins timezone kramdown feed"
    keys = "permalink date slug categories category layout redirect_from redirect_to published"
    head = "".join(f"{key}: {value}\n" for key in keys.split())
    box.write(
        {
            "_config.yml": "".join(f"{key}: {value}\n" for key in settings.split()) + "gems: [jekyll-redirect-from]\n",
            "_posts/2020-13-45-a.md": f"---\n{head}---\n[a](/a) [b](#b)\n",
            "_posts/2020-01-02-b.md": "---\ndate: 2020-01-02 10:00:00 +0100\n---\n",
            "a.md": f"{HEAD}[a](#gone)\n",
        }
    )
    assert ("a.md", 3, "link/missing-anchor") in link_faults(box)


def test_loops_of_includes_and_layouts_end(box):
    box.write(
        {
            "_config.yml": "\ufefftitle: T\r\n",
            "a.md": "---\r\nlayout: a\r\n---\r\n{% include a.md %}\r\n[a](#part)\r\n[b](#gone)\r\n",
            "_includes/a.md": "## Part\n{% include a.md %}{% include a.html %}\n",
            "_includes/a.html": "{% include a.html %}\n",
            "_layouts/a.html": "---\nlayout: a\n---\n",
        }
    )
    assert link_faults(box) == [("a.md", 6, "link/missing-anchor")]


SITE = {
    "_config.yml": (
        "baseurl: /manual\nplugins: [jekyll-relative-links, jekyll-redirect-from]\n"
        "collections: {notes: {output: true}}\nheader_pages:\n  - guide/b.md\n"
    ),
    "_data/navigation.yml": "- url: /guide/b.html\n- url: 'guide/b'\n- url: /manual/guide/b\n",
    "_includes/part.md": "[b]({{ site.baseurl }}/guide/b.html)\n",
    "_includes/menu.html": '<a href="{% link guide/b.md %}">b</a>\n',
    "_posts/2020-03-04-hello.md": f"{HEAD}[b](../../../guide/b.html)\n",
    "_notes/n.md": f"{HEAD}[b](../guide/b)\n",
    "a.md": (
        f"{HEAD}[b](guide/b.md#use) [b](/guide/b.md) [b](guide/b) [b](/manual/guide/b.html)\n"
        '[b]({% link guide/b.md %}#use) <a href="{{ "guide/b.html#use" | relative_url }}">b</a>\n'
        "[p]({% post_url 2020-03-04-hello %}) [p](/manual/2020/03/04/hello.html) [f](fixed/) ![p](guide/p.png)\n"
        "{% include part.md %}\n"
    ),
    "former.md": "---\nredirect_to: /guide/b.html\n---\n",
    "guide/b.md": f"{HEAD}## Use\n[a](../a.md) [a](../a.html)\n",
    "guide/p.png": "png",
    "guide/slugged.md": "---\npermalink: /fixed/\n---\n[a](../a.html) [a](../a.md)\n",
    "raw.md": "[a](a.md) [g](guide)\n",
}


def test_a_move_rewrites_each_reference_in_its_own_style(box):
    box.commit(SITE)
    box.json("mv", "guide/b.md", "c.md", code=0)
    assert box.read("a.md").split("\n")[2:4] == [
        "[b](c.md#use) [b](/c.md) [b](c) [b](/manual/c.html)",
        '[b]({% link c.md %}#use) <a href="{{ "c.html#use" | relative_url }}">b</a>',
    ]
    assert box.read("_data/navigation.yml") == "- url: /c.html\n- url: 'c'\n- url: /manual/c\n"
    assert box.read("_includes/part.md") == "[b]({{ site.baseurl }}/c.html)\n"
    assert box.read("former.md") == "---\nredirect_to: /c.html\n---\n"
    assert box.read("_config.yml").endswith("  - c.md\n")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("guide/b.md", "deep/er/c.md"),
        ("guide/b.md", "guide/c/index.md"),
        ("a.md", "start/a.md"),
        ("guide", "handbook"),
        ("guide/p.png", "img/p.png"),
        ("guide/slugged.md", "x/y/slugged.md"),
        ("_includes/part.md", "_includes/shared/piece.md"),
        ("_posts/2020-03-04-hello.md", "_posts/2021-01-02-bye.md"),
        ("_notes/n.md", "_notes/deep/n.md"),
        ("raw.md", "other/raw.md"),
    ],
)
def test_a_move_breaks_nothing_and_the_way_back_restores_every_byte(box, old, new):
    box.commit(SITE)
    assert link_faults(box) == []
    box.json("mv", old, new, code=0)
    assert link_faults(box) == []
    box.json("mv", new, old, code=0)
    assert {path: box.read(path) for path in SITE} == SITE


def test_a_move_keeps_the_base_path_that_github_pages_adds(box):
    box.commit({"_config.yml": "repository: ada/tool\n", "a.md": f"{HEAD}[b](/tool/b.html)\n", "b.md": HEAD})
    box.json("mv", "b.md", "c.md", code=0)
    assert box.read("a.md") == f"{HEAD}[b](/tool/c.html)\n"


def test_a_domain_of_its_own_puts_the_configured_base_path_in_doubt(box):
    box.write({"_config.yml": "baseurl: /project\n", "CNAME": "example.org\n", "a.md": f"{HEAD}[a](/a.html)\n"})
    assert "`baseurl`" in verdicts(box)["/a.html"].detail
    box.write({"sayso.toml": '[generator."_config.yml"]\nbaseurl = ""\n'})
    assert verdicts(box)["/a.html"].sound


def test_an_ignored_folder_among_the_pages_explains_only_the_routes_that_name_it(box):
    page = f"{HEAD}[a](/java_rules.html) [b](/gone.html)\n"
    box.write({"_config.yml": "title: T\n", ".gitignore": "pages/rules\n", "pages/guide/a.md": page})
    assert verdicts(box)["/java_rules.html"].unchecked
    assert verdicts(box)["/gone.html"].problem


def test_a_plugin_explains_nothing_below_a_page(box):
    files = {"_config.yml": "permalink: pretty\nplugins: [jekyll-archives]\n", "a.md": f"{HEAD}![a](gone.png)\n"}
    assert verdicts(box.write(files))["gone.png"].problem


def test_a_move_lists_a_link_that_a_variable_puts_together(box):
    page = HEAD + "![p]({{ site.images }}/p.png)\n"
    box.commit({"_config.yml": "images: /img\n", "a.md": page, "img/p.png": "png"})
    assert "after the move, `/img/p.png`" in str(box.json("mv", "img/p.png", "p.png"))
    assert box.read("a.md") == page


def test_a_move_rewrites_the_includes_in_templates(box):
    users = ["_layouts/default.html", "_includes/body.liquid", "index.html", "feed.xml"]
    box.commit({"_config.yml": "title: T\n", "a.md": HEAD, "_includes/foot.html": "<p>"})
    box.commit(dict.fromkeys(users, HEAD + "{%- include foot.html a=1 -%}\n"))
    box.json("mv", "_includes/foot.html", "_includes/x/foot.html", code=0)
    assert {box.read(file) for file in users} == {HEAD + "{%- include x/foot.html a=1 -%}\n"}


@pytest.mark.parametrize(("config", "faults"), [("title: T\n", 1), ("theme: minima\n", 0)])
def test_a_layouts_missing_include_is_a_fault_unless_a_theme_may_have_it(box, config, faults):
    layout = "{% include head.html %} {% include {{ page.part }} %} {% include_relative side.html %}\n"
    box.write({"_config.yml": config, "index.md": HEAD, "_layouts/default.html": layout})
    assert len(link_faults(box)) == faults
