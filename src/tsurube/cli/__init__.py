"""The command line, and the start-up savings that only a process of our own may make."""

import gc
import os
import signal
import sys
from importlib import import_module

_FETCHING = ("search", "add", "check", "discover", "crawl", "demo", "serve", "mcp")


def main() -> None:
    # Imports make many objects and no garbage, and collecting among them is a tenth of start-up.
    gc.disable()
    from tsurube.cli.group import run

    arguments = sys.argv[1:]
    if arguments and arguments[0] in _FETCHING and {"-h", "--help"}.isdisjoint(arguments):
        _import_http()
    gc.freeze()
    gc.set_threshold(20_000)  # Each command imports more.
    gc.enable()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    status = run(arguments)
    gc.freeze()  # Or Python would search everything for garbage as it exits.
    sys.exit(status)


def _import_http() -> None:
    """Import aiohttp without its loading every trusted certificate, twice, for a third of its cost.

    It loads them into default TLS contexts. The transport passes a context of its own, and one
    of those, used by mistake, would trust less, not more. No other thread runs yet.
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
