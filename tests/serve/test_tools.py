import asyncio
import json
import re
import threading

import pytest
from jsonschema import Draft202012Validator
from mcp import Client, MCPError, types

from tsurube.errors import UsageError
from tsurube.searching.many_sites import partial_answer
from tsurube.serve import tool_results, tools
from tsurube.serve.ask import Ask, Cursor


def talk(path, conversation, **options):
    """The client checks each result against its tool's output schema."""

    async def run():
        async with Client(tools.mcp_server(path, **options)) as client:
            return await conversation(client)

    return asyncio.run(run())


def call(path, tool, **arguments):
    return talk(path, lambda client: client.call_tool(tool, arguments))


def test_each_site_and_all_have_a_typed_read_only_tool(shelf, site_file):
    shelf("city library"), shelf("図書館"), shelf("書店")
    listed = talk(site_file, lambda client: client.list_tools()).tools
    names = [re.sub(r"\d{4,}$", "PORT", tool.name) for tool in listed]
    assert names == ["search", "search_city_library", *["search_127_0_0_1_PORT"] * 2]
    for tool in listed:
        Draft202012Validator.check_schema(tool.input_schema)
        (field,) = tool.input_schema["properties"]["fields"]["properties"].values()
        assert field["enum"] == ["Paperback", "Hardcover"]
        assert tool.annotations.read_only_hint


def test_an_unknown_tool_is_a_protocol_error(shelf, site_file):
    async def conversation(client):
        with pytest.raises(MCPError, match="search_shelf") as raised:
            await client.call_tool("find", {})
        return raised.value.code

    shelf()
    assert talk(site_file, conversation) == types.INVALID_PARAMS


def test_records_come_marked_as_untrusted_in_both_forms(shop_file):
    result = call(shop_file, "search", fields={"author": "Soseki"}, merge=True, sort="price")
    assert result.structured_content["records"][0]["title"] == "I Am a Cat"
    assert result.structured_content["notice"].startswith("Untrusted")
    assert json.loads(result.content[0].text) == result.structured_content


@pytest.mark.parametrize("asked", [{}, {"sort": "price"}, {"limit": 100}])
def test_answers_are_capped_and_the_cursor_brings_the_rest(shelf, site_file, monkeypatch, asked):
    monkeypatch.setattr(tool_results, "MAX_BYTES", 600)
    site = shelf()

    async def follow(client):
        answers = [
            (await client.call_tool("search", {"query": "moss", **asked})).structured_content
        ]
        while cursor := answers[-1]["next"]:
            answers.append(
                (await client.call_tool("search", {"cursor": cursor})).structured_content
            )
        return [answer["records"] for answer in answers]

    pages = talk(site_file, follow)
    assert all(len(json.dumps(page, separators=(",", ":"))) <= 602 for page in pages)
    assert sorted(r["title"] for page in pages for r in page) == [
        f"moss volume {n}" for n in range(1, 10)
    ]
    assert len(site.searches) == 3


@pytest.mark.parametrize("unseen", ["\x1b", "\x9b", "\U000e0041"])
def test_unseen_characters_are_dropped_from_a_short_record(shelf, site_file, unseen):
    shelf().suffix = f" a{unseen}b"
    first = call(site_file, "search", query="moss", full=True).structured_content["records"][0]
    assert unseen not in first["title"] + first["text"]


def test_long_text_is_cut_and_unseen_characters_are_dropped(shelf, site_file):
    shelf().suffix = "\U000e0041\u202e" + " long" * 10_000
    first = call(site_file, "search_shelf", query="moss").structured_content["records"][0]
    assert first["title"].startswith("moss volume 1 long")
    assert (len(first["title"]), first["title"][-1]) == (500, "…")


@pytest.mark.parametrize(
    ("tool", "arguments", "said"),
    [
        ("search", {"q": "moss"}, "query"),
        ("search", {"url": "https://a.example/"}, "query"),
        ("search", {"fields": {"format": "Scroll"}}, "Paperback"),
        ("search", {"fields": ["format"]}, "object"),
        ("search", {"limit": -1}, "limit"),
    ],
)
def test_a_wrong_call_is_told_the_way_out(shelf, site_file, tool, arguments, said):
    shelf()
    result = call(site_file, tool, **arguments)
    assert result.is_error
    assert said in result.content[0].text


def test_a_record_says_each_value_once_unless_asked(shelf, site_file):
    shelf()
    brief, full = (
        call(site_file, "search", query="moss", full=full).structured_content["records"][0]
        for full in (False, True)
    )
    assert json.dumps(brief).count("moss volume 1") == 1
    assert brief["fields"] == {"author": "Writer B", "price": "$7.50"}
    assert full["typed"]["price"]["amount"] == "7.50"
    assert "Writer B" in full["text"]


