"""Read the tests in a JUnit XML report, in the dialects that the common runners write."""

import codecs
import re
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import NamedTuple
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

PASSED = "passed"
FAILED = "failed"
SKIPPED = "skipped"

# These names stand for what a report counts, and does not list.
UNNAMED_FAILURE = "(a failure outside any test)"
UNNAMED_TODO = "(a test that is marked todo)"

_FAILURE_TAGS = {"failure", "error"}
_RERUN_TAGS = {"flakyFailure", "flakyError"}  # a first try failed, and a later one passed
_FAILED_STATES = {"fail", "failed", "failure", "error"}
_NOT_RUN_STATES = {"notrun", "disabled", "skipped", "suppressed", "ignored", "pending", "todo"}
_PLACEHOLDER_CLASSES = ("", "test")  # node:test gives every test the class `test`
_JEST_OWN_CASES = ("Test execution failure", "Test suite failed to run")
_NODE_FAILURE_COUNT = re.compile(r" (?:fail|cancelled) [1-9]\d* ")
_FORBIDDEN_IN_XML = re.compile(rb"[\x00-\x08\x0b\x0c\x0e-\x1f]")


class ReportedTest(NamedTuple):
    """One test, as a report lists it."""

    name: str
    outcome: str
    place: tuple[str, ...]  # its file and its suites, as far as the name does not say them


def parse(content: bytes) -> Element:
    """Return the root of a report. Raises `ValueError` if the content is not XML."""
    if not content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        content = _FORBIDDEN_IN_XML.sub(b"", content).lstrip()  # some runners pass on a message's colours
    parser = ElementTree.XMLParser(target=ElementTree.TreeBuilder(insert_comments=True))
    try:
        root = ElementTree.fromstring(content, parser)
    except (ElementTree.ParseError, LookupError) as error:
        raise ValueError(str(error)) from error
    for element in root.iter():
        if isinstance(element.tag, str):
            _namespace, _, element.tag = element.tag.rpartition("}")
    return root


def tests_in(root: Element) -> Iterator[ReportedTest]:
    """Yield each test of a report, and each failure or todo that it only counts."""
    waiting: list[tuple[Element, tuple[str, ...], str]] = [(root, (), "")]
    while waiting:
        element, suites, outer_file = waiting.pop()
        file = element.get("file") or outer_file
        if element.tag == "testcase":
            yield _read_case(element, suites, file)
        if element.tag == "testsuite":
            suites = (*suites, element.get("name", ""))
            if root.get("name") == "jest tests":
                todo = ReportedTest(name=UNNAMED_TODO, outcome=SKIPPED, place=(file, *suites))
                yield from [todo] * _count_jest_todos(element)
        waiting += [(child, suites, file) for child in element]
    if _counts_a_failure(root) and not _lists_a_failure(root):
        yield ReportedTest(name=UNNAMED_FAILURE, outcome=FAILED, place=())


def ended_by(root: Element) -> float | None:
    """Return the latest moment at which the run can have ended, or None if the report has no date."""
    moments = []
    for element in (root, *root.iter("testsuite")):
        try:
            started = datetime.fromisoformat(element.get("timestamp", ""))
            # A date without a zone is local for some runners, and UTC for others.
            latest_start = max(started.timestamp(), started.replace(tzinfo=started.tzinfo or UTC).timestamp())
        except (ValueError, OverflowError, OSError):
            continue
        if not started.microsecond:
            latest_start += 1  # the fraction was cut off
        moments.append(latest_start + _number(element, "time"))
    return max(moments, default=None)


def _read_case(case: Element, suites: tuple[str, ...], file: str) -> ReportedTest:
    class_name = case.get("classname", "")
    parts = [class_name, case.get("name", "")]
    place = [file]
    if class_name in _PLACEHOLDER_CLASSES:
        parts = [*suites, *parts]
    else:
        place += [suite for suite in suites if suite != class_name]
    name = "::".join(part for part in parts if part)
    return ReportedTest(name=name, outcome=_outcome(case), place=tuple(place))


def _outcome(case: Element) -> str:
    tags = {child.tag for child in case}
    states = {case.get("status", "").lower(), case.get("result", "").lower()}
    if case.find("skipped[@type='todo']") is not None:  # node:test runs it, and lets it fail
        return SKIPPED
    if tags & _FAILURE_TAGS or states & _FAILED_STATES:
        return FAILED
    if "skipped" in tags or states & _NOT_RUN_STATES:
        return SKIPPED
    return PASSED


def _count_jest_todos(suite: Element) -> int:
    """Return how many of a suite's tests are todo. jest-junit lists them as passed, but leaves them out of `tests`."""
    if "tests" not in suite.attrib:
        return 0
    names = [case.get("name", "") for case in suite.findall("testcase")]
    listed = [name for name in names if not any(phrase in name for phrase in _JEST_OWN_CASES)]
    return max(0, len(listed) - int(_number(suite, "tests")))


def _counts_a_failure(root: Element) -> bool:
    if any(_number(suite, "failures") or _number(suite, "errors") for suite in root.iter("testsuite")):
        return True
    # node:test lists no failure for a test that fails after its subtests. Only its closing comments count it.
    comments = [child.text or "" for child in root if not isinstance(child.tag, str)]
    return any(_NODE_FAILURE_COUNT.fullmatch(comment) for comment in comments)


def _lists_a_failure(root: Element) -> bool:
    for case in root.iter("testcase"):
        if _outcome(case) == FAILED or any(child.tag in _FAILURE_TAGS | _RERUN_TAGS for child in case):
            return True
    return False


def _number(element: Element, attribute: str) -> float:
    text = element.get(attribute, "").replace(",", "")  # Surefire groups thousands
    if not re.fullmatch(r"\d{1,15}(?:\.\d+)?", text):
        return 0
    return float(text)
