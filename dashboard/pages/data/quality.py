"""Screen quality."""

from dashboard.cards import Card, Children, Page, Plot, Rows
from dashboard.components.notices import caution, hint, sentence
from dashboard.components.sidebar import quality_slider
from dashboard.view import View
from jloe_engine.errors import counted, listing
from jloe_engine.method.hits import Hits
from jloe_engine.plots import quality as figures
from jloe_engine.settings import Settings
from jloe_engine.studies.quality import PAPER_MINIMUM, QUALITY_BF


def _minimum(view: View) -> float:
    return view.analysis.settings.min_quality or PAPER_MINIMUM


def _answer(view: View) -> Children:
    table, minimum, dataset = view.analysis.quality, _minimum(view), view.dataset
    passing = int((table["f_measure"] >= minimum).sum())
    effect = (
        "The rest are left out of every analysis."
        if view.analysis.settings.min_quality
        else "The filter is off, so all are used."
    )
    found = f"BF > {QUALITY_BF:g}" if dataset.kind.jloe == "direct" else Hits(dataset, Settings()).definition
    flipped = table.index[table["sign_flipped"]]
    return [
        sentence(f"{passing} of {counted(len(table), 'screen')} reach an F-measure of {minimum:g}. {effect}"),
        hint(
            f"F is high when a screen finds the reference essentials, at {found}, and none of the non-essentials. "
            f"The paper keeps {PAPER_MINIMUM} and up."
        ),
        caution(f"The sign looks flipped in {listing(flipped)}: essentials score below non-essentials.")
        if len(flipped)
        else None,
    ]


def _ranked(view: View) -> Plot:
    table = view.analysis.quality
    return Plot(
        figures.ranked_quality(table, _minimum(view)),
        lambda: table,
        "Point at a screen for its name.",
        view.dataset.caveat,
    )


def _parts(view: View) -> Plot:
    table, caption = view.analysis.quality, "The two halves of F. A weak screen mostly lacks recall."
    return Plot(figures.precision_and_recall(table, _minimum(view)), lambda: table, caption, view.dataset.caveat)


def _table(view: View) -> Rows:
    table = view.analysis.quality.drop(columns="sign_flipped").sort_values("f_measure")
    remarks = ["low quality" * (f < _minimum(view)) for f in table["f_measure"]]
    hidden = [] if any(view.dataset.tissues) else ["tissue"]
    return Rows(table.assign(caution=remarks), "The poorest first.", view.dataset.caveat, hidden=hidden)


PAGE = Page(
    "quality",
    "Data",
    "How good is each screen?",
    _answer,
    [
        Card("f-measure", "F-measure", "figure", _ranked),
        Card("precision-recall", "Precision and recall", "figure", _parts),
        Card("quality", "Screen by screen", "table", _table, wide=True),
    ],
    tab="Screen quality",
    controls=lambda view: [quality_slider(view)],
    hosts=["min_quality"],
)
