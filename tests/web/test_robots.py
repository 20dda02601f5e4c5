import pytest

from tsurube.web.address import origin_of
from tsurube.web.robots import Robots

SITE = "https://a.example"


def robots(text):
    return Robots(origin_of(SITE), 200, text.replace(" | ", "\n").encode())


@pytest.mark.parametrize(
    ("rules", "allowed", "refused"),
    [
        ("Disallow: /*?* | Allow: /shop", "/shop?q=a", "/other?q=a"),
        ("Disallow: /a | Allow: /a | Disallow: /b", "/a", "/b"),
        ("Disallow: /*.php$", "/a.php?q=1", "/a.php/b.php"),
        ("Disallow: / | Allow: /$", "/", "/a"),
        ("Disallow: /find?", "/find", "/find?"),
        ("Disallow: /検索", "/a", "/%e6%a4%9c%e7%b4%a2"),
        ("Disallow: /%7Ea/b", "/~a%2Fb", "/~a/b"),
        ("Disallow: /*&sort=", "/a?q=%26sort=", "/a?q=1&sort=up"),
        ("Disallow: | dissallow /a # typed in haste", "/b", "/a"),
        ("Disallow: https://a.example/a", "/b", "/a"),
        ("Disallow: /", "/robots.txt", "/"),
        ("Disallow: /" + "*a" * 200 + "b", "/" + "a" * 500, "/" + "a" * 500 + "b"),
        ("User-agent: other | Disallow: /a | User-agent: other | Disallow: /b", "/b", "/a"),
        ("Disallow: / | User-agent: tsurube | Disallow: /a", "/b", "/a"),
        ("Disallow: /a | User-agent: b | Disallow: /b | User-agent: * | Disallow: /c", "/b", "/c"),
    ],
    ids=range(15),
)
def test_rules_cover_what_the_standard_says(rules, allowed, refused):
    read = robots(f"User-agent: * | {rules}")
    assert (read.allows(SITE + allowed), read.allows(SITE + refused)) == (True, False)


def test_delay_is_our_groups_and_sitemaps_are_everyones():
    read = robots(
        f"User-agent: b | Crawl-delay: 9 | Sitemap: {SITE}/s | User-agent: * | Crawl-delay: .5"
    )
    assert (read.check(f"{SITE}/"), read.sitemaps) == (0.5, [f"{SITE}/s"])
