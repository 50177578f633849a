"""Links, buttons and drop zones. The scripts in `assets/` act on their `data-` attributes."""

from typing import Any
from urllib.parse import urlencode

import orjson
from dash import html

from dashboard.cards import Children


def data(**attributes: str) -> dict[str, Any]:
    return {f"data-{name}": text for name, text in attributes.items() if text}


def link(label: Children, page: str = "", style: str = "", /, **changes: str) -> html.A:
    """To a page, by default this one, with some options changed and the rest kept."""
    target = data(go=orjson.dumps({"page": page, "changes": changes}).decode())
    return html.A(label, href=f"{page}?{urlencode(changes)}", className=style, **target)


def button(label: str, action: str, argument: str = "", style: str = "button", **more: str) -> html.Button:
    """Runs the `Action` of that name. `confirm` is a question to ask first; `auto` presses it, once for each value."""
    return html.Button(label, className=style, **data(action=action, argument=argument, **more))


def download(label: str, path: str, hint: str = "", style: str = "quiet") -> html.Button:
    return html.Button(label, className=style, title=hint, **data(download=path))


def drop_zone(label: Children, option: str = "upload", *, style: str = "drop", **more: str) -> html.Label:
    """The files' token goes into `option`. `many` allows several; `then` and `argument` name an action to run."""
    return html.Label([html.Span(label), html.Span(className="picker")], className=style, **data(upload=option, **more))
