"""A sample sheet: a row for each sample, with its screen, its control and its condition."""

import pandas as pd

from jloe_engine.counts.design import Plan, as_first_spelled, split_names
from jloe_engine.errors import InputError
from jloe_engine.files import headers
from jloe_engine.files.contents import SAMPLE_SHEET, SAMPLE_TABLE, open_as
from jloe_engine.files.headers import word
from jloe_engine.files.numbers import is_missing
from jloe_engine.files.sources import PathLike, single_source
from jloe_engine.guides import Design, Guides
from jloe_engine.words import counted, listing

Sheet = PathLike | pd.DataFrame

_SAMPLE = ("sample", "sampleid", "samplename", "sequenceid", "column")
_SCREEN = (*(name for name in headers.SCREEN if name not in _SAMPLE), "group")
_CONTROL = ("control", "controls", "itscontrol", "controlsample", "controlsamples", "iscontrol", "reference")
_YES, _NO = ("yes", "y", "true", "1", "x"), ("", "no", "n", "false", "0")


def read_sample_sheet(sheet: Sheet, guides: Guides) -> Plan:
    name, rows = _cells(sheet)
    titles = {word(title): title for title in reversed(rows.columns)}
    sample, screen, control, condition = (
        next((titles[wanted] for wanted in names if wanted in titles), None)
        for names in (_SAMPLE, _SCREEN, _CONTROL, headers.CONDITION)
    )
    screen = screen or condition
    if sample is None or screen is None:
        raise InputError(
            f"{name} is not a sample sheet: it needs the columns sample and screen, and may have control and "
            f"condition. It has {listing(rows.columns, 8)}."
        )
    rows = rows[rows[sample] != ""].drop_duplicates()
    rows = rows.assign(**{title: as_first_spelled(rows[title]) for title in (screen, condition) if title})
    rows = rows.assign(**{sample: guides.spelled(rows[sample].tolist())}).set_index(sample)
    if control is None and "pdnabatch" in titles:
        controls = _plasmid_batches(rows, titles["pdnabatch"])
    else:
        controls = _named_controls(rows[control] if control else pd.Series("", rows.index), rows[screen], guides)
    used = {control for named in controls for control in named}
    # A control may have a row of its own, which makes it no replicate.
    is_replicate = [
        bool(group) and (row not in used or (bool(own) and row not in own))
        for row, group, own in zip(rows.index, rows[screen], controls, strict=True)
    ]
    replicates = rows.assign(**{"": pd.Series([tuple(sorted(own)) for own in controls]).to_numpy()})[is_replicate]
    if replicates.empty:
        raise InputError(f"{name} gives no sample a screen.")
    groups = dict(iter(replicates.groupby(screen, sort=False)))
    designs = [
        Design(
            str(group),
            part.index.unique().tolist(),
            list(next(filter(None, part[""]), ())),
            next(filter(None, part[condition]), "") if condition else "",
        )
        for group, part in groups.items()
    ]

    def check(design: Design) -> None:
        guides.named([*design.samples, *design.controls])
        _require_one(name, design.name, groups[design.name][""], "control")
        if condition:
            _require_one(name, design.name, groups[design.name][condition], "condition")

    described = [title for title in rows.columns if title not in (screen, control, condition)]
    annotations = {
        title: {str(group): part[title].iloc[0] for group, part in groups.items()}
        for title in described
        if all(part[title].nunique() == 1 for part in groups.values())
    }
    return Plan(designs, annotations, _notes(name, rows, titles)).checked(check)


def names_in(sheet: Sheet | None) -> list[str]:
    """Every text that may name a column of the count table."""
    return [] if sheet is None else _cells(sheet)[1].to_numpy().ravel().tolist()


def _cells(sheet: Sheet) -> tuple[str, pd.DataFrame]:
    if isinstance(sheet, pd.DataFrame):
        if "sample" not in map(word, map(str, sheet.columns)) and not isinstance(sheet.index, pd.RangeIndex):
            sheet = sheet.rename_axis(str(sheet.index.name or "sample")).reset_index()
        name, rows = "The sample sheet", sheet.astype(str).fillna("").rename(columns=str)
    else:
        table = open_as(single_source(sheet), [_SAMPLE], SAMPLE_SHEET, SAMPLE_TABLE)
        name, rows = (
            table.name,
            pd.DataFrame([row[: len(table.header)] for _, row in table.rows()], columns=table.header),
        )
    rows = rows.loc[:, rows.columns != ""]
    if rows.columns.has_duplicates:
        raise InputError(f"{name} has two columns called {rows.columns[rows.columns.duplicated()][0]}.")
    return name, rows.map(lambda cell: "" if is_missing(cell) else cell.strip())


def _named_controls(cells: pd.Series, screens: pd.Series, guides: Guides) -> list[list[str]]:
    """Each row's controls. A cell names samples or a screen; or the column says of each row whether it is one."""
    marks = cells.str.casefold()
    if marks.isin([*_YES, *_NO]).all() and not cells.isin(guides.samples).any():
        marked = screens[marks.isin(_YES).to_numpy()]
        scored = set(screens[marks.isin(_NO).to_numpy()])
        general = marked.index[~marked.isin(scored) | (marked == "")].tolist()
        return [marked.index[marked == screen].tolist() or general for screen in screens]
    members = {screen: screens.index[screens == screen].tolist() for screen in set(screens) - {"", *guides.samples}}
    known = [*guides.samples, *members]
    named = {cell: split_names(cell, known, ",;")[0] for cell in set(cells)}
    samples = {
        cell: [sample for name in names for sample in members.get(name) or guides.spelled([name])]
        for cell, names in named.items()
    }
    return [samples[cell] for cell in cells]


def _plasmid_batches(rows: pd.DataFrame, batch: str) -> list[list[str]]:
    """In DepMap's sheet a sample's controls are the rows of its batch that are marked pDNA."""
    plasmids = rows[batch][(rows.drop(columns=batch) == "pDNA").any(axis=1)]
    return [plasmids.index[plasmids == own].tolist() for own in rows[batch]]


def _require_one(name: str, screen: str, cells: pd.Series, what: str) -> None:
    given = list(dict.fromkeys(filter(None, cells)))
    if len(given) > 1:
        shown = listing(cell if isinstance(cell, str) else " + ".join(cell) for cell in given)
        raise InputError(
            f"{name} gives the screen {screen} more than one {what}: {shown}. Give its replicates the same {what}, "
            "or make them screens of their own."
        )


def _notes(name: str, rows: pd.DataFrame, titles: dict[str, str]) -> list[str]:
    if "passesqc" not in titles or (failed := rows.index[rows[titles["passesqc"]].str.casefold() == "false"]).empty:
        return []
    return [
        f"{name} marks {counted(len(failed), 'sample')} as failing its makers' checks: {listing(failed, 12)}. "
        "Remove their rows to leave them out."
    ]
