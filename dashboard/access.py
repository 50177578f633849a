"""Who may use the server: known host names, our own pages, and on a network a password."""

import hmac
import ipaddress
import socket
from collections.abc import Sequence
from dataclasses import dataclass

from flask import Flask, Response, request
from werkzeug.datastructures import Authorization

from jloe_engine.errors import SettingsError

LOOPBACK = "127.0.0.1"
_LOCAL_NAMES = ("localhost", LOOPBACK)
# Plotly's WebGL compiles its shaders' drivers with eval, and both it and AG Grid write style tags.
_POLICY = (
    "default-src 'self'; script-src 'self' 'unsafe-eval' {hashes}; style-src 'self' 'unsafe-inline'; "
    "img-src 'self' data: blob:; font-src 'self' data:; frame-ancestors 'none'; base-uri 'none'"
)


@dataclass(frozen=True)
class Access:
    host: str = LOOPBACK  # the address listened on
    names: Sequence[str] = ()  # what else browsers call the server, such as a proxy's name
    password: str = ""

    def __post_init__(self) -> None:
        if not self.password and (self.names or not is_loopback(self.host)):
            raise SettingsError(
                "A server that other computers can reach needs a password. Set the environment variable "
                "JLOE_PASSWORD, and start again."
            )
        if ":" in self.host:  # Flask's list of trusted hosts can't hold an IPv6 address
            raise SettingsError(f"--host takes an IPv4 address or a name, without a port, and not '{self.host}'.")

    @property
    def trusted_hosts(self) -> list[str]:
        names = [*_LOCAL_NAMES, self.host, *self.names]
        if not is_loopback(self.host):
            import psutil  # not needed to start on loopback

            own = [address for card in psutil.net_if_addrs().values() for address in card]
            names += [address.address for address in own if address.family == socket.AF_INET]
            names += [socket.gethostname(), f"{socket.gethostname()}.local"]
        return [name.lower() for name in names]

    def guard(self, server: Flask, script_hashes: Sequence[str]) -> None:
        server.config["TRUSTED_HOSTS"] = self.trusted_hosts
        server.before_request_funcs.setdefault(None, []).insert(0, self._refusal)

        @server.after_request
        def confine(response: Response) -> Response:
            response.headers["Content-Security-Policy"] = _POLICY.format(hashes=" ".join(script_hashes))
            response.headers["X-Content-Type-Options"] = "nosniff"
            response.headers["Referrer-Policy"] = "same-origin"
            return response

    def admits(self, authorization: str | None) -> bool:
        """Whether a request with this Authorization header may be served."""
        credentials = Authorization.from_header(authorization) if authorization and authorization.isascii() else None
        given = (credentials.password if credentials else None) or ""
        return not self.password or hmac.compare_digest(given.encode(), self.password.encode())

    def _refusal(self) -> Response | None:
        host = request.host  # Flask refuses a foreign one here
        origin = request.headers.get("Origin")
        # Another site may link to a page, and no more.
        embedded = request.headers.get("Sec-Fetch-Site") in ("cross-site", "same-site") and (
            request.headers.get("Sec-Fetch-Mode") != "navigate"
        )
        if embedded or (origin is not None and origin.partition("://")[2].lower() != host.lower()):
            return Response("Requests from other sites are refused.", 403, mimetype="text/plain")
        if not self.admits(request.headers.get("Authorization")):
            challenge = {"WWW-Authenticate": 'Basic realm="JLOE dashboard", charset="UTF-8"'}
            return Response("This server needs its password, with any user name.", 401, challenge, "text/plain")
        return None


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"
