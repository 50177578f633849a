"""`differential`, as a notebook calls it."""

from collections.abc import Sequence

from jloe_engine.counts.design import split_names
from jloe_engine.counts.differential.result import Contrast, Difference
from jloe_engine.counts.differential.two_arms import Arm, TwoArms
from jloe_engine.counts.filters import filtered
from jloe_engine.counts.options import ScoringOptions
from jloe_engine.errors import SettingsError
from jloe_engine.files.counts import Counts, read_with_library
from jloe_engine.files.sources import PathLike
from jloe_engine.keywords import suggesting
from jloe_engine.method.hits import Hits
from jloe_engine.screens import Screens
from jloe_engine.settings import Settings

NORMALISATIONS = ("median", "controls")
Names = str | Sequence[str]


@suggesting
def differential(
    counts: Counts,
    *,
    control: Names,
    treated: Names,
    start: Names | None = None,
    treated_start: Names | None = None,
    max_fdr: float = Settings.max_fdr,
    normalise: str = "median",
    panel: Screens | None = None,
    library: PathLike | None = None,
    repeats: str | None = None,
) -> Difference:
    """The genes whose guides fare differently in two arms: treated and untreated, or knockout and wild type.

    counts: a count table, as a path or a DataFrame.
    control, treated: each arm's samples.
    start: the plasmid or day 0 samples, by which a difference in growth is allowed for.
    treated_start: the treated arm's own, where it was transduced apart, as a knockout line is.
    max_fdr: the share of false calls to accept, in each direction.
    normalise: "median" takes most genes to be unchanged; "controls" takes the control guides to be.
    panel: reference screens, to say of each gene whether it is a common essential.
    library: a guide library, for a table that names no genes.
    repeats: "separate" or "drop", for a table that repeats guide ids.
    """
    settings = Settings(max_fdr=max_fdr)
    if normalise not in NORMALISATIONS:
        raise SettingsError(f"Samples are normalised on 'median' or 'controls', not '{normalise}'.")
    guides = filtered(*read_with_library(counts, library, repeats), None, ScoringOptions()).guides

    def samples(names: Names | None) -> tuple[str, ...]:
        if isinstance(names, str):
            names = split_names(names, guides.samples)[0]
        return tuple(dict.fromkeys(guides.named([] if names is None else list(map(str, names)))))

    arms = (
        Arm("control", samples(control), samples(start)),
        Arm("treated", samples(treated), samples(treated_start) or samples(start)),
    )
    contrast = Contrast(TwoArms(guides, *arms, normalise == "controls"))
    difference = Difference(contrast, settings.max_fdr, None if panel is None else Hits(panel.kept, settings))
    difference.table  # noqa: B018  # any error belongs to this call
    return difference
