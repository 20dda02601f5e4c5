import pytest

from tsurube.endpoints.endpoint import UnlearnedError
from tsurube.endpoints.fitting import fitted
from tsurube.endpoints.tokens import may_be_saved
from tsurube.records import Record
from tsurube.request import Request
from tsurube.rules import Field, Rule

ITEMS = [
    {"id": 40 + n, "cents": 99_950 + 731 * n, "day": f"2021-03-{n + 1:02}", "code": "AB"[n == 7]}
    | {"by": [{"name": f"Ada {n}"}, {"name": "Bo"}], "ok": n % 3 > 0}
    for n in range(24)
]


def template(shown):
    records = [Record(None, None, "", {"x": shown(item)}, {}, {}) for item in ITEMS]
    pairs = [(record, item, "tea") for record, item in zip(records, ITEMS, strict=True)]
    return fitted(Rule(fields=(Field("x"),)), pairs, "https://a.example/")[0].fields[0].json


@pytest.mark.parametrize(
    ("shown", "expected"),
    [
        (lambda item: f"${item['cents'] / 100:,.2f}", "${{cents|times:0.01|fixed:2|grouped}}"),
        (lambda item: f"Mar {int(item['day'][-2:])}, 2021", "{{day|date:MMM d, yyyy}}"),
        (lambda item: f"by {item['by'][0]['name']} / Bo", "by {{by.*.name|join: / }}"),
        (lambda item: "In stock" if item["ok"] else "Gone", "{{ok|if}}In stock || Gone"),
    ],
)
def test_a_columns_template_is_found(shown, expected):
    assert template(shown) == expected


@pytest.mark.parametrize(
    "shown",
    [
        lambda item: {"A": "Available", "B": "Booked"}[item["code"]].lower()[1:],
        lambda item: str(item["cents"] * 3 // 7),
    ],
)
def test_a_column_that_is_looked_up_or_computed_is_not_guessed(shown):
    with pytest.raises(UnlearnedError):
        template(shown)


def test_an_address_with_a_secret_of_its_own_is_no_tokens_source():
    assert may_be_saved(Request("GET", "https://a.example/config?lang=en"))
    assert not may_be_saved(Request("GET", "https://a.example/config?api_key=abc"))
