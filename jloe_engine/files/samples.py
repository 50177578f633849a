"""Sample tables: each screen's line, tissue and condition, and whatever else a lab records of it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import pandas as pd

from jloe_engine.errors import ChoiceError, InputError
from jloe_engine.files import contents, headers
from jloe_engine.files.headers import word
from jloe_engine.files.numbers import is_missing
from jloe_engine.files.sources import PathLike, checksums, single_source, stem
from jloe_engine.files.table import Table, open_table
from jloe_engine.lines import MODEL_ID, match_lines, without_replicate
from jloe_engine.screens import CONDITION, GROUP, OTHER_NAMES, TISSUE, Screens
from jloe_engine.words import counted, listing

Samples = PathLike | pd.DataFrame | pd.Series
Rows = dict[str, list[int]]  # each screen's rows in a sample table
MAX_COLUMNS = 500
_KEYS = ("screen", "screenname", "screenid", "sample", "samplename")
_ABOUT_SCREENS = (contents.SAMPLE_TABLE, contents.SAMPLE_SHEET)


@dataclass(frozen=True)
class SampleTable:
    name: str
    columns: dict[str, list[str]]  # by header; the first names the rows
    lines: Sequence[int]
    is_file: bool = True

    def column(self, words: Sequence[str]) -> str | None:
        named = {word(name): name for name in reversed(self.columns)}
        return next((named[wanted] for wanted in words if wanted in named), None)

    @cached_property
    def entries(self) -> list[list[str]]:
        """Every name that each row gives its screen or line."""
        key = next(iter(self.columns))
        ids = [cells for name, cells in self.columns.items() if name == key or word(name) in headers.LINE_ALIASES]
        others = self.columns.get(OTHER_NAMES, [""] * len(self.lines))
        rows = zip(*ids, others, strict=True)
        return [[own, *(name.strip() for cell in more for name in cell.split(";"))] for own, *more in rows]


def open_samples(path: PathLike) -> Table:
    return open_table(single_source(path), [headers.LINE_ALIASES, headers.TISSUE])


def _columns(name: str, header: Sequence[str], rows: Sequence[Sequence[str]], screens: Screens) -> dict[str, list[str]]:
    """By header, with the column that names the screens first."""
    has_id = any(word(title) in headers.LINE_ALIASES for title in header)
    columns: dict[str, list[str]] = {}
    for place, title in enumerate(header):
        cells = [row[place] for row in rows]
        # An unnamed first column names the screens, unless it only numbers the rows.
        if not title and not columns and any(cells) and not (has_id and "".join(cells).isdigit()):
            title = "name"
        if title in columns:
            raise InputError(f"{name} has two columns called {title}.")
        if title:
            # "None" is a usual name for the untreated arm.
            arm = word(title) in headers.CONDITION
            columns[title] = ["" if is_missing(c) and not (arm and c.lower() == "none") else c for c in cells]
    keys = [title for title in columns if word(title) not in (*headers.TISSUE, *headers.CONDITION)]
    if not keys or len(columns) < 2:
        raise InputError(f"{name} needs a column of screens, and one of tissues, conditions or anything else.")
    keys = [keys[0], *(title for title in keys if word(title) in _KEYS)]
    key = max(keys, key=lambda title: screens.names.isin(columns[title]).sum())
    return {key: columns[key]} | columns


def _from_frame(samples: pd.DataFrame | pd.Series, screens: Screens) -> SampleTable:
    frame = samples.to_frame(samples.name or TISSUE) if isinstance(samples, pd.Series) else samples
    if not isinstance(frame.index, pd.RangeIndex):
        frame = frame.reset_index(allow_duplicates=True)
    rows = [["" if pd.isna(cell) is True else str(cell).strip() for cell in row] for row in frame.to_numpy(object)]
    name, header = "The sample table", list(map(str, frame.columns))
    return SampleTable(name, _columns(name, header, rows, screens), range(1, len(rows) + 1), is_file=False)


def add_samples(screens: Screens, samples: Samples, group_by: str | None = None) -> Screens:
    """`screens` with a sample table merged into their own. What the table leaves out or empty stays as it was.

    Its tissue column, or the column `group_by`, regroups the screens that it lists.
    """
    if isinstance(samples, pd.DataFrame | pd.Series):
        return _merged(screens, _from_frame(samples, screens), group_by)
    table = open_samples(samples)
    try:
        if len(table.header) > MAX_COLUMNS:
            raise InputError(f"{table.name} has {len(table.header):,} columns; a sample table may have {MAX_COLUMNS}.")
        rows = dict(table.rows())
        columns = _columns(table.name, table.header, list(rows.values()), screens)
        merged = _merged(screens, SampleTable(table.name, columns, list(rows)), group_by)
    except InputError as error:
        # A sample table may hold anything, so only one that fails is taken for another kind of file.
        if not isinstance(error, ChoiceError) and (held := contents.content_of(table)) and held not in _ABOUT_SCREENS:
            raise contents.misplaced(table.name, held, contents.SAMPLE_TABLE) from None
        raise
    sums = {**merged.origin.checksums, **checksums([Path(samples)])}
    return replace(merged, origin=replace(merged.origin, checksums=sums))


def match_screens(screens: Screens, entries: list[list[str]], *, aliases: bool = True) -> list[list[int]]:
    """For each screen, the entries that fit it: by a model id, its name, its line's other names, or its line."""
    names = []
    for name, known in zip(screens.names, screens.line_names, strict=True):
        ids_first = sorted(known, key=lambda alias: not MODEL_ID.fullmatch(alias)) if aliases else []
        names.append([name, *ids_first, stem(name), without_replicate(name)])
    matches = iter(match_lines([name for known in names for name in known], entries))
    found = [[match for match in [next(matches) for _ in known] if match] for known in names]
    return [next((match for match in every if len(match) == 1), every[0] if every else []) for every in found]


