"""`jloe diff`."""

from pathlib import Path
from typing import Annotated

import typer

from jloe_engine.cli import common
from jloe_engine.counts.differential.api import differential
from jloe_engine.errors import InputError
from jloe_engine.files.reading import read_screens
from jloe_engine.files.writing import table_text
from jloe_engine.settings import Settings
from jloe_engine.store.home import writing
from jloe_engine.words import counted

COLUMNS = "COL[,COL]"


def diff(
    counts: Annotated[Path, typer.Argument(help="Guide read counts.")],
    control: Annotated[list[str], typer.Option(metavar=COLUMNS, help="The untreated or wild-type samples.")],
    treated: Annotated[list[str], typer.Option(metavar=COLUMNS, help="The treated or knockout samples.")],
    out: Annotated[Path, typer.Option(help="Where to write each gene's effect, z, p and fdr.")],
    start: Annotated[list[str] | None, typer.Option(metavar=COLUMNS, help="The plasmid or day 0, if any.")] = None,
    treated_start: Annotated[
        list[str] | None, typer.Option(metavar=COLUMNS, help="The treated arm's own, if it was transduced apart.")
    ] = None,
    max_fdr: Annotated[
        float, typer.Option(help="The FDR at which genes are called, in each direction.")
    ] = Settings.max_fdr,
    normalise: Annotated[
        str, typer.Option(metavar="median|controls", help="What is taken not to differ: most genes, or control guides.")
    ] = "median",
    panel: Annotated[Path | None, typer.Option(help="Reference screens, to mark common essentials.")] = None,
    library: Annotated[Path | None, typer.Option(help="A guide library, for a table that names no genes.")] = None,
    repeats: Annotated[str | None, typer.Option(metavar="separate|drop", help="For repeated guide ids.")] = None,
) -> None:
    """Find the genes that differ between two arms of a screen, with an FDR."""
    if out.resolve() in (path.resolve() for path in (counts, panel, library) if path):
        raise InputError(f"{out} is an input, and the results would overwrite it. Choose another name.")
    difference = differential(
        counts,
        control=",".join(control),
        treated=",".join(treated),
        start=",".join(start or []),
        treated_start=",".join(treated_start or []),
        max_fdr=max_fdr,
        normalise=normalise,
        panel=None if panel is None else read_screens(panel),
        library=library,
        repeats=repeats,
    )
    with writing("The results are incomplete"):
        out.parent.mkdir(parents=True, exist_ok=True)
        out.write_text(table_text(difference.table, separator="\t"), encoding="utf-8", newline="")
    for note in difference.notes:
        common.say(note)
    typer.echo(difference.headline)
    if difference.noise_sentence:
        typer.echo(difference.noise_sentence)
    typer.echo(f"Wrote {counted(len(difference.table), 'gene')} to {out}.")
