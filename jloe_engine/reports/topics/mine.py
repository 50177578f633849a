"""My screens, each called on its own with the evidence of public ones."""

from collections.abc import Callable
from contextlib import suppress

import pandas as pd

from jloe_engine.analysis import Analysis
from jloe_engine.arrays import Bools
from jloe_engine.callers import jloe
from jloe_engine.callers.calibrated import calls as calibrated
from jloe_engine.callers.calibrated.appraisal import DEFINITIONS, Appraisal
from jloe_engine.callers.calibrated.calls import CalibratedCalls
from jloe_engine.callers.calls import Calls, score_column
from jloe_engine.callers.jloe import JloeCalls
from jloe_engine.errors import AnalysisError, JloeError
from jloe_engine.method.hits import Hits
from jloe_engine.plots import rescue as plots
from jloe_engine.reports.results import Plot, Result, Rows, Topic
from jloe_engine.reports.run import Run, as_option, per_run
from jloe_engine.reports.topics import my_grounds as why
from jloe_engine.reports.topics.rescued import matrices_of
from jloe_engine.settings import DEFAULTS
from jloe_engine.simulate.panels import PANEL
from jloe_engine.studies.quality import screen_quality
from jloe_engine.words import listing

MOST_SCREENS, FEW_SCREENS = 24, 6
SHOWN = {
    "borderline": "Borderline genes",
    "called": "Hits and rescued genes",
    "hits": "Hits",
    "new": "New hits",
    "rescued": "Rescued genes",
    "common": "Rescued common essentials",
    "context": "Rescued context genes",
    "all": "Every gene",
}


def my_caller(run: Run) -> str:
    """Apart from the other pages' caller, so that those stay on the paper's."""
    elsewhere = run.option("caller", DEFAULTS["caller"])
    usual = calibrated.CALLER.name if elsewhere == DEFAULTS["caller"] else elsewhere
    is_against = run.partner_name("reference") or run.option("mine")  # which only JLOE has
    return run.option("my_caller", jloe.CALLER.name if is_against else usual)


def is_by_jloe(run: Run) -> bool:
    return my_caller(run) == jloe.CALLER.name


def on_offer(run: Run) -> Analysis:
    """The screens to choose among. A lab's few are all there, whatever their tissues."""
    is_small = len(run.dataset.kept.names) <= MOST_SCREENS
    return run.analysis.of(run.dataset) if is_small and not is_by_jloe(run) else run.analysis


def usual_screens(run: Run) -> list[str]:
    names = on_offer(run).screens.names.tolist()
    return names if len(names) <= FEW_SCREENS else names[:1]


@per_run
def my_calls(run: Run) -> Calls:
    if not is_by_jloe(run):
        names = on_offer(run).screens.names.tolist()
        mine = names if len(names) <= MOST_SCREENS else [run.option("my_screen", names[0])]
        return run.analysis.select(mine).by(my_caller(run)).chosen_calls
    if not run.partner_name("reference"):
        raise AnalysisError("JLOE draws on reference screens with Bayes factors or gene effects. Choose their dataset.")
    reference, mine = run.partner("reference"), run.many("mine", usual_screens(run))
    if not 0 < len(mine) <= MOST_SCREENS:
        raise AnalysisError(f"Choose 1 to {MOST_SCREENS} of your screens. `jloe run --against` takes any number.")
    return run.analysis.select(mine).against(reference)


def shown_screen(run: Run) -> str:
    """By default, the first that could be called."""
    calls = my_calls(run)
    usual = next(name for name in calls.screens.names if name not in calls.failures)
    screen = str(calls.screens.select([run.option("my_screen", usual)]).names[0])
    if screen in calls.failures:
        raise AnalysisError(calls.failures[screen])
    return screen


@per_run
def my_appraisal(run: Run) -> Appraisal:
    return run.analysis.appraise(my_calls(run))


def _by_panel(run: Run) -> Appraisal | None:
    """None where no panel can class the genes."""
    with suppress(JloeError):
        return my_appraisal(run) if run.partner_name("panel") else None
    return None


