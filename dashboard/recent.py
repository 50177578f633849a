"""The tables that were last shown, so that searching or sorting one doesn't compute it again."""

from collections.abc import Hashable
from dataclasses import replace
from threading import Lock

from cachetools import LRUCache

from dashboard.address import is_of_a_table
from dashboard.cards import Card, Children, Rows
from dashboard.view import View

MOST_CELLS = 2_000_000


class RecentTables:
    """A page keeps each table anew whenever it is drawn, so none is older than what a browser has on display."""

    def __init__(self) -> None:
        self._tables: LRUCache[Hashable, Rows] = LRUCache(MOST_CELLS, _cells)
        self._lock = Lock()

    def kept(self, card: Card) -> Card:
        def make(view: View) -> Children:
            made = card.make(view)
            if isinstance(made, Rows) and _cells(made) <= MOST_CELLS:
                with self._lock:
                    self._tables[_key(view, card)] = made
            return made

        return replace(card, make=make)

    def reused(self, card: Card) -> Card:
        def make(view: View) -> Children:
            with self._lock:
                rows = self._tables.get(_key(view, card))
            return rows or self.kept(card).make(view)

        return replace(card, make=make)


def _cells(rows: Rows) -> int:
    return max(rows.table.size, MOST_CELLS // 100)  # which also bounds the number of small tables


def _key(view: View, card: Card) -> Hashable:
    options = frozenset(option for option in view.address.options.items() if not is_of_a_table(option[0]))
    return view.address.page, card.name, options
