"""Figures as SVG and PDF files, drawn by one Chrome that stays open from one figure to the next."""

import asyncio
import atexit
import threading
from collections.abc import Iterable, Sequence
from concurrent.futures import Future
from functools import cache

import orjson

from jloe_engine.plots.theme import Figure
from jloe_engine.progress import Progress, quietly

IDLE_SECONDS = 600
_STARTING = threading.Lock()


def order_files(figure: Figure, formats: Sequence[str]) -> Future[list[bytes]]:
    """A figure from `export.for_download` in each format, "svg" or "pdf". Chrome draws while the caller goes on."""
    return _printer().order(figure_json(figure).decode(), formats)


def print_figures(figures: Iterable[Figure], formats: Sequence[str], progress: Progress = quietly) -> list[list[bytes]]:
    """Each figure in each format."""
    orders: list[Future[list[bytes]]] = []
    try:
        orders.extend(order_files(figure, formats) for figure in figures)
        for index, order in enumerate(orders):
            progress(index / len(orders), f"Drawing figure {index + 1} of {len(orders)}")
            order.result()
        return [order.result() for order in orders]
    finally:
        for order in orders:
            order.cancel()


def figure_json(figure: Figure) -> bytes:
    return orjson.dumps(figure, default=lambda array: array.tolist(), option=orjson.OPT_SERIALIZE_NUMPY)


def close_chrome() -> None:
    """It also closes when it has been idle for a while, and when Python ends."""
    _printer().close()


class _Printer:
    """Chrome's owner. It works on a thread of its own, so that any thread may order, a notebook's too."""

    def __init__(self) -> None:
        from jloe_engine.plots.chrome import Chrome  # slow to import, and only exports need it

        self.chrome, self.loop, self.turn = Chrome(), asyncio.new_event_loop(), asyncio.Lock()
        self.timer: asyncio.TimerHandle | None = None
        threading.Thread(target=self.loop.run_forever, name="printer", daemon=True).start()

    def order(self, figure: str, formats: Sequence[str]) -> Future[list[bytes]]:
        return asyncio.run_coroutine_threadsafe(self._in_turn(figure, formats), self.loop)

    def close(self) -> None:
        asyncio.run_coroutine_threadsafe(self._rest(), self.loop).result()

    async def _in_turn(self, figure: str, formats: Sequence[str]) -> list[bytes]:
        async with self.turn:
            if self.timer:
                self.timer.cancel()
            files = await self.chrome.draw(figure, formats)
            # Last in is first out, and Chrome must be gone before its temporary folder is cleared.
            atexit.unregister(self.close)
            atexit.register(self.close)
            self.timer = self.loop.call_later(IDLE_SECONDS, lambda: self.loop.create_task(self._rest()))
            return files

    async def _rest(self) -> None:
        async with self.turn:
            await self.chrome.close()


_the_printer = cache(_Printer)


def _printer() -> _Printer:
    with _STARTING:
        return _the_printer()
