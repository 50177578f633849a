"""`jloe fetch`."""

from typing import Annotated

import typer

from jloe_engine.cli.common import show_progress
from jloe_engine.store.catalogue import DATASETS, REFERENCES
from jloe_engine.store.workspace import Workspace

EVERY_REFERENCE = "references"


def fetch(names: Annotated[list[str] | None, typer.Argument(help="What to download.")] = None) -> None:
    """Download public screens and reference files. Without names, list them with their makers and terms."""
    resources = {key: public.scores for key, public in DATASETS.items()} | REFERENCES
    if not names:
        for key, resource in resources.items():
            typer.echo(f"{key:21} {resource.title}. {resource.makers}. Terms: {resource.terms}.")
        typer.echo(f"{EVERY_REFERENCE:21} Every reference file above.")
        return
    workspace = Workspace()
    for key in (key for name in names for key in (REFERENCES if name == EVERY_REFERENCE else [name])):
        saved = workspace.fetch([key], show_progress)
        where = f"in the library as '{saved[0]}'" if saved else "ready"
        typer.echo(f"{resources[key].title} is {where}. {resources[key].makers}. Terms: {resources[key].terms}.")
