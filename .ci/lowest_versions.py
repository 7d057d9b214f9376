"""Print pip constraints that hold every dependency to the lowest version that pyproject.toml declares."""

import tomllib
from pathlib import Path

from packaging.requirements import Requirement

project = tomllib.loads(Path("pyproject.toml").read_text(encoding="utf-8"))["project"]
declared = list(project["dependencies"])
for extra in project["optional-dependencies"].values():
    declared += extra

for requirement in map(Requirement, declared):
    if requirement.name != project["name"]:
        [lowest] = [bound.version for bound in requirement.specifier if bound.operator == ">="]
        print(f"{requirement.name}=={lowest}")
