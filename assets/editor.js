// The table that dashboard/editor.py describes. Its cells are plain inputs that no answer of the server replaces,
// so nothing can come between a key and its cell.
window.jloe = window.jloe || {};

(function (jloe) {
  const { element } = jloe;
  const [PAUSE_MILLISECONDS, ROWS_AT_ONCE, SEARCHABLE_ROWS] = [350, 60, 12];
  // With any of these, the rows that were edited are gone.
  const SOURCES = ["dataset", "scores", "counts", "orientation"];
  let edits = {}; // by row, then by column
  let unsent = 0; // the timer that will put them in the address
  let table = null;

  function send() {
    if (!unsent) return;
    clearTimeout(unsent);
    unsent = 0;
    jloe.go({ edits: Object.keys(edits).length ? JSON.stringify(edits) : "" }, { rebuild: false });
  }

  function adopt() {
    if (unsent) return;
    try {
      edits = Object.assign(Object.create(null), JSON.parse(jloe.options().edits || "{}"));
    } catch {
      edits = Object.create(null); // the page says that the address is mangled
    }
  }

  class Table {
    constructor(content) {
      this.content = content;
      this.selected = new Set();
      this.body = element("tbody");
      this.all = element("input", { type: "checkbox", ariaLabel: "Select every row shown", onchange: () => this.select(this.found, this.all.checked) });
      const titles = content.columns.map(({ title, hint, style }) => element("th", { className: style, title: hint }, title));
      const head = element("thead", {}, element("tr", {}, element("th", {}, element("label", {}, this.all, content.title)), ...titles));
      this.window = element("div", { className: "window" }, element("table", {}, head, this.body));
      this.window.onscroll = () => {
        this.scrolled = [this.window.scrollLeft, this.window.scrollTop];
        if (this.window.scrollTop + 2 * this.window.clientHeight > this.window.scrollHeight) this.addRows();
      };
      this.lists = content.columns.map((_, column) => element("datalist", { id: `editor-choices-${column}` }));
      this.root = element("div", {}, this.tools(), this.window, ...this.lists);
      this.root.addEventListener("focusin", (event) => (this.focused = event.target));
      this.root.addEventListener("focusout", () => setTimeout(() => this.root.contains(document.activeElement) || (this.focused = null)));
      this.find();
    }

    tools() {
      this.search = element("input", { type: "search", placeholder: "Find rows", oninput: () => this.find() });
      this.search.hidden = this.content.rows.length <= SEARCHABLE_ROWS;
      const choices = this.content.columns.flatMap(({ title, style }, column) => {
        if (style === "tick") return [new Option(`tick ${title}`, `${column} yes`), new Option(`untick ${title}`, `${column} no`)];
        return style === "text" ? [new Option(`set ${title} to`, `${column}`)] : [];
      });
      const what = element("select", { ariaLabel: "What to do", onchange: () => (text.hidden = what.value.includes(" ")) }, ...choices);
      what.value = choices.find(({ value }) => !value.includes(" "))?.value ?? what.value;
      const apply = () => {
        const [column, tick] = what.value.split(" ");
        this.selected.forEach((row) => this.set(row, Number(column), tick ? tick === "yes" : text.value));
        this.select([...this.selected], false);
      };
      const text = element("input", { type: "text", ariaLabel: "The new value", hidden: what.value.includes(" ") });
      text.addEventListener("keydown", (event) => event.key === "Enter" && apply());
      this.count = element("span", { className: "hint" });
      this.several = element("span", { className: "row" }, what, text, element("button", { className: "button", textContent: "Set", onclick: apply }));
      return element("div", { className: "row editing-tools" }, this.search, this.count, this.several);
    }

    original = (row, column) => this.content.rows[row][column + 1] ?? "";
    value = (row, column) => edits[this.content.rows[row][0]]?.[this.content.columns[column].key] ?? this.original(row, column);

    set(row, column, value) {
      const [name, { key }] = [this.content.rows[row][0], this.content.columns[column]];
      edits[name] = { ...edits[name], [key]: value };
      if (value === this.original(row, column)) delete edits[name][key];
      if (!Object.keys(edits[name]).length) delete edits[name];
      clearTimeout(unsent);
      unsent = setTimeout(send, PAUSE_MILLISECONDS);
    }

    select(rows, chosen) {
      rows.forEach((row) => (chosen ? this.selected.add(row) : this.selected.delete(row)));
      this.show();
    }

    find() {
      const wanted = this.search.value.trim().toLowerCase();
      const texts = (row) => [this.content.rows[row][0], ...this.content.columns.map((_, column) => this.value(row, column))];
      const fits = (row) => texts(row).some((text) => typeof text === "string" && text.toLowerCase().includes(wanted));
      this.found = [...this.content.rows.keys()].filter((row) => !wanted || fits(row));
      this.selected = new Set(this.found.filter((row) => this.selected.has(row))); // no hidden row is ever set
      this.body.replaceChildren();
      this.addRows();
    }

    addRows() {
      const start = this.body.rows.length;
      this.body.append(...this.found.slice(start, start + ROWS_AT_ONCE).map((row, offset) => this.row(row, start + offset)));
      this.show();
    }

    row(row, place) {
      const pick = element("input", { type: "checkbox" });
      pick.onclick = (event) => {
        const other = event.shiftKey ? (this.lastPicked ?? place) : place;
        this.lastPicked = place;
        this.select(this.found.slice(Math.min(place, other), Math.max(place, other) + 1), pick.checked);
      };
      const cells = this.content.columns.map(({ style }, column) =>
        element("td", { className: style }, ...(style === "text" || style === "tick" ? [this.input(row, place, column)] : [])),
      );
      return element("tr", {}, element("th", { scope: "row" }, element("label", {}, pick, this.content.rows[row][0])), ...cells);
    }

    input(row, place, column) {
      const { title, style } = this.content.columns[column];
      const input = element("input", { type: style === "tick" ? "checkbox" : "text", ariaLabel: `${title} of ${this.content.rows[row][0]}` });
      input.oninput = () => {
        this.set(row, column, style === "tick" ? input.checked : input.value);
        this.showCell(input.parentNode, row, column);
      };
      input.onkeydown = (event) => {
        if (event.key !== "Enter" || event.isComposing) return;
        if (place + 2 > this.body.rows.length) this.addRows();
        this.body.rows[place + (event.shiftKey ? -1 : 1)]?.cells[column + 1].firstChild.focus();
      };
      if (style === "tick") return input;
      input.setAttribute("list", this.lists[column].id);
      input.onfocus = () => {
        if (this.focused !== input) input.select(); // and not when it only gets its focus back
      };
      // A column copied from a spreadsheet fills the cells below.
      input.onpaste = (event) => {
        const lines = event.clipboardData.getData("text").replace(/\r?\n$/, "").split(/\r?\n/);
        if (lines.length < 2) return;
        event.preventDefault();
        this.found.slice(place, place + lines.length).forEach((below, line) => this.set(below, column, lines[line].split("\t")[0]));
        this.show();
      };
      return input;
    }

    showCell(cell, row, column) {
      const [value, input] = [this.value(row, column), cell.querySelector("input")];
      cell.classList.toggle("changed", value !== this.original(row, column));
      if (!input) cell.textContent = value;
      else if (input.type === "checkbox") input.checked = value;
      else if (input.value !== value) input.value = value;
    }

    show() {
      const { columns, rows } = this.content;
      for (const line of this.body.rows) {
        const row = this.found[line.sectionRowIndex];
        line.classList.toggle("selected", (line.querySelector("input").checked = this.selected.has(row)));
        columns.forEach((_, column) => this.showCell(line.cells[column + 1], row, column));
      }
      columns.forEach(({ style, choices }, column) => {
        const known = style === "text" ? new Set([...choices, ...rows.map((_, row) => this.original(row, column))]) : [];
        const suggested = [...known].filter(Boolean).sort().slice(0, 100);
        if (suggested.length !== this.lists[column].children.length) this.lists[column].replaceChildren(...suggested.map((text) => new Option(text)));
      });
      const chosen = this.selected.size;
      this.all.checked = chosen > 0 && chosen === this.found.length;
      this.several.hidden = !chosen;
      const shown = this.found.length < rows.length ? `${this.found.length} of ${rows.length} rows. ` : "";
      this.count.textContent = chosen ? `${chosen} selected:` : rows.length > 1 ? `${shown}Tick names to set several rows at once.` : "";
    }
  }

  const shape = ({ columns, rows }) => JSON.stringify([columns.map(({ key, style }) => [key, style]), rows.map(([name]) => name)]);

  // Dash may put a new holder on the page at any moment. The table moves into it, with its focus and scrolling.
  function mount() {
    const holder = document.querySelector("[data-editor]");
    if (!holder || (table?.root.parentNode === holder && table.described === holder.dataset.editor)) return;
    adopt();
    const content = JSON.parse(holder.dataset.editor);
    if (table && shape(content) === shape(table.content)) table.content = content;
    else table = new Table(content);
    table.described = holder.dataset.editor;
    table.show();
    if (table.root.parentNode === holder) return;
    holder.replaceChildren(table.root);
    table.window.scrollTo(...(table.scrolled || [0, 0]));
    table.focused?.focus({ preventScroll: true });
  }

  jloe.whenDrawn(mount);
  document.addEventListener("jloe:flush", send);

  document.addEventListener("jloe:ready", () => {
    adopt();
    if (table?.root.isConnected) table.show();
    else if (!document.querySelector("[data-editor]")) table = null;
  });

  // Beside the table's edits, all that the Library's form holds is a change to be saved. `changes` settle their own.
  function isUnsaved(changes = {}) {
    const { local, tables } = JSON.parse(document.body.dataset.rules);
    const held = document.querySelector("[data-version]") ? local.filter((name) => !(name in tables)) : ["edits"];
    return unsent || held.some((name) => jloe.options()[name] && !(name in changes));
  }

  document.addEventListener("jloe:moving", (event) => {
    const { page, changes } = event.detail;
    const now = jloe.options();
    const leaves = (page && page !== jloe.position().page) || SOURCES.some((name) => name in changes && changes[name] !== (now[name] || ""));
    if (!leaves && !("edits" in changes)) return;
    if (!("edits" in changes) && isUnsaved(changes) && !confirm("This page has changes that are not saved. Leave without them?")) return event.preventDefault();
    clearTimeout(unsent);
    unsent = 0;
  });

  window.addEventListener("beforeunload", (event) => isUnsaved() && event.preventDefault());
})(window.jloe);
