"""Bulk work: pages from files, folders, archives and URLs, through workers, in order.

A *source* is one PAGE that a user gives. A *shard* is the part that a worker reads at once.

    sources            tells what each PAGE is, and cuts the input into shards, by way of
      folders, warc, har, urls and fetch
    shards             the kinds of shard, and what is in one: pages, problems and notes
    workers, cluster   run a function over shards, here or on Dask
    pages              `map_pages`, which joins all that
    forms, records, learning, extraction   a job each: `map_pages` and a function
"""

from tsurube.batch.pages import Bulk, map_pages
from tsurube.batch.shards import Problem
from tsurube.batch.sources import Pages, split_pages
from tsurube.batch.urls import is_url

__all__ = ["Bulk", "Pages", "Problem", "is_url", "map_pages", "split_pages"]
