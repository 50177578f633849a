"""The HTTP server: waitress, on a port that no second dashboard can share."""

import errno
import logging
import socket
from typing import Any

from flask import Flask
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.server import create_server

from dashboard.access import LOOPBACK, Access
from jloe_engine.errors import SettingsError
from jloe_engine.files import limits

THREADS = 8
SMALL_BODY_BYTES = 1 << 20
LONGEST_ADDRESS_BYTES = 1 << 21  # as in Chrome: an address holds pasted genes and unsaved edits


def listen(app: Flask, access: Access, port: int) -> Any:
    """A server that is ready to `run`."""
    try:
        # Waitress would bind with SO_REUSEADDR, which on Windows takes a port that is in use. Python knows not to.
        bound = socket.create_server((LOOPBACK if access.host.lower() == "localhost" else access.host, port))
    except (OSError, ValueError, TypeError) as error:
        taken = isinstance(error, OSError) and error.errno == errno.EADDRINUSE
        cause = "another program, perhaps this one, uses that port. Choose another with --port" if taken else error
        raise SettingsError(f"Can't listen on {access.host}, port {port}: {cause}.") from None
    # A browser asks for its scripts all at once, which is no overload.
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    server: Any = create_server(
        app,
        sockets=[bound],
        threads=THREADS,
        max_request_body_size=limits.MAX_BYTES + 1,
        max_request_header_size=LONGEST_ADDRESS_BYTES,
        recv_bytes=1 << 20,
    )
    server.channel_class = _guarded_channel(access)
    return server


def _guarded_channel(access: Access) -> type[HTTPChannel]:
    """Waitress stores a whole body before the app sees its request. Without the password, it gets the head alone."""

    class Parser(HTTPRequestParser):
        is_refused = False

        def parse_header(self, header_plus: bytes) -> None:
            super().parse_header(header_plus)
            is_large = self.chunked or self.content_length > SMALL_BODY_BYTES
            if is_large and not access.admits(self.headers.get("AUTHORIZATION")):
                self.is_refused, self.expect_continue, self.body_rcv = True, False, None
                self.headers = {**self.headers, "CONTENT_LENGTH": "0", "CONNECTION": "close"}

        def received(self, data: bytes) -> int:
            consumed = super().received(data)
            return len(data) if self.is_refused else consumed  # the body is no next request

    class Channel(HTTPChannel):
        parser_class = Parser

    return Channel
