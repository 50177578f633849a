"""Valid files with a fault or two. Each gives a sound result or our own error, and most give a result."""

import datetime
import gzip
import io
import json
import random
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import xlsxwriter

from jloe_engine import JloeError, read_screens
from jloe_engine.counts.sample_sheet import read_sample_sheet
from jloe_engine.files.counts import read_guides
from jloe_engine.files.expression import add_expression
from jloe_engine.files.guide_library import read_library
from jloe_engine.files.lists import read_gene_list, read_gene_sets
from jloe_engine.files.samples import add_samples
from jloe_engine.files.symbols import read_symbol_table
from jloe_engine.reports.record import read_record
from tests.examples import screens_of

TRIALS = 120
SCREENS = screens_of(np.arange(18).reshape(6, 3))
SCORES = {(f"G{g}", f"S{s}"): 7.25 * g - 20 + s for g in range(6) for s in range(3)}
SAMPLES = dict.fromkeys(["T0", *(f"R{number}" for number in range(6))], (400, 300))
GUIDES = read_guides(pd.DataFrame({"sgRNA": ["a", "b"], "gene": "G0", **SAMPLES}))
NUMBERS = "1|0|-2.5|−3|12,5|1e400|1e308|nan|NA||1,234.5|44986| |²|True"
TEXTS = 'G0|S1|"|"a,b"|2-Sep|LacZ|ACH-000001|A (1)|#|é|\0|a\nb|' + "x" * 300
HEADERS = "gene|BF|screen|tissue|condition|group|sgRNA|FDR|logFC|neg.lfc|a.beta|start|Genes|model_name|Expr"
CELLS = f"{NUMBERS}|{TEXTS}|{HEADERS}".split("|")


def read_scores(path):
    screens = read_screens(path)
    assert screens.values.shape == (len(screens.genes), len(screens.names))
    assert screens.values.size
    assert screens.genes.is_unique
    assert screens.names.is_unique
    assert not np.isinf(screens.values).any()
    return screens


def table(header, row):
    return [header.split(), *(list(map(str, row(number))) for number in range(6))]


MATRIX = table("gene S0 S1 S2", lambda g: [f"G{g}", *(SCORES[f"G{g}", f"S{s}"] for s in range(3))])
READERS = {
    "matrix": (read_scores, MATRIX),
    "transposed": (
        read_scores,
        [["screen", *row[1:]] if row[0] == "gene" else row for row in map(list, zip(*MATRIX, strict=True))],
    ),
    "bagel": (read_scores, table("GENE BF STD NumObs", lambda g: [f"G{g}", 9.5 * g - 20, 1.5, 12])),
    "long": (read_scores, [["gene", "screen", "BF"], *([*cell, str(score)] for cell, score in SCORES.items())]),
    "mageck": (read_scores, table("Gene sgRNA a|beta a|fdr", lambda g: [f"G{g}", 4, g / 4 - 1, 0.5])),
    "samples": (
        lambda path: add_samples(SCREENS, path).samples,
        table("screen tissue arm", lambda s: [f"S{s}", "skin", s % 2]),
    ),
    "expression": (lambda path: add_expression(SCREENS, path), table("gene S0 S1", lambda g: [f"G{g}", g + 0.5, 0])),
    "guides": (read_guides, table("sgRNA gene T0 A", lambda g: [f"g{g}", f"G{g // 2}", 400 + g, 90 * g])),
    "library": (read_library, table("sgRNA gene chr start", lambda g: [f"g{g}", f"G{g // 2}", 3, 1000 + 50 * g])),
    "sample sheet": (
        lambda path: read_sample_sheet(path, GUIDES),
        table("sample screen control condition", lambda s: [f"R{s}", f"S{s // 2}", "T0", "DMSO"]),
    ),
    "list": (read_gene_list, table("GENE HGNC_ID", lambda g: [f"G{g}", f"HGNC:{g}"])),
    "sets": (read_gene_sets, table("Name Genes", lambda g: [f"set{g}", f"G{g}|G{g + 1}"])),
    "symbols": (
        read_symbol_table,
        table("hgnc_id symbol prev_symbol status locus_type", lambda g: [g, f"G{g}", f"O{g}", "Approved", "x"]),
    ),
}


