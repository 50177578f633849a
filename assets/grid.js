// Draws the tables of dashboard/components/grid.py: only the rows in sight, and every cell as the server worded it.
window.jloe = window.jloe || {};

(function (jloe) {
  const { element } = jloe;
  const ROW_PIXELS = 28, MOST_ROWS_SHOWN = 13, SPARE_ROWS = 6;
  const PIXELS_A_WIDTH = 76, LEAST_LONG_PIXELS = 150;
  const STEPS = { ArrowDown: 1, ArrowUp: -1, PageDown: MOST_ROWS_SHOWN, PageUp: -MOST_ROWS_SHOWN, End: Infinity, Home: -Infinity };

  const lengthOf = (grid) => grid.table.columns[0].cells.length;

  function build(grid) {
    const card = grid.closest(".card");
    const label = card.querySelector("h2").textContent;
    const box = { id: `${grid.id}-search`, type: "search", name: grid.table.search, placeholder: "Search" };
    card.querySelector(".search").append(element("input", { ...box, ariaLabel: `Search ${label}`, autocomplete: "off" }));
    grid.append(element("table", { ariaLabel: label }, element("thead"), element("tbody")), element("p", { className: "none" }));
    grid.after(element("p", { className: "in-full", role: "status" }));
    grid.tabIndex = 0;
    grid.onscroll = () => fillRows(grid);
    grid.onkeydown = (event) => onKey(grid, event);
    grid.onclick = (event) => onClick(grid, event);
  }

  jloe.drawTable = function (grid, table) {
    const before = grid.table;
    grid.table = table;
    if (!before) build(grid);
    const outline = ({ columns }) => JSON.stringify(columns.map(({ cells, sorted, ...column }) => column));
    if (!before || outline(before) !== outline(table)) fillHead(grid);
    table.columns.forEach(({ sorted }, place) => (grid.querySelector("thead tr").cells[place].ariaSort = sorted));

    const card = grid.closest(".card"), length = lengthOf(grid);
    card.querySelector(".count").textContent = table.count;
    card.classList.toggle("short", table.total <= MOST_ROWS_SHOWN);
    card.classList.toggle("empty", !table.total);
    grid.querySelector(".none").textContent = length ? "" : table.total ? "Nothing matches the search." : "There are none.";
    grid.querySelector("table").ariaRowCount = length + 1;
    // By the whole table's length, so that a search moves nothing on the page.
    grid.style.setProperty("--rows", Math.min(Math.max(table.total, 1), MOST_ROWS_SHOWN));
    const asked = [table.search, table.sort].map((name) => jloe.options()[name]).join();
    if (asked !== grid.asked) Object.assign(grid, { asked, current: -1 }, before ? { scrollTop: 0 } : {});
    fillRows(grid, before ? grid.scrollTop : 0);
  };

  function fillHead(grid) {
    const { columns } = grid.table;
    const heads = columns.map(({ title, explanation, style, width }) => {
      const head = element("th", { scope: "col", className: style, title: explanation }, element("button", {}, title));
      if (style !== "long") head.style.width = `${PIXELS_A_WIDTH * width}px`;
      return head;
    });
    // A long column takes what is left. Without one, all share it.
    const least = columns.map(({ style, width }) => (style === "long" ? LEAST_LONG_PIXELS : PIXELS_A_WIDTH * width));
    grid.querySelector("table").style.minWidth = `${least.reduce((sum, pixels) => sum + pixels)}px`;
    grid.querySelector("thead").replaceChildren(element("tr", {}, ...heads));
    grid.querySelector("tbody").replaceChildren();
  }

  // Rows are reused, so that a repaint between a press and its release loses no click.
  function fillRows(grid, top = grid.scrollTop) {
    const { columns } = grid.table, body = grid.querySelector("tbody"), length = lengthOf(grid);
    const count = Math.min(length, MOST_ROWS_SHOWN + 2 * SPARE_ROWS);
    const first = Math.max(0, Math.min(Math.floor(top / ROW_PIXELS) - SPARE_ROWS, length - count));
    body.style.setProperty("--above", `${first * ROW_PIXELS}px`);
    body.style.setProperty("--below", `${(length - first - count) * ROW_PIXELS}px`);
    while (body.rows.length > count) body.deleteRow(-1);
    while (body.rows.length < count) {
      const cell = ({ style, page }) => element("td", { className: style }, page ? element("a", { href: page, tabIndex: -1 }, "") : "");
      body.append(element("tr", {}, ...columns.map(cell)));
    }
    const inFull = columns.find(({ style }) => style === "long")?.cells[grid.current] ?? "";
    if (grid.nextSibling.textContent !== inFull) grid.nextSibling.textContent = inFull;
    [...body.rows].forEach((row, offset) => {
      row.ariaRowIndex = first + offset + 2;
      row.classList.toggle("current", first + offset === grid.current);
      columns.forEach((column, place) => fillCell(row.cells[place], column, column.cells[first + offset]));
    });
  }

  function fillCell(cell, { name, page, style }, text) {
    const holder = page ? cell.firstChild : cell;
    if (holder.firstChild.data === text) return;
    holder.firstChild.data = text;
    if (style !== "number") cell.title = text;
    if (page) holder.dataset.go = JSON.stringify({ page, changes: { [name]: text } });
  }

  function onClick(grid, event) {
    const head = event.target.closest("th"), row = event.target.closest("tbody tr");
    if (row) fillRows(Object.assign(grid, { current: row.ariaRowIndex - 2 }));
    if (!head) return;
    const { name } = grid.table.columns[head.cellIndex];
    const next = { [name]: `-${name}`, [`-${name}`]: "" }[jloe.options()[grid.table.sort]] ?? name;
    jloe.go({ [grid.table.sort]: next }, { rebuild: false });
  }

  // A table is one stop for Tab. The arrows choose a row, and Enter follows its link.
  function onKey(grid, event) {
    if (event.key === "Enter" && event.target === grid) grid.querySelector(".current a")?.click();
    if (!(event.key in STEPS) || event.altKey) return;
    event.preventDefault();
    grid.focus();
    grid.current = Math.max(0, Math.min(grid.current + STEPS[event.key], lengthOf(grid) - 1));
    const top = grid.current * ROW_PIXELS, room = grid.clientHeight - grid.querySelector("thead").offsetHeight - ROW_PIXELS;
    grid.scrollTop = Math.min(top, Math.max(grid.scrollTop, top - room));
    fillRows(grid);
  }

  const grids = () => [...document.querySelectorAll(".grid")].filter((grid) => grid.table);

  jloe.placeInTables = () =>
    grids().map(({ id, scrollTop, scrollLeft, current }) => ({ id, scrollTop, scrollLeft, current }));

  jloe.returnToTables = function (places) {
    for (const { id, ...place } of places) {
      const grid = grids().find((candidate) => candidate.id === id);
      if (!grid) continue;
      fillRows(Object.assign(grid, place));
      if (place.current >= 0) grid.focus({ preventScroll: true });
    }
  };

  document.addEventListener("jloe:ready", () => {
    for (const box of document.querySelectorAll(".search input")) box.value = jloe.options()[box.name] ?? "";
  });

  // The same text as the gene list's download.
  document.addEventListener("click", async (event) => {
    const path = event.target.closest?.("[data-copy]")?.dataset.copy;
    if (!path) return;
    jloe.flush();
    try {
      const response = await fetch(`${jloe.base}download/${path}?${jloe.query(jloe.options())}`);
      const text = await response.text();
      if (!response.ok) return jloe.say(`Nothing was copied. ${response.status === 422 ? text : ""}`, true);
      const genes = text.split("\n").filter((line) => line && !line.startsWith("# ")).length;
      jloe.copy(text, genes === 1 ? "1 gene" : `${genes.toLocaleString("en")} genes`);
    } catch {
      jloe.say("Nothing was copied, since the server did not answer.", true);
    }
  });
})(window.jloe);
