"""The layouts of score files: BAGEL's and MAGeCK's outputs, and matrices."""

import numpy as np
import pandas as pd

from jloe_engine.errors import InputError
from jloe_engine.files import contents, headers
from jloe_engine.files.columns import keep_screens, kind_in_corner, orientation_of
from jloe_engine.files.headers import word
from jloe_engine.files.long import long_columns, read_long
from jloe_engine.files.matrix import Matrix
from jloe_engine.files.numbers import is_fraction, is_missing, is_number
from jloe_engine.files.options import GENES_IN_ROWS, ReadOptions
from jloe_engine.files.sources import Source, stem
from jloe_engine.files.table import Table
from jloe_engine.kinds import BF, FOLD_CHANGE
from jloe_engine.progress import Progress, quietly
from jloe_engine.words import listing


def open_scores(source: Source, options: ReadOptions, wanted: contents.Content = contents.SCORES) -> Table:
    """Scores, expression and counts by gene share their layouts, and only all their values tell them apart."""
    alike = (contents.SCORES, contents.EXPRESSION, contents.GENE_COUNTS)
    return contents.open_as(source, [headers.GENE, headers.SCREEN], wanted, *alike, sheet=options.sheet)


def is_bagel(table: Table) -> bool:
    return table.column(["bf"]) is not None and table.column(headers.SCREEN) is None


def read_matrix(table: Table, options: ReadOptions, progress: Progress = quietly) -> Matrix:
    if is_bagel(table):
        return _bagel(table, progress)
    if any(map(contents.MAGECK_SCORE.fullmatch, table.header[: contents.COLUMNS_SEEN])):
        return _mageck(table, progress)
    if columns := long_columns(table):
        return read_long(table, *columns, options, progress)
    return _matrix(table, options, progress)


def _label_column(table: Table) -> int:
    """The column that names the rows: by its header, else the first that is not a row number."""
    for names in (headers.GENE, ["modelid"], headers.SCREEN):
        if (column := table.column(names)) is not None:
            return column
    used = [column for column in range(min(len(table.header), 50)) if any(row[column] for row in table.sample)]
    if not used:
        raise InputError(f"{table.name} has no column of gene names.")
    numbers = table.filled(used[0])
    if numbers and all(map(is_fraction, numbers)):
        if (named := next(filter(table.is_text, used), None)) is None:
            raise InputError(f"{table.name} has no column of gene or screen names, only numbers.")
        return named
    counting = numbers in ([str(number + start) for number in range(len(numbers))] for start in (0, 1))
    return used[1] if counting and len(used) > 1 and table.is_text(used[1]) else used[0]


def _bagel(table: Table, progress: Progress) -> Matrix:
    score, gene = table.column(["bf"]) or 0, _label_column(table)
    if gene == score:
        raise InputError(f"{table.name} has a BF column but no column of gene names.")
    body = table.read([gene], [score], progress=progress)
    matrix = Matrix(table.name, body.labels[0], [stem(table.name)], body.values, body.lines, kind=BF)
    if table.column(headers.GUIDE) is not None:
        guides = pd.DataFrame({"bf": matrix.values[:, 0], "line": matrix.places}).groupby(np.array(matrix.genes))
        sums = guides["bf"].sum(min_count=1)
        matrix.genes, matrix.places = sums.index.tolist(), guides["line"].first().tolist()
        matrix.values = np.array(sums, dtype=np.float64)[:, None]
        matrix.notes.append("Summed the Bayes factors of guides by gene.")
    return matrix


def _mageck(table: Table, progress: Progress) -> Matrix:
    """MLE's summary has a beta for each screen. RRA's has one screen, and one fold change under both directions."""
    matches = enumerate(map(contents.MAGECK_SCORE.fullmatch, table.header))
    screens = {column: match["screen"] for column, match in matches if match and match["screen"]}
    note = "Read MAGeCK's beta scores, which are fold changes on its own scale"
    if not screens:
        if (change := table.column(["neglfc"])) is None:
            raise InputError(
                f"{table.name} is a MAGeCK gene summary with ranks and FDRs, but no fold changes. Run a newer MAGeCK, "
                "or start from its read counts (count.txt)."
            )
        screens, note = {change: stem(table.name)}, "Read MAGeCK's log2 fold changes"
    table.require_distinct(list(screens.values()), "screens")
    body = table.read([_label_column(table)], list(screens), progress=progress)
    notes = [f"{note}. They show essential genes only if MAGeCK's control was the starting sample or the plasmid."]
    return Matrix(
        table.name, body.labels[0], list(screens.values()), body.values, body.lines, kind=FOLD_CHANGE, notes=notes
    )


