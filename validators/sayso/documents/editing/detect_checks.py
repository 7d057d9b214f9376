"""Guessing the checks that a project has, from its files alone."""

import re

from sayso.project.project import Project

_MAKE_TEST_TARGET = re.compile(r"^test\s*:(?!=)", re.MULTILINE)
_PYTEST_FILE = re.compile(r"(?:^|/)(?:test_[^/]*|conftest)\.py$")
_NPM_TEST_SCRIPT = re.compile(r'"test"\s*:\s*"(?!echo \\"Error)')  # other than the one that `npm init` writes


def detect_checks(project: Project) -> dict[str, str]:
    """Return the command of each check that the project seems to have, by a name for it."""
    if _MAKE_TEST_TARGET.search(project.text_or_nothing("Makefile")):
        return {"tests": "make test"}  # it knows the project's set-up better than a guess does

    checks = {}
    if _uses_pytest(project):
        checks["pytest"] = "uv run pytest -q" if project.tree.is_file("uv.lock") else "pytest -q"
    if _NPM_TEST_SCRIPT.search(project.text_or_nothing("package.json")):
        manager = _node_package_manager(project)
        checks[manager] = f"{manager} test"
    if project.tree.is_file("Cargo.toml"):
        checks["cargo"] = "cargo test"
    if project.tree.is_file("go.mod"):
        checks["go"] = "go test ./..."
    return checks


def _uses_pytest(project: Project) -> bool:
    if any(_PYTEST_FILE.search(path) for path in project.tree.files):
        return True
    return project.tree.is_file("pytest.ini") or "[tool.pytest" in project.text_or_nothing("pyproject.toml")


def _node_package_manager(project: Project) -> str:
    if project.tree.is_file("pnpm-lock.yaml"):
        return "pnpm"
    if project.tree.is_file("yarn.lock"):
        return "yarn"
    return "npm"
