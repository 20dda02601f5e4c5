import asyncio
import json

import pytest
from jsonschema import Draft202012Validator
from mcp import Client, MCPError, types

from tsurube.serve import tools


def talk(path, conversation):
    """The client checks each result against its tool's output schema."""

    async def run():
        async with Client(tools.mcp_server(path)) as client:
            return await conversation(client)

    return asyncio.run(run())


def call(path, tool, **arguments):
    return talk(path, lambda client: client.call_tool(tool, arguments))


def test_each_site_and_all_have_a_typed_read_only_tool(shelf, site_file):
    shelf("city library"), shelf("図書館"), shelf("書店")
    listed = talk(site_file, lambda client: client.list_tools()).tools
    names = ["search", "search_city_library", "search_site", "search_site_2"]
    assert [tool.name for tool in listed] == names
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
    monkeypatch.setattr(tools, "MAX_BYTES", 600)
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
    first = call(site_file, "search", query="moss").structured_content["records"][0]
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
        ("search", {"site": "shelf"}, "query"),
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
