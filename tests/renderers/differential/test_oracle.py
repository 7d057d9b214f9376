"""The oracle and the comparison notice what they are there to notice."""

import pytest

from tests.renderers.differential.comparison import Observation, assert_agreement, observe
from tests.renderers.differential.seeded import SeededSite, html_link
from tests.support.served import Fate, ServedSite


def redirect(address):
    return f'<meta http-equiv="Refresh" content="0; URL={address}">'


BUILT = {
    "index.html": "<p>Home</p>",
    "guide/index.html": '<h2 id="café">Café</h2><a name="old"></a><input name="field"><!-- <p id="hidden"> -->',
    "guide/b.html": '<h2 id="here">Here</h2><script>"<p id=scripted>"</script>',
    "guide/My Page.html": "<p>Text</p>",
    "files/terms.pdf": "%PDF",
    "based.html": '<base href="/guide/">',
    "moved/index.html": redirect("../guide/b.html"),
    "moved/far.html": redirect("https://site.invalid/moved/"),
    "moved/away.html": redirect("https://other.invalid/"),
    "moved/lost.html": redirect("gone.html"),
    "moved/loop.html": redirect("loop.html"),
}


@pytest.mark.parametrize(
    ("address", "options", "fate"),
    [
        ("b.html", {}, Fate.LIVE),
        ("B.html", {}, Fate.NO_FILE),
        ("b.md", {}, Fate.NO_FILE),
        ("b", {}, Fate.NO_FILE),
        ("b#here", {"clean_urls": True}, Fate.LIVE),
        ("b/", {"clean_urls": True}, Fate.NO_FILE),
        ("b.html/", {}, Fate.NO_FILE),
        ("b.html?x=1#here", {}, Fate.LIVE),
        ("b.html#Here", {}, Fate.NO_ID),
        ("b.html#scripted", {}, Fate.NO_ID),
        ("My%20Page.html#top", {}, Fate.LIVE),
        ("#caf%C3%A9", {}, Fate.LIVE),
        ("#old", {}, Fate.LIVE),
        ("#field", {}, Fate.NO_ID),
        ("#hidden", {}, Fate.NO_ID),
        ("/guide#café", {}, Fate.LIVE),
        ("../../..", {}, Fate.LIVE),
        ("/files/", {}, Fate.NO_FILE),
        ("/files/terms.pdf#page=2", {}, Fate.LIVE),
        ("/moved/#here", {}, Fate.LIVE),
        ("/moved/far.html#there", {}, Fate.NO_ID),
        ("/moved/away.html", {}, Fate.ELSEWHERE),
        ("/moved/lost.html", {}, Fate.NO_FILE),
        ("/moved/loop.html", {}, Fate.NO_FILE),
        ("mailto:a@site.invalid", {}, Fate.ELSEWHERE),
        ("/docs/guide/b.html", {"base": "/docs/"}, Fate.LIVE),
        ("/docs", {"base": "/docs/"}, Fate.LIVE),
        ("/docs-old/", {"base": "/docs/"}, Fate.ELSEWHERE),
        ("../../guide/", {"base": "/docs/"}, Fate.ELSEWHERE),
        ("/guide/", {"base": "/docs/", "owns_host": True}, Fate.NO_FILE),
    ],
)
def test_a_link_is_followed_as_a_browser_would(box, address, options, fate):
    assert ServedSite(box.write(BUILT).root, **options).follow("guide/index.html", address) is fate


def test_a_base_element_moves_relative_links(box):
    assert ServedSite(box.write(BUILT).root).follow("based.html", "b.html") is Fate.LIVE


def test_labels_are_found_in_links_images_and_plain_text(box):
    box.write(
        {
            "a.html": '<a href="b.html"><b>L1</b>More</a> <img alt="L2" src="x.png"> [L3] <script>L4</script>',
            "b.html": '<p id="x"><a href="#x">L5</a> <a href="#x">L6</a></p>',
            "c.html": '<a href="#x">L5</a>',
            "print.html": '<a href="#x">L6</a>',
        }
    )
    fates = {label: seen.fate for label, seen in observe(ServedSite(box.root), ignore=["print.html"]).items()}
    assert fates == {"L1": Fate.LIVE, "L2": Fate.NO_FILE, "L3": Fate.NO_LINK, "L5": Fate.NO_ID, "L6": Fate.LIVE}


def test_a_seed_settles_the_site():
    assert SeededSite(1, folder="docs").files() == SeededSite(1, folder="docs").files()
    assert SeededSite(1, folder="docs").files() != SeededSite(2, folder="docs").files()


def test_each_link_is_found_on_its_line_after_a_test_has_changed_the_site():
    site = SeededSite(1, folder="docs", pages=["a.md"], forms=[html_link], links_per_page=3)
    site.pages["a.md"].front_matter["slug"] = "b"
    site.other_files["part.md"] = f"[{site.label()}](a.py#L10-L20)\n"
    links = site.links()
    assert [link.label for link in links] == ["L1", "L2", "L3", "L4"]
    for link in links:
        assert link.label in site.files()[link.file].splitlines()[link.line - 1]


def compare(box, line, fate, **options):
    """Compare a site that has one dead link, one live link, and `line`, whose label L3 has that fate."""
    files = {"README.md": f"[L1](gone.md)\n\n[L2](README.md)\n\n{line}\n"}
    observations = {"L1": Observation(Fate.NO_FILE), "L2": Observation(Fate.LIVE)}
    if fate:
        observations["L3"] = Observation(fate)
    site = SeededSite(0, folder="", pages=[], other_files=files)
    assert_agreement(box.write(files), site, observations, **{"at_least": 1, **options})


@pytest.mark.parametrize(
    ("line", "fate", "fault"),
    [
        ("[L3](README.md)", Fate.NO_ID, "1 MISSED"),
        ("[L3](lost.md)", Fate.LIVE, "1 FALSE ALARM"),
        ("[L3]({{page}})", Fate.LIVE, "1 UNCHECKED"),
        ("`[L3](README.md)`", Fate.LIVE, "1 NOT SEEN"),
        ("[L3](README.md)", None, "1 NOT BUILT"),
        ("[Text](lost.md)", None, "1 NO LABEL"),
    ],
)
def test_each_kind_of_disagreement_fails_and_names_its_line(box, line, fate, fault):
    with pytest.raises(AssertionError, match=rf"{fault}\n.* README.md:5"):
        compare(box, line, fate)


def test_a_disagreement_can_be_excused(box):
    compare(box, "[L3](lost.md)", Fate.ELSEWHERE)
    compare(box, "[L3](lost.md)", Fate.LIVE, exempt=lambda link: link.label == "L3")
    compare(box, "[L3]({{page}})", Fate.NO_FILE, may_be_unchecked=lambda link: True)
    with pytest.raises(AssertionError, match="MISSED"):
        compare(box, "[L3](README.md)", Fate.NO_FILE, may_be_unchecked=lambda link: True)


def test_too_few_dead_links_prove_nothing(box):
    with pytest.raises(AssertionError, match="1 dead and 2 live links prove too little"):
        compare(box, "[L3](README.md)", Fate.LIVE, at_least=2)
