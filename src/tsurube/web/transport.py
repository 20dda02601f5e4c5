"""One HTTP exchange, with a deadline and a cap on its size."""

import os
import socket
import ssl
from functools import lru_cache
from urllib.request import getproxies, proxy_bypass

import aiohttp
from aiohttp.abc import AbstractResolver, ResolveResult
from yarl import URL

from tsurube.errors import SiteError, SiteTimeoutError
from tsurube.request import Request
from tsurube.web.address import Origin, origin_of
from tsurube.web.cookies import RawCookieRequest
from tsurube.web.guard import Guard, look_up
from tsurube.web.response import Response

# Twice the 32 KB of headers that the most generous common servers send.
_MAX_HEADER_BYTES = 65536
_TRUST = ("SSL_CERT_DIR", "SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE")


class DroppedError(SiteError):
    """The connection broke. Trying again may work."""


class Transport:
    """A connection pool of its own."""

    def __init__(self, guard: Guard, timeout: float) -> None:
        self._guard, self._timeout, self._proxies = guard, timeout, getproxies()
        self._session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(resolver=_CheckedResolver(guard), use_dns_cache=False),
            cookie_jar=aiohttp.DummyCookieJar(),
            request_class=RawCookieRequest,
            skip_auto_headers=["Content-Type"],
            timeout=aiohttp.ClientTimeout(total=timeout, ceil_threshold=timeout + 1),
            max_line_size=_MAX_HEADER_BYTES,
            max_field_size=_MAX_HEADER_BYTES,
        )

    async def close(self) -> None:
        await self._session.close()

    async def check(self, origin: Origin) -> None:
        """Raise unless the guard lets a request go there."""
        try:
            await self._guard.check(origin)
        except OSError as error:
            # Behind a proxy, only the proxy may be able to look up public names.
            if not self._proxy(origin):
                raise SiteError(
                    f"cannot find the host {origin.host} ({error.strerror}). "
                    "Check the address and your connection."
                ) from error

    async def exchange(self, request: Request, headers: dict[str, str], cap: int) -> Response:
        """Send a request as it is. Reading stops once the body is over `cap` bytes."""
        origin = origin_of(request.url)
        await self.check(origin)
        proxy = self._proxy(origin)
        secure = origin.scheme == "https" or (proxy or "").startswith("https:")
        try:
            async with self._session.request(
                request.method,
                URL(request.url, encoded=True),
                data=request.body if request.method not in ("GET", "HEAD") else None,
                headers=headers,
                allow_redirects=False,
                proxy=proxy,
                ssl=_tls(*map(os.environ.get, _TRUST)) if secure else True,
            ) as answer:
                body = bytearray()
                async for chunk in answer.content.iter_any():
                    body += chunk
                    if len(body) > cap:
                        break
                return Response(request, answer.status, answer.headers, bytes(body), answer.charset)
        except TimeoutError as error:
            raise SiteTimeoutError(
                f"{origin.name} did not finish answering in {self._timeout:g} seconds. "
                "Try again later, or raise --timeout."
            ) from error
        except (aiohttp.ClientError, aiohttp.http.HttpProcessingError, ValueError) as error:
            # aiohttp's own errors quote the request's headers and the proxy's password.
            raise _explained(error, origin) from None

    def _proxy(self, origin: Origin) -> str | None:
        # aiohttp's trust_env would send the logins in ~/.netrc as well.
        proxy = self._proxies.get(origin.scheme) or self._proxies.get("all")
        if not proxy or proxy_bypass(origin.name):
            return None
        return proxy if "://" in proxy else f"http://{proxy}"


class _CheckedResolver(AbstractResolver):
    def __init__(self, guard: Guard) -> None:
        self._checked = guard.checked

    async def resolve(
        self, host: str, port: int = 0, family: socket.AddressFamily = socket.AF_INET
    ) -> list[ResolveResult]:
        # Every target has been checked by now, so any other host is the user's proxy.
        addresses = self._checked.get((host, port)) or self._checked.get((f"{host}.", port))
        return [
            ResolveResult(
                hostname=host,
                host=address,
                port=port,
                family=socket.AF_INET6 if ":" in address else socket.AF_INET,
                proto=0,
                flags=socket.AI_NUMERICHOST,
            )
            for address in addresses or await look_up(host, port)
        ]

    async def close(self) -> None:
        """There is nothing to release."""


@lru_cache(maxsize=4)
def _tls(folder: str | None, *bundles: str | None) -> ssl.SSLContext:
    """Trust what the usual variables name, or else what the system trusts."""
    context = ssl.create_default_context()
    for bundle in set(filter(None, bundles)):
        try:
            context.load_verify_locations(bundle, folder)
        except OSError as error:
            raise SiteError(
                f"cannot read the certificates in {bundle} ({error.strerror}). "
                "Correct SSL_CERT_FILE, REQUESTS_CA_BUNDLE or CURL_CA_BUNDLE."
            ) from error
    return context


def _explained(error: Exception, origin: Origin) -> SiteError:
    site = origin.name
    match error:
        case aiohttp.ClientConnectorCertificateError():
            reason = getattr(error.certificate_error, "verify_message", "")
            return SiteError(
                f"{site} has a certificate that cannot be verified ({reason}). "
                "If you trust its issuer, name the issuer's certificate in SSL_CERT_FILE."
            )
        case aiohttp.ClientSSLError():
            return SiteError(f"cannot set up TLS with {site}. If it has none, use http://{site}")
        case aiohttp.ClientProxyConnectionError() | aiohttp.ClientHttpProxyError():
            return SiteError(f"cannot reach {site} through the proxy. Check the proxy variables.")
        case aiohttp.ClientConnectorError():
            reason = os.strerror(error.errno) if error.errno and error.errno > 0 else "no route"
            plain = f" If it has no HTTPS, use http://{site}" * (origin.port == 443)
            return SiteError(f"cannot connect to {site} ({reason}). Check the address.{plain}")
        case aiohttp.ClientConnectionError() | aiohttp.ClientPayloadError():
            return DroppedError(f"{site} broke off its answer. Try again later.")
    return SiteError(f"the exchange with {site} was not valid HTTP ({type(error).__name__}).")
