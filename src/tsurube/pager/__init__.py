"""Find the way to the next page of results."""

from tsurube.pager.choose import Next, find_next

__all__ = ["Next", "find_next"]
