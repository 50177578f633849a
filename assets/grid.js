// What the tables need in the browser. dashboard/components/grid.py names these functions.
window.jloe = window.jloe || {};

(function (jloe) {
  const fixed = (digits, style = "decimal") =>
    new Intl.NumberFormat("en", { style, minimumFractionDigits: digits, maximumFractionDigits: digits }).format;
  const tenths = fixed(1, "percent");
  const FORMS = {
    1: fixed(1),
    2: fixed(2),
    3: fixed(3),
    whole: fixed(0),
    percent: fixed(0, "percent"),
    share: (value) => (value > 0.9995 && value < 1 ? "> 99.9%" : tenths(value)),
    chance: (value) => (value > 0.9995 ? "> 99.9%" : tenths(value)),
    p: (value) => (value < 1e-300 ? "< 1e-300" : value < 0.001 ? value.toExponential(1) : value.toFixed(3)),
  };
  const CELL_CLASSES = { hit: "is-hit", rescued: "is-rescued", "not called": "is-not-called", unmeasured: "is-unmeasured" };
  let theme;

  window.dashAgGridFunctions = {
    jloeTheme: (quartz) =>
      (theme ||= quartz.withParams({
        fontFamily: "inherit",
        fontSize: 12.5,
        headerFontSize: 12,
        accentColor: "#0b5a9c",
        foregroundColor: "#1f2933",
        headerBackgroundColor: "#f6f8fa",
        borderColor: "#e3e7eb",
        wrapperBorderRadius: 4,
        cellHorizontalPadding: 9,
        spacing: 6,
      })),
    jloeNumber: ({ value, colDef }) => (value == null ? "" : typeof value === "boolean" ? (value ? "yes" : "") : FORMS[colDef.context](value)),
    jloeCellClass: ({ value, colDef }) => (colDef.headerName === "Verdict" ? CELL_CLASSES[value] : colDef.headerName === "Caution" ? "is-caution" : ""),
    jloeEdit({ data, colDef, newValue }) {
      data[colDef.field] = newValue;
      const edits = JSON.parse(jloe.options().edits || "{}");
      edits[data[0]] = { ...edits[data[0]], [colDef.context]: newValue };
      jloe.go({ edits: JSON.stringify(edits) }, { rebuild: false });
      return true;
    },
  };

  window.dashAgGridComponentFunctions = {
    OptionLink: ({ value, colDef: { context } }) =>
      React.createElement("a", { href: context.page, "data-go": JSON.stringify({ page: context.page, changes: { [context.option]: value } }) }, value),
  };

  document.addEventListener("input", (event) => {
    const table = event.target.closest("[data-search]")?.dataset.search;
    if (table) dash_ag_grid.getApi(table).setGridOption("quickFilterText", event.target.value);
  });

  // The grid keeps the arrow keys and the focus for its cells, so Enter follows a cell's link.
  document.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && event.target.matches(".ag-cell")) event.target.querySelector("a")?.click();
  });

  document.addEventListener("click", (event) => {
    const table = event.target.closest?.("[data-copy]")?.dataset.copy;
    if (!table) return;
    const genes = new Set();
    dash_ag_grid.getApi(table).forEachNodeAfterFilterAndSort((row) => genes.add(row.data[0].replace(/^[=+@-]/, "'$&")));
    const caveat = event.target.closest(".card").querySelector(".caveat")?.textContent;
    jloe.copy([...(caveat ? [`# ${caveat}`] : []), ...genes].join("\n"), `${genes.size.toLocaleString("en")} genes`);
  });
})(window.jloe);
