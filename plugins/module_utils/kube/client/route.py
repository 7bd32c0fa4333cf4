"""The way to an API server: through which proxy, and with which certificates. The rules are Go's, as in kubectl."""

from __future__ import annotations

import ipaddress
import os
import tempfile
from contextlib import suppress
from dataclasses import dataclass, field
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

if TYPE_CHECKING:
    from ssl import SSLContext


@dataclass(frozen=True)
class Route:
    """Two equal routes can share their sockets. Certificates and the key are PEM text."""

    server: str
    proxy: str = field(repr=False)
    verify: bool
    server_name: str
    authority: bytes
    certificate: bytes
    key: bytes = field(repr=False)

    def tls_context(self) -> SSLContext:
        import ssl

        from urllib3.util.ssl_ import create_urllib3_context

        context = create_urllib3_context(cert_reqs=ssl.CERT_REQUIRED if self.verify else ssl.CERT_NONE)
        # From Python 3.13, strict mode refuses certificates with no key identifiers, which older clusters have.
        context.verify_flags = context.verify_flags & ~ssl.VERIFY_X509_STRICT | ssl.VERIFY_X509_PARTIAL_CHAIN
        if self.authority:
            # A bundle's comments can be in any encoding, and OpenSSL takes only ASCII here.
            context.load_verify_locations(cadata=self.authority.decode("ascii", errors="ignore"))
        elif self.verify and self.server.startswith("https:"):
            context.load_default_certs()
        if self.certificate:
            # OpenSSL loads a key only from a file.
            with tempfile.NamedTemporaryFile() as file:
                file.write(self.certificate + b"\n" + self.key)
                file.flush()
                context.load_cert_chain(file.name)
        return context


def environment_proxy(server: str) -> str:
    """The proxy that the environment gives for a server. Loopback never has one."""
    url = urlsplit(server)
    address = _address(url.hostname or "")
    return "" if url.hostname == "localhost" or (address and address.is_loopback) else _variable(f"{url.scheme}_proxy")


def is_exempt(server: str, no_proxy: str | None) -> bool:
    """Whether the server matches a list in the form of NO_PROXY. With None, that variable is used."""
    url = urlsplit(server)
    host, port = url.hostname or "", url.port or (443 if url.scheme == "https" else 80)
    address = _address(host)
    for entry in (_variable("no_proxy") if no_proxy is None else no_proxy).lower().replace(" ", "").split(","):
        pattern = entry.removesuffix(f":{port}").strip("[]")
        with suppress(ValueError):
            if address and address in ipaddress.ip_network(pattern, strict=False):
                return True
        # A name matches itself and its subdomains. With a leading dot, it matches only its subdomains.
        if pattern in ("*", host) or (pattern and not address and host.endswith("." + pattern.lstrip("*."))):
            return True
    return False


def _variable(name: str) -> str:
    return os.environ.get(name.upper()) or os.environ.get(name, "")


def _address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    with suppress(ValueError):
        return ipaddress.ip_address(host)
    return None
