"""Read counts, from Python."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import pandas as pd

from jloe_engine.counts.design import Plan, plan_screens, split_names
from jloe_engine.counts.experiment import Experiment
from jloe_engine.counts.options import ScoringOptions
from jloe_engine.counts.quality import CountQuality
from jloe_engine.counts.sample_sheet import Sheet, names_in, read_sample_sheet
from jloe_engine.errors import InputError
from jloe_engine.files.counts import Counts, read_with_library
from jloe_engine.files.sources import PathLike
from jloe_engine.guides import Design, Guides
from jloe_engine.keywords import suggesting
from jloe_engine.screens import Screens
from jloe_engine.store.workspace import Workspace
from jloe_engine.words import listing

Names = str | Sequence[str]


class ScoringWarning(UserWarning):
    """A sample or a screen was left out, or is in doubt. The dataset's notes say the same."""


@suggesting
def score_counts(
    counts: Counts,
    control: Names | Mapping[str, Names] = (),
    *,
    screens: Mapping[str, Names] | None = None,
    conditions: Mapping[str, str] | None = None,
    samples: Sheet | None = None,
    baseline: str = "",
    library: PathLike | None = None,
    repeats: str | None = None,
    essentials: PathLike | None = None,
    non_essentials: PathLike | None = None,
    kind: str = "bf",
    fit: str = "auto",
    normalise: str = "total",
    min_reads: float | None = None,
    resample: bool = True,
    keep_doubtful: bool = False,
    keep_multi_target: bool = False,
    protein_coding: bool = False,
    update_symbols: bool = False,
) -> Screens:
    """Bayes factors from the read counts of guides, as `Screens` that keep their `guides`.

    A sample or a screen that is left out gives a `ScoringWarning`; `origin.notes` accounts for everything else.

    Args:
        counts: A file or a DataFrame: a guide id, a gene, then a column for each sample. NaN is a missing count.
            Ready log2 fold changes need no control.
        control: The plasmid or day 0: one column, several to pool, or a dict of them by screen.
        screens: Each screen's replicates. By default, every column but the controls is a replicate of one screen.
        conditions: Each screen's condition, such as a drug. Different conditions lend each other no evidence.
        samples: A sample sheet in place of those two, with the columns sample, screen, control and condition.
        baseline: With no starting sample, the screen that the others are compared with. It gives fold changes.
        library: The guide library's file: genes for a table without them, and positions to correct for copy number.
        repeats: For guide ids that stand on several rows: "separate" or "drop".
        essentials: A file of reference essentials, in place of the downloaded ones.
        non_essentials: Likewise.
        kind: "bf", or "fold-change" for each gene's mean log2 fold change, which needs no reference genes.
        fit: The line that scores a guide: "bagel2", "logistic", or by default logistic for 50 references or fewer.
        normalise: "total" scales samples by all their reads, and "controls" by the control guides.
        min_reads: A guide with fewer control reads has no fold change. By default 30, or a tenth of the median.
        resample: Cross-validate in ten folds, with a fixed seed.
        keep_doubtful: Pool the samples that are in doubt, unless they are nearly empty.
        keep_multi_target: Keep guides known to target several genes.
        protein_coding: Leave out genes that HGNC lists as not protein-coding.
        update_symbols: Update gene symbols by the HGNC table.
    """
    options = ScoringOptions(
        kind, fit, normalise, min_reads, resample, keep_doubtful, keep_multi_target, protein_coding, update_symbols
    )
    design = (control, screens or {}, conditions or {}, samples, baseline)
    scoring = _experiment(counts, design, library, repeats, (essentials, non_essentials), options).score()
    for problem in scoring.problems:
        warnings.warn(problem, ScoringWarning, stacklevel=3)
    return scoring.dataset


@suggesting
def count_quality(
    counts: Counts | Screens,
    control: Names | Mapping[str, Names] = (),
    *,
    screens: Mapping[str, Names] | None = None,
    conditions: Mapping[str, str] | None = None,
    samples: Sheet | None = None,
    baseline: str = "",
    library: PathLike | None = None,
    repeats: str | None = None,
    essentials: PathLike | None = None,
    non_essentials: PathLike | None = None,
) -> CountQuality:
    """Each sample's depth, evenness, agreement and separation, before scoring or of what `score_counts` returned.

    The keywords are those of `score_counts`.
    """
    if isinstance(counts, Screens):
        if counts.guides is None:
            raise InputError(f"{counts.name} was not made from read counts here, so its samples are not known.")
        return CountQuality(counts.guides.quality)
    design = (control, screens or {}, conditions or {}, samples, baseline)
    experiment = _experiment(counts, design, library, repeats, (essentials, non_essentials), ScoringOptions())
    for caution in experiment.plan.cautions:
        warnings.warn(caution, ScoringWarning, stacklevel=3)
    return experiment.quality


def _experiment(
    counts: Counts,
    design: tuple[Names | Mapping[str, Names], Mapping[str, Names], Mapping[str, str], Sheet | None, str],
    library: PathLike | None,
    repeats: str | None,
    lists: tuple[PathLike | None, PathLike | None],
    options: ScoringOptions,
) -> Experiment:
    control, screens, conditions, sheet, baseline = design
    own = control if isinstance(control, Mapping) else {}
    groups = [*screens.values(), *(control.values() if isinstance(control, Mapping) else [control])]
    asked = [str(name) for names in groups for name in ([names] if isinstance(names, str) else names)]
    table, known = read_with_library(counts, library, repeats, [*asked, *names_in(sheet)])
    typed = [Design(name, _names(of, table), _names(own.get(name, ()), table)) for name, of in screens.items()]
    pooled = [] if isinstance(control, Mapping) else _names(control, table)
    if unknown := own.keys() - screens.keys():
        raise InputError(f"There are controls for {listing(sorted(unknown))}, which `screens` doesn't have.")
    plan = planned(table, typed, pooled, sheet, baseline, conditions)
    files = {key: Path(path) for key, path in zip(("essentials", "non-essentials"), lists, strict=True) if path}
    given = [Path(path) for path in (counts, library, sheet) if path is not None and not isinstance(path, pd.DataFrame)]
    return Experiment(table, known, plan, Workspace().references(**files), options, given)


def _names(names: Names, table: Guides) -> list[str]:
    return split_names(names, table.samples)[0] if isinstance(names, str) else [str(name) for name in names]


def planned(
    table: Guides,
    screens: Sequence[Design],
    controls: Sequence[str],
    sheet: Sheet | None,
    baseline: str,
    conditions: Mapping[str, str],
) -> Plan:
    """The screens as they were typed, or as a sample sheet has them."""
    if sheet is not None and screens:
        raise InputError("The screens are given twice. Give a sample sheet or name them, and not both.")
    plan = Plan(list(screens)) if sheet is None else read_sample_sheet(sheet, table)
    # A sheet may list the controls that were named apart from it.
    pooled = set(table.named(controls)) if sheet is not None else set()
    listed = [replace(d, samples=[name for name in d.samples if name not in pooled]) for d in plan.designs]
    plan = plan_screens(
        table, replace(plan, designs=[d for d in listed if d.samples or sheet is None]), controls, baseline
    )
    if unknown := conditions.keys() - {baseline, *plan.failed, *(design.name for design in plan.designs)}:
        raise InputError(f"There is a condition for {listing(sorted(unknown))}, but no such screen.")
    return replace(plan, designs=[replace(d, condition=conditions.get(d.name, d.condition)) for d in plan.designs])
