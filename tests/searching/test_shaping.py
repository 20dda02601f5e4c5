import pytest
from pages import answering, next_link, page

import tsurube


def table(heading, values, start=0):
    rows = "".join(
        f'<tr><td><a href="/i/{n}">Garden lamp {n}</a><td>{"<td>".join(value.split("|"))}'
        for n, value in enumerate(values, start)
    )
    return f"<table><tr><th>Title<th>{'<th>'.join(heading.split('|'))}{rows}</table>"


def search(site, **shaping):
    results = tsurube.search(site, "garden", delay=0, **shaping)
    return [int(record.title.split()[-1]) for record in results], results.sites[0]


def test_where_compares_what_a_buyer_pays_and_says_how_many_passed(serve):
    prices = ["$20.00", "$5.00 - $8.00", "Was $30.00 Now $9.00", "Free", "Sold out", "$22.00"]
    found, ending = search(serve(answering(page(table("Price", prices)))), where="price<10")
    assert (found, ending.complete, ending.message) == (
        [1, 2, 3],
        True,
        "3 of 6 passed the filter.",
    )


def test_a_figure_that_cannot_be_read_leaves_the_answer_in_doubt(serve):
    site = serve(answering(page(table("Price", ["$20.00", "3 for $10", "$7.00", "$8.00"]))))
    for shaping, said in (({"where": "price<10"}, "left out"), ({"sort": "price"}, "sorted last")):
        _, ending = search(site, **shaping)
        assert ending.failed
        assert f"1 {said}" in ending.message
        assert "3 for $10" in ending.message


def test_an_ambiguous_date_passes_if_both_of_its_readings_do(serve):
    site = serve(answering(page(table("Filed", ["06/10/2001", "03/04/2004", "11/12/1998"]))))
    found, ending = search(site, where="Filed>=2000-01-01")
    assert (found, ending.complete) == ([0, 1], True)
    assert search(site, where="Filed>=2004-04-01")[1].failed
    assert search(site, sort="Filed")[1].failed


def test_a_sort_reads_early_dates_by_the_order_that_a_later_page_shows(serve):
    def find(call):
        if "page" in call.form():
            return page(table("Date", ["25/03/2024", "26/03/2024", "27/03/2024"], 3))
        return page(table("Date", ["01/04/2024", "05/02/2024", "02/05/2024"]) + next_link(2))

    found, ending = search(serve(answering(find)), sort="date")
    assert (found, ending.complete) == ([1, 3, 4, 5, 0, 2], True)


@pytest.mark.parametrize("options", [{"pages": 2}, {"limit": 5}])
def test_streamed_dates_wait_for_the_page_that_shows_their_order(serve, options):
    def find(call):
        if "page" in call.form():
            return page(table("Date", ["25/03/2024", "26/03/2024", "27/03/2024"], 3))
        return page(table("Date", ["01/04/2024", "05/02/2024", "02/05/2024"]) + next_link(2))

    records = list(tsurube.search(serve(answering(find)), "garden", delay=0, **options))
    assert [record.typed["date"].month for record in records[:5]] == [4, 2, 5, 3, 3]


def test_an_offer_that_is_out_of_stock_is_not_the_cheapest(serve):
    offers = ["$9.00|In stock", "$5.00|Out of stock", "$7.00|In stock"]
    found, ending = search(serve(answering(page(table("Price|Stock", offers)))), sort="price")
    assert (found, ending.complete) == ([2, 0, 1], True)
    assert "1 out of stock" in ending.message


def test_a_filter_on_the_thing_keeps_all_its_merged_offers(serve):
    isbns = [f"$9.00|978-4-10-10101{n}-7" for n in range(3)]
    one = serve(answering(page(table("Price|ISBN", isbns))))
    two = serve(answering(page(table("Price", ["$5.00", "$6.00", "$7.00"]))))
    asked = {"merge": True, "delay": 0}
    [book] = tsurube.search([one, two], "garden", where="isbn=9784101010117", **asked)
    assert [offer.fields["price"] for offer in book.sources] == ["$9.00", "$6.00"]
    cheap = tsurube.search([one, two], "garden", where="price<6", **asked)
    assert [len(book.sources) for book in cheap] == [1]


@pytest.mark.parametrize(
    ("heading", "values"),
    [
        ("出版年月", ["2024.10", "2023", "2024.4", "2024.1"]),
        ("Issued", ["October 2024", "December 2023", "April 2024", "January 2024"]),
        ("Issued", ["10/2024", "12/2023", "04/2024", "01/2024"]),
        ("発行", ["令和2年1月", "昭和60年5月", "平成31年2月", "平成2年11月"]),
        ("Modified", ["02-Aug-19", "06-Apr-98", "30-Jan-19", "02-DEC-17"]),
        ("Area", ["101 m²", "1.25 m²", "85.5 m²", "1.5 m²"]),
    ],
)
def test_months_and_measures_are_sorted_in_their_true_order(serve, heading, values):
    found, ending = search(serve(answering(page(table(heading, values)))), sort=heading)
    assert (found, ending.complete) == ([1, 3, 2, 0], True)


@pytest.mark.parametrize(
    ("values", "failed"),
    [
        (["500 g", "1 kg", "250 g", "2 kg"], True),
        (["3 days ago", "2 weeks ago", "1 hour ago", "5 days ago"], True),
        (["03/04/24", "01/02/23", "05/06/22", "07/08/21"], True),
        (["12 High Street", "4 Mill Lane", "7 Ash Road", "9 Elm Way"], False),
    ],
)
def test_sort_by_figures_that_cannot_be_compared_is_in_doubt(serve, values, failed):
    assert search(serve(answering(page(table("Note", values)))), sort="Note")[1].failed == failed


def test_conditions_know_months(serve):
    months = serve(answering(page(table("出版年月", ["2024.10", "2019.3", "2024.1", "2020.1"]))))
    assert search(months, where="出版年月>=2020-01-01")[0] == [0, 2, 3]
    days = serve(answering(page(table("Filed", ["2024-03-31", "2024-04-01", "2024-03-01"]))))
    assert search(days, where="Filed=2024-03")[0] == [0, 2]
