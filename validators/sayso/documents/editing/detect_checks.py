"""The checks that a project seems to have, from its files alone."""

import re

from sayso.project.project import Project


def checks(project: Project) -> dict[str, str]:
    text, has = project.text_or_nothing, project.tree.is_file
    if re.search(r"(?m)^test\s*:(?!=)", text("Makefile")):
        return {"tests": "make test"}  # it knows the project's set-up better than a guess does
    found = {}
    has_python_tests = any(re.search(r"(?:^|/)(?:test_[^/]*|conftest)\.py$", path) for path in project.tree.files)
    if has_python_tests or has("pytest.ini") or "[tool.pytest" in text("pyproject.toml"):
        found["pytest"] = "uv run pytest -q" if has("uv.lock") else "pytest -q"
    if re.search(r'"test"\s*:\s*"(?!echo \\"Error)', text("package.json")):
        manager = "pnpm" if has("pnpm-lock.yaml") else "yarn" if has("yarn.lock") else "npm"
        found[manager] = f"{manager} test"
    if has("Cargo.toml"):
        found["cargo"] = "cargo test"
    if has("go.mod"):
        found["go"] = "go test ./..."
    return found
