import pytest

from tsurube.web.cookies import Jar, cookies_set
from tsurube.web.credentials import Credentials
from tsurube.web.headers import Headers

HOME = "https://www.a.example/my%20app/form"


@pytest.mark.parametrize(
    ("lines", "url", "sent"),
    [
        (["a=1"], "https://www.a.example/my%20app/find", "a=1"),
        (["a=1"], "https://www.a.example/my%20apps", ""),
        (["a=outer; Path=/", "a=inner"], HOME, "a=inner; a=outer"),
        (["a=1", "b=2", "a=3"], HOME, "a=3; b=2"),
        (["a=1", "a=; expires=Thu, 01 Jan 1970 00:00:00 GMT"], HOME, ""),
        (["a=1", "a=; Expires=Thursday, 01-Jan-70 00:00:01 GMT"], HOME, ""),
        (["a=1; Expires=Thu, 01 Jan 1970 00:00:00 GMT; Max-Age=60"], HOME, "a=1"),
        (["a=1; Expires=0", "b=2; Max-Age=soon"], HOME, "a=1; b=2"),
        (["a=1; Path=/; Domain=.A.example"], "https://shop.a.example/", "a=1"),
        (["a=1; Path=/"], "https://sub.www.a.example/", ""),
        (["a=1; Path=/; Domain=example"], "https://b.example/", ""),
        (["a=1; Path=/; Domain=b.example"], "https://b.example/", ""),
        (["a=1; Path=/; Secure"], "http://www.a.example/", ""),
        (["nameless", "path=a b,c"], HOME, "nameless; path=a b,c"),
        (["a=" + "x" * 4095, "b=" + "x" * 4096], HOME, "a=" + "x" * 4095),
    ],
    ids=range(15),
)
def test_cookies_go_back_as_from_a_browser(lines, url, sent):
    jar = Jar()
    for cookie in cookies_set(Headers(("Set-Cookie", line) for line in lines), HOME):
        jar.keep(cookie)
    assert "; ".join(jar.pairs(url)) == sent


def test_a_cookies_date_is_by_the_servers_clock():
    lines = [
        ("Date", "Sat, 01 Jan 2000 10:00:00 GMT"),
        ("Set-Cookie", "a=1; Expires=Sat, 01 Jan 2000 10:20:00 GMT"),
    ]
    jar = Jar()
    jar.keep(*cookies_set(Headers(lines), HOME))
    assert jar.pairs(HOME) == ["a=1"]


def test_a_saved_cookie_that_names_a_port_goes_to_that_port_alone(tmp_path):
    (tmp_path / "c.txt").write_text("a.example:8080\tFALSE\t/\tFALSE\t0\tsid\t7")
    login = Credentials((), tmp_path / "c.txt", ())
    assert [cookie.pair for cookie in login.cookies("http://a.example:8080/")] == ["sid=7"]
    assert login.cookies("http://a.example/") == []
