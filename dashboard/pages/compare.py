"""Compare two datasets."""

from dashboard.cards import Card, Children, Page
from dashboard.components import controls
from dashboard.components.links import link
from dashboard.components.notices import caution, hint, sentence
from dashboard.view import View
from jloe_engine.matching import species_caution
from jloe_engine.reports.topics.compare import LINES, SPELLINGS, TOPIC, compared, renamed_genes
from jloe_engine.words import counted, listing


def _answer(view: View) -> Children:
    found = compared(view)
    first, second = found.first, found.second
    scope = (
        f"{counted(len(first.screens.names), 'screen')} ({first.hit_definition}) against {len(second.screens.names)} "
        f"({second.hit_definition}), over the {counted(len(found.shared_genes), 'gene')} that both measured. "
        f"{found.class_definitions}"
    )
    if first.can_rescue != second.can_rescue:
        scope += " Rescues need scores on both sides, so there are no false negatives to add."
    warnings = filter(None, [species_caution(first.screens, second.screens), *first.warnings, *second.warnings])
    return [sentence(f"{found.finding}."), hint(scope), _fallen_out(view), *map(caution, dict.fromkeys(warnings))]


def _fallen_out(view: View) -> Children:
    found, renamed = compared(view), renamed_genes(view)
    if renamed == []:
        return None
    offer = link("Match renamed genes", spelling="current")
    if renamed is None:
        lacking = f"{counted(len(found.unmatched), 'gene')} of {found.names[0]} found no match"
        return caution(f"{lacking}, perhaps because the two use symbols of different years. ", offer)
    return caution(f"Left out, since the two name them differently: {listing(renamed, 4)}. ", offer)


PAGE = Page(
    TOPIC.name,
    "Compare",
    TOPIC.question,
    _answer,
    [
        Card.of(TOPIC["concordance"]),
        Card.of(TOPIC["cross-scores"]),
        Card.of(TOPIC["concordant"], wide=True),
        Card.of(TOPIC["shared-lines"], wide=True),
    ],
    tab="Two datasets",
    controls=lambda view: [
        *controls.partner(view, "other", "Other dataset"),
        controls.dropdown(view, "lines", "Screens", LINES),
        controls.dropdown(view, "spelling", "Match gene symbols", SPELLINGS),
    ],
    dependents={"other": ["other_tissue"]},
)
