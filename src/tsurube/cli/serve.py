"""tsurube serve"""

import os
from contextlib import suppress
from typing import Any

import click

from tsurube.cli.options import fetch_options, verbose_option
from tsurube.cli.terminal import say

DEFAULT_HOST, DEFAULT_PORT = "127.0.0.1", 8000


@click.command("serve")
@click.argument("path", metavar="SITES.json")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=DEFAULT_PORT,
    metavar="N",
    help=f"0 takes any free port. Default: {DEFAULT_PORT}.",
)
@click.option(
    "--host",
    default=DEFAULT_HOST,
    metavar="ADDRESS",
    help=f"Where to listen. Any but this machine's own needs a token. Default: {DEFAULT_HOST}.",
)
@click.option(
    "--token",
    envvar="TSURUBE_TOKEN",
    help="A secret that every client must send. Safer in the variable TSURUBE_TOKEN.",
)
@click.option("--db", metavar="FILE", help="Offer attribute search over what `extract` stored.")
@click.option("--open", "open_page", is_flag=True, help="Open the web page in a browser.")
@click.option(
    "--queue",
    type=click.IntRange(1),
    metavar="N",
    help="Searches that may wait for one site. Default: what its pace clears in a minute.",
)
@verbose_option
@fetch_options
def command(path: str, **options: Any) -> int:
    """Serve a site file as a REST API and a web page."""
    return serve_until_stopped(path, **options)


def serve_until_stopped(
    path: str | os.PathLike[str],
    *,
    port: int,
    open_page: bool = False,
    host: str = DEFAULT_HOST,
    **options: Any,
) -> int:
    """Serve until Ctrl-C. The other options are those of `create_app`."""
    import threading
    import webbrowser

    from tsurube.serve.app import create_app
    from tsurube.serve.listening import address, listen, server
    from tsurube.serve.shield import is_loopback

    if not is_loopback(host) and not options.get("token"):
        raise click.UsageError(
            f"other machines can reach {host}, so it needs a token. Set one with: "
            "export TSURUBE_TOKEN=$(openssl rand -hex 16)"
        )
    app = create_app(path, **options)
    with listen(host, port) as listener, suppress(KeyboardInterrupt):
        url = address(listener)
        if not os.path.exists(path):  # noqa: PTH110
            say(f"{path} doesn't exist yet. Adding a site on the web page makes it.", "note")
        say(f"The web page is at {url}/ and the API is described at {url}/openapi.json")
        say("Ctrl-C stops the server.")
        if open_page:  # A browser in the terminal doesn't return until it is closed.
            threading.Thread(target=webbrowser.open, args=(f"{url}/",), daemon=True).start()
        server(app).run([listener])
    return 0
