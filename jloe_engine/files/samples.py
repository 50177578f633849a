"""Sample tables: which screen is of which tissue."""

from dataclasses import replace
from pathlib import Path

from jloe_engine.errors import ChoiceError, InputError, counted, listing
from jloe_engine.files import headers
from jloe_engine.files.numbers import is_missing
from jloe_engine.files.sources import PathLike, checksums, single_source, stem
from jloe_engine.files.table import Table, open_table, word
from jloe_engine.lines import match_lines, without_replicate
from jloe_engine.screens import Screens


def open_samples(path: PathLike) -> Table:
    return open_table(single_source(path), [headers.LINE_ALIASES, headers.TISSUE])


def _grouping(table: Table, group_by: str | None) -> int:
    named = [name for name in table.header if name]
    column = table.column([word(group_by)] if group_by else headers.TISSUE)
    if column is None and not group_by and len(named) == 2:
        column = table.header.index(named[1])
    if column is None:
        wanted = f"column called {group_by}" if group_by else "tissue column"
        message = f"{table.name} has no {wanted}. Choose the one to group by: {listing(named[1:], 12)}."
        raise ChoiceError(message, "group_by", named[1:])
    return column


def match_screens(screens: Screens, entries: list[list[str]]) -> list[list[int]]:
    """For each screen, the entries that fit its name, else another name of its line, else its line's name."""
    names = [
        [name, *screens.origin.aliases.get(name, ()), stem(name), without_replicate(name)] for name in screens.names
    ]
    matches = iter(match_lines([name for known in names for name in known], entries))
    return [next(filter(None, [next(matches) for _ in known]), []) for known in names]


def add_samples(screens: Screens, path: PathLike, group_by: str | None = None) -> Screens:
    """`screens` with the tissues of a sample table."""
    table = open_samples(path)
    grouping = _grouping(table, group_by)
    ids = [column for column, name in enumerate(table.header) if word(name) in headers.LINE_ALIASES]
    first = next((c for c in range(len(table.header)) if c != grouping and table.filled(c)), grouping)
    # An unnamed first column beside a named id is a row number.
    ids = [column for column in ids if column != grouping] + ([first] if table.header[first] or not ids else [])
    rows = list(table.rows())
    entries = [[row[column] for column in ids if not is_missing(row[column])] for _, row in rows]
    spellings: dict[str, str] = {}
    groups = [
        "" if is_missing(row[grouping]) else spellings.setdefault(row[grouping].casefold(), row[grouping])
        for _, row in rows
    ]

    tissues, aliases, ambiguous = {}, dict(screens.origin.aliases), []
    for name, matches in zip(screens.names, match_screens(screens, entries), strict=True):
        found = {groups[match] for match in matches}
        if len(found) > 1 and all(entries[match][0] == name for match in matches):
            lines = listing(rows[match][0] for match in matches)
            raise InputError(f"{table.name} gives {name} more than one {table.header[grouping]} (lines {lines}).")
        tissues[name] = found.pop() if len(found) == 1 else ""
        if len(matches) == 1:
            aliases[name] = list(dict.fromkeys([*aliases.get(name, ()), *entries[matches[0]]]))
        elif matches and not tissues[name]:
            ambiguous.append(name)
    if not any(tissues.values()):
        raise InputError(
            f"{table.name} gives none of the screens a {table.header[grouping]}. It lists "
            f"{listing((names[0] for names in entries if names), 3)}; the screens are {listing(screens.names, 3)}."
        )
    notes = [f"Grouped screens by the column {table.header[grouping]} of {table.name}."]
    if lacking := [name for name, tissue in tissues.items() if not tissue]:
        notes.append(f"It gives no tissue for {counted(len(lacking), 'screen')}: {listing(lacking)}.")
    if ambiguous:
        notes.append(f"These names fit several lines of different tissues: {listing(ambiguous)}.")
    origin = replace(
        screens.origin,
        checksums={**screens.origin.checksums, **checksums([Path(path)])},
        notes=[*screens.origin.notes, *notes],
        aliases=aliases,
    )
    return replace(screens.regrouped(tissues), origin=origin)
