"""Every table of every page: what is shown, copied and downloaded is what the engine gives."""

from dataclasses import replace

import pandas as pd
import pytest
from selenium.webdriver.common.by import By

from dashboard.address import Address
from dashboard.cards import Rows
from dashboard.components.columns import column_named
from dashboard.pages import PAGES
from dashboard.uploads import Uploads
from dashboard.view import Site, View
from jloe_engine import JloeError, simulate_panel
from jloe_engine.number_forms import FORMS
from jloe_engine.reports.run import as_option
from tests.browser.user import genes_in

TABLES = {page.name: [card for card in page.cards if card.kind in ("table", "genes", "list")] for page in PAGES}
# What a page needs chosen before it has its tables.
SET_UP = {
    "mine": {"mine": as_option(["SIM01_SKIN", "SIM02_SKIN"])},
    "compare": {"other": "Second", "other_tissue": "SKIN"},
    "pairs": {
        "wild_type": as_option(["SIM01_SKIN", "SIM02_SKIN"]),
        "knockout": as_option(["SIM03_SKIN", "SIM04_SKIN"]),
    },
}


@pytest.fixture(scope="module")
def datasets():
    sizes = {"SKIN": 16, "LUNG": 17}
    return [replace(simulate_panel(sizes, seed=seed), name=name) for seed, name in enumerate(("First", "Second"))]


def written(form, cell, kind):
    if pd.isna(cell):
        return ""
    if kind == "b":
        return "yes" if cell else ""
    return FORMS[form](cell) if kind == "f" else f"{cell:,}" if kind in "iu" else str(cell)


def expected(rows, search, order):
    """Row by row, in plain Python."""
    table = rows.table.reset_index()
    texts = [name for name in table if table[name].dtype.kind not in "fiub" and name not in rows.hidden]
    kept = [
        row for row in table.to_dict("records") if any(search in str(row[name]).lower() for name in texts) or not search
    ]
    if (name := order.lstrip("-")) in table and name not in rows.hidden:
        known = sorted((row for row in kept if pd.notna(row[name])), key=lambda row: row[name], reverse=order != name)
        kept = known + [row for row in kept if pd.isna(row[name])]
    return pd.DataFrame(kept, columns=table.columns).astype(table.dtypes)


def check(user, view, card, search, order):
    name, where = card.name, f"#{card.name}-card"
    try:
        rows = card.make(view)
    except JloeError:
        rows = None
    assert user.find(f"#{name}-table").is_displayed() == isinstance(rows, Rows), name
    if not isinstance(rows, Rows):
        return
    table = expected(rows, search, order)
    cells = {
        column: [
            written(column_named(column, rows.titles.get(column, "")).form, cell, values.dtype.kind) for cell in values
        ]
        for column, values in table.items()
        if column not in rows.hidden
    }
    assert user.columns(name) == cells
    painted = user.script(
        f"return [...document.querySelectorAll('{where} tbody tr')].map((r) => [...r.cells].map((c) => c.textContent))"
    )
    assert painted[:13] == list(map(list, zip(*cells.values(), strict=True)))[:13]
    assert user.find(f"#{name}-table-search").get_attribute("value") == search
    if search:
        assert user.text(f"{where} .count") == f"{len(table):,} of {len(rows.table):,}"

    saved = pd.read_csv(user.download("CSV", where), dtype=str, keep_default_na=False)
    for column, values in table.items():
        if values.dtype.kind == "f":
            assert pd.to_numeric(saved[column]).tolist() == pytest.approx(values.tolist(), nan_ok=True), column
        else:
            assert saved[column].tolist() == ["" if pd.isna(cell) else str(cell) for cell in values], column
    if card.kind == "genes":
        genes = list(dict.fromkeys(table["gene"]))
        assert genes_in(user.download("Gene list", where).read_text()) == genes
        assert user.copy_genes(where) == genes


def search_and_sort(user, card):
    """For the last letter of its first cell, and down its first column of numbers."""
    columns, box = user.columns(card), user.find(f"#{card}-table-search")
    first = next(iter(columns.values()))
    search = first[0][-1].lower() if first and box.is_displayed() else ""
    if search:
        box.send_keys(search)
    heads = user.driver.find_elements(By.CSS_SELECTOR, f"#{card}-table th")
    numbers = [place for place, head in enumerate(heads) if head.get_attribute("class") == "number"]
    if not numbers:
        return search, ""
    for _ in range(2):
        user.click(f"#{card}-table th:nth-child({numbers[0] + 1}) button")
    return search, f"-{list(columns)[numbers[0]]}"


@pytest.mark.parametrize("page", [name for name, cards in TABLES.items() if cards])
def test_a_table_through_search_sort_screen_and_dataset(user, workspace, datasets, page):
    for screens in datasets:
        workspace.save(screens)
    site = Site(workspace, Uploads.in_home(workspace.home))
    user.open(page, dataset="First", tissue="SKIN", **SET_UP.get(page, {}))
    shown = [card.name for card in TABLES[page] if user.find(f"#{card.name}-table").is_displayed()]
    assert shown, "Add this page to SET_UP."
    asked = {name: search_and_sort(user, name) for name in shown}

    def check_all():
        user.settle()
        view = View(site, Address(page, user.address))
        for card in TABLES[page]:
            check(user, view, card, *asked.get(card.name, ("", "")))

    check_all()
    menus = [name for name in ("screen", "my_screen") if user.driver.find_elements(By.ID, f"option-{name}")]
    if menus:
        user.choose(menus[0], "SIM02_SKIN")
    else:
        user.choose("tissue", "LUNG")
    check_all()
    user.choose("dataset", "Second")
    check_all()
