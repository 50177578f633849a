"""`jloe bf`."""

from pathlib import Path
from typing import Annotated

import pandas as pd
import typer

from jloe_engine.cli import common
from jloe_engine.counts.pipeline import score_counts
from jloe_engine.counts.scoring import Design
from jloe_engine.errors import InputError, counted
from jloe_engine.files.writing import table_text, write_matrix
from jloe_engine.store.home import writing
from jloe_engine.store.workspace import Workspace


def bf(
    counts: Annotated[Path, typer.Argument(help="Guide read counts, or their log2 fold changes.")],
    out: Annotated[Path, typer.Option(help="Where to write GENE and BF; for several screens, a matrix.")],
    control: Annotated[list[str] | None, typer.Option(metavar="COL[,COL]", help="The control columns.")] = None,
    screen: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME=COL[,COL][:CONTROL]",
            help="A screen's replicates, and any controls of its own. Repeat for each screen. By default every "
            "column but the controls is a replicate of one screen.",
        ),
    ] = None,
    library: Annotated[Path | None, typer.Option(help="Guide positions, to correct for copy number.")] = None,
    resampling: Annotated[bool, typer.Option(help="Cross-validate in ten folds, with a fixed seed.")] = True,
    fold_changes: Annotated[Path | None, typer.Option(help="Also write the guides' fold changes here.")] = None,
    essentials: common.Essentials = None,
    non_essentials: common.NonEssentials = None,
    update_symbols: common.UpdateSymbols = False,
    protein_coding: Annotated[bool, typer.Option("--protein-coding", help="Keep only such genes.")] = False,
    keep_multi_target: Annotated[
        bool, typer.Option("--keep-multi-target", help="Keep guides that target several genes.")
    ] = False,
) -> None:
    """Turn guide read counts into Bayes factors, by the methods of CRISPRcleanR and BAGEL2."""
    paths = [path.resolve() for path in (counts, library, essentials, non_essentials, out, fold_changes) if path]
    if len(set(paths)) < len(paths):
        raise InputError("One file is named twice, so an output would overwrite it. Choose another name.")
    scoring = score_counts(
        counts,
        Workspace().references(**common.marker_files(essentials, non_essentials)),
        controls=_columns(",".join(control or ())),
        screens=[_design(text) for text in screen or ()],
        library=library,
        resample=resampling,
        update_symbols=update_symbols,
        protein_coding=protein_coding,
        drop_multi_target=not keep_multi_target,
        progress=common.show_progress,
    )
    several = len(scoring.screens) > 1
    scores = scoring.bayes_factors
    with writing("The results are incomplete"):
        out.parent.mkdir(parents=True, exist_ok=True)
        write_matrix(scores if several else scores.set_axis(["BF"], axis=1), out, decimals=3)
        if fold_changes:
            guides = {s.name: s.guides.drop(columns=["chromosome", "start"], errors="ignore") for s in scoring.screens}
            table = pd.concat(guides, names=["screen"]) if several else next(iter(guides.values()))
            fold_changes.parent.mkdir(parents=True, exist_ok=True)
            fold_changes.write_text(table_text(table, separator="\t"), encoding="utf-8", newline="")
    for note in scoring.origin.notes:
        common.say(note)
    typer.echo(f"Wrote {counted(len(scores), 'gene')} of {counted(len(scoring.screens), 'screen')} to {out}.")


def _columns(text: str) -> list[str]:
    return [name.strip() for name in text.split(",") if name.strip()]


def _design(text: str) -> Design:
    name, _, columns = text.partition("=")
    samples, _, controls = columns.partition(":")
    if not name.strip() or not _columns(samples):
        raise InputError(f"--screen takes NAME=COL[,COL], not '{text}'.")
    return Design(name.strip(), _columns(samples), _columns(controls))
