"""A group against a panel."""

from contextlib import suppress

from dashboard.cards import Card, Children, Page
from dashboard.components import controls
from dashboard.components.notices import caution, sentence
from dashboard.pages.arms import calling_settings
from dashboard.pages.enrichment import enrichment_cards
from dashboard.view import View
from jloe_engine.errors import JloeError
from jloe_engine.reports.topics.selective import (
    BY_COLUMN,
    PICKED,
    ROLE,
    SHOWN,
    TOPIC,
    column_values,
    groupings,
    selective,
)
from jloe_engine.screens import ALL


def _answer(view: View) -> Children:
    result = selective(view)
    return [sentence(result.answer), *map(caution, result.cautions)]


def _controls(view: View) -> list[Children]:
    by = view.option("selective_by")
    menus = [controls.dropdown(view, "selective_by", "The group", groupings(view))]
    if by == PICKED:
        screens = view.screen_labels(view.analysis.of(view.dataset).screens)
        menus.append(controls.several(view, "selective_screens", "Its screens", screens, []))
    elif by.startswith(BY_COLUMN):
        with suppress(JloeError):
            values = {value: f"{value} ({len(names)})" for value, names in column_values(view).items()}
            menus.append(controls.dropdown(view, "selective_value", "Its value", values))
    menus.append(controls.partner(view, ROLE, "Against", none="The rest of this dataset")[0])
    with suppress(JloeError):
        tissues = controls.tissue_choices(view.partner_dataset(ROLE))
        menus.append(controls.dropdown(view, "selective_tissue", "Its tissue", tissues, ALL))
    return menus


def _table_controls(view: View) -> list[Children]:
    return [controls.dropdown(view, "selective_shown", "Show", SHOWN)]


PAGE = Page(
    TOPIC.name,
    "Tissues",
    TOPIC.question,
    _answer,
    [
        Card.of(TOPIC["selectivity"]),
        Card.of(TOPIC["selective-frequencies"]),
        Card.of(TOPIC["selective-genes"], wide=True, controls=_table_controls),
        *enrichment_cards(TOPIC, "selective-enrichment"),
    ],
    tab="Selective genes",
    controls=_controls,
    hosts=calling_settings("threshold", "max_fdr"),
    needs=["threshold", "max_fdr"],
    dependents={ROLE: ["selective_tissue"], "selective_by": ["selective_value", "selective_screens"]},
)
