"""The layouts of score files: BAGEL's outputs, long tables and matrices."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from jloe_engine.errors import ChoiceError, InputError, listing
from jloe_engine.files import headers, limits
from jloe_engine.files.numbers import is_fraction, is_missing, is_number
from jloe_engine.files.options import GENES_IN_COLUMNS, GENES_IN_ROWS, ReadOptions
from jloe_engine.files.sheet import Sheet, conflict_rule
from jloe_engine.files.sources import Source, stem
from jloe_engine.files.symbols import ENTREZ_SUFFIX
from jloe_engine.files.table import Table, open_table, word
from jloe_engine.lines import MODEL_ID, split_ccle
from jloe_engine.progress import Progress, quietly

COUNTS_REMEDY = "Turn them into Bayes factors under Data, Read counts, or with `jloe bf`."
_MAGECK = re.compile(r"\|(beta|score|z|fdr)$|^(neg|pos)[.|]", re.IGNORECASE)
_FOLD_CHANGE = ("logfc", "log2fc", "lfc", "foldchange", "log2foldchange")
_EXPRESSION = ("expr", "expression")


def open_scores(source: Source, options: ReadOptions) -> Table:
    return open_table(source, [headers.GENE, headers.SCREEN], options.sheet)


def is_bagel(table: Table) -> bool:
    return table.column(["bf"]) is not None and table.column(headers.SCREEN) is None


def read_sheet(table: Table, options: ReadOptions, progress: Progress = quietly) -> Sheet:
    if is_bagel(table):
        return _bagel(table, progress)
    _refuse_other_files(table, options)
    if columns := _long_columns(table):
        return _long(table, *columns, options, progress)
    return _matrix(table, options, progress)


def _refuse_other_files(table: Table, options: ReadOptions) -> None:
    if any(_MAGECK.search(cell) for cell in table.header[:20]):
        raise InputError(
            f"{table.name} is a MAGeCK gene summary, which holds no Bayes factors. Start from MAGeCK's "
            f"read counts (count.txt). {COUNTS_REMEDY}"
        )
    guide = table.column(headers.GUIDE)
    if guide is not None and table.column(headers.GENE) is not None and table.is_text(guide):
        negative = any(cell.startswith("-") and is_number(cell) for row in table.sample for cell in row)
        held = "fold changes" if negative else "read counts"
        raise InputError(f"{table.name} holds the {held} of guides, not the scores of genes. {COUNTS_REMEDY}")
    tissue = table.column(headers.TISSUE)
    if tissue is not None and table.is_text(tissue) and table.column(headers.GENE) is None:
        raise InputError(f"{table.name} gives the tissues of screens, not scores. Add it as the sample table.")
    if options.kind is None and table.column(_FOLD_CHANGE) is not None:
        raise InputError(
            f"{table.name} holds fold changes, not Bayes factors. Start from the guides' counts or fold changes. "
            f"{COUNTS_REMEDY}"
        )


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


def _bagel(table: Table, progress: Progress) -> Sheet:
    score, gene = table.column(["bf"]) or 0, _label_column(table)
    if gene == score:
        raise InputError(f"{table.name} has a BF column but no column of gene names.")
    body = table.read([gene], [score], progress=progress)
    sheet = Sheet(table.name, body.labels[0], [stem(table.name)], body.values, body.lines, named_bf=True)
    if table.column(headers.GUIDE) is not None:
        guides = pd.DataFrame({"bf": sheet.values[:, 0], "line": sheet.places}).groupby(np.array(sheet.genes))
        sums = guides["bf"].sum(min_count=1)
        sheet.genes, sheet.places = sums.index.tolist(), guides["line"].first().tolist()
        sheet.values = np.array(sums, dtype=np.float64)[:, None]
        sheet.notes.append("Summed the Bayes factors of guides by gene.")
    return sheet


def _long_columns(table: Table) -> tuple[int, int] | None:
    """The gene and screen columns, if each row is one gene in one screen."""
    gene, screen = table.column(headers.GENE), table.column(headers.SCREEN)
    if gene is not None and screen is not None and (table.is_text(screen) or len(table.header) < 30):
        cells = table.filled(screen)
        return (gene, screen) if not all(map(is_fraction, cells)) else None
    if len(table.header) == 3 and table.is_text(0) and table.is_text(1):
        gene = int(gene == 1 or screen == 0)
        repeats = any(len(set(cells)) < len(cells) for cells in map(table.filled, (0, 1)))
        if repeats and word(table.header[1 - gene]) not in headers.ANNOTATION:
            return gene, 1 - gene
    return None


def _score_column(table: Table, labels: Sequence[int | None], chosen: str | None) -> int:
    unwanted = {"", *headers.ANNOTATION, *_EXPRESSION}
    columns = {
        name: column
        for column, name in enumerate(table.header)
        if column not in labels and word(name) not in unwanted and not table.is_text(column)
    }
    likely = [name for name in columns if word(name).endswith("bf")] or list(columns)
    if not likely:
        raise InputError(f"{table.name} lists genes and screens, but has no column of scores.")
    if chosen not in columns and (chosen or len(likely) > 1):
        raise ChoiceError(f"{table.name} has the score columns {listing(likely)}. Choose one.", "column", likely)
    return columns[chosen or likely[0]]


def _long(table: Table, gene: int, screen: int, options: ReadOptions, progress: Progress) -> Sheet:
    tissue, expression = table.column(headers.TISSUE), table.column(_EXPRESSION)
    score = _score_column(table, (gene, screen, tissue), options.column)
    body = table.read(
        [column for column in (gene, screen, tissue) if column is not None],
        [column for column in (score, expression) if column is not None],
        progress=progress,
    )
    if "" in body.labels[1]:
        raise InputError(f"{table.name}, line {body.lines[body.labels[1].index('')]} names no screen.")
    values, lines = body.values, np.array(body.lines)
    (rows, genes), (columns, screens) = (pd.factorize(np.array(names, dtype=object)) for names in body.labels[:2])
    limits.check_values(table.name, len(genes) * len(screens))
    cells = rows * len(screens) + columns
    if not (scored := ~np.isnan(values[:, 0])).any():
        raise InputError(f"{table.name} has no scores: every value of {table.header[score]} is missing.")
    scores = pd.Series(values[scored, 0], index=cells[scored])
    if scores.index.has_duplicates:
        rule, versions = "first", scores[scores.index.duplicated(keep=False)].groupby(level=0).nunique()
        if len(conflicts := versions.index[versions > 1]):
            row, column = divmod(conflicts[0], len(screens))
            where = f"{genes[row]} in {screens[column]} (lines {listing(lines[cells == conflicts[0]])})"
            rule = conflict_rule(options.duplicates, table.name, where)
        scores = scores.groupby(level=0).agg(rule)
    screened = np.unique(columns[scored])
    places = lines[np.unique(rows, return_index=True)[1]].tolist()

    def pivot(where: np.ndarray, numbers: np.ndarray) -> Sheet:
        matrix = np.full((len(genes), len(screens)), np.nan)
        matrix.ravel()[where] = numbers
        return Sheet(table.name, genes.tolist(), screens[screened].tolist(), matrix.take(screened, axis=1), places)

    sheet = pivot(scores.index.to_numpy(), scores.to_numpy())
    sheet.named_bf = word(table.header[score]).endswith("bf")
    sheet.notes.append(f"Read {table.name} as a long table, with scores from the column {table.header[score]}.")
    if unscreened := np.delete(screens, screened).tolist():
        sheet.notes.append(f"Left out lines with no score in that column: {listing(unscreened)}.")
    if tissue is not None:
        pairs = set(zip(body.labels[1], body.labels[2], strict=True))
        sheet.tissues = {name: group for name, group in sorted(pairs) if not is_missing(group)}
    if expression is not None and not np.isnan(values[:, 1]).all():
        sheet.expression = pivot(cells, values[:, 1])
    return sheet


def _matrix(table: Table, options: ReadOptions, progress: Progress) -> Sheet:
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
    orientation = options.orientation or _orientation(word(header[label]), rows, columns)
    if orientation == GENES_IN_ROWS:
        sheet = Sheet(table.name, rows, columns, body.values, body.lines)
    else:
        places = [column + 1 for column in numbers]
        sheet = Sheet(table.name, columns, rows, body.values.T.copy(), places, orientation)
        if default is not None:
            kept = [index for index, flag in enumerate(body.labels[1]) if flag.lower() in ("yes", "true")]
            if not kept:
                raise InputError(f"{table.name} marks no row as its model's default entry.")
            sheet.screens, sheet.values = [rows[index] for index in kept], sheet.values.take(kept, axis=1)
        if "" in sheet.screens:
            raise InputError(f"{table.name}, line {body.lines[rows.index('')]} has scores but no screen name.")
    table.require_distinct(sheet.screens, "screens")
    sheet.drop_summary_screens()
    if stacked:
        sheet.aliases = {header[c]: [above["modelid"][c], above["modelname"][c]] for c in numbers}
        if failed := [header[c] for c in numbers if word(above.get("qcpass", header)[c]) == "false"]:
            sheet.notes.append(f"The file marks these screens as failing its quality control: {listing(failed)}.")
    elif table.titles:
        sheet.notes.append(f"Took line {table.header_line} of {table.name} as the header, and skipped those above.")
    if ignored:
        sheet.notes.append(f"Ignored columns that hold no scores: {listing(ignored)}.")
    return sheet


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


def _orientation(corner: str, rows: list[str], columns: list[str]) -> str:
    def screen_like(names: list[str]) -> int:
        """1 for names that are plainly cell lines, -1 for names that are plainly genes."""
        sample = names[:: max(1, len(names) // 50)]
        lines = sum(bool(MODEL_ID.fullmatch(name) or split_ccle(name)[1]) for name in sample)
        genes = sum(bool(ENTREZ_SUFFIX.search(name)) for name in sample)
        return (2 * lines > len(sample)) - (2 * genes > len(sample))

    evidence = (
        screen_like(rows) - screen_like(columns),
        len(columns) > max(len(rows), 3000),  # more columns than anyone has screens
        (corner in headers.SCREEN) - (corner in headers.GENE),
        len(columns) > max(len(rows), 20),
    )
    return GENES_IN_COLUMNS if next((vote for vote in evidence if vote), 0) > 0 else GENES_IN_ROWS
