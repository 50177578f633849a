"""Screen quality."""

from dashboard.cards import Card, Children, Page
from dashboard.components.notices import caution, hint, sentence
from dashboard.components.sidebar import quality_slider
from dashboard.view import View
from jloe_engine.reports.topics.quality import TOPIC, least_quality
from jloe_engine.studies.quality import PAPER_MINIMUM, quality_definition
from jloe_engine.words import listing


def _answer(view: View) -> Children:
    table, minimum, dataset = view.analysis.quality, least_quality(view), view.dataset
    passing = int((table["f_measure"] >= minimum).sum())
    effect = (
        "The rest are left out of every analysis."
        if view.analysis.settings.min_quality
        else "The filter is off, so all are used."
    )
    found = quality_definition(dataset)
    flipped = table.index[table["sign_flipped"]]
    return [
        sentence(f"Screens with an F-measure of {minimum:g} or more: {passing} of {len(table)}. {effect}"),
        hint(
            f"F is high when a screen finds the reference essentials, at {found}, and none of the non-essentials. "
            f"The paper keeps {PAPER_MINIMUM} and up."
        ),
        caution(f"The sign looks flipped in {listing(flipped)}: essentials score below non-essentials.")
        if len(flipped)
        else None,
    ]


PAGE = Page(
    TOPIC.name,
    "Data",
    TOPIC.question,
    _answer,
    [
        Card.of(TOPIC["f-measure"]),
        Card.of(TOPIC["precision-recall"]),
        Card.of(TOPIC["quality"], wide=True),
    ],
    tab="Screen quality",
    controls=lambda view: [quality_slider(view)],
    hosts=["min_quality"],
)
