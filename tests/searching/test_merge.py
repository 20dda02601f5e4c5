from decimal import Decimal

import pytest

from tsurube import Money
from tsurube.searching.events import Result
from tsurube.searching.many_sites.filter_sort import sort_records
from tsurube.searching.many_sites.merge import merge


def offer(site, title, typed=None, **fields):
    return Result(title, None, title, {"title": title, **fields}, typed or {}, {}, site)


def groups(*records):
    return ["".join(source.site for source in thing.sources) for thing in merge(records)]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (offer("a", "The Gate"), offer("b", "ＴＨＥ  gate.")),
        (
            offer("a", "Kokoro", author="Soseki, Natsume"),
            offer("b", "Kokoro", author="Natsume Soseki"),
        ),
        (offer("a", "こころ", author="夏目 漱石"), offer("b", "こころ", author="夏目漱石")),
        (offer("a", "Kokoro", author="Soseki"), offer("b", "Kokoro")),
        (offer("a", "Kokoro", isbn="0-306-40615-2"), offer("b", "こころ", isbn="9780306406157")),
        (offer("a", "On X", doi="10.1000/ABC"), offer("b", "X", doi="https://doi.org/10.1000/abc")),
        (offer("a", "Emma", price="1", id="7"), offer("b", "Emma", price="2", id="8")),
    ],
)
def test_same_thing_merges(one, other):
    assert groups(one, other) == ["ab"]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (offer("a", "The Amber Garden of Oslo"), offer("b", "The Amber Garden of Cusco")),
        (offer("a", "Poems", author="Keats"), offer("b", "Poems", author="Basho")),
        (offer("a", "Emma", isbn="9780306406157"), offer("b", "Emma", isbn="9780000000019")),
        (offer("a", "Bolt 1/2"), offer("b", "Bolt 1.2")),
        (offer("a", "Regulator -5V"), offer("b", "Regulator 5V")),
        (offer("a", "Grand Hotel", City="Kyoto"), offer("b", "Grand Hotel", City="Osaka")),
        (offer("a", "Java developer", company="A"), offer("b", "Java developer", company="B")),
        (offer("a", "Learning C++"), offer("b", "Learning C#")),
        (offer("a", "Emma", id="9780306406157"), offer("b", "Kokoro", id="9780306406157")),
        (offer("a", "Emma", isbn="0000000000000"), offer("b", "Kokoro", isbn="0000000000000")),
        (offer("a", "Emma", isbn="9780306406157"), offer("a", "Emma", isbn="9780306406157")),
        (offer("a", "Emma"), offer("a", "Emma")),
        (offer("a", ""), offer("b", "")),
    ],
)
def test_doubt_keeps_records_apart(one, other):
    assert len(groups(one, other)) == 2


def test_record_with_no_author_does_not_bridge_two_books():
    keats, basho = {"author": "Keats"}, {"author": "Basho"}
    offers = [offer("a", "Poems", **keats), offer("b", "Poems"), offer("c", "Poems", **basho)]
    assert groups(*offers, offer("d", "Poems", **keats)) == ["ad", "b", "c"]


def test_clock_times_sort_by_the_clock():
    flights = [offer(site, "Flight", departs=at) for site, at in (("a", "10:30"), ("b", "8:00"))]
    assert [record.site for record in sort_records(flights, "departs")] == ["b", "a"]


def test_merged_record_borrows_facts_but_no_price():
    (thing,) = merge([offer("a", "Emma"), offer("b", "Emma", year="1815", price="500 yen")])
    assert thing.fields == {"title": "Emma", "year": "1815"}


@pytest.mark.parametrize(("order", "sites"), [("price", "cbade"), ("-PRICE", "abcde")])
def test_sort_keeps_currencies_apart_and_missing_values_last(order, sites):
    def priced(site, amount, currency):
        return offer(site, "Emma", {"price": Money(Decimal(amount), currency)}, price=str(amount))

    offers = [offer("e", "Emma"), offer("d", "Emma", price="Ask")]
    offers += [priced("b", 900, "JPY"), priced("a", 50, "USD"), priced("c", 10, "JPY")]
    assert "".join(record.site for record in sort_records(offers, order)) == sites
