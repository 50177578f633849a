"""Two datasets."""

from dataclasses import replace

from jloe_engine.errors import AnalysisError
from jloe_engine.kinds import BINARY
from jloe_engine.plots import compare as plots
from jloe_engine.reports.results import Plot, Result, Rows, Topic
from jloe_engine.reports.run import Run, per_run
from jloe_engine.simulate.panels import PANEL, SECOND_LIBRARY
from jloe_engine.studies.concordance import Concordance
from jloe_engine.words import counted

LINES = {"all": "All screens of each", "shared": "Only lines that both have"}
SPELLINGS = {"written": "As written", "current": "Renamed genes too (HGNC)"}


def simulated_partner(run: Run, role: str) -> dict[str, str]:
    """For real screens, only the user can know which dataset suits."""
    if not run.dataset.simulated:
        return {}
    return {role: PANEL if run.dataset.name == SECOND_LIBRARY else SECOND_LIBRARY}


@per_run
def compared(run: Run) -> Concordance:
    shared, current = run.choice("lines", LINES) == "shared", run.choice("spelling", SPELLINGS) == "current"
    return run.analysis.concordance(run.partner("other"), shared, current)


def renamed_genes(run: Run) -> list[str] | None:
    """Those that fell out only for their symbols; None where there may be some, and no HGNC table to tell."""
    found = compared(run)
    if found.current or not len(found.unmatched) or run.dataset.simulated:
        return []
    if not run.references.has("hgnc"):
        return None
    matched = replace(found, current=run.workspace.references().symbols().current)
    return found.unmatched.difference(matched.unmatched).tolist()


def _subject(run: Run) -> str:
    return f"with {compared(run).names[1]}"


def _overlap(run: Run) -> Plot:
    found = compared(run)
    caption = "Genes of each class that one side has, or both."
    return Plot(
        lambda: plots.overlaps(found.table, *found.names),
        lambda: found.table,
        caption,
        found.caveat,
        subject=_subject(run),
    )


def _cross_scores(run: Run) -> Plot:
    found = compared(run)
    kinds = [side.screens.kind for side in (found.first, found.second)]
    if all(kind is BINARY for kind in kinds):
        raise AnalysisError("Binary calls don't say how near a miss was. This needs the scores of at least one side.")
    judges = [(found.names[place], kind.unit, found.cross_scores(place)) for place, kind in enumerate(kinds)]
    caption = "How each side scores the always-essentials that only the other has. Middling scores point to its guides."
    return Plot(lambda: plots.cross_scores(judges), lambda: found.genes, caption, found.caveat, subject=_subject(run))


def _genes(run: Run) -> Rows:
    found = compared(run)
    genes = "always-essentials and false negatives" if len(found.classes) > 1 else "always-essentials"
    return Rows(
        found.genes,
        f"The {genes} of either side.",
        found.caveat,
        subject=f"genes compared {_subject(run)}",
    )


def _lines(run: Run) -> Rows | None:
    if run.choice("lines", LINES) != "shared":
        return None
    found = compared(run)
    caption = f"Both screened {counted(found.lines.index.nunique(), 'line')}, by their names or their sample tables'."
    return Rows(found.lines, caption, run.dataset.caveat, subject=_subject(run))


def _methods(run: Run) -> str:
    found = compared(run)
    first, second = found.first.screens, found.second.screens
    lines = ", of the cell lines that both had" if run.option("lines") == "shared" else ""
    matched = " (matched through HGNC's current symbols)" if found.current else ""
    return (
        f"The essential genes of {counted(len(first.names), 'screen')} were compared with those of "
        f"{counted(len(second.names), 'screen')} of {second.name} (hits: {found.second.hit_definition}){lines}, by the "
        f"Jaccard index over the {counted(len(found.shared_genes), 'gene')} that both measured{matched}."
    )


TOPIC = Topic(
    "compare",
    "Do two datasets agree?",
    [
        Result("concordance", "Overlap of essential genes", "figure", _overlap),
        Result("concordant", "The genes", "genes", _genes, "concordance_genes"),
        Result(
            "cross-scores", "Scores of the other dataset's essentials", "figure", _cross_scores, "concordance_genes"
        ),
        Result("shared-lines", "The lines that matched", "table", _lines),
    ],
    [_methods],
    is_set_up=lambda run: bool(run.partner_name("other")),
    pins=lambda run: simulated_partner(run, "other"),
)