def _rows_of(screens: Screens, table: SampleTable, *, aliases: bool) -> Rows:
    """Each screen's rows. A row that names one screen doesn't speak for the other screens of its line."""
    own: Rows = {name: [] for name in screens.names}
    for row, (key, *_) in enumerate(table.entries):
        own.get(key, []).append(row)
    lists_lines = word(next(iter(table.columns))) in set(headers.LINE_ALIASES).difference(_KEYS)
    entries = [names[:1] if names[0] in own and not lists_lines else names for names in table.entries]
    matches = match_screens(screens, entries, aliases=aliases)
    return {name: own[name] or match for name, match in zip(screens.names, matches, strict=True)}


def _grouping(screens: Screens, table: SampleTable, group_by: str | None) -> str | None:
    """The table's column that gives the groups, if any does."""
    others = list(table.columns)[1:]
    if group_by:
        column = table.column([word(group_by)])
    elif others[:2] == [GROUP, CONDITION]:  # as `Screens.samples` has them
        return GROUP
    elif TISSUE in screens.annotations and screens.grouping not in (None, TISSUE):
        return table.column([word(screens.grouping or "")])
    elif (column := table.column([*headers.TISSUE, GROUP])) is None:
        if any(screens.tissues) or table.column(headers.CONDITION) or set(map(word, others)) <= {*headers.LINE_ALIASES}:
            return None
        if len(others) == 1:
            return others[0]
        if not table.is_file:
            return None  # an AnnData's observations need say nothing of tissues
    if column is None:
        wanted = f"column called {group_by}" if group_by else "tissue column"
        message = f"{table.name} has no {wanted}. Choose the one to group by: {listing(others, 12)}."
        raise ChoiceError(message, "group_by", others)
    return column


def _agreed(table: SampleTable, column: str, rows: Rows) -> dict[str, str]:
    """What a column says of each screen, where its rows say one thing."""
    cells = table.columns[column]
    said = {name: {cells[row] for row in own} - {""} for name, own in rows.items()}
    return {name: texts.pop() for name, texts in said.items() if len(texts) == 1}


