"""The address guard: any public address, and a private one only where the user named it."""

import asyncio
import socket
from collections.abc import Iterable
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

from tsurube.errors import BlockedError, UsageError
from tsurube.web.address import Origin, is_ip, origin_of, typed_url

_WEB_PORTS = (80, 443)
# IPv6 ranges whose last 32 bits are an IPv4 address: compatible, mapped and NAT64.
_WRAPS_IPV4 = tuple(map(ip_network, ("::/96", "::ffff:0:0/96", "64:ff9b::/96")))


class Guard:
    """`named` are URLs that the user gave. An allowed HOST opens all its ports, HOST:PORT one."""

    def __init__(self, named: Iterable[str], allow_hosts: Iterable[str]) -> None:
        origins = [origin_of(url) for url in named]
        self._whole_hosts: set[str] = set()
        for host in allow_hosts:
            try:
                origin = origin_of(typed_url(host))
            except UsageError:
                raise UsageError(f'"{host}" is not a host. Give HOST or HOST:PORT.') from None
            if ":" in host.rpartition("]")[2]:
                origins.append(origin)
            else:
                self._whole_hosts.add(origin.host)
        self._named = {(o.host, port) for o in origins for port in (o.port, *_WEB_PORTS)}

    async def addresses(self, origin: Origin) -> list[str]:
        """Where to connect. Raises unless requests may go there; OSError if it has no address."""
        found = [origin.host] if is_ip(origin.host) else await look_up(origin.host, origin.port)
        for address in found:
            self.verify(origin, address)
        return found

    def verify(self, origin: Origin, address: str) -> None:
        """Raise unless an origin may be reached at this IP address."""
        named = (origin.host, origin.port) in self._named or origin.host in self._whole_hosts
        if not named and not is_public(address):
            raise BlockedError(
                f"refused to fetch from {origin.name}: it is a private address that you "
                f"didn't name. If you trust it, pass --allow-host {origin.name}"
            )


async def look_up(host: str, port: int) -> list[str]:
    try:
        found = await asyncio.get_running_loop().getaddrinfo(host, port, type=socket.SOCK_STREAM)
    except UnicodeError as error:
        raise socket.gaierror(socket.EAI_NONAME, "not a valid host name") from error
    return list(dict.fromkeys(str(info[4][0]) for info in found))


def is_public(text: str) -> bool:
    address = ip_address(text)
    if isinstance(address, IPv6Address):
        if address.is_site_local:
            return False
        if any(address in network for network in _WRAPS_IPV4):
            address = IPv4Address(address.packed[-4:])
        else:
            address = address.sixtofour or address
    return address.is_global and not address.is_multicast and not address.is_reserved
