"""`jloe-dashboard`."""

import errno
import logging
import os
from pathlib import Path
from typing import Annotated

import typer
from waitress.server import create_server

from dashboard.access import LOOPBACK, Access
from dashboard.server import create_app
from jloe_engine.cli import common
from jloe_engine.errors import InputError, SettingsError
from jloe_engine.files import limits
from jloe_engine.store.workspace import Workspace

THREADS = 8


def serve(
    inputs: Annotated[list[Path] | None, typer.Argument(help="Score files, or a folder of them, to open.")] = None,
    samples: common.Samples = None,
    expression: common.Expression = None,
    kind: common.KindName = None,
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 8050,
    host: Annotated[str, typer.Option(help="Any address but loopback needs JLOE_PASSWORD.")] = LOOPBACK,
    allow_host: Annotated[
        list[str] | None, typer.Option(help="A name that browsers use for this server. Needs JLOE_PASSWORD.")
    ] = None,
    prefix: Annotated[str, typer.Option(help="Serve under this path, such as /jloe.")] = "",
) -> None:
    """Start the JLOE dashboard. Files named here are added to the library, and opened."""
    access = Access(host, allow_host or (), os.environ.get("JLOE_PASSWORD", ""))
    workspace, opening = Workspace(), ""
    if inputs:
        opening = workspace.keep(workspace.read(inputs, samples, expression, kind=kind))
    elif samples or expression or kind:
        raise InputError("--samples, --expression and --kind describe score files. Name those too.")
    app = create_app(workspace, opening=opening, access=access, prefix=prefix)
    # A browser asks for its scripts all at once, which is no overload.
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    try:
        server = create_server(
            app.server,
            host=LOOPBACK if host.lower() == "localhost" else host,
            port=port,
            threads=THREADS,
            max_request_body_size=limits.MAX_BYTES + 1,
            recv_bytes=1 << 20,
        )
    except (OSError, ValueError) as error:
        taken = isinstance(error, OSError) and error.errno == errno.EADDRINUSE
        cause = "another program, perhaps this one, uses that port. Choose another with --port" if taken else error
        raise SettingsError(f"Can't listen on {host}, port {port}: {cause}.") from None
    shown = LOOPBACK if host == "0.0.0.0" else host
    address = f"http://{shown}:{getattr(server, 'effective_port', port)}{app.config.url_base_pathname}"
    typer.echo(f"The JLOE dashboard is at {address} (Ctrl+C stops it).")
    server.run()


def main() -> None:
    app = common.new_app("")
    app.command()(serve)
    common.run_app(app)
