"""A card's result as the content of a file, alone or in the bundle."""

from dashboard.cards import Card, Plot, Rows
from dashboard.view import View
from jloe_engine.files.writing import gene_list_text, table_text
from jloe_engine.plots.export import for_download
from jloe_engine.plots.theme import Figure


def downloadable(view: View, card: Card, plot: Plot) -> Figure:
    title = f"{card.title} ({card.place(view)})"
    return for_download(plot.figure, title, plot.caveat, view.option("width"), view.option("height"))


def csv_bytes(made: Plot | Rows) -> bytes:
    text = table_text(made.data(), made.caveat)
    # Excel needs the byte-order mark to read anything but ASCII.
    return text.encode("utf-8" if text.isascii() else "utf-8-sig")


def gene_list_bytes(made: Plot | Rows) -> bytes:
    return gene_list_text(made.data().index.unique(), made.caveat).encode()
