"""Which proxy, if any, the user's settings name for an origin."""

import os
import sys
from contextlib import suppress
from ipaddress import ip_address, ip_network

from tsurube.web.address import Origin

_VARIABLES = ("http_proxy", "https_proxy", "all_proxy")


def proxy_for(origin: Origin) -> str | None:
    """libcurl could choose by itself, but the guard has to know whether a request goes direct."""
    named = any(name in os.environ or name.upper() in os.environ for name in _VARIABLES)
    if not named and sys.platform not in ("darwin", "win32"):  # Those have settings of their own.
        return None
    from urllib.request import getproxies, proxy_bypass  # A tenth of a search's start-up.

    proxies = getproxies()
    proxy = proxies.get(origin.scheme) or proxies.get("all")
    if not proxy or proxy_bypass(origin.name) or _in_range(origin.host, proxies.get("no", "")):
        return None
    return proxy if "://" in proxy else f"http://{proxy}"


def _in_range(host: str, no_proxy: str) -> bool:
    """Whether an entry such as `10.0.0.0/8` holds the host. urllib knows only names."""
    for entry in no_proxy.replace(",", " ").split():
        with suppress(ValueError):
            if ip_address(host) in ip_network(entry, strict=False):
                return True
    return False
