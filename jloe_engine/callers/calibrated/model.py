"""Each gene's probability of being essential, a screen at a time. None of it depends on the FDR asked for."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from jloe_engine.arrays import Bools, Floats, Ints, row_means
from jloe_engine.callers.calibrated.agreement import with_guides
from jloe_engine.callers.calibrated.evidence import Scale, measure_scale
from jloe_engine.callers.calibrated.panel import Panel, Tally
from jloe_engine.callers.calibrated.priors import fit_prior, logistic, q_values
from jloe_engine.errors import AnalysisError
from jloe_engine.expression import EXPRESSED
from jloe_engine.genesets import Markers
from jloe_engine.screens import Screens

MIN_PROBABILITY = 0.5
FEWEST_SHARED_GENES = 50  # with fewer, the panel's prior can't be fitted


@dataclass(frozen=True, eq=False)
class Support:
    """What a panel says of one screen's genes."""

    screens: Ints  # of the panel, less any that are no evidence for this screen
    likeness: Floats | None  # of each of those
    has_copy: bool  # whether the panel holds this very screen
    tally: Tally
    similar: Tally | None
    prior: Floats  # log odds, and NaN for a gene that the panel lacks


@dataclass(frozen=True, eq=False)
class ScreenFit:
    """One screen's evidence and priors, as natural logs. Arrays have a value for each gene, or NaN."""

    scale: Scale
    dropout: Floats
    evidence: Floats
    weighs_guides: bool
    own_prior: float
    support: Support | None
    unexpressed: Bools  # in this very line

    @cached_property
    def prior(self) -> Floats:
        """The panel only ever raises a prior: what it has never seen may be this line's discovery."""
        lent = np.nan if self.support is None else self.support.prior
        return np.fmax(self.own_prior, np.where(self.unexpressed, np.nan, lent))

    @cached_property
    def own_probability(self) -> Floats:
        return logistic(self.evidence + self.own_prior)

    @cached_property
    def probability(self) -> Floats:
        return logistic(self.evidence + self.prior)

    @property
    def cautious_probability(self) -> Floats:
        """With half the panel's doubt let in. It decides no call, and suits those that the panel rarely has."""
        lent = np.nan if self.support is None else self.support.prior
        return logistic(self.evidence + (self.prior + np.fmin(self.prior, lent)) / 2)

    @cached_property
    def own_q_value(self) -> Floats:
        return _q_values(self.own_probability)

    @cached_property
    def q_value(self) -> Floats:
        return self.own_q_value if self.support is None else _q_values(self.probability)

    @property
    def hit_from(self) -> Floats:
        """The lowest FDR at which each gene passes on the screen's own prior; infinite where it never does."""
        return np.where((self.own_probability >= MIN_PROBABILITY) & (self.dropout > 0), self.own_q_value, np.inf)

    @property
    def called_from(self) -> Floats:
        """The same, with or without the panel's help."""
        possible = (self.probability >= MIN_PROBABILITY) & (self.dropout > 0) & ~self.unexpressed
        return np.minimum(self.hit_from, np.where(possible, self.q_value, np.inf))


def unexpressed(screens: Screens, column: int) -> Bools:
    """The genes that this very line is known not to express. Other lines' expression is not enough."""
    expression = screens.expression
    if expression is None or expression.columns[column] < 0:
        return np.zeros(len(screens.genes), dtype=bool)
    return np.asarray(expression.values[:, expression.columns[column]] < EXPRESSED)


def _q_values(probability: Floats) -> Floats:
    values, measured = np.full(len(probability), np.nan), ~np.isnan(probability)
    values[measured] = q_values(probability[measured])
    return values


@dataclass(frozen=True, eq=False)
class Model:
    """Fits any one screen of a dataset."""

    screens: Screens
    markers: Markers
    panel: Panel | None
    panel_rows: Ints  # each gene's row in the panel, or -1

    def fit(self, column: int) -> ScreenFit:
        if self.screens.kind.jloe == "never":
            raise AnalysisError(f"Only continuous scores can be calibrated, and these are {self.screens.kind.title}.")
        scores = np.ascontiguousarray(self.screens.values[:, column])
        scale = measure_scale(self.screens.names[column], *(scores[rows] for rows in self.markers.rows(self.screens)))
        dropout = scale.dropout(scores)
        evidence = scale.evidence(dropout)
        if (weighed := self._with_guides(evidence, self.screens.names[column])) is not None:
            evidence = weighed
        measured = evidence[~np.isnan(evidence)]
        own_prior = float(fit_prior(measured, np.empty((0, len(measured))))[0])
        support = None
        if self.panel:
            panel = self.panel.for_condition(self.screens.conditions[column])
            support = self._support(panel, dropout, evidence, own_prior)
        return ScreenFit(
            scale, dropout, evidence, weighed is not None, own_prior, support, unexpressed(self.screens, column)
        )

    def _with_guides(self, evidence: Floats, screen: str) -> Floats | None:
        guides = self.screens.guides
        if guides is None or screen not in guides.designs:
            return None
        rows = self.screens.remembered_of_genes(
            guides, lambda: self.screens.genes.get_indexer(guides.symbols)[guides.gene_of]
        )
        changes = row_means(guides.fold_changes(screen).to_numpy())
        return with_guides(evidence, changes, rows, self.markers.rows(self.screens))

    def _support(self, panel: Panel, dropout: Floats, evidence: Floats, own_prior: float) -> Support | None:
        rows = self.panel_rows
        aligned = np.full(len(panel.screens.genes), np.nan)
        aligned[rows[rows >= 0]] = dropout[rows >= 0]
        copies = panel.copies(aligned)
        panel = panel.without(copies)
        tally = panel.tally.at(rows)
        known = (tally.measured > 0) & ~np.isnan(dropout)
        if known.sum() < FEWEST_SHARED_GENES:
            return None
        likeness = panel.likeness(aligned)
        columns = panel.most_similar(likeness)
        similar = None if columns is None else panel.tally_of(columns).at(rows)
        features = [tally.log_odds]
        if similar is not None:
            features.append(np.where(similar.measured > 0, similar.log_odds, tally.log_odds))
        prior = np.full(len(rows), np.nan)
        prior[known] = fit_prior(evidence[known], np.array([feature[known] for feature in features]), own_prior)
        return Support(panel.used, likeness, len(copies) > 0, tally, similar, prior)
