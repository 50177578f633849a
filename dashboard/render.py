"""From a view to what the browser shows. An expected error becomes a sentence where the result would be."""

import logging
import zlib
from collections.abc import Callable, Collection, Mapping
from typing import Any

import numpy as np
import orjson
import pandas as pd
from dash import html

from dashboard.cards import Card, Children, Page, Plot, Rows
from dashboard.components import grid, sidebar
from dashboard.components.notices import ABSENT, problem, sentence
from dashboard.view import View
from jloe_engine.errors import JloeError
from jloe_engine.plots.theme import stamped

# Properties, by the id of the component that takes them.
Contents = dict[str, dict[str, Any]]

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


def contents(view: View, page: Page, only: Collection[str] | None = None) -> Contents:
    """Everything on the page that follows the settings; of the cards, `only` those named, if any are."""
    said: set[str] = set()

    def once(error: JloeError, anyway: bool = False) -> Children:
        # One cause often stops several cards, and saying it in the first is enough.
        repeated = str(error) in said and not anyway
        said.add(str(error))
        return ABSENT if repeated else problem(error)

    answer = attempt(page.answer, view)
    hints = attempt(sidebar.hints, view)
    filled: Contents = {
        "answer": {"children": once(answer) if isinstance(answer, JloeError) else answer},
        "hints": {"children": None if isinstance(hints, JloeError) else hints},
    }
    for card in (card for card in page.cards if only is None or card.name in only):
        made = attempt(card.make, view)
        if isinstance(made, JloeError):
            may_mend = card.steers_answer if _is_same(made, answer) else card.controls is not None
            filled[f"{card.name}-note"] = {"children": once(made, anyway=may_mend)}
        else:
            filled |= _card_contents(card, made)
    return filled


def _is_same(error: JloeError, answer: Children) -> bool:
    return isinstance(answer, JloeError) and str(answer) == str(error)


def _card_contents(card: Card, made: Any) -> Contents:
    if not isinstance(made, Plot | Rows):
        return {f"{card.name}-note": {"children": ABSENT if made is None else made}}
    marked = [html.Span(made.caveat, className="caveat")] if made.caveat and isinstance(made, Rows) else []
    caption = html.P([*marked, made.caption], className="caption")
    note = {f"{card.name}-note": {"children": [sentence(made.finding) if made.finding else None, caption, made.beside]}}
    if isinstance(made, Rows):
        return note | {f"{card.name}-table": grid.properties(made)}
    figure = stamped(made.figure, made.caveat)
    return note | {f"{card.name}-figure": {"figure": figure, "style": {"height": figure["layout"]["height"]}}}


def as_json(value: Any) -> bytes:
    return orjson.dumps(value, default=_plain, option=orjson.OPT_SERIALIZE_NUMPY)


def _plain(value: Any) -> Any:
    return value.tolist() if isinstance(value, np.ndarray | pd.Index | pd.Series) else value.to_plotly_json()


def packed(filled: Contents, shown: Mapping[str, int]) -> tuple[Contents, dict[str, int]]:
    """What differs from the browser's fingerprints `shown`, as ready JSON, and the new fingerprints.

    Dash would walk every component and array in Python, which takes longer than computing them.
    """
    changed: Contents = {}
    fingerprints = dict(shown)
    for target, properties in filled.items():
        for name, value in properties.items():
            key, content = f"{target}.{name}", as_json(value)
            fingerprints[key] = zlib.crc32(content)
            if fingerprints[key] != shown.get(key):
                changed.setdefault(target, {})[name] = orjson.Fragment(content)
    return changed, fingerprints
