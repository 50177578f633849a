"""Every input gives a result or our own error."""

import datetime
import gzip
import io
from contextlib import suppress

import numpy as np
import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

from jloe_engine import JloeError, read_screens
from jloe_engine.files.counts import read_guides, read_library
from jloe_engine.files.expression import add_expression
from jloe_engine.files.lists import read_gene_list, read_gene_sets
from jloe_engine.files.samples import add_samples
from jloe_engine.files.symbols import read_symbol_table
from jloe_engine.reports.record import read_record
from tests.examples import screens_of

SCREENS = screens_of([[1, 2], [3, 4]])


def _workbook():
    """The same bytes on every run."""
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True}) as book:
        book.set_properties({"created": datetime.datetime(2020, 1, 1)})
        sheet = book.add_worksheet()
        for row, cells in enumerate([["gene", "S0"], ["G0", 1.5], ["G1", -3]]):
            sheet.write_row(row, 0, cells)
    return content.getvalue()


WORKBOOK = _workbook()


def read_scores(path):
    screens = read_screens(path)
    assert screens.values.shape == (len(screens.genes), len(screens.names)) != (0, 0)
    assert screens.genes.is_unique
    assert screens.names.is_unique
    assert not np.isinf(screens.values).any()


READERS = {
    "scores": read_scores,
    "samples": lambda path: add_samples(SCREENS, path),
    "expression": lambda path: add_expression(SCREENS, path),
    "guides": read_guides,
    "library": read_library,
    "list": read_gene_list,
    "sets": read_gene_sets,
    "symbols": read_symbol_table,
    "settings": read_record,
}
HEADERS = (
    "gene|GENE|BF|screen|tissue|sgRNA|RNA|chromosome|start|Name|Genes|ModelID|IsDefaultEntryForModel|"
    "model_name|model_id|Expr|S0|S1|"
)
CELLS = 'G0|G1|S0|S1|1|0|-2.5|12,5|1e400|1e308|nan|NA||"|"a,b"|2-Sep|LacZ|Yes|ACH-000001|A (1)|#|²|1,234.5| '
CELL = st.sampled_from(CELLS.split("|")) | st.sampled_from(["3", "-11.5", "20"]) | st.text(max_size=3)


@st.composite
def tables(draw):
    width = draw(st.integers(1, 5))
    header = draw(st.lists(st.sampled_from(HEADERS.split("|")), min_size=width, max_size=width))
    rows = draw(st.lists(st.lists(CELL, min_size=max(width - draw(st.integers(0, 1)), 0), max_size=width), max_size=6))
    separator, end = draw(st.sampled_from("\t,; |")), draw(st.sampled_from(["\n", "\r\n", "\r"]))
    return end.join(separator.join(row) for row in [header, *rows]).encode(
        draw(st.sampled_from(["utf-8", "utf-8", "utf-16"]))
    )


@st.composite
def damaged(draw):
    content = bytearray(draw(st.sampled_from([WORKBOOK, gzip.compress(b"gene,A\nG0,1\n", mtime=0)]) | tables()))
    start = draw(st.integers(0, len(content)))
    content[start : start + draw(st.integers(0, 20))] = draw(st.binary(max_size=6))
    return bytes(content)


@pytest.mark.parametrize("reader", READERS.values(), ids=READERS)
@settings(max_examples=500)
@given(content=tables() | tables() | damaged() | st.binary(max_size=60))
def test_readers_never_crash(write, reader, content):
    with suppress(JloeError):
        reader(write(content))
