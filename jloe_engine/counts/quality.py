"""Did each sample work? Judged before any scoring, so that a bad one is never pooled unnoticed."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from jloe_engine.arrays import Floats, ratio
from jloe_engine.counts.classes import MIN_SEPARATION, Classes
from jloe_engine.guides import Design, Guides
from jloe_engine.plottable import Chart, Plottable
from jloe_engine.words import counted, listing

# Reads a guide: a sample is nearly empty below the first, or below the second if a replicate is many times deeper.
EMPTY_READS, SHALLOW_READS, MANY_TIMES = 1, 10, 20
CLEAR_SEPARATION = 0.75
WEAK_SHARE = 1 / 3  # of the best replicate's drop, or of its agreement
LIKENESS_MARGIN = 0.2
LOST_SHARE, LOST_TIMES = 0.05, 3  # zero counts: this many more than a replicate's, and this many times as many
LATE_SHARE = 1 / 2  # of the drop from the earliest control
COLUMNS = ("screen", "role", "reads_a_guide", "zero_counts", "missing", "gini", "agreement", "separation", "caution")
CONTROL, REPLICATE, LEFT_OUT = "control", "replicate", "left out"


@dataclass(frozen=True)
class _Doubt:
    screen: str
    sample: str
    reason: str  # completes "The sample ..."
    is_grave: bool = True


@dataclass(frozen=True, eq=False, repr=False)
class CountQuality(Plottable):
    """A row for each sample of each screen, and for each control."""

    samples: pd.DataFrame

    @property
    def table(self) -> pd.DataFrame:
        return self.samples

    @property
    def doubtful(self) -> pd.DataFrame:
        return self.samples[self.samples["caution"] != ""]

    @property
    def separates_nowhere(self) -> bool:
        return bool(self.samples["separation"].max() < MIN_SEPARATION)

    @property
    def cautions(self) -> list[str]:
        return [
            f"{sample} {row['caution']}.{' It is left out.' if row['role'] == LEFT_OUT else ''}"
            for sample, row in self.doubtful.iterrows()
        ]

    @property
    def headline(self) -> str:
        every = self.samples.index.nunique()
        if self.doubtful.empty:
            return f"No sample is in doubt, of {every:,}."
        left_out = self.doubtful.index[self.doubtful["role"] == LEFT_OUT].unique()
        kept = self.doubtful.index.difference(left_out, sort=False)
        parts = {"left out": left_out, "in doubt": kept}
        said = [
            f"{listing(names, 4)} {'is' if len(names) == 1 else 'are'} {state}"
            for state, names in parts.items()
            if len(names)
        ]
        return f"Of {counted(every, 'sample')}, {'; '.join(said)}."

    def chart(self) -> Chart:
        from jloe_engine.plots.guides import sample_quality

        return Chart(sample_quality(self.samples), "Quality of the samples", "")

    def without(self, screens: Collection[str]) -> "CountQuality":
        """Less the replicates of screens that were not scored, but for those that were left out."""
        return CountQuality(self.samples[~self.samples["screen"].isin(screens) | (self.samples["role"] == LEFT_OUT)])

    def usable(self, design: Design) -> Design:
        """Less the samples that are left out."""
        rows = self.samples[self.samples["role"] == LEFT_OUT]
        samples, controls = (set(rows.index[rows["screen"] == screen]) for screen in (design.name, ""))
        return replace(
            design,
            samples=[name for name in design.samples if name not in samples],
            controls=[name for name in design.controls if name not in controls],
        )


def gini(counts: Floats) -> float:
    """Of the logarithms of the counts, as MAGeCK reports it: 0 where all guides are equally common."""
    ranked = np.log1p(np.sort(counts))
    return float(ratio((2 * np.arange(len(ranked)) + 1 - len(ranked)) @ ranked, len(ranked) * ranked.sum()))


def judge_samples(guides: Guides, designs: Sequence[Design], classes: Classes, keep_doubtful: bool) -> CountQuality:
    controls = dict.fromkeys(name for design in designs for name in design.controls)
    places = [*(("", name) for name in controls), *((d.name, name) for d in designs for name in d.samples)]
    depths = {name: _depth(guides, name) for name in {name for _, name in places}}
    rows = {(screen, name): {"screen": screen, "role": REPLICATE if screen else CONTROL} for screen, name in places}

    def noted(doubts: Sequence[_Doubt], leaving_out: bool) -> CountQuality:
        for doubt in doubts:
            row = rows[doubt.screen, doubt.sample]
            row.setdefault("caution", doubt.reason)
            if doubt.is_grave and leaving_out:
                row["role"] = LEFT_OUT
        records = [{"caution": ""} | row | depths[key[1]] | measures.get(key, {}) for key, row in rows.items()]
        index = pd.Index([name for _, name in rows], name="sample", dtype=object)
        return CountQuality(pd.DataFrame(records, index=index).reindex(columns=COLUMNS))

    measures: dict[tuple[str, str], dict[str, float]] = {}
    filled = noted([doubt for design in designs for doubt in _empty(design, depths)], leaving_out=True)
    late = [doubt for design in designs for doubt in _late_controls(guides, filled.usable(design), classes)]
    doubts: list[_Doubt] = []
    profiles: dict[tuple[str, str], Floats] = {}
    for design in map(noted(late, not keep_doubtful).usable, designs):
        if design.samples and (design.controls or guides.is_fold_change):
            means = np.column_stack([classes.means(column[:, None]) for column in guides.changes(design).T])
            table = _measures(design, means, classes)
            measures |= {(design.name, str(name)): row.to_dict() for name, row in table.iterrows()}  # type: ignore[misc]
            unlike = _unlike_replicates(design, table)
            others = table.drop([doubt.sample for doubt in unlike if doubt.is_grave])
            unlike = [*_bottlenecked(design, others["separation"], depths), *unlike]
            doubts += unlike
            gone = {doubt.sample for doubt in unlike if doubt.is_grave}
            profiles |= {(design.name, s): means[:, j] for j, s in enumerate(design.samples) if s not in gone}
    strangers = _like_other_screens(profiles, {design.name: design.condition for design in designs})
    return noted(sorted([*doubts, *strangers], key=lambda doubt: not doubt.is_grave), not keep_doubtful)


def _depth(guides: Guides, sample: str) -> dict[str, float]:
    column = guides.columns([sample])[:, 0]
    counts = column[~np.isnan(column)]
    missing = {"missing": len(column) - len(counts), "filled": float(counts.any())}
    if guides.is_fold_change or not len(counts):
        return missing
    return missing | {"reads_a_guide": counts.mean(), "zero_counts": (counts == 0).mean(), "gini": gini(counts)}


def _empty(design: Design, depths: Mapping[str, Mapping[str, float]]) -> list[_Doubt]:
    doubts = []
    for screen, samples in (("", design.controls), (design.name, design.samples)):
        reads = {name: depths[name].get("reads_a_guide", np.inf if depths[name]["filled"] else 0) for name in samples}
        for name, own in reads.items():
            # A shallow control does no harm beside a deep one: they are added up.
            outdone = bool(screen) and own < min(SHALLOW_READS, max(reads.values()) / MANY_TIMES)
            if own < EMPTY_READS or outdone:
                reason = f"is nearly empty, with {own:.2g} reads a guide" if own else "is empty"
                doubts.append(_Doubt(screen, name, reason))
    return doubts


def _late_controls(guides: Guides, design: Design, classes: Classes) -> list[_Doubt]:
    """Essentials can't drop far from a control that has lost them already."""
    if len(design.controls) < 2 or design.baseline or not design.samples:
        return []
    against = {
        name: classes.separation(classes.means(guides.changes(replace(design, controls=[name]))))
        for name in design.controls
    }
    earliest = max(against, key=lambda name: np.nan_to_num(against[name][1]))
    separation, most = against[earliest]
    reason = "looks like a late sample: reference essentials drop by {:.2f} (log2) from it, and by {:.2f} from {}"
    return [
        _Doubt("", name, reason.format(max(gap, 0), most, earliest))
        for name, (_, gap) in against.items()
        if separation >= CLEAR_SEPARATION and gap < LATE_SHARE * most
    ]


