"""From a view to what the browser shows. An expected error becomes a sentence where the result would be."""

import logging
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np
import orjson
import pandas as pd
from dash import html

from dashboard.cards import Card, Children, Page, Plot, Rows
from dashboard.components import grid, shell, sidebar
from dashboard.components.notices import problem, sentence
from dashboard.view import View
from jloe_engine.errors import JloeError
from jloe_engine.plots.export import for_screen

# What `assets/cards.js` puts in one place on the page.
Part = dict[str, Any]

UNEXPECTED = "This could not be computed, through a fault in the program. The server's log has the details."


def attempt(make: Callable[[View], Any], view: View) -> Any:
    """What `make` returns, or the error that stopped it."""
    try:
        return make(view)
    except JloeError as error:
        return error
    except MemoryError:
        return JloeError("The server ran out of memory. Choose a smaller tissue, or close other programs.")
    except Exception:
        logging.getLogger("dashboard").exception("Failed at %s", view.address)
        return JloeError(UNEXPECTED)


def _quietly(make: Callable[[View], Children], view: View) -> Children:
    """Nothing in case of an error, since the results say what is wrong."""
    made = attempt(make, view)
    return None if isinstance(made, JloeError) else made


def controls(view: View, page: Page, pages: Sequence[Page]) -> Part:
    makers: dict[str, Callable[[View], Children] | None] = {
        "menu": lambda view: shell.menu(page, pages),
        "place": lambda view: view.place,
        "banner": shell.banner,
        "choices": partial(sidebar.choices, page=page),
        "folds": partial(sidebar.folds, page=page),
        "controls": page.controls,
        **{f"{card.name}-controls": card.controls for card in page.cards},
    }
    return {"controls": {place: _quietly(make, view) for place, make in makers.items() if make}}


def results(view: View, page: Page, wanted: Sequence[Card], pixels: int = 0) -> Iterator[Part]:
    """Each as soon as it is computed. `pixels` is the width of a figure, in a window too narrow for the usual."""
    answer = attempt(page.answer, view)
    cause = str(answer) if isinstance(answer, JloeError) else None
    hints = _quietly(partial(sidebar.hints, page=page), view)
    yield {"words": {"answer": problem(answer) if cause else answer, "hints": hints}}
    yield from cards(view, wanted, pixels, cause)


def cards(view: View, wanted: Sequence[Card], pixels: int = 0, cause: str | None = None) -> Iterator[Part]:
    """`cause` is what stopped the page's answer."""
    said = {cause}
    for card in wanted:
        made = attempt(partial(_card, card, pixels), view)
        if isinstance(made, JloeError):
            # One cause often stops several cards. Saying it once is enough, but for a card that can mend it.
            may_mend = card.steers_answer if str(made) == cause else card.controls is not None
            is_repeated = str(made) in said and not may_mend
            said.add(str(made))
            made = {"state": "repeated", "note": None} if is_repeated else {"state": "failed", "note": problem(made)}
        yield {"card": card.name, "state": "shown", **made}


def _card(card: Card, pixels: int, view: View) -> Part:
    made = card.make(view)
    if made is None:
        return {"state": "absent", "note": None}
    if not isinstance(made, Plot | Rows):
        # In the place of a figure or a table, words say why there is none yet.
        return {"note": made, "state": "shown" if card.kind == "words" else "failed"}
    marked = [html.Span(made.caveat, className="caveat")] if made.caveat and isinstance(made, Rows) else []
    caption = html.P([*marked, f"{made.caption} {made.tip}".strip()], className="caption")
    note = [sentence(made.finding) if made.finding else None, caption]
    if isinstance(made, Rows):
        return {"note": note, "table": grid.drawn(view, card.name, made)}
    return {"note": note, "figure": for_screen(made.figure, made.caveat, pixels)}


def as_json(value: Any) -> bytes:
    return orjson.dumps(value, default=_plain, option=orjson.OPT_SERIALIZE_NUMPY)


def _plain(value: Any) -> Any:
    return value.tolist() if isinstance(value, np.ndarray | pd.Index | pd.Series) else value.to_plotly_json()
