"""tsurube mcp"""

from typing import Any

import click

from tsurube.cli.options import fetch_options, verbose_option


@click.command("mcp")
@click.argument("path", metavar="[SITES.json]", required=False)
@verbose_option
@fetch_options
def command(path: str | None, **fetching: Any) -> None:
    """Offer MCP tools over stdio: for a site file's sites or, with none, for any public URL."""
    import asyncio

    from tsurube.sites.file import load_sites

    if path is not None:
        load_sites(path)  # Nothing here can add a site, so a missing file is a wrong path.

    from tsurube.serve.tools import mcp_server, speak

    asyncio.run(speak(mcp_server(path, **fetching)))