def _bottlenecked(design: Design, separations: pd.Series, depths: Mapping[str, Mapping[str, float]]) -> list[_Doubt]:
    """Harder selection empties guides too, but only those lost by chance blur the references."""
    zeros = {name: depths[name].get("zero_counts", 0) for name in separations.index}
    fullest = min(zeros, key=zeros.__getitem__)
    return [
        _Doubt(
            design.name,
            name,
            f"has lost many guides, as after a bottleneck: {own:.1%} have no reads, against {zeros[fullest]:.1%} in "
            f"{fullest}",
            is_grave=not design.baseline and separations[name] < separations[fullest],
        )
        for name, own in zeros.items()
        if own > max(zeros[fullest] + LOST_SHARE, zeros[fullest] * LOST_TIMES)
    ]


def _standardised(profiles: Iterable[Floats]) -> Floats:
    """Rows whose products are their correlations. An unmeasured gene counts as an average one."""

    def standardised(profile: Floats) -> Floats:
        seen = ~np.isnan(profile)
        centred = np.where(seen, profile - ratio(profile[seen].sum(), seen.sum()), 0)
        return np.asarray(centred / (np.linalg.norm(centred) or 1))

    return np.array([standardised(profile).astype(np.float32) for profile in profiles])


def correlations(means: Floats) -> Floats:
    """Pearson's r between the columns of genes' mean fold changes."""
    rows = _standardised(means.T)
    return np.asarray(rows @ rows.T, dtype=np.float64)


