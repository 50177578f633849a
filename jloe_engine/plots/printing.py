"""Figures as SVG and PDF files, drawn by one Chrome that stays open from one figure to the next.

Kaleido would load Plotly anew for every file and print with margins, so this drives its browser, Choreographer, itself.
"""

import asyncio
import atexit
import base64
import logging
import os
import threading
from collections.abc import Iterable, Sequence
from concurrent.futures import Future
from importlib.resources import files
from typing import TYPE_CHECKING, Any

import orjson

from jloe_engine.errors import JloeError
from jloe_engine.plots.theme import Figure
from jloe_engine.progress import Progress, quietly

if TYPE_CHECKING:
    from choreographer import Browser

IDLE_SECONDS, LONGEST_SECONDS = 600, 300
NO_CHROME = (
    "Figure files are drawn by Chrome or Chromium, and neither could be started on the computer that runs JLOE. "
    "Install one there, or run `kaleido_get_chrome`. The dashboard's SVG and PNG buttons need neither."
)
STOPPED = "Chrome stopped while it was drawing a figure. Try again, or make the figure smaller."
# Leaves the figure on the page, ready to be printed, and returns it as SVG.
_DRAW = """async (figure) => {
  const { width, height, meta } = figure.layout;
  const url = await Plotly.toImage(figure, { format: "svg", width, height });
  const [across, down] = meta.millimetres.map((length) => `${length}mm`);
  const svg = decodeURIComponent(url.slice(url.indexOf(",") + 1))
    .replace(/width="\\d+" height="\\d+"/, `width="${across}" height="${down}"`);
  document.title = meta.title;
  document.body.innerHTML = `<style>@page { size: ${across} ${down}; margin: 0 } body { margin: 0 }
    body > svg { display: block; text-rendering: geometricPrecision }</style>${svg}`;
  return svg;
}"""


def order_files(figure: Figure, formats: Sequence[str]) -> Future[list[bytes]]:
    """A figure from `export.for_download` in each format, "svg" or "pdf". Chrome draws while the caller goes on."""
    return _PRINTER.order(figure_json(figure).decode(), formats)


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
    _PRINTER.close()


def _is_root() -> bool:
    return hasattr(os, "geteuid") and os.geteuid() == 0


class _Printer:
    """Chrome's owner. It works on a thread of its own, so that any thread may order, a notebook's too."""

    def __init__(self) -> None:
        self.loop: asyncio.AbstractEventLoop | None = None
        self.browser: Browser | None = None
        self.timer: asyncio.TimerHandle | None = None
        self.starting, self.turn = threading.Lock(), asyncio.Lock()

    def order(self, figure: str, formats: Sequence[str]) -> Future[list[bytes]]:
        with self.starting:
            if self.loop is None:
                self.loop = asyncio.new_event_loop()
                threading.Thread(target=self.loop.run_forever, name="printer", daemon=True).start()
                atexit.register(self.close)
        return asyncio.run_coroutine_threadsafe(self._in_turn(figure, formats), self.loop)

    def close(self) -> None:
        if self.loop:
            asyncio.run_coroutine_threadsafe(self._rest(), self.loop).result()

    async def _in_turn(self, figure: str, formats: Sequence[str]) -> list[bytes]:
        from choreographer.errors import BrowserClosedError, ChannelClosedError

        async with self.turn:
            if self.timer:
                self.timer.cancel()
            try:
                async with asyncio.timeout(LONGEST_SECONDS):
                    return await self._draw(figure, formats)
            except BaseException as error:
                await self._close()
                # Choreographer cancels whatever was waiting on a Chrome that has died.
                if isinstance(error, BrowserClosedError | ChannelClosedError | TimeoutError | asyncio.CancelledError):
                    raise JloeError(STOPPED) from error
                raise
            finally:
                loop = asyncio.get_running_loop()
                self.timer = loop.call_later(IDLE_SECONDS, lambda: loop.create_task(self._rest()))

    async def _draw(self, figure: str, formats: Sequence[str]) -> list[bytes]:
        if self.browser is None or self.browser.subprocess.poll() is not None:
            await self._close()
            await self._start()
        drawn = {"svg": (await self._run(f"({_DRAW})(JSON.parse({orjson.dumps(figure).decode()}))")).encode()}
        if "pdf" in formats:
            page = {"preferCSSPageSize": True, "printBackground": True, "pageRanges": "1", "generateTaggedPDF": False}
            drawn["pdf"] = base64.b64decode((await self._send("Page.printToPDF", **page))["data"])
        return [drawn[kind] for kind in formats]

    async def _start(self) -> None:
        from choreographer import Browser
        from choreographer.browsers import Chromium
        from choreographer.errors import BrowserClosedError, BrowserFailedError, ChannelClosedError, ChromeNotFoundError

        # Left to itself, Choreographer overlooks the copy from `kaleido_get_chrome` if asked for a sandbox on Ubuntu.
        if not (path := Chromium.find_browser(skip_local=False)):
            raise JloeError(NO_CHROME)
        logging.getLogger("choreographer").setLevel(logging.ERROR)  # it warns of each attempt that fails
        # Chrome has no sandbox for root, nor for that copy where Ubuntu forbids it.
        for sandbox in (False,) if _is_root() else (True, False):
            try:
                self.browser = Browser(path, enable_sandbox=sandbox, enable_extensions=False)
                await self.browser.open()
                break
            except (ChromeNotFoundError, BrowserFailedError, BrowserClosedError, ChannelClosedError):
                await self._close()
        else:
            raise JloeError(NO_CHROME)
        await self._send("Page.navigate", url="about:blank")
        await self._run(files("plotly").joinpath("package_data/plotly.min.js").read_text(encoding="utf-8") + "\n;''")

    async def _send(self, command: str, **parameters: Any) -> Any:
        tab = self.browser.get_tab() if self.browser else None
        if tab is None or "result" not in (answer := await tab.send_command(command, parameters)):
            raise JloeError(STOPPED)
        return answer["result"]

    async def _run(self, script: str) -> str:
        outcome = await self._send("Runtime.evaluate", expression=script, awaitPromise=True, returnByValue=True)
        if "exceptionDetails" in outcome:
            raise RuntimeError(f"Plotly could not draw the figure: {outcome['result'].get('description')}")
        return str(outcome["result"]["value"])

    async def _rest(self) -> None:
        async with self.turn:
            await self._close()

    async def _close(self) -> None:
        browser, self.browser = self.browser, None
        if browser:
            await browser.close()


_PRINTER = _Printer()
