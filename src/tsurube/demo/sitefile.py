"""The sample shops, running, in a site file made the ordinary way."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tsurube.client import add
from tsurube.demo.shops import SHOPS, running_shops
from tsurube.errors import SiteError


@contextmanager
def sample_site_file() -> Iterator[Path]:
    with running_shops() as urls, tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "shops.json")
        for shop, url in zip(SHOPS, urls, strict=True):
            (outcome,) = add(path, url, name=shop.name, delay=0)
            if not outcome.saved:
                raise SiteError(f"cannot reach the sample shop {shop.name}: {outcome.message}")
        yield path
