"""What a card's download holds: it is computed afresh from the address, so it always matches the page."""

from dashboard.components.grid import as_shown
from dashboard.pages import page_named
from dashboard.view import View
from jloe_engine.errors import AnalysisError
from jloe_engine.reports.results import Plot, Result, Rows


def shown(view: View, name: str) -> tuple[Result, Plot | Rows]:
    """The result on the view's page that has this name, with a table's search and sorting."""
    card = next((card for card in page_named(view.address.page).cards if card.name == name), None)
    if card is None or not isinstance(made := card.make(view), Plot | Rows):
        raise AnalysisError("There is nothing to download here with these settings.")
    return card.result, as_shown(view, name, made) if isinstance(made, Rows) else made
