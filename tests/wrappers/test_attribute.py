import pytest

from tsurube.errors import LimitError, UsageError
from tsurube.wrappers import MAX_WORDS, Attribute


@pytest.mark.parametrize(
    ("options", "message"),
    [({}, "no words"), ({"words": "salt"}, "one string"), ({"type": "cash"}, "money, date")],
)
def test_an_unusable_attribute_is_refused(options, message):
    with pytest.raises(UsageError, match=message):
        Attribute("price", **options)


def test_a_list_past_the_limit_is_refused():
    with pytest.raises(LimitError, match="2,000,000"):
        Attribute("name", ["a"] * (MAX_WORDS + 1))
