"""Start-up savings that only a process of our own may make."""

import os
from importlib import import_module

_FETCHING = ("search", "add", "check", "discover", "crawl", "demo", "serve", "mcp")


def always_fetches(arguments: list[str]) -> bool:
    """Whether a command line is sure to import aiohttp."""
    return bool(arguments) and arguments[0] in _FETCHING and {"-h", "--help"}.isdisjoint(arguments)


def import_http() -> None:
    """Import aiohttp without its loading every trusted certificate, twice, for a third of its cost.

    It loads them into default TLS contexts. The transport passes a context of its own, and any
    use of those by mistake would trust less, not more. Call this before any thread starts.
    """
    saved = os.environ.get("SSL_CERT_FILE")
    os.environ["SSL_CERT_FILE"] = os.devnull
    try:
        import_module("aiohttp")
    finally:
        if saved is None:
            del os.environ["SSL_CERT_FILE"]
        else:
            os.environ["SSL_CERT_FILE"] = saved
