import asyncio
from concurrent.futures import ThreadPoolExecutor

import pytest
from pages import paged

import tsurube
from tsurube.demo.server import Reply
from tsurube.option_names import worded

NO_ROBOTS = {"/robots.txt": Reply("User-agent: *\nDisallow: /")}


def test_options_of_a_client_hold_for_its_calls_unless_they_give_their_own(serve):
    site = serve(paged(2) | NO_ROBOTS)
    with tsurube.Client(delay=0, ignore_robots=True) as client:
        assert len(list(client.search(site, "garden"))) == 6
        assert len(list(client.read_records(f"{site}/find?q=garden"))) == 3
        assert len(client.discover(site)) == 1
        with pytest.raises(tsurube.BlockedError):
            list(client.search(site, "garden", ignore_robots=False))


def test_each_client_reads_robots_txt_once(serve):
    site = serve(paged(1))
    for client in (tsurube.Client(delay=0), tsurube.Client(delay=0)):
        list(client.search(site, "garden"))
        list(client.read_forms(site))
    assert [call.path for call in site.calls].count("/robots.txt") == 2


def test_threads_share_a_client(serve):
    site, client = serve(paged(2)), tsurube.Client(delay=0)
    with ThreadPoolExecutor(8) as pool:
        counts = pool.map(lambda _: len(list(client.search(site, "garden"))), range(8))
    assert list(counts) == [6] * 8


def test_async_calls(serve, tmp_path):
    site, path = serve(paged(2)), tmp_path / "sites.json"

    async def job():
        async with tsurube.Client(delay=0) as client:
            (form,) = await client.discover_async(site)
            outcomes = await client.add_async(path, form.url, probe="garden")
            outcomes += await client.check_async(path)
            return [o.status for o in outcomes], [r async for r in client.search(path, "garden")]

    statuses, records = asyncio.run(job())
    assert (statuses, len(records)) == (["ok", "ok"], 6)


def test_an_error_names_a_keyword_in_python_and_a_flag_on_the_command_line(serve, cli):
    site = serve(paged(1) | NO_ROBOTS)
    assert "pass --ignore-robots." in cli("search", site, "garden").err
    with pytest.raises(tsurube.BlockedError, match="pass ignore_robots=True"):
        list(tsurube.search(site, "garden"))


@pytest.mark.parametrize(
    ("flags", "keywords"),
    [
        ("Raise --delay.", "Raise delay=…"),
        ("Pass --cookies cookies.txt.", 'Pass cookies="cookies.txt".'),
        ("pass --allow-host 10.0.0.1:8080", 'pass allow_hosts="10.0.0.1:8080"'),
        ("Name one with --field LABEL=VALUE.", "Name one with fields={LABEL: VALUE}."),
        ("--save-pages DIR keeps it", "save_pages=DIR keeps it"),
        ('It says "try --all"', 'It says "try --all"'),
        ("`check --repair` saves it", "`check --repair` saves it"),
        ("https://a.example/x--all", "https://a.example/x--all"),
    ],
)
def test_flags_become_keywords(flags, keywords):
    assert worded(flags) == keywords
