"""The sidebar: the dataset, the tissue and the thresholds, for every page."""

from collections.abc import Sequence
from contextlib import suppress

from dash import html

from dashboard.address import MODEL
from dashboard.cards import Children, Page
from dashboard.components import controls
from dashboard.components.links import link
from dashboard.components.notices import caution, hint
from dashboard.view import View
from jloe_engine.errors import JloeError
from jloe_engine.kinds import BINARY
from jloe_engine.method.priors import probability
from jloe_engine.plots.export import SIZES, USUAL_WIDTH_MM
from jloe_engine.screens import ALL, Screens
from jloe_engine.settings import SPECS
from jloe_engine.studies.quality import PAPER_MINIMUM

_PRIORS = ("base_prior", "cap", "floor", "priors", "published_tissue", "rule")


def choices(view: View) -> list[Children]:
    names = {name: name for name in view.workspace.names()}
    parts: list[Children] = [controls.dropdown(view, "dataset", "Dataset", names, view.dataset_name)]
    with suppress(JloeError):
        parts.append(controls.dropdown(view, "tissue", "Tissue", controls.tissue_choices(view.dataset), view.tissue))
        parts += _thresholds(view, view.dataset)
    return parts


def folds(view: View, page: Page) -> list[Children]:
    parts: list[Children] = []
    with suppress(JloeError):
        if view.dataset.kind.jloe != "never":
            parts.append(_fold(view, "Priors and rule", _PRIORS, [controls.setting(view, name) for name in _PRIORS]))
    if "min_quality" not in page.hosts:
        parts.append(_fold(view, "Screen quality", ["min_quality"], [quality_slider(view)]))
    if "width" not in page.hosts:
        parts.append(_fold(view, "Size of downloaded figures", list(SIZES), size_fields(view)))
    parts.append(link("Reset all settings", "", "button", **dict.fromkeys([*SPECS, *SIZES, *MODEL], "")))
    return parts


def _thresholds(view: View, dataset: Screens) -> list[Children]:
    kind, parts = dataset.kind, []
    if kind.jloe == "direct":
        parts.append(controls.slider(view, "threshold", 0, 30, 0.5))
    elif kind is not BINARY:
        usual = kind.usual_threshold if dataset.score_threshold is None else dataset.score_threshold
        label, default = f"Hit: {kind.unit} {kind.comparison}", "" if usual is None else f"{usual:g}"
        parts.append(controls.field(view, "score_threshold", label, default, "needed", style="short"))
    if kind.jloe == "derived":
        about = "JLOE works on a derived scale: non-essentials lie at -10 and essentials at 30."
        parts.append(controls.slider(view, "threshold", 0, 30, 0.5, "Derived-score threshold", about))
    parts.append(controls.slider(view, "panel_size", 1, 16, 1))
    if kind.jloe != "never":
        parts.append(controls.slider(view, "min_call", 0.5, 1, 0.01))
    return parts


def quality_slider(view: View) -> Children:
    return controls.slider(view, "min_quality", 0, 1, 0.01)


def size_fields(view: View) -> list[Children]:
    return [
        controls.field(view, "width", "Width (mm)", str(USUAL_WIDTH_MM), style="short"),
        controls.field(view, "height", "Height (mm)", "", "auto", style="short"),
    ]


def _fold(view: View, title: str, options: Sequence[str], parts: list[Children]) -> html.Details:
    return html.Details([html.Summary(title), *parts], open=any(view.option(name) for name in options))


def hints(view: View) -> list[Children]:
    """What the settings amount to, and what is worth knowing about the screens in view."""
    analysis, parts = view.analysis, []
    settings, screens = analysis.settings, analysis.unfiltered
    if screens.kind.jloe != "never":
        chance = f" (probability {probability(settings.cutoff):.1%})" * (screens.kind.jloe == "direct")
        parts.append(hint(f"A call needs log2 odds of {settings.cutoff:g}{chance}."))
    if view.tissue == ALL and len(screens.groups) > 1:
        parts.append(hint("All tissues now lend each other evidence. The paper takes one at a time."))
    total, poor = len(screens.names), view.poor_screens(screens)
    if settings.min_quality:
        kept = 0
        with suppress(JloeError):
            kept = len(analysis.screens.names)
        parts.append(caution(f"The quality filter keeps {kept} of {total} screens. ", link("Keep all", min_quality="")))
    elif poor:
        fix = link("Leave them out", min_quality=str(PAPER_MINIMUM))
        parts.append(caution(f"Low quality (F under {PAPER_MINIMUM}): {len(poor)} of {total} screens. ", fix))
    return parts
