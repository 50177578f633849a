"""Compare two datasets."""

from dashboard.cards import Card, Children, Page, Plot, Rows
from dashboard.components import controls
from dashboard.components.notices import hint, sentence
from dashboard.view import View, per_view
from jloe_engine.errors import AnalysisError, counted
from jloe_engine.kinds import BINARY
from jloe_engine.plots import compare as figures
from jloe_engine.studies.concordance import ALWAYS, TOGETHER, Concordance

_LINES = {"all": "All screens of each", "shared": "Only lines that both have"}


@per_view
def compared(view: View) -> Concordance:
    return view.analysis.concordance(view.partner("other"), view.choice("lines", _LINES) == "shared")


def _names(view: View) -> tuple[str, str]:
    """Two tissues of one dataset go by their tissues."""
    other = view.partner("other")
    return (view.tissue, other.tissue) if other.dataset is view.dataset else (view.dataset.name, other.dataset.name)


def _answer(view: View) -> Children:
    concordance = compared(view)
    table, sides = concordance.table, (concordance.first.screens, concordance.second.screens)
    both, before = table["in_both"], table["jaccard"].fillna(0)
    text = (
        f"The two agree on {counted(both[ALWAYS], 'always-essential gene')}, a Jaccard index (shared over all) of "
        f"{before[ALWAYS]:.2f}."
    )
    if TOGETHER in table.index:
        text += (
            f" With the false negatives that JLOE recovers, they agree on {both[TOGETHER]:,}, an index of "
            f"{before[TOGETHER]:.2f}."
        )
    else:
        text += " JLOE needs scores on both sides, so there are no false negatives to add."
    scope = (
        f"{len(sides[0].names)} screens against {len(sides[1].names)}, over the {len(concordance.shared_genes):,} "
        "genes that both measured. Always-essentials are hits in a whole panel; false negatives become so after JLOE."
    )
    return [sentence(text), hint(scope)]


def _overlap(view: View) -> Plot:
    concordance = compared(view)
    figure = figures.overlaps(concordance.table, *_names(view))
    return Plot(
        figure, lambda: concordance.table, "Genes of each class that one side has, or both.", concordance.caveat
    )


def _cross_scores(view: View) -> Plot:
    concordance = compared(view)
    sides = {"first": concordance.first.screens, "second": concordance.second.screens}
    if all(screens.kind is BINARY for screens in sides.values()):
        raise AnalysisError("Binary calls don't say how near a miss was. This needs the scores of at least one side.")
    judges = [
        (name, screens.kind.unit, concordance.cross_scores(side))
        for name, (side, screens) in zip(_names(view), sides.items(), strict=True)
    ]
    caption = "How each side scores the always-essentials that only the other has. Middling scores point to its guides."
    return Plot(figures.cross_scores(judges), lambda: concordance.genes, caption, concordance.caveat)


def _genes(view: View) -> Rows:
    concordance = compared(view)
    titles = {
        f"{side}_{column}": f"{title} in {name}"
        for side, name in zip(("first", "second"), _names(view), strict=True)
        for column, title in (("class", "Class"), ("mean_score", "Mean score"))
    }
    return Rows(
        concordance.genes, "Every gene that either side calls in a whole panel.", concordance.caveat, titles=titles
    )


PAGE = Page(
    "compare",
    "Compare",
    "Do two libraries agree?",
    _answer,
    [
        Card("concordance", "Overlap before and after JLOE", "figure", _overlap),
        Card("cross-scores", "Each one's view of the other's essentials", "figure", _cross_scores),
        Card("concordant", "The genes", "genes", _genes, wide=True),
    ],
    tab="Two datasets",
    controls=lambda view: [
        *controls.partner(view, "other", "Other dataset"),
        controls.dropdown(view, "lines", "Screens", _LINES),
    ],
    in_bundle=lambda view: bool(view.partner_name("other")),
)
