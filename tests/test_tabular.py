import gzip
import zipfile

import pytest

from tsurube.errors import InputError
from tsurube.tabular import read_table, word_list


@pytest.mark.parametrize("separator", ",;\t|")
def test_a_table_may_have_a_title_and_any_separator(separator):
    text = 'Wanted\r\n\r\nid,Title\r\n1, "A, B"\r\n,\r\n2,C\r\n'.replace(",", separator)
    titles = [row["Title"] for row in read_table(text, "rows.csv", ["title"])]
    assert titles == [f"A{separator} B", "C"]


@pytest.mark.parametrize(("words", "encoding"), [("財布\n鞄", "cp932"), ("œuf\nlard", "cp1252")])
def test_a_short_legacy_list_needs_its_encoding_named(tmp_path, words, encoding):
    (path := tmp_path / "words.txt").write_bytes(f"title\n{words}".encode(encoding))
    with pytest.raises(InputError, match="too short to tell"):
        word_list(path, "title")
    assert word_list(path, "title", encoding) == words.split()


def test_a_line_in_another_encoding_is_named(tmp_path):
    (path := tmp_path / "words.txt").write_bytes("egg\ncrème".encode("cp1252"))
    with pytest.raises(InputError, match="line 2"):
        word_list(path, "food", "utf-8")


def test_a_gzipped_list_is_read(tmp_path):
    (path := tmp_path / "words.gz").write_bytes(gzip.compress(b"egg\nsugar"))
    assert word_list(path, "food") == ["egg", "sugar"]


def test_a_workbook_is_refused_by_name(tmp_path):
    with zipfile.ZipFile(path := tmp_path / "words", "w") as book:
        book.writestr("xl/workbook.xml", "")
    with pytest.raises(InputError, match=r"Excel workbook.*as CSV"):
        word_list(path, "food")
