"""One zip with every result that is set up, a workbook, a report, the settings and the methods."""

import textwrap
import zipfile
from concurrent.futures import Future
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

import pandas as pd

from dashboard.exports.files import csv_bytes, downloadable, gene_list_bytes, record_of
from dashboard.exports.report import Item, report_bytes
from dashboard.view import View
from jloe_engine.errors import JloeError
from jloe_engine.files.writing import distinct_names, flat, workbook_bytes
from jloe_engine.plots.export import TooLowError, for_download
from jloe_engine.plots.printing import order_files
from jloe_engine.progress import Progress, stage
from jloe_engine.reports.methods import methods_text
from jloe_engine.reports.results import Plot, Result, Rows, Topic
from jloe_engine.reports.topics import set_up
from jloe_engine.store.home import writing

LARGEST_SHEET = 100_000  # cells; a larger table is only a CSV


@dataclass
class _Bundle:
    view: View
    archive: zipfile.ZipFile
    ending: ExitStack
    items: list[Item] = field(default_factory=list)
    drawing: list[tuple[Item, Future[list[bytes]]]] = field(default_factory=list)
    sheets: dict[str, pd.DataFrame] = field(default_factory=dict)
    sheet_of: dict[bytes, str] = field(default_factory=dict)  # by CSV, so that the same numbers share a sheet

    def add(self, topic: Topic, result: Result) -> None:
        try:
            made = result.make(self.view)
            if not isinstance(made, Plot | Rows):
                return
            table = made.data()
        except JloeError as error:
            self.items.append(Item(topic.question, result.title, reason=str(error)))
            return
        label, content = result.label(made).replace(",", ""), csv_bytes(table, made.caveat)
        if result.kind == "list" and content in self.sheet_of:
            return  # the page's menu is on the same genes
        name = distinct_names([label], taken=(PurePosixPath(item.path).name for item in self.items))[label]
        folder = "figures" if isinstance(made, Plot) else "tables"
        item = Item.of(self.view, topic, result, made, f"{folder}/{name}", len(table))
        self.items.append(item)
        if isinstance(made, Plot):
            self._draw(item, result, made)
        if table.empty and isinstance(made, Rows):
            return
        self.archive.writestr(f"{item.path}.csv", content)
        if result.kind in ("genes", "list"):
            self.archive.writestr(f"gene-lists/{name}.txt", gene_list_bytes(table, made.caveat))
        if table.size <= LARGEST_SHEET:
            item.sheet = self.sheet_of.setdefault(content, name)
            self.sheets.setdefault(item.sheet, flat(table, made.caveat))

    def _draw(self, item: Item, result: Result, plot: Plot) -> None:
        """Chrome draws it while the next results are computed."""
        try:
            figure = downloadable(self.view, result, plot)
        except TooLowError:
            figure = for_download(plot.figure, result.heading(self.view, plot), plot.caveat, self.view.option("width"))
            item.caption += " This figure is taller than was asked, since its parts would not fit."
        order = order_files(figure, ["svg", "pdf"])
        self.drawing.append((item, order))
        self.ending.callback(order.cancel)  # should the bundle fail

    def add_workbook(self, methods: str) -> None:
        numbers = {name: str(number) for number, name in enumerate(self.sheets, 3)}
        contents = pd.DataFrame(
            [
                (item.title, numbers.get(item.sheet, "too large"), f"{item.path}.csv")
                for item in self.items
                if item.rows
            ],
            columns=["result", "sheet", "file"],
        )
        lines = [line for paragraph in methods.splitlines() for line in textwrap.wrap(paragraph) or [""]]
        sheets = {"about": pd.DataFrame({"methods": lines}), "contents": contents, **self.sheets}
        self.archive.writestr("tables.xlsx", workbook_bytes(sheets), zipfile.ZIP_STORED)

    def add_drawings(self, progress: Progress) -> None:
        for index, (item, order) in enumerate(self.drawing):
            progress(index / len(self.drawing), f"Drawing figure {index + 1} of {len(self.drawing)}")
            item.svg, pdf = order.result()
            self.archive.writestr(f"{item.path}.svg", item.svg)
            self.archive.writestr(f"{item.path}.pdf", pdf, zipfile.ZIP_STORED)


def write_bundle(view: View, path: Path, progress: Progress) -> None:
    """Tables of every gene in every screen are left to `jloe run`, which the settings file repeats."""
    results = [(topic, result) for topic in set_up(view) for result in topic.results if result.kind != "matrices"]
    with (
        writing("The bundle was not made"),
        zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        ExitStack() as ending,
    ):
        bundle = _Bundle(view, archive, ending)
        for index, (topic, result) in enumerate(results):
            view.progress = stage(stage(progress, 0, 2), index, len(results))
            view.progress(0, result.title)
            bundle.add(topic, result)
        methods, record = methods_text(view), record_of(view)
        progress(0.5, "Writing the workbook")
        bundle.add_workbook(methods)
        bundle.add_drawings(stage(progress, 1, 2))
        archive.writestr("methods.txt", methods)
        archive.writestr("settings.json", record.to_json())
        archive.writestr("report.html", report_bytes(view, bundle.items, methods, record))