def _measures(design: Design, means: Floats, classes: Classes) -> pd.DataFrame:
    table = pd.DataFrame(map(classes.separation, means.T), index=design.samples, columns=["separation", "gap"])
    alike = correlations(means)
    return table.assign(agreement=ratio(alike.sum(axis=0) - alike.diagonal(), len(alike) - 1))


def _unlike_replicates(design: Design, table: pd.DataFrame) -> list[_Doubt]:
    clear = table[table["separation"] >= CLEAR_SEPARATION]
    doubts = []
    for name, (separation, gap, agreement) in zip(design.samples, table.to_numpy(), strict=True):
        stayed = separation < MIN_SEPARATION or gap < WEAK_SHARE * clear["gap"].max()
        if stayed and len(clear) and not design.baseline:
            reason = (
                f"looks like the starting sample: its reference essentials drop by {max(gap, 0):.2f} (log2), against "
                f"{clear['gap'].max():.2f} in {clear['gap'].idxmax()}"
            )
            doubts.append(_Doubt(design.name, name, reason))
        elif separation < MIN_SEPARATION and not design.baseline:
            reason = f"doesn't separate the references: an essential drops further in only {separation:.0%} of pairs"
            doubts.append(_Doubt(design.name, name, reason, is_grave=False))
        elif agreement < WEAK_SHARE * table["agreement"].max():
            doubts.append(_Doubt(design.name, name, f"agrees poorly with its replicates (r = {agreement:.2f})", False))
    return doubts


def _like_other_screens(profiles: Mapping[tuple[str, str], Floats], conditions: Mapping[str, str]) -> list[_Doubt]:
    """Every screen loses the common essentials, so samples are compared on what is left without the mean profile."""
    if len({screen for screen, _ in profiles}) < 2:
        return []
    screens, samples = np.array(list(profiles), dtype=object).T
    every = _standardised(profiles.values())
    common = _standardised([every.mean(axis=0)])[0]
    left = _standardised(profile - common * (common @ profile) for profile in every)
    alike = left @ left.T
    alike[samples[:, None] == samples] = -np.inf
    together = screens[:, None] == screens
    own, other = np.where(together, alike, -np.inf).max(axis=1), np.where(together, -np.inf, alike)
    beyond_chance = max(LIKENESS_MARGIN / 2, 5 / np.sqrt(len(common)))
    # Taking out their own mean gives unrelated samples this r, which is far from 0 where they are few.
    unrelated = -1 / (len(samples) - 1)
    doubts = []
    for row in np.flatnonzero(
        np.isfinite(own) & (other.max(axis=1) > np.maximum(own + LIKENESS_MARGIN, unrelated + beyond_chance))
    ):
        nearest = other[row].argmax()
        screen, lookalike = screens[row], screens[nearest]
        if samples[row] in samples[screens == lookalike]:
            continue
        # Of two replicates, the better one is also a little nearer to any good sample than to its noisy fellow.
        is_plain = together[row].sum() > 2 or other[row, nearest] > beyond_chance
        # Two arms that were split from one infection are each other's nearest, and neither is a stranger.
        if is_plain and own[nearest] > other[row, nearest] - LIKENESS_MARGIN:
            reason = f"looks like a sample of {lookalike}, and not like its own replicates"
            doubts.append(_Doubt(screen, samples[row], reason))
        elif conditions[screen] == conditions[lookalike]:
            reason = f"is more like {samples[nearest]} than its own replicates, as after a swap or a shared infection"
            doubts.append(_Doubt(screen, samples[row], reason, is_grave=False))
    # No swap would give each of three replicates a partner of its own in the other screen.
    partnered = Counter(doubt.screen for doubt in doubts if not doubt.is_grave)
    return [doubt for doubt in doubts if not 3 <= partnered[doubt.screen] == (screens == doubt.screen).sum()]
