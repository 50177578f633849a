"""My screens, each called on its own with the evidence of public ones."""

import pandas as pd

from jloe_engine.arrays import Bools
from jloe_engine.callers.calls import score_column
from jloe_engine.callers.jloe import JloeCalls
from jloe_engine.errors import AnalysisError, listing
from jloe_engine.plots import rescue as plots
from jloe_engine.reports.results import Plot, Result, Rows, Topic
from jloe_engine.reports.run import Run, as_option, per_run
from jloe_engine.reports.topics.rescued import matrices_of
from jloe_engine.simulate.panels import PANEL
from jloe_engine.studies.quality import screen_quality

MOST_SCREENS, FEW_SCREENS = 24, 6
SHOWN = {
    "borderline": "Borderline genes",
    "rescued": "Rescued genes",
    "called": "Hits and rescued genes",
    "all": "Every gene",
}


def usual_screens(run: Run) -> list[str]:
    names = run.analysis.screens.names.tolist()
    return names if len(names) <= FEW_SCREENS else names[:1]


@per_run
def my_calls(run: Run) -> JloeCalls:
    reference, mine = run.partner("reference"), run.many("mine", usual_screens(run))
    if not 0 < len(mine) <= MOST_SCREENS:
        raise AnalysisError(f"Choose 1 to {MOST_SCREENS} of your screens. `jloe run --against` takes any number.")
    return run.analysis.select(mine).against(reference)


def shown_screen(run: Run) -> str:
    screens = my_calls(run).screens
    return str(screens.select([run.option("my_screen", screens.names[0])]).names[0])


def _in_screen(run: Run, cells: Bools | bool) -> pd.DataFrame:
    calls = my_calls(run)
    return calls.table_of((calls.is_called | True) & cells & (calls.screens.names.to_numpy() == shown_screen(run)))


def _verdicts(run: Run) -> Rows:
    calls, shown, screen = my_calls(run), run.choice("show", SHOWN), shown_screen(run)
    cells = {"borderline": calls.is_borderline, "rescued": calls.is_rescued, "called": calls.is_called}.get(shown, True)
    caption = f"{SHOWN[shown]} of {screen}, by falling score. The call frequency decides the verdict."
    subject = f"{SHOWN[shown].lower()} of {screen}"
    return Rows(_in_screen(run, cells), caption, calls.caveat, subject=subject, hidden=["screen"])


def _support(run: Run) -> Plot:
    calls = my_calls(run)
    table, kind = _in_screen(run, calls.is_borderline), calls.scaled.screens.kind
    return Plot(
        lambda: plots.score_against_support(table, score_column(kind), kind.unit, calls.scaled.threshold),
        lambda: table,
        "The more reference screens found a gene, the less its own score must prove.",
        calls.caveat,
        subject=shown_screen(run),
    )


def _scale(run: Run) -> Plot:
    calls = my_calls(run)
    assert calls.against
    sides = {"mine": calls.scaled.screens, "reference": calls.against.reference.screens}
    tables = [
        screen_quality(screens, run.references.markers(screens, "Comparing scale and quality")).assign(role=role)
        for role, screens in sides.items()
    ]
    table = pd.concat(tables)
    caption = "Scores grow with guides and replicates. The reference's priors suit a screen that lies among its own."
    return Plot(lambda: plots.scale_and_quality(table, sides["mine"].kind.unit), lambda: table, caption, calls.caveat)


def _rescues(run: Run) -> Rows:
    calls = my_calls(run)
    return Rows(calls.table_of(calls.is_rescued), "Every rescue in each of your screens.", calls.caveat)


def _every_verdict(run: Run) -> Rows:
    return Rows(my_calls(run).table_of(), "Every gene in each of your screens.", my_calls(run).caveat)


def _priors(run: Run) -> Rows:
    return Rows(my_calls(run).priors.table, my_calls(run).basis, my_calls(run).caveat)


def _methods(run: Run) -> str:
    calls = my_calls(run)
    return f"Each screen of interest ({listing(calls.screens.names, 12)}) was called on its own. {calls.description}"


def _pins(run: Run) -> dict[str, str]:
    return {"mine": as_option(usual_screens(run))} | ({"reference": PANEL} if run.dataset.simulated else {})


TOPIC = Topic(
    "mine",
    "Which of my borderline genes are real?",
    [
        Result("verdicts", "Verdicts", "genes", _verdicts, "against/shown_genes"),
        Result("support", "Score against support", "figure", _support, "against/support"),
        Result("scale", "My screens beside the reference's", "figure", _scale, "against/scale"),
        Result("my-rescues", "Rescues in all my screens", "genes", _rescues, "against/rescued"),
        Result("my-verdicts", "Every verdict in my screens", "table", _every_verdict, "against/verdicts"),
        Result("my-priors", "The reference's priors", "table", _priors, "against/priors"),
        Result(
            "my-matrices",
            "Every gene in my screens",
            "matrices",
            lambda run: matrices_of(my_calls(run)),
            "against/calls",
        ),
    ],
    [_methods],
    is_set_up=lambda run: bool(run.partner_name("reference")),
    pins=_pins,
)
