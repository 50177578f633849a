"""What the library's editor and the import's preview share."""

from contextlib import suppress

import numpy as np
import pandas as pd
from dash import html

from dashboard.cards import Children, Rows
from dashboard.components import controls
from dashboard.components.links import drop_zone, link
from dashboard.components.notices import listed, numbers
from dashboard.view import View
from jloe_engine.errors import JloeError, counted, listing
from jloe_engine.files.samples import open_samples
from jloe_engine.method.hits import Hits
from jloe_engine.screens import ALL, Screens
from jloe_engine.settings import Settings


def zone(view: View, option: str, title: str, about: str, many: bool = False) -> html.Div:
    """A drop zone that shows what it holds."""
    held = []
    with suppress(JloeError):
        held = [file.name for file in view.files(option)]
    label = [html.Strong(title), html.Span(listing(held, 3) or about, className="held" * bool(held))]
    removal = link("Remove", "", "remove", **{option: ""}) if view.option(option) else None
    return html.Div([drop_zone(label, option, many="yes" * many), removal], id=f"zone-{option}", className="zone")


def extra_zones(view: View) -> list[Children]:
    return [
        zone(view, "samples", "Sample table (optional)", "Which screen is of which tissue"),
        zone(view, "expression", "Expression (optional)", "A matrix of log2(TPM+1)"),
    ]


def grouping_control(view: View) -> list[Children]:
    with suppress(JloeError):
        if path := view.file("samples"):
            columns = {name: name for name in open_samples(path).header if name}
            return [controls.dropdown(view, "group_by", "Group screens by", {"": "The tissue column"} | columns)]
    return []


def _usual_hits(screens: Screens) -> Hits | None:
    """None for scores whose threshold the user has yet to give."""
    kind = screens.kind
    known = kind.jloe == "direct" or kind.usual_threshold is not None or screens.score_threshold is not None
    return Hits(screens, Settings()) if known else None


def description(screens: Screens) -> list[Children]:
    hits, origin = _usual_hits(screens), screens.origin
    groups = [name for name in screens.groups if name != ALL]
    missing = screens.values.size - int(screens.measured.sum())
    facts = numbers(
        (f"{len(screens.genes):,}", "genes", "mouse symbols" if screens.is_mouse else listing(screens.genes[:2]) + "…"),
        (f"{len(screens.names):,}", "screens", f"of {screens.kind.title}"),
        (f"{len(groups):,}" if groups else "No", "tissues", listing(groups, 1) or "all form one group"),
        (f"{np.median(hits.per_screen):,.0f}", "hits a screen (median)", hits.definition)
        if hits
        else ("?", "hits a screen", "give the hit threshold"),
        (f"{missing:,}", "missing values", "with expression" if screens.expression else "no expression"),
    )
    parts = [facts, listed([*filter(None, [origin.credit]), *origin.notes])]
    if origin.renamed:
        changes = ", ".join(f"{old} → {new}" for old, new in origin.renamed.items())
        parts.append(html.Details([html.Summary(f"All {counted(len(origin.renamed), 'renamed symbol')}"), changes]))
    return parts


def screen_sheet(view: View, screens: Screens, editable: bool = True) -> Rows:
    table = pd.DataFrame({"group": screens.tissues, "use": ~screens.names.isin(screens.left_out)}, index=screens.names)
    if hits := _usual_hits(screens):
        table["hits"] = hits.per_screen
    table["missing"] = screens.remembered("gaps", lambda: np.isnan(screens.values).sum(axis=0))
    if (quality := view.quality_of(screens)) is not None:
        table["f_measure"] = quality["f_measure"]
        table["caution"] = np.where(screens.names.isin(view.poor_screens(screens)), "low quality", "")
    caption = (
        "Screens in one group lend each other evidence, which would hide a real difference between them. Are any "
        "treated, or knockout arms? Give those a group of their own."
    )
    if not editable:
        return Rows(
            table.rename(columns={"group": "tissue"}).drop(columns="use"),
            "Built-in data can't be edited.",
            screens.caveat,
        )
    return Rows(table, caption, screens.caveat, editable=("group", "use"))
