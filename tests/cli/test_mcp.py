import asyncio
import sys

import pytest
from mcp import Client, StdioServerParameters

from tsurube.demo.sitefile import sample_site_file


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_the_official_client_lists_the_tools_and_searches_over_stdio(mode):
    async def talk(path):
        server = StdioServerParameters(
            command=sys.executable, args=["-m", "tsurube", "mcp", str(path)]
        )
        async with Client(server, mode=mode) as client:
            return await client.list_tools(), await client.call_tool("search", {"query": "銀河"})

    with sample_site_file() as path:
        listed, result = asyncio.run(talk(path))
    names = ["search", "search_tsubame", "search_harbour", "search_lantern"]
    assert [tool.name for tool in listed.tools] == names
    assert {record["title"] for record in result.structured_content["records"]} == {"銀河鉄道の夜"}


def test_a_missing_site_file_is_an_error(cli, tmp_path):
    ran = cli("mcp", tmp_path / "none.json")
    assert (ran.status, ran.out) == (1, "")
    assert "none.json" in ran.err
