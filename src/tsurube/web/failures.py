"""libcurl's failures, as errors that name the real cause and the way out."""

import os
import re

import pycurl

from tsurube.errors import SiteError, SiteTimeoutError
from tsurube.web.address import Origin

# CURLE_HTTP2, CURLE_HTTP2_STREAM, CURLE_PROXY and CURLE_TOO_LARGE, which pycurl doesn't all name.
_HTTP2, _HTTP2_STREAM, _SOCKS, _TOO_LARGE = 16, 92, 97, 100
_BROKEN = (
    pycurl.E_GOT_NOTHING,
    pycurl.E_PARTIAL_FILE,
    pycurl.E_RECV_ERROR,
    pycurl.E_SEND_ERROR,
    pycurl.E_SEND_FAIL_REWIND,
    _HTTP2,
    _HTTP2_STREAM,
)
_TELL_THEM = "Only the site can mend that."
# What OpenSSL says, and what that means for the user.
_CERTIFICATE_FLAWS = {
    "subject name|host ?name|IP address mismatch": "it is for another name. Check the address.",
    "expired|not yet valid": "it is out of date, or this machine's clock is wrong.",
    "too weak|too small": f"its key or signature is too weak to be safe. {_TELL_THEM}",
    "issuer|self.signed|first certificate": (
        "its issuer is unknown here, or the site doesn't send the certificates that lead to it. "
        "If you trust its issuer, name the issuer's certificate in SSL_CERT_FILE."
    ),
}
_TLS_FLAWS = {
    "wrong version number|packet length too long|record layer failure": (
        "it doesn't answer in TLS. If it has none, use http://{site}"
    ),
    "protocol version|unsupported protocol": f"it has no TLS 1.2 or later. {_TELL_THEM}",
    "legacy renegotiation": f"it lacks secure renegotiation (RFC 5746). {_TELL_THEM}",
    "certificate required": "it asks for a client certificate, which tsurube cannot give.",
    "handshake failure|cipher|too small": f"it offers no cipher that is safe. {_TELL_THEM}",
}


class DroppedError(SiteError):
    """The connection broke. Trying again may work."""


def dropped(origin: Origin) -> DroppedError:
    return DroppedError(f"{origin.name} broke off its answer. Try again later.")


def proxy_login_error(origin: Origin) -> SiteError:
    return SiteError(
        f"the proxy wants a login before it fetches {origin.name} (HTTP 407). "
        "Put one in the proxy variable, as in http://user:password@proxy.example:3128"
    )


def explained(
    error: pycurl.error, curl: pycurl.Curl, origin: Origin, proxied: bool, timeout: float
) -> SiteError:
    code, said = error.args[0], str(error.args[-1])
    site, tunnel = origin.name, curl.getinfo(pycurl.HTTP_CONNECTCODE)
    if code == pycurl.E_OPERATION_TIMEDOUT:
        way = " through the proxy" if proxied else ""
        return SiteTimeoutError(
            f"{site} did not finish answering{way} in {timeout:g} "
            "seconds. Try again later, or raise --timeout."
        )
    if tunnel == 407:
        return proxy_login_error(origin)
    if code in (pycurl.E_SSL_CACERT_BADFILE, pycurl.E_PEER_FAILED_VERIFICATION):
        return _certificate_error(code, said, site)
    if code == pycurl.E_SSL_CONNECT_ERROR or "certificate required" in said:
        flaw = _flaw(_TLS_FLAWS, said).format(site=site) or f"{said}. Try again later."
        return SiteError(f"cannot set up TLS with {site}: {flaw}")
    if (proxied and not curl.getinfo(pycurl.PRETRANSFER_TIME)) or code == _SOCKS or tunnel >= 300:
        # libcurl's own words may quote the proxy's address, password and all.
        answer = f", which answers HTTP {tunnel}" if tunnel >= 300 else ""
        return SiteError(
            f"cannot reach {site} through the proxy{answer}. Check the proxy variables."
        )
    if code == pycurl.E_COULDNT_CONNECT:
        number = curl.getinfo(pycurl.OS_ERRNO)
        reason = os.strerror(number) if number else "no route"
        plain = f" If it has no HTTPS, use http://{site}" if origin.port == 443 else ""
        return SiteError(f"cannot connect to {site} ({reason}). Check the address.{plain}")
    if code == _TOO_LARGE or "Too large" in said:
        return SiteError(f"the headers of {site} are over the limit of 300 KB, or 100 KB for one.")
    if code in _BROKEN:
        return dropped(origin)
    return SiteError(f"the answer of {site} is not valid HTTP ({said}). Check the address.")


def _certificate_error(code: int, said: str, site: str) -> SiteError:
    if code == pycurl.E_SSL_CACERT_BADFILE:
        return SiteError(
            "the file in SSL_CERT_FILE, REQUESTS_CA_BUNDLE or CURL_CA_BUNDLE holds no certificate "
            "that can be read. Give one in the PEM format."
        )
    flaw = _flaw(_CERTIFICATE_FLAWS, said) or f"{said}. {_TELL_THEM}"
    return SiteError(f"the certificate of {site} cannot be verified: {flaw}")


def _flaw(flaws: dict[str, str], said: str) -> str:
    return next((flaw for words, flaw in flaws.items() if re.search(words, said)), "")
