"""Complexes."""

from dataclasses import replace

from dashboard.cards import Card, Children, Page
from dashboard.components import controls
from dashboard.components.notices import caution, hint, sentence
from dashboard.view import View
from jloe_engine.reports.topics.complexes import CHOICES, PASTED, TOPIC, subunit_calls
from jloe_engine.words import counted, listing


def _answer(view: View) -> Children:
    found, calls = subunit_calls(view), view.analysis.calls
    missed, left = found.misses.sum().tolist()
    filled = f", and {calls.title} fills {missed - left:,}" if calls.can_rescue and missed else ""
    remarks = []
    if found.never_called:
        remarks.append(f"Never called, and so not counted: {listing(found.never_called, 12)}. A paralog may stand in.")
    if found.absent:
        remarks.append(f"Not in this dataset: {listing(found.absent, 12)}.")
    return [
        sentence(
            "Subunits of an essential complex should be hits together, so a hole is likely a miss. These have "
            f"{counted(missed, 'hole')}{filled}."
        ),
        *map(caution, calls.warnings),
        hint(" ".join(remarks)) if remarks else None,
    ]


def _controls(view: View) -> list[Children]:
    name = view.option("complex")
    menu = controls.dropdown(view, "complex", "Complex (search for others below)", {name: name} | CHOICES, "")
    return [menu, *([controls.gene_box(view, "genes", "Genes")] if name == PASTED else [])]


def _beside(view: View) -> Children:
    view.partner("beside")  # asks for one where none is chosen
    return TOPIC["two-datasets"].make(view)


PAGE = Page(
    TOPIC.name,
    "Rescued genes",
    TOPIC.question,
    _answer,
    [
        Card.of(TOPIC["complex"], wide=True),
        Card.of(TOPIC["misses"]),
        Card.of(TOPIC["ranking"]),
        replace(
            Card.of(TOPIC["two-datasets"], wide=True),
            make=_beside,
            controls=lambda view: controls.partner(view, "beside", "Other dataset"),
        ),
    ],
    tab="Complexes",
    controls=_controls,
    dependents={"beside": ["beside_tissue"], "panel": ["panel_tissue"]},
)
