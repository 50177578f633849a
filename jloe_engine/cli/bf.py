"""`jloe bf`."""

import shlex
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Annotated

import pandas as pd
import typer

from jloe_engine.cli import common
from jloe_engine.counts.api import planned
from jloe_engine.counts.design import split_names
from jloe_engine.counts.evidence import guide_table
from jloe_engine.counts.experiment import Experiment, Scoring
from jloe_engine.counts.options import ScoringOptions
from jloe_engine.counts.quality import CountQuality
from jloe_engine.counts.sample_sheet import names_in
from jloe_engine.errors import AnalysisError, InputError
from jloe_engine.files.counts import read_with_library
from jloe_engine.files.reading import samples_beside
from jloe_engine.files.sources import stem
from jloe_engine.files.symbols import is_control
from jloe_engine.files.writing import table_text, write_matrix
from jloe_engine.guides import Design, Guides
from jloe_engine.kinds import BF
from jloe_engine.staging import staged
from jloe_engine.store.home import writing
from jloe_engine.store.workspace import Workspace
from jloe_engine.words import counted, listing

MOST_SAMPLES_SHOWN = 40
Writer = Callable[[Path], object]


def _flag(name: str, purpose: str) -> object:
    return typer.Option(f"--{name}", help=purpose)


def bf(
    counts: Annotated[Path, typer.Argument(help="Guide read counts, or their log2 fold changes.")],
    out: Annotated[
        Path | None,
        typer.Option(help="Where to write GENE and BF; for several screens, a matrix. Without it, only check."),
    ] = None,
    control: Annotated[list[str] | None, typer.Option(metavar="COL[,COL]", help="The control columns.")] = None,
    screen: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME=COL[,COL][:CONTROL]",
            help="A screen's replicates, and any controls of its own. Repeat for each screen. By default every "
            "column but the controls is a replicate of one screen.",
        ),
    ] = None,
    samples: Annotated[
        Path | None, typer.Option(help="A sheet of each sample's screen, control and condition.")
    ] = None,
    baseline: Annotated[str, typer.Option(help="With no starting sample, the screen to compare the others with.")] = "",
    library: Annotated[
        Path | None, typer.Option(help="The guides' genes, or positions to correct copy number.")
    ] = None,
    repeats: Annotated[str | None, typer.Option(help="For repeated guide ids: separate or drop.")] = None,
    min_reads: Annotated[
        float | None,
        typer.Option(help="The control reads that a guide needs. By default 30, or a tenth of the median if less."),
    ] = None,
    kind: Annotated[str, typer.Option(help="bf, or fold-change, which needs no reference genes.")] = "bf",
    fit: Annotated[
        str, typer.Option(help="The line: bagel2, logistic, or auto (logistic for few references).")
    ] = "auto",
    normalise: Annotated[str, typer.Option(help="On the total reads, or on the controls among the guides.")] = "total",
    resampling: Annotated[bool, typer.Option(help="Cross-validate in ten folds, with a fixed seed.")] = True,
    fold_changes: Annotated[Path | None, typer.Option(help="Also write the guides' fold changes here.")] = None,
    quality: Annotated[Path | None, typer.Option(help="Also write the samples' quality here.")] = None,
    quality_plot: Annotated[Path | None, typer.Option(help="Also draw it here, as .pdf or .svg.")] = None,
    essentials: common.Essentials = None,
    non_essentials: common.NonEssentials = None,
    update_symbols: common.UpdateSymbols = False,
    protein_coding: Annotated[bool, _flag("protein-coding", "Keep only such genes.")] = False,
    keep_multi_target: Annotated[bool, _flag("keep-multi-target", "Keep guides that target several genes.")] = False,
    keep_doubtful: Annotated[bool, _flag("keep-doubtful", "Pool samples in doubt, unless nearly empty.")] = False,
    strict: Annotated[bool, _flag("strict", "Fail, and write nothing, if any screen can't be scored.")] = False,
) -> None:
    """Turn guide read counts into Bayes factors, by the methods of CRISPRcleanR and BAGEL2."""
    inputs = [path for path in (counts, library, samples) if path]
    beside = samples_beside(out) if out and (out.is_file() or not out.exists()) else None
    _check_files([*inputs, essentials, non_essentials, beside], out, fold_changes, quality, quality_plot)
    options = ScoringOptions(
        kind, fit, normalise, min_reads, resampling, keep_doubtful, keep_multi_target, protein_coding, update_symbols
    )
    table, known = read_with_library(counts, library, repeats, [*(control or ()), *(screen or ()), *names_in(samples)])
    controls = [name for text in control or () for name in split_names(text, table.samples)[0]]
    plan = planned(table, [_design(text, table) for text in screen or ()], controls, samples, baseline, {})
    references = Workspace().references(**common.marker_files(essentials, non_essentials))
    experiment = Experiment(table, known, plan, references, options, inputs)
    common.say(_shown(experiment.quality))
    writers: dict[Path | None, Writer] = {
        quality: partial(_write_table, experiment.quality.table),
        quality_plot: partial(_draw, experiment.quality),
    }
    if out is None:
        _write_all(writers)
        typer.echo(
            "\n".join([*plan.cautions, *experiment.quality.cautions, "Nothing was scored, as there is no --out."])
        )
        return
    scoring = experiment.score(common.show_progress)
    if strict and scoring.failed:
        raise AnalysisError("\n".join(scoring.problems))
    several = len(plan.designs) + len(plan.failed) > 1
    scores = _as_bagel_lists_them(scoring, several)
    writers[fold_changes] = partial(_write_fold_changes, scoring, several)
    writers[out] = partial(write_matrix, scores, decimals=3)
    # A matrix has no room for conditions, and an earlier run's table must not outlive its scores.
    if beside and ((several and scoring.dataset.annotations) or beside.exists()):
        described = scoring.dataset.samples
        writers[beside] = partial(_write_table, described if several else described.rename(lambda _: stem(out.name)))
    _write_all(writers)
    notes = scoring.dataset.origin.notes
    common.say("\n".join([*(note for note in notes if note not in scoring.problems), *scoring.problems]))
    made = f"{scoring.dataset.kind.title} of {counted(len(scores), 'gene')} in {counted(scores.shape[1], 'screen')}"
    typer.echo(f"Wrote {made} to {out}." + (f" Not scored: {listing(scoring.failed)}." if scoring.failed else ""))
    if beside and beside in writers:
        command = shlex.join(["jloe", "run", str(out), "--kind", scoring.dataset.kind.name])
        typer.echo(
            f"Their conditions and other columns are in {beside}: keep it there. Next:\n  {command} --out results"
        )


