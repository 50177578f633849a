"""Controls. Each shows one option of the address, and changing it changes the address."""

import math
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from dash import dcc, html

from dashboard.cards import Children
from dashboard.components.notices import hint
from dashboard.view import View
from jloe_engine.errors import JloeError, SettingsError
from jloe_engine.reports.run import NO_PARTNER
from jloe_engine.screens import ALL, Screens
from jloe_engine.settings import DEFAULTS, SPECS


def control_id(option: str, kind: str) -> dict[str, str]:
    """A `choice` redraws the controls as well as the results, since it may change what they offer."""
    return {"option": option, "as": kind}


def _labelled(option: str, label: str, control: Children, explanation: str, style: str, *below: Children) -> html.Div:
    parts = [html.Label([html.Span(label), control]), *below, *([hint(explanation)] if explanation else [])]
    return html.Div(parts, id=f"option-{option}", className=f"control {style}")


def _input(view: View, option: str, default: str, placeholder: str) -> dcc.Input:
    # Text rather than a number input, which would silently drop what it can't read.
    return dcc.Input(
        id=f"field-{option}",
        name=option,
        type="text",
        value=view.option(option, default),
        placeholder=placeholder,
        autoComplete="off",
    )


def field(
    view: View,
    option: str,
    label: str,
    default: str = "",
    placeholder: str = "",
    explanation: str = "",
    style: str = "",
) -> html.Div:
    return _labelled(option, label, _input(view, option, default, placeholder or default), explanation, style)


def gene_box(view: View, option: str, label: str) -> html.Div:
    """Unlike an input, a text area keeps the line ends of a pasted column."""
    box = dcc.Textarea(id=f"field-{option}", name=option, value=view.option(option), placeholder="PSMA1 PSMA2 MCM6 …")
    return _labelled(option, label, box, "", "long")


def _usual(name: str) -> str:
    return "" if DEFAULTS[name] is None else str(SPECS[name].shown(DEFAULTS[name]))


def _title(name: str) -> str:
    spec = SPECS[name]
    return f"{spec.label} (%)" if spec.percent else spec.label


def setting(view: View, name: str, *, explained: bool = True) -> html.Div:
    spec = SPECS[name]
    explanation = spec.explanation if explained else ""
    if spec.choices:
        titles = {"auto": "automatic", "own": "the tissue's own", "paper": "the paper's", "notebook": "the notebook's"}
        choices = {choice: titles.get(choice, choice) for choice in spec.choices}
        return dropdown(view, name, spec.label, choices, DEFAULTS[name], explanation)
    control = field(view, name, _title(name), _usual(name), _usual(name) or "auto", explanation, "short")
    return control if explained else html.Div(control, title=spec.explanation)


def slider(view: View, name: str, low: float, high: float, step: float) -> html.Div:
    """With a field beside it, which takes any value that the setting allows."""
    spec, value = SPECS[name], _usual(name)
    with suppress(SettingsError):
        value = str(spec.shown(spec.typed(view.option(name, value))))
    track = dcc.Input(
        id=f"slider-{name}",
        type="range",
        className="track",
        min=low,
        max=max(high, math.ceil(float(value))),
        step=step,
        value=value,
    )
    named_track = html.Label([html.Span(_title(name), className="unseen"), track])
    box = _input(view, name, _usual(name), _usual(name))
    return _labelled(name, _title(name), box, spec.explanation, "slid", named_track)


def options_of(choices: Mapping[str, str], chosen: list[str]) -> list[Any]:
    """A stale address keeps its value in view, so that the error about it makes sense."""
    stale = {value: f"{value} (not here)" for value in chosen if value and value not in choices}
    return [{"label": label, "value": value} for value, label in {**stale, **choices}.items()]


def dropdown(
    view: View,
    option: str,
    label: str,
    choices: Mapping[str, str],
    default: str | None = None,
    explanation: str = "",
    *,
    placeholder: str = "Choose…",
    searchable: bool | None = None,
) -> html.Div:
    """`choices` are labels by value. Without a `default`, the first is chosen."""
    value = view.option(option, next(iter(choices), "") if default is None else default)
    menu = dcc.Dropdown(
        id=control_id(option, "choice"),
        options=options_of(choices, [value]),
        value=value if value or "" in choices else None,
        clearable=False,
        searchable=len(choices) > 8 if searchable is None else searchable,
        placeholder=placeholder,
        maxHeight=340,
        search_order="original",
    )
    return _labelled(option, label, menu, explanation, "menu")


def several(view: View, option: str, label: str, choices: Mapping[str, str], default: list[str]) -> html.Div:
    chosen: list[str] = []
    with suppress(SettingsError):
        chosen = view.many(option, default)
    menu = dcc.Dropdown(
        id=control_id(option, "many"),
        options=options_of(choices, chosen),
        value=chosen,
        multi=True,
        searchable=len(choices) > 8,
        placeholder="Choose…",
        maxHeight=340,
    )
    return _labelled(option, label, menu, "", "menu")


def tissue_choices(dataset: Screens) -> dict[str, str]:
    kept = dataset.kept
    tissues = {name: f"{name} ({len(columns)})" for name, columns in kept.groups.items() if name != ALL}
    return {ALL: f"All {len(kept.names):,} screens together" if len(kept.names) > 1 else "The one screen"} | tissues


def partner(view: View, role: str, label: str, none: str = "") -> list[Children]:
    """A second dataset and its tissue. `none` labels the choice of going without."""
    names = {NO_PARTNER: none} if none else {}
    names |= {name: name for name in view.workspace.names(simulated=view.dataset.simulated)}
    if view.option(role) == NO_PARTNER and not none:
        names[NO_PARTNER] = "Choose…"
    menus = [dropdown(view, role, label, names, view.partner_name(role) or (NO_PARTNER if none else ""))]
    with suppress(JloeError):
        tissues = tissue_choices(view.workspace.open(view.partner_name(role)))
        menus.append(dropdown(view, f"{role}_tissue", "Its tissue", tissues, view.partner_tissue(role)))
    return menus
