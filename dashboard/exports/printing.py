"""Figures as PDF and SVG files, drawn on the server by Kaleido, which needs Chrome."""

import asyncio
import os
from collections.abc import Sequence
from typing import Any

import orjson

from dashboard.render import as_json
from jloe_engine.errors import JloeError
from jloe_engine.plots.theme import Figure
from jloe_engine.progress import Progress, quietly

MOST_TABS = 4
# Kaleido prints a page of the figure's size, but with margins of 0.1 inch, which push its bottom off the page.
PDF_MARGINS_PIXELS = 20
NO_CHROME = (
    "PDFs and the bundle are drawn by Chrome or Chromium, and the server could not start either. Install one, or "
    "run `kaleido_get_chrome` there. Single figures still download as SVG and PNG."
)


def print_figures(figures: Sequence[Figure], formats: Sequence[str], progress: Progress = quietly) -> list[list[bytes]]:
    """Each figure in each format."""
    import kaleido  # slow to import, and only exports need it
    from choreographer.errors import BrowserClosedError, BrowserFailedError, ChromeNotFoundError

    async def draw() -> list[list[bytes]]:
        # Chrome refuses to run its sandbox as root. MathJax would be fetched from the internet.
        is_root = hasattr(os, "geteuid") and os.geteuid() == 0
        tabs = min(len(figures), os.cpu_count() or 1, MOST_TABS) or 1
        async with kaleido.Kaleido(n=tabs, mathjax=False, enable_sandbox=not is_root, timeout=300) as chrome:
            files: list[list[bytes]] = []
            for start in range(0, len(figures), tabs):
                progress(start / len(figures), f"Drawing figure {start + 1} of {len(figures)}")
                files += await asyncio.gather(*(_drawn(chrome, f, formats) for f in figures[start : start + tabs]))
            return files

    try:
        return asyncio.run(draw())
    except (ChromeNotFoundError, BrowserFailedError, BrowserClosedError) as error:
        raise JloeError(NO_CHROME) from error


async def _drawn(chrome: Any, figure: Figure, formats: Sequence[str]) -> list[bytes]:
    files = []
    for kind in formats:
        plain = orjson.loads(as_json(figure))
        layout = plain["layout"]
        layout["margin"]["b"] += PDF_MARGINS_PIXELS * (kind == "pdf")
        options = {"format": kind, "scale": 1, "width": layout["width"], "height": layout["height"]}
        files.append(await chrome.calc_fig(plain, options))
    return files
