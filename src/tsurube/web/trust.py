"""The certificate authorities to trust: the system's, and those that the usual variables name."""

import os
import ssl
from functools import cache
from pathlib import Path

import pycurl

from tsurube.errors import SiteError

_BUNDLES = ("SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE")
_FOR_PROXY = {
    pycurl.CAINFO: pycurl.PROXY_CAINFO,
    pycurl.CAPATH: pycurl.PROXY_CAPATH,
    pycurl.CAINFO_BLOB: pycurl.PROXY_CAINFO_BLOB,
    pycurl.SSL_OPTIONS: pycurl.PROXY_SSL_OPTIONS,
}


def trust_options(for_proxy_too: bool) -> dict[int, object]:
    """The libcurl options that say so. A wheel's libcurl doesn't know where a system keeps them."""
    system = ssl.get_default_verify_paths()  # This heeds SSL_CERT_DIR.
    files = {os.environ.get(name) for name in _BUNDLES}
    options: dict[int, object] = {pycurl.CAINFO: None, pycurl.CAPATH: None}
    # From a folder of hashed names only the one issuer is read. A bundle is read whole, in 20 ms.
    if system.capath and _has_hashed_names(system.capath):
        options[pycurl.CAPATH] = system.capath
    if not options[pycurl.CAPATH] or "SSL_CERT_DIR" in os.environ:
        files.add(system.cafile)
    bundles = list(filter(None, files))
    if len(bundles) == 1:  # libcurl keeps what it has read from a file, but not from a blob.
        _read(bundles[0], 0)  # Our error says more than libcurl's.
        options[pycurl.CAINFO] = os.fsencode(bundles[0])
    elif bundles:
        options[pycurl.CAINFO_BLOB] = b"\n".join(map(_read, bundles))
    if os.name == "nt":
        options[pycurl.SSL_OPTIONS] = pycurl.SSLOPT_NATIVE_CA
    if for_proxy_too:
        options |= {_FOR_PROXY[option]: value for option, value in options.items()}
    return options


@cache
def _has_hashed_names(folder: str) -> bool:
    """Listing a system's folder for each request would take as long as the request."""
    return any(name.endswith(".0") for name in os.listdir(folder))  # noqa: PTH208


def _read(path: str, size: int = -1) -> bytes:
    try:
        with Path(path).open("rb") as file:
            return file.read(size)
    except OSError as error:
        raise SiteError(
            f"cannot read the certificates in {path} ({error.strerror}). "
            f"Correct {', '.join(_BUNDLES[:-1])} or {_BUNDLES[-1]}."
        ) from error
