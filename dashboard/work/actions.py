"""The actions behind the buttons. Each takes the view, its button's argument, and a way to report progress."""

from dataclasses import replace

from dashboard.actions import Action, Outcome, always
from dashboard.designs import designs
from dashboard.exports import actions as exports
from dashboard.pages import PAGES
from dashboard.pages.data import forms
from dashboard.view import View
from jloe_engine.counts.pipeline import score_counts
from jloe_engine.files.sources import stem
from jloe_engine.progress import Progress


def _score_counts(view: View, _: str, progress: Progress) -> Outcome:
    counts = view.files("counts")[0]
    name = view.option("name", stem(counts.name)).strip()
    view.workspace.require_free(name)
    scoring = score_counts(
        counts,
        view.references,
        screens=designs(view),
        library=view.file("guides"),
        resample=view.option("resampling") != "none",
        update_symbols=view.option("symbols") == "update",
        protein_coding=view.option("coding") == "coding",
        drop_multi_target=view.option("multi_target") != "keep",
        progress=progress,
    )
    diagnostics = {screen.name: screen.diagnostics for screen in scoring.screens}
    view.workspace.save(replace(scoring.dataset, name=name, diagnostics=diagnostics))
    return forms.finish(view, name)


ACTIONS = [
    Action("score-counts", "Scoring read counts", _score_counts, always),
    *exports.ACTIONS,
    *(action for page in PAGES for action in page.actions),
]
