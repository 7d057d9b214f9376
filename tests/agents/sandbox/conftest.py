import pytest

from tests.support.confined import User


@pytest.fixture
def user(box):
    box.commit({"sayso.toml": "kb = []\n", "README.md": "# Shop\n", "src/a.py": "A = 1\n"})
    return User(box)
