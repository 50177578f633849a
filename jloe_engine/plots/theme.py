"""The one look of every figure, and the one place where users' text is made safe for Plotly."""

import html
import textwrap
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from jloe_engine.plots.layout.metrics import told_apart, width
from jloe_engine.published import TISSUE_SIZES

Figure = dict[str, Any]
Trace = dict[str, Any]

# Okabe and Ito's palette, which the common kinds of colour blindness can tell apart.
BLUE, ORANGE, VERMILION, GREEN, PURPLE, SKY = "#0b5a9c", "#e69f00", "#d55e00", "#009e73", "#cc79a7", "#56b4e9"
INK, SLATE, GREY, PALE, WHITE = "#1f2933", "#56616d", "#8a94a0", "#d9dee3", "#ffffff"
VERDICT_COLOURS = {"unmeasured": WHITE, "not called": PALE, "rescued": ORANGE, "hit": BLUE}

SCREEN_TEXT, LONGEST_LABEL, STAMP_PIXELS = 11, 44, 12
_AXIS = {
    "showgrid": False,
    "zeroline": False,
    "showline": True,
    "linecolor": INK,
    "ticks": "outside",
    "ticklen": 4,
    "tickcolor": INK,
    "title": {"font": {"size": 12}, "standoff": 8},
    "separatethousands": True,
    "exponentformat": "none",
    "fixedrange": True,
}
TEMPLATE = {
    "layout": {
        "font": {"family": "Arial, Helvetica, sans-serif", "size": SCREEN_TEXT, "color": INK},
        "paper_bgcolor": WHITE,
        "plot_bgcolor": WHITE,
        "xaxis": _AXIS,
        "yaxis": _AXIS,
        "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"},
        "hoverlabel": {"bgcolor": WHITE, "bordercolor": GREY, "font": {"color": INK}, "namelength": -1},
        "hovermode": "closest",
        "annotationdefaults": {"showarrow": False},
    }
}


def text(value: object) -> str:
    """Plotly reads tags and entities in labels, and `%{...}` in names.

    >>> text("<b>%{x}")
    '&lt;b&gt;&#37;{x}'
    """
    return html.escape(str(value), quote=False).replace("%{", "&#37;{")


def texts(values: Iterable[object]) -> list[str]:
    return [text(value) for value in values]


def short(label: str, most: int = LONGEST_LABEL) -> str:
    """Cut in the middle, since names that begin alike often differ at the end.

    >>> short("olaparib_day_18_replicate_A", 12)
    'olapari…te_A'
    """
    tail = most // 3
    return label if len(label) <= most else f"{label[: most - tail - 1]}…{label[-tail:]}"


def shorts(labels: Sequence[str], most: int = LONGEST_LABEL) -> list[str]:
    """Short, and still different."""
    return told_apart(labels, lambda label: short(label, most))


def wrapped(label: str, width: int) -> str:
    """Safe text on at most two lines, for names that are too long to cut short."""
    return "<br>".join(texts(textwrap.wrap(label, width, max_lines=2, placeholder="…")))


def tissue_title(name: str) -> str:
    """CCLE's capitals in ordinary writing. A user's own names stay as they are."""
    return name.replace("LYMPHOID_TISSUE", "LYMPHOID").replace("_", " ").capitalize() if name in TISSUE_SIZES else name


def room_for(labels: Sequence[str]) -> int:
    """The margin that tick labels need. Plotly's automargin would find it by drawing everything twice."""
    return round(max((width(text(short(label)), SCREEN_TEXT) for label in labels), default=0)) + 12


def axis(title: str = "", **more: Any) -> dict[str, Any]:
    return {"title": {"text": text(title)}, **more}


def labelled(labels: Sequence[str], *, down: bool = False, **more: Any) -> dict[str, Any]:
    """An axis with a label at 0, 1, 2... Plotly would take a category named 921 for a number."""
    span = [-0.5, len(labels) - 0.5]
    ticks = {"tickvals": list(range(len(labels))), "ticktext": texts(shorts(labels))}
    return {**ticks, "range": span[::-1] if down else span, "ticks": "", "ticklabelstandoff": 3, **more}


def figure(traces: Sequence[Trace], x: dict[str, Any], y: dict[str, Any], height: int = 300, **layout: Any) -> Figure:
    """A figure for the screen. An export has no caption, so `note=` explains there the marks that the key doesn't."""
    margin = {"l": 60, "r": 14, "t": 30, "b": 44} | layout.pop("margin", {})
    note = layout.pop("note", "")
    frame = {"template": TEMPLATE, "xaxis": x, "yaxis": y, "height": height, "margin": margin, "meta": {"note": note}}
    return {"data": list(traces), "layout": frame | layout}


def stamped(plain: Figure, caveat: str) -> Figure:
    """With its caveat in the bottom corner, where no screenshot or export can lose it."""
    if not caveat:
        return plain
    layout = plain["layout"]
    margin = layout["margin"] | {"b": layout["margin"]["b"] + STAMP_PIXELS}
    stamp = label(caveat.capitalize(), 1, 0, "right", "bottom", yshift=-margin["b"], xshift=margin["r"] - 4)
    stamp["font"] = {"size": 10, "color": VERMILION}
    changes = {"margin": margin, "height": layout["height"] + STAMP_PIXELS}
    return plain | {"layout": layout | changes | {"annotations": [*layout.get("annotations", ()), stamp]}}


def label(words: str, x: float, y: float, xanchor: str, yanchor: str, **more: Any) -> dict[str, Any]:
    """An annotation, by default in the coordinates of the plotting area."""
    place = {"x": x, "y": y, "xref": "paper", "yref": "paper", "xanchor": xanchor, "yanchor": yanchor}
    return {"text": text(words), **place, **more}


def heading(words: str, number: str = "") -> dict[str, Any]:
    """The title of the facet whose axes have this number: "", "2", "3"..."""
    return label(words, 0, 1, "left", "bottom", xref=f"x{number} domain", yref=f"y{number} domain", font={"size": 12})


def rule(direction: str, at: float, colour: str = GREY, name: str = "") -> dict[str, Any]:
    """A dashed line across the plot, at a value of an axis such as "y" or "y2". An export's key has its `name`."""
    own = direction[0]
    other = "x" if own == "y" else "y"
    across = {f"{other}ref": f"{other}{direction[1:]} domain", f"{other}0": 0, f"{other}1": 1}
    line = {"color": colour, "width": 1, "dash": "dash"}
    along = {f"{own}ref": direction, f"{own}0": at, f"{own}1": at}
    return {"type": "line", **along, **across, "line": line, "name": text(name)}


def on_click(page: str = "", *, rebuild: bool = True, **options: Mapping[str, Any]) -> dict[str, Any]:
    """A trace's `meta`, by which a click sets options. Each is made by `by_point` or `by_column`."""
    return {"page": page, "rebuild": rebuild, "options": options}


def by_point(values: Iterable[object]) -> dict[str, Any]:
    """A value for each point, or for each row of a heatmap."""
    return {"index": 0, "values": [str(value) for value in values]}


def by_column(values: Iterable[object]) -> dict[str, Any]:
    return by_point(values) | {"index": 1}