def _matrix(table: Table, options: ReadOptions, progress: Progress) -> Matrix:
    label = _label_column(table)
    header = table.header
    # Project Score release 2 names its screens in rows above the header.
    above = {word(row[0]): row + [""] * len(header) for row in table.titles}
    if stacked := "modelname" in above and "modelid" in above:
        header = _stacked_names(above, table)
    elif word(header[label]) not in (*headers.GENE, *headers.SCREEN, "", "id", "name") and all(
        is_missing(cell) or is_fraction(cell) for cell in header[label + 1 :]
    ):
        raise InputError(f"{table.name} has no header: its first row should name the screens, or say GENE and BF.")
    numbers, ignored = _number_columns(table, header, label)
    default = table.column(["isdefaultentryformodel"])
    body = table.read([label] if default is None else [label, default], numbers, progress=progress)
    rows, columns = body.labels[0], [header[column] for column in numbers]
    kind = kind_in_corner(header[label])
    orientation = options.orientation or (GENES_IN_ROWS if kind else orientation_of(rows, columns, header[label]))
    if orientation == GENES_IN_ROWS:
        matrix = Matrix(table.name, rows, columns, body.values, body.lines, kind=kind)
    else:
        places = [column + 1 for column in numbers]
        matrix = Matrix(table.name, columns, rows, body.values.T.copy(), places, orientation)
        if default is not None:
            kept = [index for index, flag in enumerate(body.labels[1]) if flag.lower() in ("yes", "true")]
            if not kept:
                raise InputError(f"{table.name} marks no row as its model's default entry.")
            matrix.screens, matrix.values = [rows[index] for index in kept], matrix.values.take(kept, axis=1)
        if "" in matrix.screens:
            raise InputError(f"{table.name}, line {body.lines[rows.index('')]} has scores but no screen name.")
    table.require_distinct(matrix.screens, "screens")
    if stacked:
        matrix.aliases = {header[c]: [above["modelid"][c], above["modelname"][c]] for c in numbers}
        if failed := [header[c] for c in numbers if word(above.get("qcpass", header)[c]) == "false"]:
            matrix.notes.append(f"The file marks these screens as failing its quality control: {listing(failed)}.")
    elif table.titles:
        matrix.notes.append(f"Took line {table.header_line} of {table.name} as the header, and skipped those above.")
    keep_screens(matrix)
    if ignored:
        matrix.notes.append(f"Ignored columns that hold no scores: {listing(ignored)}.")
    return matrix


def _stacked_names(above: dict[str, list[str]], table: Table) -> list[str]:
    names = [own or name for own, name in zip(table.header, above["modelname"], strict=False)]
    sources = above.get("source", [""] * len(names))
    return [
        f"{name} ({source})" if name and source and names.count(name) > 1 else name
        for name, source in zip(names, sources, strict=False)
    ]


def _number_columns(table: Table, header: list[str], label: int) -> tuple[list[int], list[str]]:
    numbers, ignored = [], []
    first_row, enough = table.sample[0], min(3, max(len(table.sample), 2))
    for column, name in enumerate(header):
        if column == label:
            continue
        if not name:
            if column > label and table.filled(column):
                raise InputError(f"{table.name}, column {column + 1} has values but no name.")
        elif (column < 50 and word(name) in headers.ANNOTATION) or (
            not is_number(first_row[column]) and table.is_text(column) and len(table.filled(column)) >= enough
        ):
            ignored.append(name)
        else:
            numbers.append(column)
    if not numbers:
        raise InputError(
            f"{table.name} has no column of numbers. If it says which screen is which tissue, add it as the "
            "sample table."
        )
    return numbers, ignored
