"""tsurube demo"""

import os

import click

from tsurube.cli.options import format_option, verbose_option
from tsurube.cli.terminal import say

DEFAULT_QUERY = "Soseki"


@click.command("demo")
@click.argument("query", nargs=-1, metavar="[QUERY]")
@click.option("--serve", is_flag=True, help="Open the web page on the sample shops instead.")
@click.option("--port", type=click.IntRange(0, 65535), default=0, help="The port for --serve.")
@click.option("--sample", metavar="DIR", help="Write sample pages and a word list for `learn`.")
@format_option
@verbose_option
def command(
    query: tuple[str, ...], serve: bool, port: int, sample: str | None, format: str | None
) -> int:
    """Find the cheapest of three sample bookshops for each book."""
    if sample:
        from tsurube.demo.recipes import write_sample

        write_sample(sample)
        say(f"In {sample}, try: tsurube learn pages/ --dict ingredients=words.txt -o wrappers.json")
        return 0

    from tsurube.cli.results import print_results
    from tsurube.client import search
    from tsurube.demo.sitefile import sample_site_file

    # A proxy could not reach this machine's loopback.
    os.environ["no_proxy"] = (
        f"127.0.0.1,{os.environ.get('no_proxy') or os.environ.get('NO_PROXY', '')}"
    )
    with sample_site_file() as path:
        if serve:
            from tsurube.cli.serve import serve_until_stopped

            return serve_until_stopped(path, port=port, open_page=True)
        words = " ".join(query) or DEFAULT_QUERY
        say(f'Searching three sample shops on this machine for "{words}", cheapest offer first.')
        return print_results(search(path, words, merge=True, sort="price"), format)
