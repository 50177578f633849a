"""Every page, in the order of the top bar: from my data, to my answer, to taking it away."""

from dashboard.cards import Page
from dashboard.components.links import link
from dashboard.components.notices import sentence
from dashboard.pages import (
    arms,
    compare,
    complexes,
    export,
    fit,
    gene,
    mine,
    pairs,
    rescued,
    saturation,
    selective,
    tissues,
)
from dashboard.pages.data import counts, downloads, importing, library, quality

_DATA = (library, importing, counts, downloads, quality)
_ANSWERS = (mine, rescued, complexes, gene, compare, arms, pairs, tissues, selective, fit, saturation)
PAGES: list[Page] = [module.PAGE for module in (*_DATA, *_ANSWERS, export)]
_NOT_FOUND = Page(
    "missing",
    "No such page",
    "There is no page at this address",
    lambda view: sentence("It may be mistyped or cut short. ", link("Go to Model fit", "fit")),
    cards=(),
)


def page_named(name: str) -> Page:
    return next((page for page in PAGES if page.name == name), _NOT_FOUND)
