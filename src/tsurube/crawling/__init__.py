"""Collect a site's pages into a WARC file.

run        the `crawl` call
walk       goes breadth first, taking each URL from
frontier   the URLs that are known, and how each one ended
links      which of a page's links to follow; a sitemap's URLs
addresses  the scope, and when two URLs mean one page
traps      calendars, session ids and other pages without end
archive    writes the WARC file and the state beside it, so that a killed run resumes
"""

from tsurube.crawling.run import MAX_PAGES, Crawled, crawl

__all__ = ["MAX_PAGES", "Crawled", "crawl"]
