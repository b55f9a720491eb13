import pytest

from colt_verify.errors import InputError
from colt_verify.formats.files import read_text, write_file, write_files


def test_a_failed_write_changes_nothing(tmp_path):
    write_file(tmp_path / "a", "old")
    with pytest.raises(InputError, match="cannot write"):
        write_files({tmp_path / "a": "new", tmp_path / "absent" / "b": "new"})
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("a", "old")]


def test_a_byte_order_mark_and_crlf_are_dropped(tmp_path):
    write_file(tmp_path / "a", b"\xef\xbb\xbfx\r\ny")
    assert read_text(tmp_path / "a") == "x\ny"
