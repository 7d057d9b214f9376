"""Compares the dead links of a built site with Sayso's findings.

A whole differential test:

    site = SeededSite(seed, folder="docs", other_files={"mkdocs.yml": "site_name: Seeded\\n"})
    box.write(site.files())
    built = build("mkdocs", box, "build")
    assert_agreement(box, site, observe(ServedSite(built.folder / "site")))
"""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping
from typing import NamedTuple

from sayso.documents.links.references import ProjectLinks
from sayso.project.project import Project
from tests.renderers.differential.seeded import LABEL, SeededLink, SeededSite
from tests.support.sandbox import Sandbox
from tests.support.served import Fate, ServedSite

Place = tuple[str, int]
MOST_SHOWN = 40


class Observation(NamedTuple):
    """What the build made of one link."""

    fate: Fate
    page: str = ""  # the built file that shows it
    address: str = ""  # as it stands there


class Answers(NamedTuple):
    """What Sayso says about each line that holds a link."""

    reported: dict[Place, str]  # the rule and the message
    unchecked: dict[Place, str]  # the reason
    seen: set[Place]


def observe(served: ServedSite, *, ignore: Collection[str] = ()) -> dict[str, Observation]:
    """Return the fate of each label in a built site. A link that several pages show is dead if it is so on any.

    `ignore` names built files that only repeat other pages, such as mdBook's `print.html`.
    Where the HTML does not tell all, change the result, for example by the warnings in the build's log.
    """
    observations: dict[str, Observation] = {}
    pages = {name: page for name, page in served.pages.items() if name not in ignore}
    for name, page in pages.items():
        for link in page.links:
            for label in LABEL.findall(link.text):
                if label not in observations or not observations[label].fate.dead:
                    fate = served.follow(name, link.address)
                    observations[label] = Observation(fate=fate, page=name, address=link.address)
    for name, page in pages.items():
        for label in LABEL.findall(" ".join(page.texts)):
            observations.setdefault(label, Observation(fate=Fate.NO_LINK, page=name))
    return observations


def _never(link: SeededLink) -> bool:
    return False


def assert_agreement(
    box: Sandbox,
    site: SeededSite,
    observations: Mapping[str, Observation],
    *,
    may_be_unchecked: Callable[[SeededLink], bool] = _never,
    exempt: Callable[[SeededLink], bool] = _never,
    at_least: int = 40,
) -> None:
    """Assert that Sayso reports exactly the lines whose links are dead, and that it checked all the others.

    A link that leaves the site is not compared. Nor is one that is `exempt`: use that for the links on a page
    that is not built, and for a difference that is meant, with the reason in a comment.
    A link that `may_be_unchecked` is compared only if Sayso did check it.
    The links that were compared must include `at_least` dead ones and as many live ones.
    """
    links = site.links()
    repeated = [label for label, times in Counter(link.label for link in links).items() if times > 1]
    assert not repeated, f"These labels stand in more than one place: {repeated}"
    answers = ask_sayso(box)
    fates: Counter[Fate] = Counter()
    disagreements = list(_findings_without_label(answers, links))
    for link in links:
        observation = observations.get(link.label)
        if exempt(link) or (observation and observation.fate is Fate.ELSEWHERE):
            continue
        place = (link.file, link.line)
        if place in answers.unchecked and place not in answers.reported and may_be_unchecked(link):
            continue
        if observation:
            fates[observation.fate] += 1
        fault = _fault(place, observation, answers)
        if fault:
            disagreements.append((fault, _describe(link, observation, answers)))
    if disagreements:
        raise AssertionError(_report(disagreements, len(links)))
    dead = sum(number for fate, number in fates.items() if fate.dead)
    assert min(dead, fates[Fate.LIVE]) >= at_least, f"{dead} dead and {fates[Fate.LIVE]} live links prove too little"


def ask_sayso(box: Sandbox) -> Answers:
    """Run `sayso check`. It only counts the links that it passed or left unchecked, so the library names those."""
    reported = {}
    for finding in box.json("check")["findings"]:
        if finding["rule"].startswith("link/"):
            reported[finding["path"], finding["line"]] = f"{finding['rule']}: {finding['message']}"
    unchecked = {}
    seen = set()
    for reference in ProjectLinks(Project(box.root)):
        place = (reference.file, reference.link.line)
        seen.add(place)
        if reference.verdict.unchecked:
            unchecked[place] = f"unchecked: {reference.verdict.unchecked}"
    return Answers(reported=reported, unchecked=unchecked, seen=seen)


def _fault(place: Place, observation: Observation | None, answers: Answers) -> str | None:
    if observation is None:
        return "NOT BUILT"
    if place in answers.reported:
        return None if observation.fate.dead else "FALSE ALARM"
    if place in answers.unchecked:
        return "UNCHECKED"
    if place not in answers.seen:
        return "NOT SEEN"
    return "MISSED" if observation.fate.dead else None


def _findings_without_label(answers: Answers, links: list[SeededLink]) -> Iterator[tuple[str, str]]:
    labelled = {(link.file, link.line) for link in links}
    for (file, line), message in answers.reported.items():
        if (file, line) not in labelled:
            yield "NO LABEL", f"{file}:{line}\n    Sayso: {message}"


def _describe(link: SeededLink, observation: Observation | None, answers: Answers) -> str:
    lines = [f"{link.file}:{link.line}  {link.text}"]
    if observation:
        lines.append(f"    built: {observation.fate} ({observation.address!r} in {observation.page})")
    place = (link.file, link.line)
    answer = answers.reported.get(place) or answers.unchecked.get(place)
    if answer:
        lines.append(f"    Sayso: {answer}")
    return "\n".join(lines)


def _report(disagreements: list[tuple[str, str]], total: int) -> str:
    """Count the disagreements by kind, and show some of each."""
    counts = Counter(fault for fault, _ in disagreements)
    tally = ", ".join(f"{number} {fault}" for fault, number in counts.items())
    lines = [f"Of {total} links, Sayso and the build disagree on {len(disagreements)}: {tally}"]
    for kind in counts:
        descriptions = [description for fault, description in disagreements if fault == kind]
        lines += [f"{kind} {description}" for description in descriptions[: MOST_SHOWN // len(counts)]]
    return "\n".join(lines)
