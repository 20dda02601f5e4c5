"""Bulk work: pages from files, folders, WARC files and URLs, through workers, in order."""

from tsurube.batch.pages import Bulk, map_pages
from tsurube.batch.shards import Problem
from tsurube.batch.sources import Pages, split_pages
from tsurube.batch.urls import is_url

__all__ = ["Bulk", "Pages", "Problem", "is_url", "map_pages", "split_pages"]