def _check_files(
    inputs: list[Path | None], out: Path | None, fold_changes: Path | None, quality: Path | None, plot: Path | None
) -> None:
    paths = [path.resolve() for path in (*inputs, out, fold_changes, quality, plot) if path]
    if len(set(paths)) < len(paths):
        raise InputError("One file is named twice, so an output would overwrite it. Choose another name.")
    if out is None and fold_changes:
        raise InputError("Fold changes come from scoring. Say where the scores go, with --out.")
    if plot and plot.suffix.lower() not in (".pdf", ".svg"):
        raise InputError(f"--quality-plot takes a name that ends in .pdf or .svg, not {plot.name}.")


def _design(text: str, table: Guides) -> Design:
    name, _, columns = text.partition("=")
    samples, *controls = split_names(columns, table.samples, ",:")
    if not name.strip() or not samples or len(controls) > 1:
        raise InputError(f"--screen takes NAME=COL[,COL] or NAME=COL[,COL]:CONTROL, not '{text}'.")
    return Design(name.strip(), samples, controls[0] if controls else [])


def _shown(quality: CountQuality) -> str:
    table = quality.table if len(quality.table) <= MOST_SAMPLES_SHOWN else quality.doubtful
    forms = {"reads_a_guide": ",.1f", "zero_counts": ".1%", "gini": ".2f", "agreement": ".2f", "separation": ".0%"}
    cells = {column: ["" if pd.isna(n) else format(n, form) for n in table[column]] for column, form in forms.items()}
    rows = table[["screen", "role"]].assign(**cells).rename(columns=lambda name: name.replace("_", " "))
    return quality.headline if rows.empty else f"{rows.to_string(index_names=False)}\n{quality.headline}"


def _as_bagel_lists_them(scoring: Scoring, several: bool) -> pd.DataFrame:
    """With the controls, but for those that no reader could tell from a gene by name."""
    scores, dataset = scoring.scores, scoring.dataset
    controls = scores.drop(dataset.genes).dropna(how="all").index
    scores = scores[scores.index.isin([*dataset.genes, *filter(is_control, controls)])].rename_axis("GENE")
    return scores if several else scores.set_axis(["BF" if dataset.kind is BF else "logFC"], axis=1)


def _write_fold_changes(scoring: Scoring, several: bool, path: Path) -> None:
    guides = scoring.dataset.guides
    assert guides is not None
    with path.open("w", encoding="utf-8", newline="") as file:
        for number, name in enumerate(guides.designs):
            table = guide_table(guides, name).dropna(subset="logFC").filter(["gene", "logFC", "corrected_logFC"])
            text = table_text(pd.concat({name: table}, names=["screen"]) if several else table, separator="\t")
            file.write(text.partition("\n")[2] if number else text)


def _write_table(table: pd.DataFrame, path: Path) -> None:
    path.write_text(table_text(table, separator="\t"), encoding="utf-8", newline="")


def _draw(quality: CountQuality, path: Path) -> None:
    from jloe_engine.plots.export import for_download
    from jloe_engine.plots.printing import print_figures  # only figures need a browser

    chart = quality.chart()
    path.write_bytes(
        print_figures([for_download(chart.figure, chart.title, chart.caveat)], [path.suffix[1:].lower()])[0][0]
    )


def _write_all(writers: Mapping[Path | None, Writer]) -> None:
    """No file is replaced until every one has been written."""
    with writing("Nothing was written"), ExitStack() as arrivals:
        for path, write in writers.items():
            if path and path.exists() and not path.is_file():
                write(path)  # such as /dev/stdout
            elif path:
                target = path.resolve()
                write(arrivals.enter_context(staged(target.parent, seal=target.name, earlier=())) / target.name)
