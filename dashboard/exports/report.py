"""The bundle's report: one page that opens offline."""

import base64
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Any

import jinja2

from dashboard.components import grid
from dashboard.view import View
from jloe_engine.reports.record import Record
from jloe_engine.reports.results import Plot, Result, Rows, Topic
from jloe_engine.version import VERSION

ROWS_SHOWN = 15
_TEMPLATES = jinja2.Environment(loader=jinja2.PackageLoader("dashboard", "exports"), autoescape=True)


@dataclass
class Item:
    """What the report says of a result, or the `reason` why there is none."""

    question: str
    title: str
    caption: str = ""
    path: str = ""  # of its files in the bundle, without their endings
    rows: int = 0
    columns: list[dict[str, Any]] = field(default_factory=list)  # a table's first rows, worded as on the page
    svg: bytes = b""
    sheet: str = ""
    reason: str = ""

    @classmethod
    def of(cls, view: View, topic: Topic, result: Result, made: Plot | Rows, path: str, rows: int) -> "Item":
        item = cls(topic.question, result.heading(view, made), f"{made.finding} {made.caption}".strip(), path, rows)
        if isinstance(made, Rows):
            # Under no card's name, so that no search or sorting applies.
            item.columns = grid.drawn(view, "", replace(made, table=made.table.iloc[:ROWS_SHOWN]))["columns"]
            item.title += f" [{made.caveat}]" if made.caveat else ""
        return item

    @property
    def image(self) -> str:
        return base64.b64encode(self.svg).decode()


def report_bytes(view: View, items: list[Item], methods: str, record: Record) -> bytes:
    absent: dict[str, list[str]] = {}
    for item in (item for item in items if item.reason):
        absent.setdefault(item.reason, []).append(item.title)
    about = {"view": view, "record": record, "version": VERSION, "today": date.today(), "methods": methods}
    present = [item for item in items if not item.reason]
    return _TEMPLATES.get_template("report.html").render(items=present, absent=absent, **about).encode()
