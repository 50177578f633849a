"""One gene."""

from dataclasses import replace

import pandas as pd

from jloe_engine.callers import jloe
from jloe_engine.callers.calls import Calls
from jloe_engine.gene_search import find_gene
from jloe_engine.plots.marks import poor_note
from jloe_engine.reports.results import Plot, Result, Rows, Topic
from jloe_engine.reports.run import Run, per_run
from jloe_engine.reports.topics import differences, mine, pairs
from jloe_engine.reports.topics.rescued import is_alone
from jloe_engine.screens import ALL
from jloe_engine.words import counted

_EXAMPLE = "PSMD4"


def typed_gene(run: Run) -> str:
    screens = run.dataset
    return run.option("gene", str(screens.genes[max(screens.locate([_EXAMPLE])[0], 0)]))


def gene_row(run: Run) -> int:
    return find_gene(run.dataset, typed_gene(run))


def gene_name(run: Run) -> str:
    """As the dataset spells it."""
    return str(run.dataset.genes[gene_row(run)])


@per_run
def gene_table(run: Run) -> pd.DataFrame:
    return run.analysis.calls.gene_table(gene_row(run))


def _with_gene(run: Run, table: pd.DataFrame) -> pd.DataFrame:
    return pd.concat({gene_name(run): table}, names=["gene"])


def _explained(run: Run, calls: Calls, screen: str, opening: str = "", finding: str = "") -> Plot:
    explanation, labels = calls.explain(gene_row(run), screen), run.tick_labels(calls.screens)
    return Plot(
        lambda: explanation.draw(labels),
        lambda: _with_gene(run, explanation.table),
        f"{opening}{explanation.caption} {poor_note(labels.values())}".strip(),
        calls.caveat,
        finding,
        subject=gene_name(run),
    )


def _finding(run: Run, calls: Calls, screen: str) -> str:
    if screen not in calls.screens.names:
        return ""
    row = calls.gene_table(gene_row(run)).loc[screen]
    if row["verdict"] == "unmeasured":
        return f"{gene_name(run)} has no verdict in {screen}. {row['reason']}"
    verdict = "a hit" if row["verdict"] == "hit" else row["verdict"]
    return f"In {screen}, {gene_name(run)} is {verdict}, by {calls.title}. {row['reason']}"


def _here(run: Run) -> Plot | None:
    if is_alone(run):  # one point ranks nothing
        return None
    calls, screen = run.analysis.calls, run.option("screen")
    shown = screen or (mine.shown_screen(run) if mine.TOPIC.is_set_up(run) and not _is_mine_apart(run) else "")
    return _explained(run, calls, shown, finding=_finding(run, calls, screen))


def _everywhere(run: Run) -> Plot | None:
    """Only JLOE's verdicts depend on which screens are taken together."""
    if run.tissue == ALL or len(run.dataset.kept.groups) == 1 or run.analysis.caller is not jloe.CALLER:
        return None
    calls = replace(run.analysis, tissue=ALL).calls
    opening = (
        f"All {counted(len(calls.screens.names), 'screen')} as one group, so verdicts can differ from a tissue's. "
    )
    return _explained(run, calls, run.option("screen"), opening)


def _screens(run: Run) -> Rows:
    gene, calls, table = gene_name(run), run.analysis.calls, gene_table(run)
    caption = f"{gene} in each screen, by {calls.title}."
    hidden = ["gene", "prior", "supporting_screens", "reference_screens"]
    if not table["caution"].any():
        hidden.append("caution")
    return Rows(_with_gene(run, table), caption, calls.caveat, subject=gene, hidden=hidden)


def _is_mine_apart(run: Run) -> bool:
    """Genes in the table of My screens link here, and are owed the reason for that verdict, whatever the sidebar's."""
    has_own_lenders = mine.is_by_jloe(run) and run.lenders != "reference"
    return mine.TOPIC.is_set_up(run) and (has_own_lenders or mine.my_caller(run) != run.analysis.caller.name)


def my_finding(run: Run) -> str:
    if not mine.TOPIC.is_set_up(run):
        return ""
    return _finding(run, mine.my_calls(run), mine.shown_screen(run))


def _in_my_screen(run: Run) -> Plot | None:
    return _explained(run, mine.my_calls(run), mine.shown_screen(run)) if _is_mine_apart(run) else None


TOPIC = Topic(
    "gene",
    "Why was this gene called here, and not there?",
    [
        *differences.GENE_RESULTS,
        *pairs.GENE_RESULTS,
        Result("gene-against", "Evidence in my screen", "figure", _in_my_screen),
        Result("gene-here", "Evidence behind the verdict", "figure", _here),
        Result("gene-everywhere", "Evidence across all tissues", "figure", _everywhere, all_tissues=True),
        Result("gene-screens", "Screen by screen", "table", _screens),
    ],
    is_set_up=lambda run: bool(run.option("gene")),
    pins=lambda run: {"gene": typed_gene(run)},
)