def lists(run: Run) -> dict[str, Callable[[], Bools]]:
    """Those of `SHOWN` that these calls have; the first is the usual one."""
    calls, appraisal = my_calls(run), _by_panel(run)
    chosen: dict[str, Callable[[], Bools]] = {
        "called": lambda: calls.is_called,
        "hits": lambda: calls.is_hit,
        "rescued": lambda: calls.is_rescued,
        "all": lambda: calls.is_called | True,
    }
    if isinstance(calls, JloeCalls):
        chosen["borderline"] = lambda: calls.is_borderline
    if appraisal:
        chosen["new"] = lambda: appraisal.is_new
        chosen["common"] = lambda: appraisal.is_common_rescue
        chosen["context"] = lambda: calls.is_rescued & ~appraisal.is_common_rescue
    return {name: chosen[name] for name in SHOWN if name in chosen}


def _table(run: Run, cells: Bools, screen: str = "") -> pd.DataFrame:
    calls, appraisal = my_calls(run), _by_panel(run)
    table = calls.table_of(why.in_screen(calls, screen, cells) if screen else cells)
    return appraisal.classed(table) if appraisal else table


def _verdicts(run: Run) -> Rows:
    calls, screen, offered = my_calls(run), shown_screen(run), lists(run)
    shown = run.choice("show", {name: SHOWN[name] for name in offered})
    table = _table(run, offered[shown](), screen)
    caption = f"{SHOWN[shown]} of {screen}, strongest first."
    if isinstance(calls, JloeCalls):
        caption += " The call frequency decides the verdict."
    if shown == "new" and isinstance(calls, CalibratedCalls):
        cautious = pd.Series(calls.fit(screen).cautious_probability, calls.screens.genes)
        table.insert(table.columns.tolist().index("q_value"), "cautious_probability", cautious)
        caption += (
            " They hold both discoveries and off-target guides: the truth tends to lie between the two probabilities."
        )
    if "panel_class" in table:
        caption += f" {DEFINITIONS}"
    hidden = ["screen", "reference_screens"] if "panel_class" in table else ["screen"]
    return Rows(table, caption, calls.caveat, subject=f"{SHOWN[shown].lower()} of {screen}", hidden=hidden)


def _every_call(run: Run) -> Rows:
    return Rows(_table(run, my_calls(run).is_called), "Every call in each of your screens.", my_calls(run).caveat)


def _rescues(run: Run) -> Rows:
    return Rows(_table(run, my_calls(run).is_rescued), "Every rescue in each of your screens.", my_calls(run).caveat)


def _every_verdict(run: Run) -> Rows:
    return Rows(_table(run, lists(run)["all"]()), "Every gene in each of your screens.", my_calls(run).caveat)


def _of_jloe(make: Callable[[Run, JloeCalls], Plot | Rows]) -> Callable[[Run], Plot | Rows | None]:
    def result(run: Run) -> Plot | Rows | None:
        calls = my_calls(run)
        return make(run, calls) if isinstance(calls, JloeCalls) else None

    return result


def _support(run: Run, calls: JloeCalls) -> Plot:
    table, kind = _table(run, calls.is_borderline, shown_screen(run)), calls.scaled.screens.kind
    return Plot(
        lambda: plots.score_against_support(table, score_column(kind), kind.unit, calls.scaled.threshold),
        lambda: table,
        "The more reference screens found a gene, the less its own score must prove.",
        calls.caveat,
        subject=shown_screen(run),
    )


def _scale(run: Run, calls: JloeCalls) -> Plot:
    assert calls.against
    sides = {"mine": calls.scaled.screens, "reference": calls.against.reference.screens}
    tables = [
        screen_quality(screens, run.references.markers(screens, "Comparing scale and quality")).assign(role=role)
        for role, screens in sides.items()
    ]
    table, unit = pd.concat(tables), sides["mine"].kind.unit
    caption = "Scores grow with guides and replicates. The reference's priors suit a screen that lies among its own."
    return Plot(lambda: plots.scale_and_quality(table, unit), lambda: table, caption, calls.caveat)


