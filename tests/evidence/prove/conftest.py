import pytest

from tests.support.proofs import isolate_runners


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    return isolate_runners(tmp_path, monkeypatch)
