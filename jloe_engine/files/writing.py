"""Writing results. Text stays text, in a spreadsheet and in a file name."""

import csv
import io
import re
import zipfile
from collections.abc import Iterable, Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from jloe_engine.files.matrix_text import exact_rows, fixed_rows
from jloe_engine.kinds import BF
from jloe_engine.progress import Progress, quietly
from jloe_engine.screens import Screens

_ROWS_AT_ONCE = 20_000
_RESERVED_ON_WINDOWS = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)


def inert(cell: Any) -> Any:
    """A cell that no spreadsheet takes for a formula.

    >>> inert("=1+1"), inert("MYC"), inert(-2.5)
    ("'=1+1", 'MYC', -2.5)
    """
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(("=", "+", "-", "@", "\t", "\r")) else cell


def safe_name(name: str) -> str:
    """A file name that stays in its folder on every system.

    >>> safe_name("../x"), safe_name("Ovary/Fallopian Tube")
    ('x', 'Ovary_Fallopian Tube')
    """
    cleaned = re.sub(r"[^\w .()+-]", "_", name).encode()[:120].decode(errors="ignore").strip("._ +-")
    return f"_{cleaned}" if not cleaned or _RESERVED_ON_WINDOWS.fullmatch(cleaned) else cleaned


def distinct_names(names: Iterable[str], taken: Iterable[str] = ()) -> dict[str, str]:
    """A safe name for each, no two alike even where letter case is ignored."""
    used = {name.casefold() for name in taken}
    safe = {}
    for name in names:
        candidate, number = safe_name(name), 1
        while candidate.casefold() in used:
            number += 1
            candidate = f"{safe_name(name)} ({number})"
        used.add(candidate.casefold())
        safe[name] = candidate
    return safe


def flat(table: pd.DataFrame, caveat: str = "") -> pd.DataFrame:
    """The table with its index as columns, and with a column for the caveat if there is one."""
    rows = table.reset_index(allow_duplicates=True)
    if caveat:
        rows.insert(len(rows.columns), "source", caveat, allow_duplicates=True)
    return rows


def table_text(table: pd.DataFrame, caveat: str = "", separator: str = ",") -> str:
    rows, text = flat(table, caveat), io.StringIO()
    writer = csv.writer(text, delimiter=separator, lineterminator="\n")
    writer.writerow(map(inert, rows.columns))
    # A string for every cell of a long table would take ten times the table's memory.
    for start in range(0, len(rows), _ROWS_AT_ONCE):
        columns = [_cells(column) for _, column in rows.iloc[start : start + _ROWS_AT_ONCE].items()]
        writer.writerows(zip(*columns, strict=True))
    return text.getvalue()


def _cells(column: "pd.Series[Any]") -> list[Any]:
    """Each distinct value is worded once. A missing one takes the last place."""
    codes, distinct = pd.factorize(column.to_numpy())
    texts = map("{:.8g}".format if column.dtype.kind == "f" else inert, distinct.tolist())
    cells: list[Any] = np.array([*texts, ""], dtype=object)[codes].tolist()
    return cells


def gene_list_text(genes: Iterable[str], caveat: str = "") -> str:
    heading = f"# {caveat}\n" if caveat else ""
    return heading + "".join(f"{inert(gene)}\n" for gene in genes)


@lru_cache(maxsize=1)  # every matrix of a run has the same genes
def _inert_labels(labels: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(map(inert, labels))


def write_matrix(matrix: pd.DataFrame, path: Path, caveat: str = "", decimals: int | None = 6) -> None:
    """Genes by screens as TSV, with three or six decimals. Without `decimals`, exactly."""
    corner = f"{matrix.index.name} ({caveat})" if caveat else matrix.index.name
    header = io.StringIO()
    csv.writer(header, delimiter="\t", lineterminator="\n").writerow([corner, *map(inert, matrix.columns)])
    genes, values = _inert_labels(tuple(matrix.index.tolist())), matrix.to_numpy(dtype=np.float64)
    with path.open("wb") as file:
        file.write(header.getvalue().encode())
        file.writelines(exact_rows(genes, values) if decimals is None else fixed_rows(genes, values, decimals))


def write_scores(screens: Screens, path: Path) -> None:
    """Exactly. The corner cell names any kind but Bayes factors, since the values can't always show it."""
    remarks = filter(None, ["" if screens.kind is BF else screens.kind.title, screens.caveat])
    write_matrix(screens.frame(screens.values), path, ", ".join(remarks), decimals=None)


def write_screen_files(screens: Screens, path: Path, progress: Progress = quietly) -> None:
    """A zip with a file for each screen: Bayes factors as BAGEL writes them, and others as a matrix of one column."""
    corner, ending = ("GENE", "bf") if screens.kind is BF else (f"gene ({screens.kind.title})", "tsv")
    genes = pd.Index([inert(gene) for gene in screens.genes], name=corner)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for place, (screen, name) in enumerate(distinct_names(screens.names).items()):
            progress(place / len(screens.names), f"Writing {name}")
            column = "BF" if screens.kind is BF else inert(screen)
            scores = pd.Series(screens.values[:, place], genes, name=column).dropna()
            archive.writestr(f"{name}.{ending}", scores.to_csv(sep="\t", lineterminator="\n"))
        if about := "\n".join(filter(None, [screens.caveat, screens.origin.credit])):
            archive.writestr("README.txt", f"{screens.name}: {about}\n")


def workbook_bytes(tables: Mapping[str, pd.DataFrame]) -> bytes:
    """A sheet for each table, written as it is. Text cells are typed and formatted as text."""
    import xlsxwriter  # only exports need it

    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True}) as book:
        text, heading = (book.add_format({"num_format": "@"}), book.add_format({"bold": True, "num_format": "@"}))
        titles = distinct_names(f"{number} {title}"[:27] for number, title in enumerate(tables, 1))
        for title, table in zip(titles.values(), tables.values(), strict=True):
            sheet = book.add_worksheet(title)
            sheet.freeze_panes(1, 0)
            for place, (name, column) in enumerate(table.items()):
                cells = column.tolist()
                widest = max((len(cell) for cell in cells[:200] if isinstance(cell, str)), default=0)
                sheet.set_column(place, place, min(max(widest, len(str(name)), 8) + 2, 70))
                sheet.write_string(0, place, str(name), heading)
                for row, cell in enumerate(cells, 1):
                    if isinstance(cell, str):
                        sheet.write_string(row, place, cell, text)
                    elif cell is not None and cell == cell:
                        sheet.write(row, place, cell)
    return content.getvalue()
