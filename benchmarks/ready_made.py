"""The dashboard, but a page that it has computed once comes ready-made: the yardstick for a slider."""

from collections.abc import Collection

from dashboard import navigation
from dashboard.cards import Page
from dashboard.render import Contents, contents
from dashboard.start import main
from dashboard.view import View

_MADE: dict[object, Contents] = {}


def _remembered(view: View, page: Page, only: Collection[str] | None = None) -> Contents:
    key = (page.name, frozenset(view.address.options.items()), only and tuple(only))
    if key not in _MADE:
        _MADE[key] = contents(view, page, only)
    return _MADE[key]


if __name__ == "__main__":
    navigation.contents = _remembered
    main()
