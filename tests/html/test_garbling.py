import pytest

from tsurube.errors import UsageError
from tsurube.html import Tree, named_encoding, overriding, text

CAT = "<p>吾輩は猫である。名前はまだ無い。"


@pytest.mark.parametrize(
    ("data", "declared", "cause"),
    [
        ("<p>café".encode(), "iso-8859-1", "looks like UTF-8"),
        (CAT.encode("cp932"), "utf-8", "shows as"),
        (CAT.encode("cp932") * 9, "iso-8859-1", "looks like shift_jis"),
        ("<p>Война и мир".encode("cp1251") * 9, "iso-8859-1", "looks like windows-1251"),
        ("<p>財布".encode("cp932"), None, "too short"),
    ],
)
def test_text_that_may_be_garbled_is_noticed(data, declared, cause):
    assert cause in Tree(data, None, declared).garbled


@pytest.mark.parametrize(
    ("data", "declared"),
    [
        (CAT.encode(), None),
        (CAT.encode("cp932"), "shift_jis"),
        (CAT.encode("euc-jp") * 9, None),
        ("<p>Größenmaßstäbe, déjà créée".encode("cp1252"), "iso-8859-1"),
        (b"<!-- \xff --><p>caf\xc3\xa9", "utf-8"),
    ],
)
def test_sound_text_is_not(data, declared):
    assert Tree(data, None, declared).garbled is None


def test_an_xml_declaration_counts_unless_a_meta_element_speaks():
    start = b'<?xml version="1.0" encoding="Shift_JIS"?>'
    assert Tree(start + b"<form>").encoding == "shift_jis"
    assert Tree(start + b"<meta charset=euc-jp>").encoding == "euc-jp"


@pytest.mark.parametrize("label", ["cp932", "sjis", "Shift-JIS", "windows-31j"])
def test_an_encoding_goes_by_any_of_its_names(label):
    assert named_encoding(label) == "shift_jis"


def test_an_unknown_encoding_is_refused():
    with pytest.raises(UsageError, match="not an encoding"):
        named_encoding("klingon")


@pytest.mark.parametrize("actual", ["euc_jp", "utf-8", "utf-16"])
def test_the_users_encoding_overrides_all_but_what_is_plainly_unicode(actual):
    data = CAT.encode(actual)
    assert text(Tree(data, None, overriding("euc_jp", data, "iso-8859-1")).body) == CAT[3:]
