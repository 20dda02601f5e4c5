import pytest

from tsurube.html import Tree
from tsurube.wrappers import Extractor, learn


@pytest.fixture
def learned():
    """Learn from some HTML pages. The result has `values`, which extracts from one more."""

    class Result:
        def __init__(self, pages, *attributes, **options):
            trees = ((f"{at}.html", Tree(page)) for at, page in enumerate(pages))
            result = learn(trees, attributes, **options)
            self.wrappers, self.report, self.words = result.wrappers, result.report, result.words

        def values(self, page):
            return Extractor(self.wrappers).extract(Tree(page))

    return Result
