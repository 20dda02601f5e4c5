import pytest

from tsurube.visitor_marks import without_marks


@pytest.mark.parametrize(
    "url",
    [
        "/book;jsessionid=A1?id=3#top",
        "/(S(a1b2))/book?id=3#top",
        "/book?PHPSESSID=7&id=3#top",
        "/book?id=3&sid=9f8e7d6c5b&utm_source=mail#top",
        "/book?id=3&shop_session_id=5d41402a-bc4b#top",
    ],
)
def test_a_visitors_marks_are_dropped(url):
    assert without_marks(url) == "/book?id=3#top"


@pytest.mark.parametrize("url", ["/story?sid=12", "/bill?session=2024", "/talk?session_id=317"])
def test_a_key_that_only_sounds_like_one_stays(url):
    assert without_marks(url) == url
