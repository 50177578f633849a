// What the user does to a control or a link becomes a change of the address.
window.jloe = window.jloe || {};

(function (jloe) {
  const PAUSE_MILLISECONDS = { text: 400, textarea: 400, search: 80, range: 0 };
  const FIELDS = '[id^="field-"], [id^="slider-"], .search input';

  function change(changes, how) {
    document.querySelector("#message.stays")?.remove(); // its cause may be what is being changed
    jloe.go(changes, how);
  }

  function showIn(id, value) {
    if (document.getElementById(id)) dash_clientside.set_props(id, { value });
  }

  jloe.showInField = (option, text) => showIn(`field-${option}`, text);

  // Each key changes the address, so that any click acts on it. Only the page waits for a pause.
  document.addEventListener("input", ({ target }) => {
    if (!target.matches(FIELDS)) return;
    const option = target.name || target.id.replace("slider-", ""), text = target.value;
    change({ [option]: text }, { rebuild: false, wait: PAUSE_MILLISECONDS[target.type] });
    if (target.type === "range") jloe.showInField(option, text);
    else if (text.trim() && Number.isFinite(Number(text))) showIn(`slider-${option}`, text);
  }, true);

  // Dash calls this. A menu can't be emptied by hand: it empties itself when its options change under it.
  jloe.menuChanged = function (value, { option, as: kind }) {
    const text = Array.isArray(value) ? JSON.stringify(value) : String(value);
    if (value != null && text !== jloe.options()[option]) change({ [option]: text }, { rebuild: kind === "choice" });
    return dash_clientside.no_update;
  };

  document.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && event.target.matches("input[name]")) jloe.flush();
    // An open menu gives the focus to its chosen entry, which would ignore typing.
    const search = document.querySelector(".dash-dropdown-search");
    if (search && /^\S$/.test(event.key) && !event.ctrlKey && !event.metaKey) search.focus();
  }, true);

  function linkOf(event) {
    const link = event.target.closest?.("a[data-go]");
    return link ? { link, ...JSON.parse(link.dataset.go) } : {};
  }

  // A link carries the settings too, for those who open it in a new tab or copy it.
  for (const type of ["pointerover", "pointerdown", "focusin"]) {
    document.addEventListener(type, (event) => {
      const { link, page, changes } = linkOf(event);
      if (link) link.href = jloe.urlAfter(changes, page);
    });
  }

  document.addEventListener("click", (event) => {
    const { link, page, changes } = linkOf(event);
    if (event.target.closest?.("#fold")) foldSidebar(document.getElementById("fold").ariaExpanded === "true");
    if (event.target.id === "skip") document.querySelector("main").focus();
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    if (page) foldSidebar(true);
    change(changes, { page });
  });

  // It folds only in a narrow window.
  function foldSidebar(folded) {
    document.getElementById("fold").ariaExpanded = !folded;
    document.getElementById("sidebar").classList.toggle("open", !folded);
  }
})(window.jloe);
