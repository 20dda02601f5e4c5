import pytest

from tsurube.html import decode, encode, missing_characters, output_encoding


@pytest.mark.parametrize(
    ("text", "encoding", "sent"),
    [
        ("表ｱ①", "shift_jis", b"\x95\x5c\xb1\x87\x40"),
        ("髙", "shift_jis", b"\xfb\xfc"),
        ("¥‾−", "shift_jis", b"\\~\x81\x7c"),
        ("〜", "shift_jis", b"&#12316;"),
        ("表ｱ", "euc-jp", b"\xc9\xbd\x8e\xb1"),
        ("a表ｱ¥b", "iso-2022-jp", b'a\x1b$BI=%"\x1b(J\\b\x1b(B'),
        ("\x1b$B", "iso-2022-jp", b"&#65533;$B"),
        ("€é本", "latin1", b"\x80\xe9&#26412;"),
        ("中", "gb2312", b"\xd6\xd0"),
        ("十", "big5", b"\xa4\x51"),
        ("한", "euc-kr", b"\xc7\xd1"),
        ("é", "utf-16", b"\xc3\xa9"),
        ("\ud800", "utf-8", b"\xef\xbf\xbd"),
    ],
)
def test_text_is_encoded_as_a_browser_encodes_it(text, encoding, sent):
    assert encode(text, encoding) == sent


@pytest.mark.parametrize(
    ("label", "name"),
    [("SJIS", "shift_jis"), ("ascii", "windows-1252"), ("utf-16be", "utf-8"), ("cp932", None)],
)
def test_labels_are_the_standard_s(label, name):
    assert output_encoding(label) == name


def test_missing_characters_are_named_once_each():
    assert missing_characters("本😀é😀", "euc-jp") == "😀é"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp932", "euc-jp"])
def test_a_file_is_read_in_whatever_it_was_saved_in(encoding):
    words = "吾輩は猫である。名前はまだ無い。"
    assert decode(words.encode(encoding)) == words
