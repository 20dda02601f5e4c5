"""tsurube crawl"""

from typing import Any

import click

from tsurube.cli.bulk import Problems
from tsurube.cli.options import fetch_options
from tsurube.cli.terminal import PARTIAL, counted, say


@click.command("crawl")
@click.argument("urls", nargs=-1, required=True, metavar="URL...")
@click.option(
    "--output",
    "-o",
    required=True,
    metavar="PAGES.warc.gz",
    help="The WARC file to write. Running again resumes.",
)
@click.option(
    "--scope",
    multiple=True,
    metavar="PREFIX",
    help="Follow only URLs that begin so. Default: the URLs' hosts. May be repeated.",
)
@click.option(
    "--exclude", multiple=True, metavar="REGEX", help="Skip URLs that match. May be repeated."
)
@click.option("--depth", type=click.IntRange(0), metavar="N", help="Go at most N links deep.")
@click.option(
    "--limit", type=click.IntRange(1), metavar="N", help="Stop at N pages. Default: 100,000."
)
@click.option("--sitemaps/--no-sitemaps", default=True, help="Read sitemaps too. Default: yes.")
@click.option("--follow-traps", is_flag=True, help="Go on where pages only repeat each other.")
@fetch_options
def command(urls: tuple[str, ...], output: str, **options: Any) -> int:
    """Collect a site's pages into a WARC file, for `learn` and `extract`."""
    from tsurube.crawling import crawl

    problems = Problems()
    done = crawl(urls, output, **options, **problems.callbacks)
    earlier = f" ({done.new:,} new)" if done.new != done.stored else ""
    say(f"{output} has {counted(done.stored, 'page')}{earlier}.")
    notes = {
        "not found (HTTP 404 or 410).": done.missing,
        "disallowed by robots.txt. With permission, pass --ignore-robots.": done.disallowed,
        "skipped where pages only repeat each other. --follow-traps gets them.": done.traps,
        "not followed, as nothing shows that they only read.": done.refused,
        "failed. Run again to retry.": done.failed,
        "not fetched yet. Run again, with a higher --limit if that was reached.": done.waiting,
    }
    for note, number in notes.items():
        if number:
            say(f"{counted(number, 'link')} {note}", "note")
    return PARTIAL if done.waiting and not options["limit"] else problems.status
