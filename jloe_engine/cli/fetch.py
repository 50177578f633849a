"""`jloe fetch`."""

from typing import Annotated

import typer

from jloe_engine.cli.common import show_progress
from jloe_engine.store.catalogue import REFERENCES, RESOURCES
from jloe_engine.store.workspace import Workspace

EVERY_REFERENCE = "references"


def fetch(names: Annotated[list[str] | None, typer.Argument(help="What to download.")] = None) -> None:
    """Download public screens and reference files. Without names, list them with their makers and terms."""
    if not names:
        for key, resource in RESOURCES.items():
            typer.echo(f"{key:21} {resource.title}. {resource.makers}. Terms: {resource.terms}.")
        typer.echo(f"{EVERY_REFERENCE:21} Every reference file above.")
        return
    workspace = Workspace()
    keys = [key for name in names for key in (REFERENCES if name == EVERY_REFERENCE else [name])]
    workspace.fetch(keys, show_progress)
    references = workspace.references()
    for key in keys:
        if key not in REFERENCES:
            where = f"in the library as '{workspace.holding(key)}'"
        elif references.is_published(key):
            where = "ready"
        else:
            where = f"downloaded, but your own file stays in use: {references.title(key)}"
        resource = RESOURCES[key]
        typer.echo(f"{resource.title} is {where}. {resource.makers}. Terms: {resource.terms}.")
