"""Figures as PDF and SVG files, drawn on the server by Kaleido, which needs Chrome."""

import asyncio
import os
from collections.abc import Sequence

import orjson

from dashboard.figures.theme import Figure
from dashboard.render import as_json
from jloe_engine.errors import JloeError
from jloe_engine.progress import Progress, quietly

NO_CHROME = (
    "PDFs and the bundle are drawn by Chrome or Chromium, and the server could not start either. Install one, or "
    "run `kaleido_get_chrome` there. Single figures still download as SVG and PNG."
)


def print_figures(figures: Sequence[Figure], formats: Sequence[str], progress: Progress = quietly) -> list[list[bytes]]:
    """Each figure in each format."""
    import kaleido  # slow to import, and only exports need it
    from choreographer.errors import BrowserClosedError, BrowserFailedError, ChromeNotFoundError

    async def draw() -> list[list[bytes]]:
        files = []
        # Chrome refuses to run its sandbox as root. MathJax would be fetched from the internet.
        is_root = hasattr(os, "geteuid") and os.geteuid() == 0
        async with kaleido.Kaleido(mathjax=False, enable_sandbox=not is_root, timeout=300) as chrome:
            for index, figure in enumerate(figures):
                progress(index / len(figures), f"Drawing figure {index + 1} of {len(figures)}")
                plain = orjson.loads(as_json(figure))
                size = {side: figure["layout"][side] for side in ("width", "height")}
                files.append([await chrome.calc_fig(plain, {"format": kind, "scale": 1, **size}) for kind in formats])
        return files

    try:
        return asyncio.run(draw())
    except (ChromeNotFoundError, BrowserFailedError, BrowserClosedError) as error:
        raise JloeError(NO_CHROME) from error
