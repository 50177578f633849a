"""One tissue of one dataset under one set of settings. Each result is computed when first asked for."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import pandas as pd

from jloe_engine.errors import AnalysisError, SettingsError
from jloe_engine.method.against import Against, call_against
from jloe_engine.method.cumulative import Cumulative
from jloe_engine.method.derived import derive
from jloe_engine.method.hits import Hits
from jloe_engine.method.rescue import Rescue, rescue_group
from jloe_engine.method.saturation import Saturation
from jloe_engine.method.synthetic import Fit, fit_cumulative
from jloe_engine.progress import Progress, quietly
from jloe_engine.screens import ALL, Screens
from jloe_engine.settings import Scope, Settings
from jloe_engine.store.references import References
from jloe_engine.studies.concordance import Concordance, shared_lines
from jloe_engine.studies.lineages import Lineages, find_lineages, large_tissues, tissue_fits
from jloe_engine.studies.pairs import Pair, compare_pair
from jloe_engine.studies.planner import Plan, plan_screens
from jloe_engine.studies.quality import good_screens, screen_quality
from jloe_engine.studies.thresholds import ThresholdComparison, compare_thresholds


@dataclass(frozen=True, eq=False)
class Analysis:
    dataset: Screens
    tissue: str
    settings: Settings
    references: References
    # Typed settings that made no sense. They stop the results that depend on them, and no others.
    faults: Mapping[Scope, str] = field(default_factory=dict)

    def _require(self, *scopes: Scope) -> None:
        for scope in scopes:
            if scope in self.faults:
                raise SettingsError(self.faults[scope])

    def of(self, screens: Screens, tissue: str = ALL) -> "Analysis":
        """The same settings on other screens. A threshold on one kind of score says nothing of another."""
        same_scale = screens.kind is self.dataset.kind
        settings = self.settings if same_scale else replace(self.settings, score_threshold=None)
        return replace(self, dataset=screens, tissue=tissue, settings=settings)

    @cached_property
    def unfiltered(self) -> Screens:
        return self.dataset.kept.tissue(self.tissue)

    @property
    def quality(self) -> pd.DataFrame:
        return screen_quality(self.unfiltered, self.references.markers(self.dataset, "Screen quality"))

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
                f"No screen here has an F-measure of {self.settings.min_quality:g} or more. Lower the minimum "
                "screen quality."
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

    @cached_property
    def scaled(self) -> Hits:
        """Hits on the scale that JLOE works on: the scores themselves, or the derived scale."""
        screens = self.screens
        if screens.kind.jloe != "derived":
            return self.hits
        markers = self.references.markers(self.dataset, f"JLOE on {screens.kind.title}")
        return Hits(screens.remembered(("derived", markers), lambda: derive(screens, markers)), self.settings)

    @cached_property
    def rescue(self) -> Rescue:
        self._require("jloe")
        return rescue_group(self.scaled)

    @property
    def rescue_if_possible(self) -> Rescue | None:
        """None where the kind of score rules JLOE out."""
        return None if self.dataset.kind.jloe == "never" else self.rescue

    @cached_property
    def thresholds(self) -> ThresholdComparison:
        purpose = "Without expression, counting false calls"
        return compare_thresholds(self.rescue, lambda: self.references.markers(self.dataset, purpose))

    def against(self, reference: "Analysis") -> Against:
        self._require("jloe")
        return call_against(self.scaled, reference.scaled.screens)

    def pair(self, wild_type: Sequence[str], knockout: Sequence[str], reference: "Analysis | None" = None) -> Pair:
        self._require("jloe")
        names = [*wild_type, *knockout]
        labelled = self.of(self.dataset.select(names)) if names else self
        if failing := [name for name in names if name not in labelled._passing]:
            raise AnalysisError(f"The quality filter leaves out {', '.join(failing)}. Lower it to use them.")
        panel = reference.scaled.screens if reference else None
        return compare_pair(labelled.scaled.screens, wild_type, knockout, self.settings, panel)

    def concordance(self, other: "Analysis", only_shared_lines: bool = False) -> Concordance:
        sides = [self, other]
        if only_shared_lines:
            sides = [self.of(screens) for screens in shared_lines(self.screens, other.screens)]
        return Concordance(*(side.rescue_if_possible or side.hits for side in sides))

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

    def rescue_by_tissue(self, progress: Progress = quietly) -> pd.DataFrame:
        """What JLOE brings back in each tissue."""
        rows = []
        for index, name in enumerate(self.tissues):
            progress(index / len(self.tissues), f"Running JLOE on {name}")
            # A fresh analysis, so that memory holds one tissue's result at a time.
            rescue = replace(self, tissue=name).rescue
            screens = len(rescue.screens.names)
            rows.append(
                {
                    "tissue": name,
                    "screens": screens,
                    "priors": rescue.priors.source,
                    "hits_per_screen": rescue.hits.per_gene.sum() / screens,
                    "rescues_per_screen": rescue.rescues_per_gene.sum() / screens,
                    "rescued_genes": len(rescue.rescued_genes),
                    "always_essentials": int(rescue.always_essential.sum()),
                    "false_negatives": int(rescue.false_negative.sum()),
                }
            )
        return pd.DataFrame(rows).set_index("tissue")
