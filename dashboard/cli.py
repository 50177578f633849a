"""`jloe-dashboard`."""

import os
from pathlib import Path
from typing import Annotated

import typer

from dashboard.access import LOOPBACK, Access
from dashboard.listening import listen
from dashboard.server import create_app
from jloe_engine.cli import common
from jloe_engine.errors import InputError
from jloe_engine.store.workspace import Workspace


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
        screens = workspace.read(inputs, samples, expression, kind=kind)
        common.say(screens.kind_sentence)
        opening = workspace.keep(screens)
    elif samples or expression or kind:
        raise InputError("--samples, --expression and --kind describe score files. Name those too.")
    app = create_app(workspace, opening=opening, access=access, prefix=prefix)
    server = listen(app.server, access, port)
    shown = LOOPBACK if host == "0.0.0.0" else host
    address = f"http://{shown}:{server.effective_port}{app.config.url_base_pathname}"
    typer.echo(f"The JLOE dashboard is at {address} (Ctrl+C stops it).")
    server.run()


def main() -> None:
    app = common.new_app("")
    app.command()(serve)
    common.run_app(app)
