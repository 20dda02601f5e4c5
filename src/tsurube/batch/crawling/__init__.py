"""Collect a site's pages into a WARC file."""

from tsurube.batch.crawling.run import MAX_PAGES, Crawled, crawl

__all__ = ["MAX_PAGES", "Crawled", "crawl"]
