"""What lets a result be drawn, and show itself in a notebook."""

import html
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import pandas as pd

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

ROWS_SHOWN = 12


@dataclass(frozen=True)
class Chart:
    figure: dict[str, Any]
    title: str
    caveat: str  # "simulated data" and the like, which stands on the figure


class Plottable:
    """A result with a labelled `table` and a figure."""

    @property
    def table(self) -> pd.DataFrame:
        raise NotImplementedError

    @property
    def headline(self) -> str:
        """The result in a sentence, with any caveat."""
        raise NotImplementedError

    def chart(self) -> Chart:
        """Plots import results, so a result imports its plot here, and only when asked."""
        raise NotImplementedError

    def plot(self, *, width_mm: float = 180, height_mm: float | None = None) -> "Figure":
        """The result's figure, laid out for a page at that size."""
        from jloe_engine.plots.export import as_plotly

        return as_plotly(self.chart(), width_mm, height_mm)

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self.headline}>"

    def _repr_html_(self) -> str:
        return f"<p>{html.escape(self.headline)}</p>{self.table.to_html(max_rows=ROWS_SHOWN, max_cols=ROWS_SHOWN)}"
