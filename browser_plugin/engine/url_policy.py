"""The destinations that are always refused. Decisions only: the caller looks up addresses."""

import re
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv6Address, ip_address
from urllib.parse import urlsplit

from browser_plugin.engine.errors import BrowserError

Address = IPv4Address | IPv6Address

_SCHEME = re.compile(r"[a-z][a-z0-9+.-]*:(?!\d+(?:[/?#]|$))", re.IGNORECASE)
_PORTS = {"http": 80, "https": 443, "ws": 80, "wss": 443}
#: What Docker Desktop and Podman call the machine that a container runs on.
HOST_ALIASES = ("host.docker.internal", "gateway.docker.internal", "host.containers.internal")


@dataclass(frozen=True)
class OwnAddress:
    """Where the Host's own pages are served."""

    port: int
    public_url: str = ""


@dataclass(frozen=True)
class Place:
    """Where a request would go."""

    host: str
    port: int
    addresses: tuple[Address, ...]
    on_host_machine: bool
    in_container: bool


def blocked(reason: str) -> BrowserError:
    return BrowserError("blocked_url", reason)


def destination(text: str) -> str:
    """The address that a Bot means, as an http(s) URL."""
    url = re.sub(r"[\t\r\n]", "", text).strip("\ufeff \x00")
    bare = not _SCHEME.match(url)
    if bare:
        url = "https://" + url.removeprefix("//")
    if not url.lower().startswith(("http:", "https:")):
        raise blocked("Only http and https addresses can be opened. Give one of those.")
    try:
        host, _ = host_and_port(url)
    except ValueError:
        host = ""
    if not host or " " in host:
        raise BrowserError(
            "invalid_arguments", "That is not a web address. Give one like https://example.com/."
        )
    local = "." not in host or is_loopback_name(host) or literal(host)
    return "http" + url.removeprefix("https") if bare and local else url


def host_and_port(url: str) -> tuple[str, int]:
    parts = urlsplit(url)
    return (parts.hostname or "").rstrip("."), parts.port or _PORTS.get(parts.scheme, 0)


def is_loopback_name(host: str) -> bool:
    return host == "localhost" or host.endswith(".localhost")


def literal(host: str) -> Address | None:
    try:
        address = ip_address(host.partition("%")[0])
    except ValueError:
        return None
    return getattr(address, "ipv4_mapped", None) or address


def refusal(place: Place, own: OwnAddress, own_ports: frozenset[int]) -> BrowserError | None:
    if any(address.is_link_local for address in place.addresses):
        return blocked("Link-local addresses are never opened. Use another address.")
    if place.in_container and any(a.is_loopback or a.is_unspecified for a in place.addresses):
        return blocked(
            "This browser runs in a container, so localhost is the container and not your "
            "owner's machine. Reach that as http://host.docker.internal:PORT, if the site listens "
            "on more than loopback, or ask them to set container_network to the site's network."
        )
    if place.in_container and place.port in own_ports:
        return blocked("The container's own services are never opened. Use another address.")
    public = own.public_url and (place.host, place.port) == host_and_port(own.public_url)
    if public or (place.on_host_machine and place.port == own.port):
        return blocked("That is the Host's own address, which only Humans use. Use another.")
    return None
