"""The sidebar: the dataset, the tissue and the thresholds, for every page."""

from collections.abc import Sequence
from contextlib import suppress

from dash import html

from dashboard.cards import Children, Page
from dashboard.components import controls
from dashboard.components.links import link
from dashboard.components.notices import caution, hint
from dashboard.view import View
from jloe_engine.callers import CALLERS, threshold
from jloe_engine.callers.caller import Caller
from jloe_engine.errors import JloeError
from jloe_engine.kinds import BINARY
from jloe_engine.plots.export import SIZES, USUAL_WIDTH_MM
from jloe_engine.reports.run import NO_PARTNER
from jloe_engine.reports.topics.fit import MODEL
from jloe_engine.screens import ALL
from jloe_engine.settings import DEFAULTS, SPECS
from jloe_engine.studies.quality import PAPER_MINIMUM

_SLIDERS = {"threshold": (0, 30, 0.5), "panel_size": (1, 16, 1), "min_call": (0.5, 1, 0.01), "max_fdr": (0.5, 25, 0.5)}
_PRIORS = ("base_prior", "cap", "floor", "priors", "published_tissue", "rule")


def choices(view: View, page: Page) -> list[Children]:
    names = {name: name for name in view.workspace.names()}
    parts: list[Children] = [controls.dropdown(view, "dataset", "Dataset", names, view.dataset_name)]
    with suppress(JloeError):
        parts.append(controls.dropdown(view, "tissue", "Tissue", controls.tissue_choices(view.dataset), view.tissue))
        parts += _calling(view, page)
    return parts


def folds(view: View, page: Page) -> list[Children]:
    parts: list[Children] = []
    with suppress(JloeError):
        if "base_prior" in _controls_of(view, page):
            parts.append(_fold(view, "Priors and rule", _PRIORS, [controls.setting(view, name) for name in _PRIORS]))
    if "min_quality" not in page.hosts:
        parts.append(_fold(view, "Screen quality", ["min_quality"], [quality_slider(view)]))
    if "width" not in page.hosts:
        parts.append(_fold(view, "Size of downloaded figures", list(SIZES), size_fields(view)))
    parts.append(
        link("Reset all settings", "", "button", **dict.fromkeys([*SPECS, *SIZES, *MODEL, page.caller_option], ""))
    )
    return parts


def _caller(view: View, page: Page) -> Caller | None:
    caller = CALLERS.get(view.option(page.caller_option, DEFAULTS["caller"]))
    return caller if caller and caller.takes(view.dataset.kind) else None


def _controls_of(view: View, page: Page) -> list[str]:
    """The caller's settings, and the page's own: counting hits needs a threshold, whoever makes the calls."""
    caller = _caller(view, page)
    chosen = caller.controls if caller else ("threshold", "panel_size")
    return [name for name in dict.fromkeys([*chosen, *page.needs]) if name not in page.hosts]


def _calling(view: View, page: Page) -> list[Children]:
    parts, caller = [], _caller(view, page)
    titles = {name: other.title for name, other in CALLERS.items() if other.takes(view.dataset.kind)}
    if len(titles) > 1 and "caller" not in page.hosts:
        # Where the usual caller can't take these scores, the threshold stands in.
        usual = DEFAULTS["caller"] if DEFAULTS["caller"] in titles else threshold.CALLER.name
        parts.append(
            controls.dropdown(view, page.caller_option, "Caller", titles, usual, caller.whose if caller else "")
        )
    return parts + [_control(view, name) for name in _controls_of(view, page) if name not in _PRIORS]


def _control(view: View, name: str) -> Children:
    dataset, kind = view.dataset, view.dataset.kind
    if name == "panel":
        names = {NO_PARTNER: "None"} | {name: name for name in view.workspace.names(simulated=dataset.simulated)}
        return controls.dropdown(
            view, "panel", "Panel", names, NO_PARTNER, "Public screens, which can raise a gene's prior."
        )
    if name == "threshold" and kind is BINARY:
        return None
    if name == "threshold" and kind.jloe != "direct":
        usual = kind.usual_threshold if dataset.score_threshold is None else dataset.score_threshold
        label, default = f"Hit: {kind.unit} {kind.comparison}", "" if usual is None else f"{usual:g}"
        return controls.field(view, "score_threshold", label, default, "needed", style="short")
    return controls.slider(view, name, *_SLIDERS[name]) if name in _SLIDERS else controls.setting(view, name)


def quality_slider(view: View) -> Children:
    return controls.slider(view, "min_quality", 0, 1, 0.01)


def size_fields(view: View) -> list[Children]:
    return [
        controls.field(view, "width", "Width (mm)", str(USUAL_WIDTH_MM), style="short"),
        controls.field(view, "height", "Height (mm)", "", "auto", style="short"),
    ]


def _fold(view: View, title: str, options: Sequence[str], parts: list[Children]) -> html.Details:
    return html.Details([html.Summary(title), *parts], open=any(view.option(name) for name in options))


def _lenders(view: View) -> Children:
    if name := view.partner_name("against"):
        return caution(f"JLOE draws from {name}. ", link("Call within the tissue", against="", against_tissue=""))
    if view.lenders:
        return hint(f"JLOE draws from {view.partner_name(view.lenders)}, as on My screens.")
    if view.tissue == ALL and len(view.analysis.unfiltered.groups) > 1:
        return hint("All tissues now lend each other evidence. The paper takes one at a time.")
    return None


def hints(view: View, page: Page) -> list[Children]:
    """What the settings amount to, and what is worth knowing about the screens in view."""
    analysis, parts = view.analysis, []
    settings, screens = analysis.settings, analysis.unfiltered
    if "base_prior" in _controls_of(view, page):
        scale = " on the derived scale" if screens.kind.jloe == "derived" else ""
        parts.append(hint(f"A call needs log2 odds of {settings.cutoff:g}{scale}."))
        if page.caller_option == "caller":  # a page with a caller of its own also has its own lenders
            parts.append(_lenders(view))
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
