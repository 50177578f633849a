"""The downloads that Chrome draws. They wait their turn, so that they hold up nobody's page."""

from dashboard.actions import Action, Outcome, always, file_to_download
from dashboard.exports.bundle import write_bundle
from dashboard.exports.cards import shown
from dashboard.exports.files import downloadable
from dashboard.view import View
from jloe_engine.errors import AnalysisError
from jloe_engine.files.writing import safe_name
from jloe_engine.plots.printing import print_figures
from jloe_engine.progress import Progress
from jloe_engine.reports.results import Plot
from jloe_engine.store.home import writing


def _pdf(view: View, card: str, progress: Progress) -> Outcome:
    view = view.settled
    result, plot = shown(view, card)
    if not isinstance(plot, Plot):
        raise AnalysisError("Only figures download as PDF.")
    [[content]] = print_figures([downloadable(view, result, plot)], ["pdf"])
    with writing("The PDF was not made"):
        path, outcome = file_to_download(view, f"{result.download_stem(view, plot)}.pdf")
        path.write_bytes(content)
    return outcome


def _bundle(view: View, _: str, progress: Progress) -> Outcome:
    view = view.settled
    path, outcome = file_to_download(view, f"{safe_name(f'JLOE {view.place}'.replace(',', ''))}.zip")
    write_bundle(view, path, progress)
    return outcome


ACTIONS = [
    Action("pdf", "Drawing the PDF", _pdf, always, own_process=False),  # the server keeps its Chrome open
    Action("bundle", "Making the bundle", _bundle, always),
]
