"""The certificate authorities to trust: the system's, and those that the usual variables name."""

import os
import ssl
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
    if system.capath and any(name.endswith(".0") for name in os.listdir(system.capath)):  # noqa: PTH208
        options[pycurl.CAPATH] = system.capath
    if not options[pycurl.CAPATH] or "SSL_CERT_DIR" in os.environ:
        files.add(system.cafile)
    bundles = {path: _read(path) for path in files if path}
    if len(bundles) == 1:  # libcurl keeps what it has read from a file, but not from a blob.
        options[pycurl.CAINFO] = os.fsencode(*bundles)
    elif bundles:
        options[pycurl.CAINFO_BLOB] = b"\n".join(bundles.values())
    if os.name == "nt":
        options[pycurl.SSL_OPTIONS] = pycurl.SSLOPT_NATIVE_CA
    if for_proxy_too:
        options |= {_FOR_PROXY[option]: value for option, value in options.items()}
    return options


def _read(path: str) -> bytes:
    try:
        return Path(path).read_bytes()
    except OSError as error:
        raise SiteError(
            f"cannot read the certificates in {path} ({error.strerror}). "
            f"Correct {', '.join(_BUNDLES[:-1])} or {_BUNDLES[-1]}."
        ) from error
