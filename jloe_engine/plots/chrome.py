"""A Chrome with Plotly loaded, which draws one figure after another.

Kaleido would load Plotly anew for every file and print with margins, so this drives its browser, Choreographer, itself.
"""

import asyncio
import base64
import logging
import os
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.resources import files
from typing import Any

import orjson
from choreographer import Browser
from choreographer.browsers import Chromium
from choreographer.errors import BrowserClosedError, BrowserFailedError, ChannelClosedError

from jloe_engine.errors import JloeError

LONGEST_SECONDS = 300
NO_CHROME = (
    "Figure files are drawn by Chrome or Chromium, and neither could be started on the computer that runs JLOE. "
    "Install one there, or run `kaleido_get_chrome`. The dashboard's SVG and PNG buttons need neither."
)
STOPPED = "Chrome stopped while it was drawing a figure. Try again, or make the figure smaller."
# Half of Chrome's start goes on a toolbar and a spare tab that nobody will see.
_UNUSED = "InitialWebUI,PreloadTopChromeWebUI,WebUIOmniboxPopup,WebUIOmniboxAimPopup,SpareRendererForSitePerProcess"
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


class _Bare(Chromium):
    def get_cli(self) -> Sequence[str]:
        return [*super().get_cli(), f"--disable-features={_UNUSED}", "--disable-background-networking", "about:blank"]


def _is_root() -> bool:
    return hasattr(os, "geteuid") and os.geteuid() == 0


@dataclass
class Chrome:
    """It starts when it is first needed, and again if it has died."""

    browser: Browser | None = None

    async def draw(self, figure: str, formats: Sequence[str]) -> list[bytes]:
        """`figure` is JSON."""
        was_open, task = self.browser is not None, asyncio.current_task()
        try:
            async with asyncio.timeout(LONGEST_SECONDS):
                return await self._draw(figure, formats)
        except BaseException as error:
            await self.close()
            # Choreographer cancels whatever was waiting on a Chrome that has died.
            has_died = isinstance(error, BrowserClosedError | ChannelClosedError | asyncio.CancelledError)
            # An idle one may have died too lately for its process to show it, through no fault of this figure.
            if has_died and was_open and not (task and task.cancelling()):
                return await self.draw(figure, formats)
            if has_died or isinstance(error, TimeoutError):
                raise JloeError(STOPPED) from error
            raise

    async def close(self) -> None:
        browser, self.browser = self.browser, None
        if browser:
            await browser.close()

    async def _draw(self, figure: str, formats: Sequence[str]) -> list[bytes]:
        if self.browser is None or self.browser.subprocess.poll() is not None:
            await self.close()
            await self._start()
        drawn = {"svg": (await self._run(f"({_DRAW})(JSON.parse({orjson.dumps(figure).decode()}))")).encode()}
        if "pdf" in formats:
            page = {"preferCSSPageSize": True, "printBackground": True, "pageRanges": "1", "generateTaggedPDF": False}
            drawn["pdf"] = base64.b64decode((await self._send("Page.printToPDF", **page))["data"])
        return [drawn[kind] for kind in formats]

    async def _start(self) -> None:
        # Left to itself, Choreographer overlooks the copy from `kaleido_get_chrome` if asked for a sandbox on Ubuntu.
        if not (path := Chromium.find_browser(skip_local=False)):
            raise JloeError(NO_CHROME)
        logging.getLogger("choreographer").setLevel(logging.ERROR)  # it warns of each attempt that fails
        # Chrome has no sandbox for root, nor for that copy where Ubuntu forbids it.
        for sandbox in (False,) if _is_root() else (True, False):
            try:
                self.browser = Browser(path, browser_cls=_Bare, enable_sandbox=sandbox, enable_extensions=False)
                await self.browser.open()
                break
            except (BrowserFailedError, BrowserClosedError, ChannelClosedError):
                await self.close()
        else:
            raise JloeError(NO_CHROME)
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
