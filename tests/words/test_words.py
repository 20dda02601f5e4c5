import re
from collections import defaultdict
from pathlib import Path
from random import Random

import pytest

import tsurube.words
from tsurube.words import (
    Meanings,
    Words,
    common_start,
    field_meaning,
    field_words,
    fold,
    name_parts,
    text_words,
    written_words,
)


@pytest.mark.parametrize(
    ("name", "parts"),
    [
        ("ctl00$txtFirstName", "ctl 00 txt first name"),
        ("searchResult__item", "search result item"),
        ("ISBNNumber", "isbn number"),
        ("ＩＳＢＮコード", "isbn コード"),
        ("Größe (cm)", "grösse cm"),
        ("著者名2", "著者名 2"),
        ("--", ""),
    ],
)
def test_a_name_is_split_at_humps_digits_and_changes_of_script(name, parts):
    assert name_parts(name) == tuple(parts.split())


@pytest.mark.parametrize(
    ("texts", "start"),
    [(["No. 12", "No. 7", "No. 130"], "No. "), (["ab", "abc"], "ab"), (["a", "b"], ""), ([], "")],
)
def test_the_common_start_of_texts(texts, start):
    assert common_start(texts) == start


def test_prose_keeps_its_humps_and_digits():
    assert text_words("iPhone 15s, café") == ["iphone", "15s", "café"]


def test_the_longest_word_wins_and_the_rest_is_left():
    known = Meanings({"name": ["name"], "first": ["first name"], "day": ["=日"]})
    assert known.split(["your", "first", "name", "日本", "日"]) == (
        ["first", "day"],
        ["your", "日本"],
    )
    assert not known.within(["surname"])


def test_only_long_or_starred_words_match_inside_compounds():
    known = Meanings({"a": ["search", "cat"], "b": ["*qty"], "none": ["research"]}, compounds=True)
    found = [known.within([word]) for word in ("productsearch", "catch", "itemqty", "research")]
    assert found == [{"a"}, set(), {"b"}, set()]


def test_a_field_is_named_surely_loosely_or_by_a_hint():
    assert field_meaning("Verfasser:") == field_meaning("著者名") == "author"
    assert (field_meaning("Rent"), field_meaning("Rent", loosely=True)) == (None, "price")
    assert field_meaning("Name", loosely=True) is None
    assert "name" in field_words("title")


def test_every_listed_word_is_written_folded():
    topics = {file.parent.name for file in Path(tsurube.words.__file__).parent.glob("*/*.json")}
    listed = [word for t in topics for words in written_words(t).values() for word in words]
    assert {word: fold(word) for word in listed if not word or word != fold(word)} == {}


def test_no_label_has_two_meanings():
    meanings = defaultdict(set)
    for key, words in written_words("fields").items():
        for word in () if key.endswith("perhaps") else words:
            meanings[fold(word)].add(key.partition(",")[0])
    assert {word: some for word, some in meanings.items() if len(some) > 1} == {}


@pytest.mark.parametrize("padding", ["", " and so on" * 50])
@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("no results found", ["no results"]),
        ("casino results, nothing", ["results"]),
        ("aucun résultat", ["résultat"]),
        ("résultats", []),
        ("ничего нет, монета", ["нет"]),
        ("該当なしno", ["該当なし", "no"]),
        ("5€ >>", ["€", ">>"]),
    ],
)
def test_words_are_found_whole_and_longest_first(text, found, padding):
    known = Words(["No", "no results", "results", "résultat", "нет", "該当", "該当なし", "€", ">>"])
    text += padding
    assert [text[start:end] for start, end in known.spans(text)] == found


def test_a_dictionary_whose_words_begin_alike_is_searched_as_any_other():
    known = Words(f"route {number}" for number in range(1000))
    assert known.spans("take route 66, not route 6666") == [(5, 13)]


def test_a_starred_word_is_long_enough_to_be_filed():
    starred = [w for words in written_words("kinds").values() for w in words if "*" in w]
    assert [word for word in starred if len(word.strip("*")) < 3] == []


def test_words_are_found_where_a_regular_expression_finds_them():
    random = Random(1)

    def some(most):
        return fold("".join(random.choices("ab1é я-", k=random.randint(1, most))))

    for size in (5, 50, 2000) * 8:
        known = Words(some(6) for _ in range(size))
        edge = r"(?:(?<!\w)|(?!\w))"
        longest_first = sorted(known.words, key=len, reverse=True)
        plainly = re.compile(f"{edge}(?:{'|'.join(map(re.escape, longest_first))}){edge}")
        for text in (some(20), some(1000)):
            assert known.spans(text) == [found.span() for found in plainly.finditer(text)]


def test_words_read_one_by_one_mean_what_they_mean_together():
    random, table = Random(1), written_words("kinds")
    known = Meanings(table, compounds=True)
    listed = [word.strip("*=") for words in table.values() for word in words]
    for _ in range(2000):
        words = random.choice(("", " ")).join(random.sample(listed, 3)).split()
        assert known.within(words) == set(known.split(words)[0])
