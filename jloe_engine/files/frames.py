"""A DataFrame as a matrix, with the checks that a file gets."""

import numpy as np
import pandas as pd

from jloe_engine.errors import InputError
from jloe_engine.files import headers, limits
from jloe_engine.files.columns import is_turned, keep_screens
from jloe_engine.files.headers import word
from jloe_engine.files.matrix import Matrix
from jloe_engine.files.numbers import LARGEST, NumberParser, is_number
from jloe_engine.files.options import GENES_IN_COLUMNS, GENES_IN_ROWS
from jloe_engine.words import listing


def _names(axis: pd.Index) -> list[str]:
    return ["" if name is None or name != name else str(name).strip() for name in axis.tolist()]


def _labelled(frame: pd.DataFrame) -> pd.DataFrame:
    """`read_csv` without `index_col` leaves the rows' names in a column."""
    if not isinstance(frame.index, pd.RangeIndex):
        return frame
    texts = frame.select_dtypes(exclude=["number", "bool"]).columns
    named = [name for name in texts if word(str(name)) in (*headers.GENE, *headers.SCREEN)]
    if len({word(str(name)) in headers.GENE for name in named}) > 1:
        raise InputError("This frame has a row for each gene and screen. Pivot it to genes by screens first.")
    if not named and frame.columns[0] in texts and not is_number(str(frame.iloc[0, 0])):
        named = [frame.columns[0]]
    return frame.set_index(named[0]) if named else frame


def _numbers(frame: pd.DataFrame, name: str) -> tuple[pd.DataFrame, list[str]]:
    """The columns that hold numbers, and the names of those that hold text."""
    frame, texts = frame.copy(deep=False), []
    for place, dtype in enumerate(frame.dtypes.tolist()):
        if not pd.api.types.is_numeric_dtype(dtype):
            cells = np.array(["" if pd.isna(cell) is True else str(cell) for cell in frame.iloc[:, place]], object)
            if any(cells) and not any(map(is_number, cells)):
                texts.append(place)
                continue

            def where(row: int, place: int = place) -> str:
                return f"{name}, row {frame.index[row]}, column {frame.columns[place]}"

            frame.isetitem(place, NumberParser().parse(cells, where))
    return frame.iloc[:, np.delete(np.arange(frame.shape[1]), texts)], _names(frame.columns[texts])


def matrix_of_frame(scores: pd.DataFrame | pd.Series, name: str, orientation: str | None = None) -> Matrix:
    frame = scores.to_frame() if isinstance(scores, pd.Series) else scores
    if not isinstance(frame, pd.DataFrame):
        raise InputError(f"{name} must be a DataFrame of genes by screens, not a {type(frame).__name__}.")
    if frame.empty:
        raise InputError(f"{name} is empty: it needs a row for each gene and a column for each screen.")
    limits.check_values(name, frame.size)
    frame, ignored = _numbers(_labelled(frame), name)
    if frame.empty:
        raise InputError(f"{name} has no column of numbers.")
    rows, columns = _names(frame.index), _names(frame.columns)
    corner = "screen" if word(str(frame.columns.name)) in headers.GENE else str(frame.index.name)
    orientation = orientation or (GENES_IN_COLUMNS if is_turned(name, rows, columns, corner) else GENES_IN_ROWS)
    values = frame.to_numpy(np.float64, na_value=np.nan)
    if orientation != GENES_IN_ROWS:
        rows, columns, values = columns, rows, values.T
    if (np.abs(values) > LARGEST).any():
        raise InputError("Scores must be finite. Use NaN for a missing value.")
    screens = pd.Index(columns, dtype=object)
    if screens.has_duplicates or "" in columns:
        raise InputError(f"Each screen needs a name of its own: {listing(screens[screens.duplicated()].unique())}.")
    matrix = Matrix(name, rows, columns, np.array(values, order="C"), list(range(1, len(rows) + 1)), orientation)
    keep_screens(matrix)
    if ignored:
        matrix.notes.append(f"Ignored columns that hold no scores: {listing(ignored)}.")
    return matrix
