"""One zip with every figure and table in view, a workbook, a report, the settings and the methods."""

import base64
import math
import textwrap
import zipfile
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path

import jinja2
import pandas as pd

from dashboard.cards import Plot, Rows
from dashboard.components.columns import column_named
from dashboard.exports.files import csv_bytes, downloadable, gene_list_bytes, record_of
from dashboard.exports.printing import print_figures
from dashboard.view import View
from jloe_engine.errors import JloeError
from jloe_engine.files.writing import flat, workbook_bytes
from jloe_engine.progress import Progress, stage
from jloe_engine.reports import topics
from jloe_engine.reports.methods import methods_text
from jloe_engine.reports.results import Result, Topic
from jloe_engine.store.home import writing
from jloe_engine.version import VERSION

REPORT_ROWS = 15
_TEMPLATES = jinja2.Environment(loader=jinja2.PackageLoader("dashboard", "exports"), autoescape=True)


@dataclass
class Entry:
    """A card's result, or why there is none."""

    page: Topic
    card: Result
    made: Plot | Rows | None = None
    reason: str = ""
    drawn: dict[str, bytes] = field(default_factory=dict)

    @property
    def image(self) -> str:
        return base64.b64encode(self.drawn["svg"]).decode()

    @property
    def caption(self) -> str:
        return f"{self.made.finding} {self.made.caption}" if self.made else ""

    @property
    def first_rows(self) -> list[list[str]]:
        """The table's titles, and then its first rows."""
        if not isinstance(self.made, Rows):
            return []
        table = flat(self.made.table.iloc[:REPORT_ROWS])
        titles = [self.made.titles.get(str(name), column_named(str(name)).title) for name in table.columns]
        return [titles, *([_cell(cell) for cell in row] for row in table.itertuples(index=False))]


def _cell(cell: object) -> str:
    if isinstance(cell, bool):
        return "yes" if cell else ""
    if not isinstance(cell, float):
        return str(cell)
    return "" if math.isnan(cell) else format(cell, ",.0f" if abs(cell) >= 1000 else ".3g")


def _lines(text: str) -> list[str]:
    """Short enough to read in a spreadsheet's column."""
    return [line for paragraph in text.splitlines() for line in textwrap.wrap(paragraph) or [""]]


def _entries(view: View, progress: Progress) -> list[Entry]:
    view.progress, entries = progress, []
    for entry in topics.entries(view):
        if isinstance(entry.made, Plot | Rows):
            entries.append(Entry(entry.topic, entry.result, entry.made))
        elif isinstance(entry.made, JloeError):
            entries.append(Entry(entry.topic, entry.result, reason=str(entry.made)))
    return entries


def write_bundle(view: View, path: Path, progress: Progress) -> None:
    entries = _entries(view, stage(progress, 0, 10))
    methods, record = methods_text(view), record_of(view)
    plots = [(entry, entry.made) for entry in entries if isinstance(entry.made, Plot)]
    figures = [downloadable(view, entry.card, plot) for entry, plot in plots]
    printed = print_figures(figures, ["svg", "pdf"], lambda share, doing: progress(0.1 + 0.8 * share, doing))
    for (entry, _), (svg, pdf) in zip(plots, printed, strict=True):
        entry.drawn = {"svg": svg, "pdf": pdf}

    progress(0.9, "Writing the workbook and the report")
    files: dict[str, bytes] = {"methods.txt": methods.encode(), "settings.json": record.to_json()}
    sheets: dict[str, pd.DataFrame] = {"about": pd.DataFrame({"methods": _lines(methods)})}
    for entry in entries:
        name = entry.card.name
        if made := entry.made:
            folder = "figures" if isinstance(made, Plot) else "tables"
            files |= {f"{folder}/{name}.{kind}": content for kind, content in entry.drawn.items()}
            files[f"{folder}/{name}.csv"] = csv_bytes(made)
            sheets[name] = flat(made.data(), made.caveat)
            if entry.card.kind in ("genes", "list"):
                files[f"gene-lists/{name}.txt"] = gene_list_bytes(made)
    files["tables.xlsx"] = workbook_bytes(sheets)
    about = {"view": view, "record": record, "version": VERSION, "today": date.today(), "methods": methods}
    files["report.html"] = _TEMPLATES.get_template("report.html").render(entries=entries, **about).encode()
    with writing("The bundle was not made"):
        path.parent.mkdir(parents=True, exist_ok=True)
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in files.items():
                archive.writestr(name, content)
