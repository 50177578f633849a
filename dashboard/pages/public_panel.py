"""The public panel and the reference lists: what they say of any list of calls, or the one click that brings them."""

from dash import html

from dashboard.actions import Action, Outcome, always
from dashboard.cards import Children
from dashboard.components.links import button, link
from dashboard.components.notices import hint, problem
from dashboard.view import View
from jloe_engine.callers.calibrated import calls as calibrated
from jloe_engine.callers.calls import Calls
from jloe_engine.errors import JloeError, MissingReferenceError
from jloe_engine.progress import Progress
from jloe_engine.store.catalogue import DATASETS, REFERENCES

SUGGESTED = "pancancer"


def lacking_lists(view: View) -> MissingReferenceError | None:
    try:
        view.references.markers(view.dataset, "An FDR")
    except MissingReferenceError as error:
        return error
    return None


def offer(view: View, gain: str) -> Children:
    """Whatever is missing of the two, or None. `gain` begins a sentence: what they would give."""
    lists, wants_panel = lacking_lists(view), not view.partner_name("panel")
    held = view.suggested_panel if wants_panel else {}
    if not lists and held:
        return hint(f"{gain} with a panel. ", link(f"Use {held['panel']}", **held))
    resources = {key: REFERENCES[key] for key in lists.keys} if lists else {}
    if wants_panel and not view.workspace.holding(SUGGESTED):
        resources[SUGGESTED] = DATASETS[SUGGESTED].scores
    if not resources:
        return None
    needs = {"the reference gene lists": lists, "a panel of 786 public screens": SUGGESTED in resources}
    needed = [need for need, is_lacking in needs.items() if is_lacking]
    label = "Download both" if len(needed) == 2 else "Download the lists" if lists else "Download the panel"
    terms = " ".join(
        f"{resource.title}: {resource.makers}. Terms: {resource.terms}." for resource in resources.values()
    )
    parts = [
        html.P(f"{gain} with {' and '.join(needed)} (under 1 MB)."),
        html.Div(button(label, "fetch-panel", " ".join(resources), "button primary"), className="row"),
        hint(terms),
    ]
    if lists:
        parts.append(html.Details([html.Summary("Use lists of your own"), problem(lists)]))
    return html.Div(parts, className="problem", role="status")


def appraised(view: View, calls: Calls, screen: str = "") -> Children:
    """The estimated FDR of any caller's lists and the split of its rescues, or the offer of what those need."""
    if not calibrated.CALLER.takes(calls.screens.kind):
        return None
    if lacking_lists(view):
        return offer(view, "These lists get an estimated FDR")
    try:
        said = view.analysis.appraise(calls).sentence(screen)
    except JloeError as error:
        return hint(f"There is no estimated FDR. {error}")
    return html.Div([html.P(said, className="appraisal"), offer(view, "The estimate gets much closer")])


def _fetch(view: View, keys: str, progress: Progress) -> Outcome:
    names = view.workspace.fetch(keys.split(), progress)
    return Outcome("Downloaded, and kept in the library.", {"panel": names[0]} if names else {})


FETCH = Action("fetch-panel", "Downloading", _fetch, always)
