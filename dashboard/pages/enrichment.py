"""The enrichment cards, which several pages share."""

from collections.abc import Callable

from dashboard.cards import Card, Children
from dashboard.components import controls
from dashboard.components.links import drop_zone
from dashboard.view import View
from jloe_engine.reports.results import Topic


def set_controls(view: View) -> list[Children]:
    names = {name: name for name in view.references.collection_names(view.dataset)}
    upload = drop_zone("Upload a GMT", style="button", then="add-reference", argument="sets")
    return [controls.dropdown(view, "sets", "Gene sets", names), upload]


def enrichment_cards(
    topic: Topic, name: str, make_controls: Callable[[View], list[Children]] = set_controls
) -> list[Card]:
    return [Card.of(topic[name], wide=True, controls=make_controls), Card.of(topic[f"{name}-sets"], wide=True)]