def _labels(table: SampleTable, column: str, rows: Rows, before: Sequence[str]) -> dict[str, str]:
    """A column that divides the screens. `lung` and `Lung` are one label, and no screen may have two."""
    spellings = {label.casefold(): label for label, own in zip(before, rows.values(), strict=True) if not own}
    cells = [spellings.setdefault(cell.casefold(), cell) for cell in table.columns[column]]
    for name, own in rows.items():
        if len({cells[row] for row in own} - {""}) > 1 and all(table.entries[row][0] == name for row in own):
            lines = listing(table.lines[row] for row in own)
            raise InputError(f"{table.name} gives {name} more than one {column} (lines {lines}).")
    return _agreed(replace(table, columns={column: cells}), column, rows)


def _merged(screens: Screens, table: SampleTable, group_by: str | None) -> Screens:
    rows = _rows_of(screens, table, aliases=True)
    if not any(rows.values()):
        raise InputError(
            f"{table.name} lists none of the screens. It has {listing((names[0] for names in table.entries), 3)}; "
            f"the screens are {listing(screens.names, 3)}."
        )
    grouping = _grouping(screens, table, group_by)
    merged = _with_columns(screens.with_groups_kept(), table, rows, grouping)
    notes = [f"{table.name} lists {sum(map(bool, rows.values())):,} of {counted(len(rows), 'screen')}."]
    condition = table.column(headers.CONDITION)
    # A line has no condition: only a screen's own name can claim one.
    if condition and (arms := _labels(table, condition, _rows_of(screens, table, aliases=False), screens.conditions)):
        merged = merged.annotated(CONDITION, arms)
        notes.append(f"Took conditions from its column {condition}: {listing(dict.fromkeys(arms.values()))}.")
    if grouping and (groups := _labels(table, grouping, rows, screens.tissues)):
        merged = merged.regrouped(groups)
        notes.append(f"Grouped screens by its column {grouping}.")
        if lacking := [name for name, tissue in zip(merged.names, merged.tissues, strict=True) if not tissue]:
            notes.append(f"There is no tissue for {counted(len(lacking), 'screen')}: {listing(lacking)}.")
        if ambiguous := [name for name, own in rows.items() if len(own) > 1 and name not in groups]:
            notes.append(f"These names fit several lines of different tissues: {listing(ambiguous)}.")
    origin = replace(merged.origin, notes=[*merged.origin.notes, *notes], aliases=_aliases(screens, table, rows))
    return replace(merged, origin=origin)


def _with_columns(screens: Screens, table: SampleTable, rows: Rows, grouping: str | None) -> Screens:
    """Every column under its own header, and the tissues under ours too."""
    kept = {word(name): name for name in screens.annotations} | {TISSUE: TISSUE, GROUP: "listed group"}
    for place, column in enumerate(table.columns):
        texts = _agreed(table, column, rows)
        repeats_names = place == 0 and all(name == text for name, text in texts.items())
        held_apart = column == OTHER_NAMES or word(column) == CONDITION or column == grouping == GROUP
        if texts and not repeats_names and not held_apart:
            screens = screens.annotated(kept.get(word(column), column), texts)
    tissue = table.column(headers.TISSUE)
    return screens.annotated(TISSUE, _labels(table, tissue, rows, screens.tissues)) if tissue else screens


def _aliases(screens: Screens, table: SampleTable, rows: Rows) -> dict[str, Sequence[str]]:
    """Each screen's other names so far, and those that all its rows give."""
    aliases = dict(screens.origin.aliases)
    for name, own in rows.items():
        if entries := [table.entries[row] for row in own]:
            agreed = [alias for alias in entries[0] if alias and all(alias in entry for entry in entries)]
            aliases[name] = list(dict.fromkeys([*aliases.get(name, ()), *agreed]))
    return aliases