def test_fifty_sites_make_two_small_tools_that_reach_each(shelf, site_file):
    shelf()
    file = json.loads(site_file.read_text())
    file["sites"] = [file["sites"][0] | {"name": f"shop{n}"} for n in range(50)]
    for n, site in enumerate(file["sites"]):
        site["form"] = json.loads(json.dumps(site["form"]).replace("Format", f"Format {n}" * 30))
    site_file.write_text(json.dumps(file | {"fields": []}))
    listed = talk(site_file, lambda client: client.list_tools())
    assert [tool.name for tool in listed.tools] == ["search", "describe_sites"]
    assert len(listed.model_dump_json()) < 20_000
    assert len(call(site_file, "describe_sites").structured_content["sites"]) == 50
    assert "price" in call(site_file, "describe_sites", site="shop7").structured_content["columns"]
    for tool, named in (("search", {"site": "shop7"}), ("search_shop7", {})):
        found = call(site_file, tool, query="moss", **named).structured_content
        assert {record["site"] for record in found["records"]} == {"shop7"}


def test_a_hanging_site_gives_progress_and_then_the_others_records(shelf, site_file, monkeypatch):
    monkeypatch.setattr(partial_answer, "PATIENCE_SECONDS", 1.5)
    monkeypatch.setattr(tools, "PROGRESS_SECONDS", 0.1)
    release, heard = threading.Event(), []
    shelf("stuck").before = lambda asked: release.wait(30) and None
    shelf("quick")

    async def hear(progress, total, message):
        heard.append(progress)

    async def ask(client):
        return await client.call_tool("search", {"query": "moss"}, progress_callback=hear)

    answer = talk(site_file, ask).structured_content
    release.set()
    assert [record["site"] for record in answer["records"]] == ["quick"] * 3
    assert answer["next"]
    assert heard
    assert heard == sorted(set(heard))


def test_with_no_site_file_any_allowed_url_is_described_searched_and_paged(shelf):
    url = shelf(None).url

    async def explore(client):
        async def answer(tool, **arguments):
            return (await client.call_tool(tool, arguments)).structured_content

        first = await answer("search_url", url=url, query="moss", fields={"Format": "Hardcover"})
        names = [tool.name for tool in (await client.list_tools()).tools]
        second = await answer("search_url", cursor=first["next"])
        return names, await answer("describe_url", url=url), first, second

    names, form, first, second = talk(None, explore, allow_hosts=["127.0.0.1"], delay=0)
    assert names == ["describe_url", "search_url"]
    assert form["fields"]["Format"]["enum"] == ["Paperback", "Hardcover"]
    assert first["records"][0]["fields"]["price"] == "$7.52"
    assert second["records"][0]["title"] == "moss volume 4"


def test_a_url_is_searched_with_details(shops):
    asked = {"url": shops[0], "query": "宮沢"}

    async def both(client):
        return [
            await client.call_tool("search_url", asked | {"details": on}) for on in (False, True)
        ]

    found = talk(None, both, allow_hosts=["127.0.0.1"], delay=0)
    plain, detailed = (each.structured_content["records"][0]["fields"] for each in found)
    assert detailed.keys() > plain.keys()


@pytest.mark.parametrize("tool", ["describe_url", "search_url"])
def test_a_private_url_is_refused(shelf, tool):
    site = shelf(None)
    result = call(None, tool, url=site.url)
    assert result.is_error
    assert "public address" in result.content[0].text
    assert site.url.calls == []


def test_a_url_gets_no_credential(shelf):
    site = shelf(None)
    assert (
        "password" in call(None, "search_url", url=site.url.replace("//", "//a:b@")).content[0].text
    )
    with pytest.raises(UsageError, match="no login"):
        tools.mcp_server(headers={"Authorization": "Bearer x"})


def test_a_cursor_cannot_lead_out_of_the_site_file(shelf, site_file):
    shelf()
    other = shelf(None)
    forged = Cursor(Ask(url=str(other.url)), 0, partial_answer.Position((partial_answer.Place(),)))

    async def ask(client):
        return await client.call_tool("search", {"cursor": str(forged)})

    assert talk(site_file, ask, allow_hosts=["127.0.0.1"]).is_error
    assert other.url.calls == []


def test_each_offer_can_be_told_from_its_record_and_its_differences(shop_file):
    asked = {"fields": {"author": "Soseki"}, "merge": True, "sort": "price", "limit": 3}
    brief = call(shop_file, "search", **asked).structured_content["records"]
    full = call(shop_file, "search", **asked, full=True).structured_content["records"]
    lacking = 0
    for short, whole in zip(brief, full, strict=True):
        for offer, source in zip(short["sources"], whole["sources"], strict=True):
            told = {"title": short["title"]} | short["fields"] | offer["fields"]
            assert {name: text for name, text in told.items() if text} == source["fields"]
            lacking += None in offer["fields"].values()
    assert lacking
