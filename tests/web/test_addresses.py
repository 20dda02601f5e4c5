import pytest

from tsurube.errors import InputError, UsageError
from tsurube.web.address import typed_url
from tsurube.web.credentials import Credentials
from tsurube.web.guard import is_public


@pytest.mark.parametrize(
    ("typed", "url"),
    [
        ("library.example/opac?q=a", "https://library.example/opac?q=a"),
        (" HTTP://Library.Example ", "http://library.example/"),
        ("127.0.0.1:8080/a", "http://127.0.0.1:8080/a"),
        ("localhost", "http://localhost/"),
        ("library.example/go?to=http://a", "https://library.example/go?to=http://a"),
        ("図書館.example", "https://xn--lcss68aj21b.example/"),
    ],
)
def test_url_as_typed(typed, url):
    assert typed_url(typed) == url


@pytest.mark.parametrize("typed", ["", "ftp://library.example/", "http://", "two words"])
def test_what_is_no_url_is_refused(typed):
    with pytest.raises(UsageError, match="not an http or https URL"):
        typed_url(typed)


@pytest.mark.parametrize(
    "address",
    ["127.0.0.2", "0.0.0.0", "::1", "::ffff:127.0.0.1", "64:ff9b::7f00:1", "2002:7f00:1::"],
)
def test_loopback_in_any_spelling_is_private(address):
    assert not is_public(address)


def test_a_public_address_is_public():
    assert is_public("93.184.215.14")


def test_header_for_several_sites_must_name_its_own():
    urls = ["https://a.example/", "https://b.example/"]
    with pytest.raises(UsageError, match="several sites") as refusal:
        Credentials(urls, None, ["Authorization: secret"])
    assert "secret" not in str(refusal.value)


def test_header_with_a_line_break_is_refused():
    with pytest.raises(UsageError, match="one line"):
        Credentials(["https://a.example/"], None, ["A: b\r\nC: d"])


def test_cookies_keep_to_their_domain_path_scheme_and_life(tmp_path):
    rows = [
        ".a.example TRUE / FALSE 0 wide 1",
        "a.example FALSE / FALSE 0 narrow 1",
        ".a.example TRUE /opac FALSE 0 deep 1",
        ".a.example TRUE / TRUE 0 secure 1",
        ".a.example TRUE / FALSE 1 expired 1",
    ]
    (tmp_path / "c.txt").write_text("\n".join(row.replace(" ", "\t") for row in rows))
    login = Credentials((), tmp_path / "c.txt", ())
    assert [c.name for c in login.cookies("http://www.a.example/opac2")] == ["wide"]
    assert len(login.cookies("https://a.example/opac/find")) == 4
    assert login.cookies("https://nota.example/") == []


def test_bad_cookie_file_is_refused_without_quoting_it(tmp_path):
    (tmp_path / "c.txt").write_text("sid=secret")
    with pytest.raises(InputError, match="line 1") as refusal:
        Credentials((), tmp_path / "c.txt", ())
    assert "secret" not in str(refusal.value)
