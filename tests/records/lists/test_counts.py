import pytest

from tsurube.html import fold
from tsurube.records.lists.counts import Cap, read_cap, read_count


@pytest.mark.parametrize(
    ("line", "limit"),
    [
        ("Only the first 20 matches are shown.", 20),
        ("Showing top 50 results", 50),
        ("Results are limited to 1,000.", 1000),
        ("Your search found 2,345 records, but only 500 can be displayed.", 500),
        ("2,345 found, first 100 shown", 100),
        ("At most 500 results are returned.", 500),
        ("検索結果が多いため、先頭の20件のみ表示しています。", 20),
        ("上限の300件まで表示します", 300),
        ("Es werden nur die ersten 20 Treffer angezeigt.", 20),
        ("Seuls les 20 premiers résultats sont affichés.", 20),
        ("Se muestran solo los primeros 100 resultados", 100),
        ("The list was truncated.", None),
        ("Maximum number of results reached", None),
    ],
)
def test_cap_is_read_in_any_words(line, limit):
    assert read_cap(fold(line)) == Cap(limit)


@pytest.mark.parametrize(
    "line",
    [
        "Show up to 100 results per page",
        "Top 10 books of the year",
        "Only 12 items left in stock",
        "Showing results from the first 30 days",
        "1件目から20件目までを表示",
        "Showing 1-20 of 345 results",
        "Showing below up to 20 results in range #141 to #160.",
    ],
)
def test_other_limits_are_no_cap(line):
    assert read_cap(fold(line)) is None


@pytest.mark.parametrize(
    ("line", "total"),
    [
        ("Showing 20 of 4,312", 4312),
        ("Showing the first 100 of 2,345 results", 2345),
        ("Only the first 100 results are shown", None),
        ("Showing page 2 of 9", None),
    ],
)
def test_total_is_told_from_a_cap_and_a_page_number(line, total):
    count = read_count(fold(line))
    assert (count and count.total) == total


@pytest.mark.parametrize(
    ("line", "estimated", "at_least"),
    [
        ("About 1,200 results", True, False),
        ("約1,200件", True, False),
        ("500+ results", True, True),
        ("More than 500 records found", True, True),
        ("1,200 results about bees", False, False),
        ("1,200 results", False, False),
    ],
)
def test_hedged_totals(line, estimated, at_least):
    count = read_count(fold(line))
    assert (count.estimated, count.at_least) == (estimated, at_least)
