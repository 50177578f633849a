"""One tissue of one dataset under one set of settings. Each result is computed when first asked for."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import pandas as pd

from jloe_engine.callers import caller_named, jloe, threshold
from jloe_engine.callers.calibrated.appraisal import Appraisal, appraise
from jloe_engine.callers.caller import Caller, Request
from jloe_engine.callers.calls import Calls
from jloe_engine.callers.jloe import JloeCalls
from jloe_engine.errors import AnalysisError, SettingsError
from jloe_engine.method.against import without_copies
from jloe_engine.method.cumulative import Cumulative
from jloe_engine.method.derived import on_jloe_scale
from jloe_engine.method.hits import Hits
from jloe_engine.method.saturation import Saturation
from jloe_engine.method.synthetic import Fit, fit_cumulative
from jloe_engine.progress import Progress, quietly
from jloe_engine.screens import ALL, Screens, one_or_more, require_screens
from jloe_engine.settings import DEFAULTS, Scope, Settings
from jloe_engine.store.references import References
from jloe_engine.studies.concordance import Concordance, shared_lines
from jloe_engine.studies.lineages import Lineages, find_lineages, large_tissues, tissue_fits
from jloe_engine.studies.pairs import Pair, check_arms, on_own_scale
from jloe_engine.studies.planner import Plan, plan_screens
from jloe_engine.studies.quality import PAPER_MINIMUM, good_screens, screen_quality
from jloe_engine.studies.thresholds import ThresholdComparison, compare_thresholds
from jloe_engine.words import listing


def none() -> None:
    """No panel, or no reference."""


@dataclass(frozen=True, eq=False, repr=False)
class Analysis:
    dataset: Screens
    tissue: str
    settings: Settings
    references: References
    # Typed settings that made no sense. They stop the results that depend on them, and no others.
    faults: Mapping[Scope, str] = field(default_factory=dict)
    # Opened only when a caller asks, so that a panel that is gone stops nothing else.
    panel: Callable[[], Screens | None] = none
    reference: Callable[[], Hits | None] = none
    progress: Progress | None = quietly

    def __post_init__(self) -> None:
        # A dataset has one threshold, so the one for Bayes factors never reaches other scores.
        if self.dataset.kind.jloe != "direct":
            object.__setattr__(self, "settings", replace(self.settings, threshold=DEFAULTS["threshold"]))

    def __repr__(self) -> str:
        return f"<Analysis of {self.dataset!r}, tissue {self.tissue!r}>"

    def _require(self, *scopes: Scope) -> None:
        for scope in scopes:
            if scope in self.faults:
                raise SettingsError(self.faults[scope])

    def of(self, screens: Screens, tissue: str = ALL) -> "Analysis":
        """The same settings on other screens. A threshold on one kind of score says nothing of another."""
        require_screens(screens)
        same_scale = screens.kind is self.dataset.kind
        settings = self.settings if same_scale else replace(self.settings, score_threshold=None)
        return replace(self, dataset=screens, tissue=tissue, settings=settings, reference=none)

    def select(self, names: Sequence[str]) -> "Analysis":
        """The same settings on some screens of the dataset, of whatever tissue."""
        chosen = self.of(self.dataset.select(names))
        if failing := [name for name in chosen.dataset.names if name not in chosen._passing]:
            raise AnalysisError(
                f"The quality filter leaves out {listing(failing)}. Choose other screens, or lower the minimum "
                "screen quality."
            )
        return chosen

    def by(self, caller: str) -> "Analysis":
        return self if caller == self.settings.caller else replace(self, settings=replace(self.settings, caller=caller))

    @cached_property
    def unfiltered(self) -> Screens:
        return self.dataset.kept.tissue(self.tissue)

    @property
    def quality(self) -> pd.DataFrame:
        return screen_quality(self.unfiltered, self.references.markers(self.dataset, "Screen quality"))

    @property
    def poor_screens(self) -> list[str]:
        """Those in use whose F-measure is under the paper's minimum."""
        quality = self.quality["f_measure"][self.screens.names]
        return quality.index[quality < PAPER_MINIMUM].tolist()

    @cached_property
    def _passing(self) -> list[str]:
        self._require("hits")
        if not self.settings.min_quality:
            return self.unfiltered.names.tolist()
        markers = self.references.markers(self.dataset, "The quality filter")
        return good_screens(self.unfiltered, markers, self.settings.min_quality)

    @cached_property
    def screens(self) -> Screens:
        """The tissue's screens that pass the quality filter."""
        if not self._passing:
            raise AnalysisError(
                f"No screen of {self.dataset.name if self.tissue == ALL else self.tissue} has an F-measure of "
                f"{self.settings.min_quality:g} or more. Lower the minimum screen quality."
            )
        return self.unfiltered.select(self._passing)

    @cached_property
    def hits(self) -> Hits:
        return Hits(self.screens, self.settings)

    @cached_property
    def cumulative(self) -> Cumulative:
        return Cumulative(self.hits)

    @cached_property
    def fit(self) -> Fit:
        self._require("fit")
        return fit_cumulative(self.cumulative)

    @cached_property
    def plan(self) -> Plan:
        self._require("planner")
        return plan_screens(self.fit, self.hits)

    @cached_property
    def saturation(self) -> Saturation:
        return Saturation(self.hits, self.settings.panel_size)

    @property
    def request(self) -> Request:
        return Request(self.screens, self.settings, self.references.markers, self.panel, self.reference, self.progress)

    @property
    def caller(self) -> Caller:
        """The chosen one, or the plain threshold where the kind of score rules that out."""
        chosen = caller_named(self.settings.caller)
        return chosen if chosen.takes(self.dataset.kind) else threshold.CALLER

    @cached_property
    def calls(self) -> Calls:
        if self.caller is jloe.CALLER:
            return self.rescue  # which the paper's figures share
        self._require("calls")
        return self.caller.call(self.request)

    @property
    def chosen_calls(self) -> Calls:
        """`calls`, with no threshold standing in."""
        caller_named(self.settings.caller).require(self.dataset.kind)
        return self.calls

    @cached_property
    def rescue(self) -> JloeCalls:
        """JLOE, whichever caller is chosen."""
        self._require("jloe")
        return jloe.call(self.request)

    def appraise(self, calls: Calls) -> Appraisal:
        """The estimated FDR of any caller's lists, and what the panel says of their genes."""
        return appraise(calls, self.references.markers(calls.screens, "An estimated FDR"), self.panel())

    @cached_property
    def thresholds(self) -> ThresholdComparison:
        purpose = "Without expression, counting false calls"
        return compare_thresholds(self.chosen_calls, lambda: self.references.markers(self.dataset, purpose))

    def against(self, reference: "Analysis") -> JloeCalls:
        return replace(self, reference=lambda: reference.hits).rescue

    def pair(self, wild_type: Sequence[str], knockout: Sequence[str], reference: "Analysis | None" = None) -> Pair:
        """JLOE calls the wild type against `reference` if there is one, else among its own screens."""
        wild_type, knockout = one_or_more(wild_type), one_or_more(knockout)
        check_arms(wild_type, knockout)
        jloe.CALLER.require(self.dataset.kind)
        self.select([*wild_type, *knockout])
        normal, mutant = self.select(wild_type), self.select(knockout)
        if "threshold" not in self.caller.controls:
            return Pair(normal.calls, on_own_scale(normal.calls), on_own_scale(mutant.calls))
        if reference:
            others = Hits(without_copies(reference.screens, mutant.screens), reference.settings)
            normal = replace(normal, reference=lambda: others)
        arms = (on_jloe_scale(arm.hits, self.settings.threshold, self.references.markers) for arm in (normal, mutant))
        return Pair(normal.calls, *(Hits(arm, self.settings) for arm in arms))

    def concordance(
        self, other: "Analysis | Screens", only_shared_lines: bool = False, current_symbols: bool = False
    ) -> Concordance:
        """`current_symbols` also matches a gene that the two have under different symbols, by the HGNC table."""
        other = other if isinstance(other, Analysis) else self.of(other)
        if self.screens.names.equals(other.screens.names) and self.screens.content_hash == other.screens.content_hash:
            raise AnalysisError("These are the same screens on both sides. Choose another dataset or tissue.")
        names = (self.dataset.name, other.dataset.name)
        if names[0] == names[1]:
            names = (self.tissue, other.tissue) if self.tissue != other.tissue else (names[0], f"the other {names[1]}")
        sides = [replace(self, reference=none) if self.reference() else self, other]
        if only_shared_lines:
            screens = shared_lines(self.screens, other.screens, (self.dataset, other.dataset))
            sides = [side.of(own) for side, own in zip(sides, screens, strict=True)]
        current = self.references.symbols("Matching renamed genes").current if current_symbols else {}
        return Concordance(sides[0].calls, sides[1].calls, names, current)

    @cached_property
    def tissues(self) -> dict[str, "Analysis"]:
        """Every tissue that has a screen left after the quality filter."""
        every = {name: replace(self, tissue=name) for name in self.dataset.kept.groups}
        passing = {name: analysis for name, analysis in every.items() if analysis._passing}
        if not passing:
            raise AnalysisError(f"No screen has an F-measure of {self.settings.min_quality:g} or more.")
        return passing

    @property
    def _tissue_hits(self) -> dict[str, Hits]:
        self._require("tissues")
        return {name: analysis.hits for name, analysis in self.tissues.items()}

    @cached_property
    def lineages(self) -> Lineages:
        return find_lineages(self._tissue_hits, self.settings)

    @cached_property
    def tissue_fits(self) -> pd.DataFrame:
        self._require("fit")
        return tissue_fits(large_tissues(self._tissue_hits, self.settings))

    def calls_by_tissue(self, progress: Progress = quietly) -> pd.DataFrame:
        """What the caller brings back in each tissue."""
        rows = []
        for index, name in enumerate(self.tissues):
            progress(index / len(self.tissues), f"Calling {name}")
            # A fresh analysis, so that memory holds one tissue's result at a time.
            calls = replace(self, tissue=name).chosen_calls
            rows.append(
                {
                    "tissue": name,
                    "screens": len(calls.screens.names),
                    "mean_hits": calls.mean_hits,
                    "rescues_per_screen": calls.mean_rescues,
                    "rescued_genes": len(calls.rescued_genes),
                    "always_essentials": int(calls.always_essential.sum()),
                    "false_negatives": int(calls.false_negative.sum()),
                }
            )
        return pd.DataFrame(rows).set_index("tissue")
