"""A card's result as the content of a file, alone or in the bundle."""

import pandas as pd

from dashboard.address import FORM
from dashboard.view import View
from jloe_engine.files.writing import gene_list_text, table_text
from jloe_engine.plots.export import for_download
from jloe_engine.plots.theme import Figure
from jloe_engine.reports.record import Record
from jloe_engine.reports.results import Plot, Result


def downloadable(view: View, result: Result, plot: Plot) -> Figure:
    title = result.heading(view, plot)
    return for_download(plot.figure, title, plot.caveat, view.option("width"), view.option("height"))


def record_of(view: View) -> Record:
    """Of a view whose results have been made."""
    return Record.of(view, passing=FORM)


def csv_bytes(table: pd.DataFrame, caveat: str) -> bytes:
    text = table_text(table, caveat)
    # Excel needs the byte-order mark to read anything but ASCII.
    return text.encode("utf-8" if text.isascii() else "utf-8-sig")


def gene_list_bytes(table: pd.DataFrame, caveat: str) -> bytes:
    return gene_list_text(table.index.unique(), caveat).encode()
