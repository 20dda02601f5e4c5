import asyncio
import logging

import httpx
import pytest

from tsurube.errors import UsageError
from tsurube.serve.app import create_app

TOKEN = "0123456789abcdef"


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:8000", "Origin": "http://localhost:8000"}, 200),
        ({"Host": "[::1]:8000", "Sec-Fetch-Site": "none"}, 200),
        ({"Host": "other.example"}, 403),
        ({"Host": "localhost.other.example"}, 403),
        ({"Host": "["}, 403),
        ({"Origin": "https://other.example"}, 403),
        ({"Origin": "null"}, 403),
        ({"Host": "localhost:8000", "Origin": "http://localhost:3000"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
        ({"Sec-Fetch-Site": "same-site"}, 403),
    ],
)
def test_host_and_origin_are_checked(shop_api, headers, status):
    assert shop_api.get("/api/sites", headers=headers).status_code == status


def test_another_site_may_link_to_the_page(shop_api):
    assert shop_api.get("/", headers={"Sec-Fetch-Site": "cross-site"}).status_code == 200


def test_without_a_token_another_machine_is_refused_whatever_host_it_names(site_file):
    async def ask():
        inside = httpx.ASGITransport(create_app(site_file), client=("192.0.2.7", 1))
        async with httpx.AsyncClient(transport=inside) as client:
            return await client.get("http://localhost/api/sites")

    assert asyncio.run(ask()).status_code == 403


@pytest.mark.parametrize("path", ["/", "/static/main.js", "/api/sites", "/static/none"])
def test_every_answer_has_a_strict_policy(shop_api, path):
    policy = shop_api.get(path).headers["Content-Security-Policy"]
    assert policy.startswith("default-src 'none'")
    assert "unsafe" not in policy


def test_a_token_guards_everything_but_the_pages_own_files(api):
    client = api(token=TOKEN)
    for path in ("/api/sites", "/openapi.json"):
        assert client.get(path).status_code == 401
        assert client.get(path, headers={"Authorization": b"Bearer \xe9"}).status_code == 401
        right = {"Authorization": f"Bearer {TOKEN}", "Host": "books.example"}
        assert client.get(path, headers=right).status_code == 200
    assert client.get("/").status_code == 200


def test_a_short_token_is_refused(site_file):
    with pytest.raises(UsageError, match="16 or more"):
        create_app(site_file, token="secret")


def test_credentials_reach_their_site_and_no_answer_or_log(shelf, api, site_file, caplog):
    site = shelf()
    site_file.write_text(
        site_file.read_text().replace('"url": "http://', '"url": "http://me:hush@')
    )
    caplog.set_level(logging.INFO, "tsurube")
    client = api(headers=["X-Key: hush"])
    paths = ["/api/sites", "/openapi.json", "/api/search?q=moss", "/api/sites/shelf/preview"]
    texts = [client.get(path).raise_for_status().text for path in paths]
    assert site.url.calls[-1].headers["X-Key"] == "hush"
    assert site.url.calls[-1].headers["Authorization"].startswith("Basic ")
    assert "hush" not in "".join(texts) + caplog.text


def test_a_header_stays_with_the_site_that_was_there_at_the_start(shelf, api):
    shelf("first")
    client = api(headers=["X-Key: hush"])
    later = shelf("later")
    client.delete("/api/sites/first")
    assert client.get("/api/search?q=moss").status_code == 200
    assert not any("X-Key" in call.headers for call in later.url.calls)
