import pytest

from tsurube.html import decode
from tsurube.wrappers import read_words

WORDS = ["卵", "olive oil", "砂糖"]


@pytest.mark.parametrize(
    "text",
    [
        "卵\nolive oil\n砂糖",
        "\ufeff卵\r\nolive oil\r\n砂糖\r\n",
        "卵\rolive oil\r砂糖\r",
        "\n 卵\u3000\n\n\tolive  oil \n砂糖\n卵\n",
        '"卵"\n"olive oil"\n"砂糖"\n',
        "卵,,\nolive oil,,\n,,\n砂糖,,\n",
        ";卵\n;olive oil\n;砂糖\n",
        "Word\n卵\nolive oil\n砂糖\n",
        "food_name\n卵\nolive oil\n砂糖\n",
        "word,count\n卵,3\nolive oil,2\n砂糖,1\n",
        "卵\t3\nolive oil\t2\n砂糖\t1\n",
        "1,卵\n2,olive oil\n3,砂糖\n",
        "aisle,food_name\nA,卵\nB,olive oil\nC,砂糖\n",
        "卵、olive oil、砂糖",
        "卵, olive oil, 砂糖\n",
        "卵,olive oil,砂糖,\n",
        "卵\tolive oil\t砂糖",
        "food name\n卵；olive oil，砂糖",
        "sep=;\n卵;3\nolive oil;2\n砂糖;1\n",
        "My pantry,\n\nword,count\n卵,3\nolive oil,2\n砂糖,1\n",
    ],
)
def test_a_word_list_reads_the_same_however_it_was_saved(text):
    assert read_words(text, "food_name") == WORDS


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "shift_jis"])
def test_a_word_list_reads_the_same_in_any_encoding(encoding):
    words = ["卵", "砂糖", "バター", "玉ねぎ", "にんにく"]
    assert read_words(decode("\r\n".join(words).encode(encoding))) == words


@pytest.mark.parametrize(
    "words",
    [["Paris, TX", "Rome, GA"], ["$1,200", "$19,995"], ["1,2-diol", "ethanol"], ['5" nails', "x"]],
)
def test_commas_and_quotes_inside_words_stay(words):
    assert read_words("\n".join(words)) == words


def test_a_quoted_cell_keeps_its_comma():
    assert read_words('"Paris, TX",1\n"Rome, GA",2') == ["Paris, TX", "Rome, GA"]


@pytest.mark.parametrize("word", ["$1,200", "March 4, 2011", '"Paris, TX"', "塩・胡椒"])
def test_a_list_of_one_word_is_not_split(word):
    assert read_words(word) == [word.strip('"')]


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("$1,200, $19,995", ["$1,200", "$19,995"]),
        ("9780306406157,9781861972712", ["9780306406157", "9781861972712"]),
        ('"Paris, TX", "Rome, GA"', ["Paris, TX", "Rome, GA"]),
        ("1,卵,30", ["卵"]),
    ],
)
def test_one_line_is_split_between_its_values(line, words):
    assert read_words(line) == words


def test_a_header_alone_is_no_list():
    assert read_words("id,food,count", "food") == []
