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
from jloe_engine.counts.api import score_counts
from jloe_engine.number_forms import FORMS
from jloe_engine.reports.run import as_option
from jloe_engine.reports.topics.tissues import tissue_calls
from tests.browser.user import genes_in
from tests.engine.test_differential import ARMS, two_arms

TABLES = {page.name: [card for card in page.cards if card.kind in ("table", "genes", "list")] for page in PAGES}
PAIR = {"wild_type": as_option(["SIM01_SKIN", "SIM02_SKIN"]), "knockout": as_option(["SIM03_SKIN", "SIM04_SKIN"])}
USUAL, COUNTED = {"dataset": "First", "tissue": "SKIN"}, {"dataset": "First counts"}
BY_JLOE = {"my_caller": "jloe", "mine": PAIR["wild_type"], "reference": "Second"}
# For a page that has no tables at its defaults, or not all of them: its options, and then a change of screen.
WALKS = {
    "counts": [(COUNTED, "scored", "Treated")],
    "mine": [(USUAL | {"tissue": "UVEA"}, "my_screen", "SIM02_UVEA"), (USUAL | BY_JLOE, "show", "Rescued")],
    "rescued": [(USUAL, "screen", "SIM02_SKIN")],
    "gene": [(USUAL | PAIR, "gene", "PSMD1"), (COUNTED, "screen", "Treated")],
    "compare": [(USUAL | {"other": "Second", "other_tissue": "SKIN", "lines": "shared"}, "tissue", "LUNG")],
    "arms": [(COUNTED, "", "")],
    "pairs": [(USUAL | PAIR, "knockout", "SIM04_SKIN")],
    "tissues": [(USUAL | {"tissue_calls": "yes"}, "part", "Unique")],
}
EVERY_WALK = [
    pytest.param(page, *walk, id=f"{page}-{walk[1]}")
    for page, cards in TABLES.items()
    for walk in (WALKS.get(page, [(USUAL, "tissue", "LUNG")]) if cards else [])
]


@pytest.fixture(scope="module")
def datasets():
    made = []
    for seed, name in enumerate(("First", "Second")):
        panel = simulate_panel({"SKIN": 16, "LUNG": 17, "UVEA": 3}, seed=seed)
        scores = panel.values.copy()
        scores[panel.locate(["PSMA1", "PSMB3", "RPL3"]), -3:] = -15  # essentials whose guides failed
        counts = two_arms(seed=seed)
        counts["gene"] = panel.genes[::30][counts.index // 4]
        arms = {"Control": ARMS["control"], "Treated": ARMS["treated"]}
        conditions = {arm: arm for arm in arms}
        scored = score_counts(counts, "T0", screens=arms, conditions=conditions, kind="fold-change")
        made += [replace(panel, name=name, values=scores), replace(scored, name=f"{name} counts", simulated=True)]
    return made


@pytest.fixture
def site(workspace, datasets):
    for screens in datasets:
        workspace.save(screens)
    return Site(workspace, Uploads.in_home(workspace.home))


def prepared(site, page, options):
    view = View(site, Address(page, options)).settled
    if "tissue_calls" in options:
        tissue_calls(view)
    return view


def rows_of(card, view):
    try:
        made = card.make(view)
    except JloeError:
        return None
    return made if isinstance(made, Rows) else None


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


def check(user, view, card, search, order, with_files):
    name, where, rows = card.name, f"#{card.name}-card", rows_of(card, view)
    assert user.find(f"#{name}-table").is_displayed() == (rows is not None), name
    if rows is None:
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
    if search and len(rows.table):
        assert user.text(f"{where} .count") == f"{len(table):,} of {len(rows.table):,}"
    if not with_files or not len(rows.table):
        return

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
    if not numbers or not first:
        return search, ""
    for _ in range(2):
        user.click(f"#{card}-table th:nth-child({numbers[0] + 1}) button")
    return search, f"-{list(columns)[numbers[0]]}"


@pytest.mark.slow
def test_the_walks_reach_every_table(site):
    missed = {(page, card.name) for page, cards in TABLES.items() for card in cards}
    for page, options, *_ in (walk.values for walk in EVERY_WALK):
        view = prepared(site, page, options)
        missed -= {(page, card.name) for card in TABLES[page] if rows_of(card, view) is not None}
    assert missed == {("counts", "checks-table")}  # of an upload, which has no screens or dataset to change yet


@pytest.mark.parametrize(("page", "options", "menu", "choice"), EVERY_WALK)
def test_tables_through_search_sort_screen_and_dataset(user, site, page, options, menu, choice):
    prepared(site, page, options)
    user.open(page, **options)
    shown = [card.name for card in TABLES[page] if user.find(f"#{card.name}-table").is_displayed()]
    asked = {name: search_and_sort(user, name) for name in shown}

    def check_all(with_files=True):
        user.settle()
        view = View(site, Address(page, user.address))
        for card in TABLES[page]:
            check(user, view, card, *asked.get(card.name, ("", "")), with_files)

    check_all(with_files=not menu)
    if menu:
        user.choose(menu, choice)
        check_all()
    user.choose("dataset", options["dataset"].replace("First", "Second"))
    check_all()
