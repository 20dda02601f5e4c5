"""tsurube mcp"""

from typing import Any

import click

from tsurube.cli.options import fetch_options, verbose_option


@click.command("mcp")
@click.argument("path", metavar="SITES.json")
@verbose_option
@fetch_options
def command(path: str, **fetching: Any) -> None:
    """Offer a site file's sites as MCP tools, over stdio."""
    import asyncio

    from tsurube.sites.file import load_sites

    load_sites(path)  # Nothing here can add a site, so a missing file is a wrong path.

    from tsurube.serve.tools import mcp_server, speak

    asyncio.run(speak(mcp_server(path, **fetching)))
