import pytest

from sayso.base.files import decode

TEXT = "# Größe\r\n\r\n概要 🙂\r\n"


@pytest.mark.parametrize("mark", ["", "\ufeff"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_a_file_is_written_back_as_it_came(encoding, mark):
    file = decode((mark + TEXT).encode(encoding))
    assert file.verbatim == TEXT
    assert file.encode(TEXT + "more") == (mark + TEXT + "more").encode(encoding)