def _priors(run: Run, calls: JloeCalls) -> Rows:
    return Rows(calls.priors.table, calls.basis, calls.caveat)


def _of_calibrated(make: Callable[[CalibratedCalls, str], Plot | Rows | None]) -> Callable[[Run], Plot | Rows | None]:
    def result(run: Run) -> Plot | Rows | None:
        calls = my_calls(run)
        return make(calls, shown_screen(run)) if isinstance(calls, CalibratedCalls) else None

    return result


def methods(run: Run, told_before: str = "") -> str:
    calls = my_calls(run)
    opening = f"Each screen of interest ({listing(calls.screens.names, 12)}) was called on its own"
    told = [f"{opening}, in the same way." if calls.description == told_before else f"{opening}. {calls.description}"]
    if not isinstance(calls, CalibratedCalls):
        with suppress(JloeError):
            told.append(my_appraisal(run).description)
    return " ".join(told)


def _leaves_jloe_nothing(run: Run) -> bool:
    """Whether each screen is alone in its tissue and condition, or the scores have no threshold."""
    screens = run.dataset.kept
    return screens.are_each_alone or not Hits(screens, run.analysis.settings).has_threshold


def _methods_in_the_whole(run: Run) -> str:
    """They follow those of the sidebar's caller, which may be the same."""
    with suppress(JloeError):
        if my_caller(run) == run.analysis.caller.name:
            return methods(run, run.analysis.calls.description)
    return methods(run)


def _pins(run: Run) -> dict[str, str]:
    pins = {"my_caller": my_caller(run)} | run.suggested_panel
    if is_by_jloe(run):
        pins |= {"reference": PANEL} if run.dataset.simulated else {}
        with suppress(JloeError):
            pins["mine"] = as_option(usual_screens(run))
    elif _leaves_jloe_nothing(run):
        pins["caller"] = my_caller(run)  # so that the other pages and the bundle agree with this list
    return pins


TOPIC = Topic(
    "mine",
    "Which genes are essential in my screen?",
    [
        Result("verdicts", "Verdicts", "genes", _verdicts, "against/shown_genes"),
        Result("support", "Score against support", "figure", _of_jloe(_support), "against/support"),
        Result("scale", "My screens beside the reference's", "figure", _of_jloe(_scale), "against/scale"),
        Result(
            "my-references",
            "Reference genes and evidence",
            "figure",
            _of_calibrated(why.references),
            "against/references",
        ),
        Result("my-fdr", "Calls against FDR", "figure", _of_calibrated(why.calls_by_fdr), "against/calls_by_fdr"),
        Result("my-panel", "Score against the panel", "figure", _of_calibrated(why.against_panel), "against/panel"),
        Result(
            "my-similar",
            "The panel's most similar lines",
            "figure",
            _of_calibrated(why.similar_lines),
            "against/similar_lines",
        ),
        Result(
            "my-undropped",
            "Common essentials that did not drop",
            "genes",
            _of_calibrated(why.did_not_drop),
            "against/did_not_drop",
        ),
        Result("my-screens", "Screen by screen", "table", _of_calibrated(why.by_screen), "against/screens"),
        Result("my-calls", "Calls in all my screens", "genes", _every_call, "against/called_genes"),
        Result("my-rescues", "Rescues in all my screens", "genes", _rescues, "against/rescued"),
        Result("my-verdicts", "Every verdict in my screens", "table", _every_verdict, "against/verdicts"),
        Result("my-priors", "The reference's priors", "table", _of_jloe(_priors), "against/priors"),
        Result(
            "my-matrices",
            "Every gene in my screens",
            "matrices",
            lambda run: matrices_of(my_calls(run)),
            "against/calls",
        ),
    ],
    [_methods_in_the_whole],
    is_set_up=lambda run: bool(run.partner_name("reference") if is_by_jloe(run) else run.option("my_caller")),
    pins=_pins,
)
