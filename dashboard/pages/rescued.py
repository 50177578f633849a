"""The calls of the chosen caller, and what it rescued."""

from dashboard.cards import Card, Children, Page
from dashboard.components import controls
from dashboard.components.links import drop_zone, link
from dashboard.components.notices import caution, hint, numbers, sentence
from dashboard.pages.enrichment import enrichment_cards, set_controls
from dashboard.pages.public_panel import appraised
from dashboard.view import View
from jloe_engine.reports.topics.rescued import TOPIC, gene_lists, is_alone, shown_genes
from jloe_engine.words import capitalised, counted, with_caveat


def _answer(view: View) -> Children:
    calls = view.analysis.chosen_calls
    screens, genes = counted(int(calls.is_judged.sum()), "screen"), len(calls.rescued_genes)
    found = (f"{calls.mean_hits:,.0f}", "hits a screen", calls.hit_definition)
    screen = view.option("screen")
    doubts = [appraised(view, calls, screen if screen in calls.screens.names else ""), *map(caution, calls.warnings)]
    if not calls.can_rescue:
        plain = sentence("A plain threshold rescues nothing: these are each screen's own hits.")
        return [plain, numbers(found), *doubts]
    if is_alone(view):
        lone = "JLOE shares evidence between screens, and here each screen is alone. "
        return [sentence(lone, link("Call it with public screens", "mine"), "."), numbers(found), *doubts]
    opening = with_caveat(
        f"{capitalised(calls.title)} rescued {counted(genes, 'gene')} in at least one screen", calls.caveat
    )
    counts = [
        (f"{genes:,}", "rescued genes", f"in {screens}"),
        found,
        (f"{calls.mean_rescues:,.0f}", "rescues a screen", f"{int(calls.is_called.sum()):,} calls in all"),
    ]
    if len(calls.screens.names) > 1:
        always = f"beside {int(calls.always_essential.sum()):,} always-essentials"
        counts.append((f"{int(calls.false_negative.sum()):,}", "false negatives", always))
    has_gaps = ((calls.measured > 0) & (calls.measured < calls.is_judged.sum())).any()
    gaps = " In the numbers a screen, a missing score counts as the gene does in the other screens." if has_gaps else ""
    return [
        sentence(f"{opening} They fell short there, but other screens found them."),
        numbers(*counts),
        *doubts,
        hint(
            f"{calls.basis}{gaps} Borrowed evidence would hide a difference between treated and untreated screens. "
            "For those, ",
            link("compare the two arms", "pairs"),
            ".",
        ),
    ]


def _table_controls(view: View) -> list[Children]:
    screens = {"": "Any screen"} | view.screen_labels(view.analysis.screens)
    menus = [controls.dropdown(view, "screen", "Screen", screens)]
    if len(shown := shown_genes(view)) > 1:
        menus.append(controls.dropdown(view, "genes_shown", "Show", shown))
    return menus


def _enrichment_controls(view: View) -> list[Children]:
    upload = drop_zone("Upload a list", style="button", then="add-reference", argument="lists")
    pasted = [controls.gene_box(view, "listed", "Pasted genes")] if view.option("enrich") == "pasted" else []
    return [controls.dropdown(view, "enrich", "Genes", gene_lists(view)), upload, *set_controls(view), *pasted]


PAGE = Page(
    TOPIC.name,
    "Rescued genes",
    TOPIC.question,
    _answer,
    [
        Card.of(TOPIC["rescued"], wide=True, controls=_table_controls),
        Card.of(TOPIC["thresholds"], wide=True),
        Card.of(TOPIC["calls"]),
        Card.of(TOPIC["false-calls"]),
        Card.of(TOPIC["frequency"], wide=True),
        *enrichment_cards(TOPIC, "enrichment", _enrichment_controls),
    ],
    tab="Rescued genes",
    needs=["panel"],
    dependents={"tissue": ["screen"]},
)
