from collections import Counter

import pytest

from tsurube.forms.lexicon import FIELDS_IN_KINDS, FIELDS_IN_LABELS, concepts, meanings
from tsurube.words import field_table, name_words, vocabulary, written_words


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("txtFirstName", {"first"}),
        ("custname", {"name"}),
        ("kensaku_chosha2", {"search", "author"}),
        ("検　索", {"search"}),
        ("S E A R C H", {"search"}),
        ("ﾛｸﾞｲﾝ", {"login"}),
        ("ＩＳＢＮを入力", {"record"}),
        ("（名）", {"first"}),
        ("著者名", {"author"}),
        ("住所検索", {"address"}),
        ("Produktsuche", {"search"}),
        ("Восстановление пароля", {"forgot", "password"}),
        ("Mot de passe", {"password"}),
        ("E-mail address", {"mail"}),
        ("mailing", {"newsletter"}),
        ("ค้นหาหนังสือ", {"search"}),
        ("検索 / пароль / e-mail", {"search", "password", "mail"}),
        ("research", set()),
        ("blog index", set()),
        ("有名", set()),
        ("\u3000", set()),
    ],
)
def test_a_text_names_its_concepts(text, expected):
    assert concepts(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("txtPriceMin", {"quantity", "low"}),
        ("e.g. Kyoto", {"hint"}),
        ("<=", {"operator"}),
        ("出版年（以降）", {"quantity", "low", "operator", "suffix"}),
        ("authority", set()),
    ],
)
def test_meanings_are_of_whole_words(text, expected):
    assert meanings(text) == expected


def test_every_listed_word_is_in_the_form_that_is_matched():
    listed = {word.strip("*=") for words in vocabulary("kinds").values() for word in words.words}
    assert {word for word in listed if " ".join(name_words(word)) != word} == set()


@pytest.mark.parametrize(
    ("topic", "fields_in"), [("labels", FIELDS_IN_LABELS), ("kinds", FIELDS_IN_KINDS)]
)
def test_no_name_of_a_field_is_listed_a_second_time(topic, fields_in):
    lists = written_words(topic)
    uses = Counter(word for words in lists.values() for word in words)
    again = [
        word
        for meaning, fields in fields_in.items()
        for word in lists.get(meaning, ())
        if field_table().get(word) in fields.split()
        if uses[word] == 1 and len(word) > 1 and not word.endswith("by")
    ]
    assert again == []


def test_a_name_in_the_table_of_fields_counts_in_a_form():
    assert (concepts("Erscheinungsjahr"), meanings("Erscheinungsjahr")) == ({"year"}, {"year"})