def edited(rows, chance):
    rows = [list(row) for row in rows]
    row, column = chance.randrange(len(rows)), chance.randrange(len(rows[0]))
    match chance.randrange(10):
        case 0:
            rows[row][column : column + 1] = [chance.choice(CELLS)]
        case 1:
            like = HEADERS if row == 0 else NUMBERS if column else TEXTS
            rows[row][column : column + 1] = [chance.choice(like.split("|"))]
        case 2:
            rows.insert(row + 1, chance.choice([rows[row], [], [""] * len(rows[0]), [chance.choice(CELLS)]]))
        case 3:
            del rows[row]
        case 4:
            extra = chance.choice(CELLS)
            rows = [[*cells[:column], chance.choice(["", extra]), *cells[column:]] for cells in rows]
        case 5:
            rows[row] = chance.choice([rows[row][:-1], [*rows[row], ""], [*rows[row], "1"]])
        case 6:
            rows[row][column : column + 1] = [
                chance.choice([" {} ", '"{}"', "'{}"]).format("".join(rows[row][column : column + 1]))
            ]
        case 7:
            rows.insert(0, [chance.choice(["Our screens", "# made in May", ""])])
        case 8:
            rows[1:] = chance.sample(rows[1:], len(rows) - 1)
        case 9:
            rows[row][-1:] = [chance.choice(["NA", "#N/A", "nan", "-"])]
    return rows


def saved(rows, chance):
    separator, end = chance.choice("\t\t,; "), chance.choice(["\n", "\r\n", "\r"])
    content = end.join(separator.join(row) for row in rows).encode(chance.choice(["utf-8", "utf-8-sig", "utf-16"]))
    packed = io.BytesIO()
    match chance.randrange(10):
        case 0:
            return gzip.compress(content, mtime=0)
        case 1:
            with zipfile.ZipFile(packed, "w") as archive:
                archive.writestr(zipfile.ZipInfo("a.txt"), content)
        case 2:
            with xlsxwriter.Workbook(packed, {"in_memory": True, "strings_to_urls": False}) as book:
                book.set_properties({"created": datetime.datetime(2020, 1, 1)})
                sheet = book.add_worksheet()
                for number, cells in enumerate(rows):
                    sheet.write_row(number, 0, cells)
    return packed.getvalue() or content


def damaged(content, chance):
    start = chance.randrange(len(content))
    return content[:start] + chance.randbytes(chance.randrange(3)) + content[start + chance.randrange(20) :]


@pytest.mark.parametrize("name", READERS)
def test_a_faulty_file_gives_a_result_or_our_own_error(write, name):
    (reader, valid), results = READERS[name], 0
    for seed in range(TRIALS):
        chance = random.Random(f"{name}{seed}")
        rows = edited(valid, chance)
        content = saved(edited(rows, chance) if seed % 4 == 0 and rows[0] else rows, chance)
        try:
            reader(write(damaged(content, chance) if seed % 8 == 1 else content))
        except JloeError:
            continue
        results += 1
    assert results > TRIALS / 2


def test_no_fault_moves_a_score_to_another_gene_or_screen(write):
    compared = 0
    for seed in range(3 * TRIALS):
        chance = random.Random(seed)
        rows = edited(MATRIX, chance)
        # A cell that took a neighbour's name has changed what is true.
        if sum(cell in ("G0", "S1") for row in rows for cell in row) != 2 or not all(rows[-1]):
            continue
        try:
            scores = read_scores(write(saved(rows, chance))).scores.stack()
        except JloeError:
            continue
        moved = {
            cell: score
            for cell, score in scores.items()
            if score != SCORES.get(cell, score) and score in SCORES.values()
        }
        assert moved == {}, rows
        compared += 1
    assert compared > TRIALS


def altered(content, chance):
    """With one value, at any depth, removed or of another sort."""
    key = chance.choice(list(content))
    if isinstance(content[key], dict) and content[key] and chance.random() < 0.8:
        return content | {key: altered(content[key], chance)}
    if chance.random() < 0.3:
        return {name: value for name, value in content.items() if name != key}
    return content | {key: chance.choice([None, "", "x", "2", 2, 0.5, 1e300, -1, True, [], {}, [1], {"a": None}])}


def test_a_faulty_settings_file_gives_a_result_or_our_own_error(write):
    released = Path(__file__).parents[1] / "reports/format_1/summary.json"
    versions, results = [json.loads(released.read_bytes()), json.loads(read_record(released).to_json())], 0
    for seed in range(2 * TRIALS):
        try:
            read_record(write(json.dumps(altered(versions[seed % 2], random.Random(seed))).encode())).to_json()
        except JloeError:
            continue
        results += 1
    assert results > TRIALS
