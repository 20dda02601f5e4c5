"""Start-up savings that only a process of our own may make."""

import os
from importlib import import_module


def import_http() -> None:
    """Import aiohttp without its loading every trusted certificate, twice, for a third of its cost.

    It loads them into default TLS contexts, which then trust less, and which we never use.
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
