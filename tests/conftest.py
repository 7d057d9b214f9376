import os

import pytest
from hypothesis import settings

from tests.support.repositories import Team, ref_formats
from tests.support.sandbox import GIT_SETTINGS, Sandbox

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=150)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def isolated(tmp_path, monkeypatch):
    """No test sees the user's cache or git settings."""
    for name in [name for name in os.environ if name.startswith("GIT_")]:
        monkeypatch.delenv(name)
    settings_file = tmp_path / "gitconfig"
    settings_file.write_text(GIT_SETTINGS)
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(settings_file))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv("SAYSO_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.delenv("SAYSO_CACHE_LIMIT", raising=False)  # `sayso verify` switches the cache off
    monkeypatch.setenv("SAYSO_STATE_DIR", str(tmp_path / "state"))
    if "SAYSO_TEST_REF_FORMAT" in os.environ:
        monkeypatch.setenv("GIT_DEFAULT_REF_FORMAT", os.environ["SAYSO_TEST_REF_FORMAT"])


@pytest.fixture(autouse=True)
def patient_hooks(monkeypatch):
    """A slow machine must not change what a hook answers."""
    monkeypatch.setattr("sayso.agents.hooks.prompts._ROUTING_SECONDS", None)
    monkeypatch.setattr("sayso.agents.hooks.prompts._TEAM_SECONDS", None)
    monkeypatch.setattr("sayso.agents.hooks.edits._INDEX_SECONDS", None)


@pytest.fixture
def box(tmp_path):
    return Sandbox(tmp_path / "project")


@pytest.fixture(params=ref_formats())
def team(box, request, monkeypatch):
    """A test with a team runs once for each format of refs that the git at hand has."""
    monkeypatch.setenv("GIT_DEFAULT_REF_FORMAT", request.param)
    return Team(box)
