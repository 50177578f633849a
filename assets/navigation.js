// The address is the app's only state. This file keeps it, and asks the server for one page at a time,
// so that a fast drag builds no queue and ends on its last value.
window.jloe = window.jloe || {};
window.dash_clientside = Object.assign(window.dash_clientside || {}, { jloe: window.jloe });

(function (jloe) {
  const GESTURE_MILLISECONDS = 1000;
  const LOST = "The server did not answer, so the page may be out of date. Is it still running?";
  const LAST_DATASET = "jloe-last-dataset";
  jloe.base = JSON.parse(document.getElementById("_dash-config").textContent).url_base_pathname;

  let address = fromLocation();
  let waiting = { steps: [], rebuild: true, history: "replace" }; // not sent yet
  let sent = null; // sent, and not answered yet
  let serial = 0;
  let gesture = { options: "", at: 0 };
  let dragging = false;
  let partial = false; // cards out of sight are behind

  function fromLocation() {
    const options = Object.fromEntries(new URLSearchParams(location.search));
    return { page: location.pathname.slice(jloe.base.length), options };
  }

  function unanswered() {
    return [...(sent ? sent.steps : []), ...(waiting ? waiting.steps : [])];
  }

  // Where the user is, counting changes that the server has not seen yet.
  jloe.position = () => ({ ...address, steps: unanswered() });
  jloe.options = () => Object.assign({}, address.options, ...unanswered().map((step) => step.changes));
  jloe.query = (options) => new URLSearchParams(Object.entries(options).filter(([, text]) => text)).toString();

  jloe.go = function (changes, { page = "", rebuild = true } = {}) {
    waiting = waiting || { steps: [], rebuild: false, history: "push" };
    const last = waiting.steps.at(-1);
    if (last && !page && Object.keys(last.changes).join() === Object.keys(changes).join()) last.changes = changes;
    else waiting.steps.push({ page, changes });
    // A rebuild under way will put the old value back into the control.
    waiting.rebuild ||= rebuild || Boolean(sent && sent.rebuild);
    send();
  };

  function send() {
    if (sent || !waiting) return;
    [sent, waiting] = [{ ...waiting, serial: ++serial }, null];
    document.body.dataset.state = "busy";
    const last = JSON.parse(localStorage.getItem(LAST_DATASET));
    partial = dragging && !sent.rebuild;
    dash_clientside.set_props("request", { data: { ...address, ...sent, last, only: partial ? cardsInSight() : null } });
  }

  // During a drag only the cards in sight follow. The others catch up when it ends.
  function cardsInSight() {
    const inSight = ({ top, bottom }) => top < innerHeight && bottom >= 0;
    const cards = [...document.querySelectorAll(".card")].filter((card) => inSight(card.getBoundingClientRect()));
    return cards.map((card) => card.id.replace(/-card$/, ""));
  }

  document.addEventListener("pointerdown", (event) => (dragging = Boolean(event.target.closest(".dash-slider-root"))), true);
  for (const type of ["pointerup", "pointercancel"]) {
    document.addEventListener(type, () => {
      dragging = false;
      if (partial) waiting ||= { steps: [], rebuild: false, history: "replace" };
      send();
    }, true);
  }

  function record(shown, request) {
    const url = `${jloe.base}${shown.page}?${jloe.query(shown.options)}`;
    const options = request.rebuild ? "" : request.steps.flatMap((step) => Object.keys(step.changes)).join();
    const sameGesture = options && options === gesture.options && Date.now() - gesture.at < GESTURE_MILLISECONDS;
    gesture = { options, at: Date.now() };
    if (url === location.pathname + location.search) return;
    if (request.history === "push" && !sameGesture) history.pushState(null, "", url);
    // Safari refuses more than a hundred of these in ten seconds; the last one of a drag is what counts.
    else if (!waiting && !dragging) history.replaceState(null, "", url);
  }

  jloe.pageShown = function (shown) {
    if (!shown) return void setTimeout(send);
    if (!sent || shown.serial !== sent.serial) return;
    const request = sent;
    sent = null;
    if (document.getElementById("message")?.textContent.startsWith(LOST)) jloe.say("");
    if (request.superseded) return void setTimeout(send);
    const moved = shown.page !== address.page || request.steps.some((step) => step.page === "complexes");
    address = { page: shown.page, options: shown.options };
    record(shown, request);
    document.title = shown.title;
    localStorage.setItem(LAST_DATASET, JSON.stringify({ dataset: shown.options.dataset, start: shown.start }));
    if (moved) scrollTo(0, 0);
    setTimeout(send);
    requestAnimationFrame(() => {
      if (sent || waiting) return;
      document.body.dataset.state = "ready";
      document.dispatchEvent(new CustomEvent("jloe:ready", { detail: request }));
    });
  };

  // Dash calls this after every callback, also one that failed.
  jloe.callbackEnded = function (callback, { error }) {
    if (!error || callback.clientside_function) return;
    if (sent && callback.inputs[0].id === "request") {
      waiting = { steps: unanswered(), rebuild: true, history: "push" };
      sent = null;
      document.body.dataset.state = "lost";
    }
    jloe.say(LOST, true);
  };

  window.addEventListener("popstate", () => {
    address = fromLocation();
    if (sent) Object.assign(sent, { superseded: true, steps: [] });
    waiting = { steps: [], rebuild: true, history: "replace" };
    send();
  });

  function show(option, kind, value) {
    const id = { as: kind, option };
    if (document.getElementById(JSON.stringify(id))) dash_clientside.set_props(id, { value });
  }

  jloe.controlChanged = function (value, { option, as: kind }) {
    const text = Array.isArray(value) ? JSON.stringify(value) : String(value ?? "");
    const known = jloe.options()[option];
    // A slider and its field follow each other, and must not take that for the user's doing.
    const echo = kind === "slider" ? known && Number(known) === value : text === known;
    // A menu can't be emptied by hand. It empties itself when its options change under it.
    if (!echo && !(kind === "choice" && value == null)) {
      jloe.go({ [option]: text }, { rebuild: kind === "choice" || option === "mine" });
      if (kind === "slider") show(option, "field", text);
      else if (text.trim() && Number.isFinite(Number(text))) show(option, "slider", Number(text));
    }
    return dash_clientside.no_update;
  };

  function target(event) {
    const link = event.target.closest?.("a[data-go]");
    return link && { link, ...JSON.parse(link.dataset.go) };
  }

  // A link carries the settings too, for those who open it in a new tab or copy it.
  for (const type of ["pointerover", "focusin"]) {
    document.addEventListener(type, (event) => {
      const { link, page, changes } = target(event) || {};
      if (!link) return;
      const options = { ...jloe.options(), ...("dataset" in changes ? { tissue: "" } : {}), ...changes };
      link.href = `${jloe.base}${page || address.page}?${jloe.query(options)}`;
    });
  }

  document.addEventListener("click", (event) => {
    const { link, page, changes } = target(event) || {};
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    jloe.go(changes, { page });
  });

  // A trace's meta says which options a click sets. Dash's clickData would drop a heatmap's row and column.
  document.addEventListener("pointerover", (event) => {
    const graph = event.target.closest?.(".js-plotly-plot");
    if (!graph || !graph.on || graph.jloeListens === graph.on) return;
    graph.jloeListens = graph.on;
    graph.on("plotly_hover", ({ points }) => graph.classList.toggle("clickable", points.some((point) => point.data.meta)));
    graph.on("plotly_unhover", () => graph.classList.remove("clickable"));
    graph.on("plotly_click", ({ points }) => {
      const point = points.find((candidate) => candidate.data.meta);
      if (!point) return;
      const { page, rebuild, options } = point.data.meta;
      const indices = [point.pointNumber].flat();
      const changes = Object.fromEntries(Object.entries(options).map(([name, by]) => [name, by.values[indices[by.index]]]));
      jloe.go(changes, { page, rebuild });
      if (!rebuild) Object.entries(changes).forEach(([option, text]) => show(option, "field", text));
      if ("part" in changes) document.getElementById("lineage-card").scrollIntoView({ behavior: "smooth", block: "center" });
    });
  });
})(window.jloe);
