"""What a user does to a table that can be edited."""

from selenium.webdriver import Keys

_CELL = """const [card, name, key] = arguments, holder = document.querySelector(`#${card}-card [data-editor]`);
const column = JSON.parse(holder.dataset.editor).columns.findIndex((column) => column.key === key);
const rows = [...holder.querySelectorAll("tbody tr")];
return rows.find((row) => row.cells[0].textContent === name).cells[column + 1].firstChild"""
_SHOWN = """const value = (cell, input = cell.querySelector("td > input")) =>
    !input ? cell.textContent : input.type === "checkbox" ? input.checked : input.value;
const rows = [...document.querySelectorAll(`#${arguments[0]}-card .editor tbody tr`)];
return rows.map((row) => [...row.cells].map((cell) => value(cell)))"""


def click_cell(user, card, row, column):
    cell = user.until(lambda: user.script(_CELL, card, row, column), f"the cell {row}, {column}")
    user.script("arguments[0].scrollIntoView({block: 'center', behavior: 'instant'})", cell)
    cell.click()
    return cell


def edit(user, card, row, column, text=None):
    """Types over a cell or, without text, ticks or unticks it. Waits until the page has taken it in."""
    before, cell = user.address.get("edits"), click_cell(user, card, row, column)
    if text is not None:
        cell.send_keys(Keys.CONTROL, "a")
        cell.send_keys(text or Keys.DELETE)
    user.until(lambda: user.address.get("edits") != before, "the edit")
    user.settle()


def shown(user, card):
    """The rows as the user sees them: a name, then a text or a tick for each column."""
    return user.until(lambda: user.script(_SHOWN, card), f"rows in {card}")
