// The address is the app's only state. This file keeps it, and asks the server for one page at a time,
// so that a fast drag builds no queue and ends on its last value.
window.jloe = window.jloe || {};
window.dash_clientside = Object.assign(window.dash_clientside || {}, { jloe: window.jloe });

(function (jloe) {
  const GESTURE_MILLISECONDS = 1000, RETRY_MILLISECONDS = 3000, NARROW_PIXELS = 600, NARROW_MARGINS = 24;
  const LOST = "The server did not answer, so the page may be out of date. Is it still running?";
  const LAST_DATASET = "jloe-last-dataset";
  const rules = JSON.parse(document.body.dataset.rules); // dashboard/address.py explains them
  const dashStarted = new Promise((resolve) => (jloe.started = () => void resolve()));
  const places = new Map(); // where the user last was on each page, by its URL
  jloe.base = document.body.dataset.base;

  let address = fromLocation(); // with every change so far, also those that the server has not seen
  let shownUrl = "";
  let waiting = null; // what the next request has to do
  let running = null; // the request that is out
  let pause = null; // a timer that holds back the next request
  let gesture = { names: "", at: 0 };
  let dragging = false;
  let behind = false; // some cards missed the last change

  function fromLocation() {
    const options = Object.fromEntries(new URLSearchParams(location.search));
    return { page: location.pathname.slice(jloe.base.length), options };
  }

  function dependentsOf(name) {
    if (name === "dataset") return Object.keys(address.options).filter((other) => !rules.general.includes(other));
    return (rules.dependents[name] ?? []).flatMap((other) => [other, ...dependentsOf(other)]);
  }

  // An empty value removes its option.
  function moved(changes, page) {
    const changed = Object.keys(changes).filter((name) => changes[name] !== (address.options[name] ?? ""));
    const dropped = [...changed.flatMap(dependentsOf), ...(page && page !== address.page ? rules.local : [])];
    const kept = Object.entries(address.options).filter(([name]) => !dropped.includes(name));
    const options = Object.entries({ ...Object.fromEntries(kept), ...changes }).filter(([, text]) => text);
    return { page: page || address.page, options: Object.fromEntries(options) };
  }

  const urlOf = ({ page, options }) => `${jloe.base}${page}?${jloe.query(options)}`;
  const mayMove = (detail) => document.dispatchEvent(new CustomEvent("jloe:moving", { cancelable: true, detail }));

  jloe.query = (options) => new URLSearchParams(Object.entries(options).filter(([, text]) => text)).toString();
  jloe.options = () => ({ ...address.options });
  jloe.position = () => ({ page: address.page, options: jloe.options() });
  jloe.urlAfter = (changes, page) => urlOf(moved(changes, page));

  // `rebuild` redraws the controls as well as the results.
  jloe.go = function (changes, { page = "", rebuild = true, wait = 0 } = {}) {
    if (!mayMove({ page, changes })) return ask({ rebuild: true });
    const names = Object.keys(changes);
    address = moved(changes, page);
    if (page) running?.abort();
    ask({ rebuild: rebuild || names.some((name) => name in rules.dependents), push: true, top: Boolean(page), names }, wait);
  };

  // Whatever holds the user's unsent work hands it over now.
  jloe.flush = function () {
    document.dispatchEvent(new CustomEvent("jloe:flush"));
    if (pause) ask({});
  };

  addEventListener("popstate", () => {
    const target = fromLocation();
    if (!mayMove({ page: target.page, changes: target.options })) return history.pushState(null, "", shownUrl);
    rememberPlace();
    running?.abort();
    [address, waiting, shownUrl] = [target, null, ""];
    ask({ rebuild: true, top: true, returning: true });
  });

  function ask({ names = [], ...needs }, wait = 0) {
    waiting ||= { names: [] };
    waiting.names = [...new Set([...waiting.names, ...names])];
    for (const need in needs) waiting[need] ||= needs[need];
    if (document.body.dataset.state !== "lost") document.body.dataset.state = "busy";
    clearTimeout(pause);
    pause = wait ? setTimeout(() => ask({}), wait) : null;
    send();
  }

  async function send() {
    if (running || pause || !waiting) return;
    const request = waiting;
    [running, waiting] = [new AbortController(), null];
    try {
      await showPage(request, running.signal);
    } catch (error) {
      behind = true;
      if (error.name !== "AbortError") lose(request);
    }
    running = null;
    if (waiting) return send();
    document.body.dataset.state = "ready";
    document.dispatchEvent(new CustomEvent("jloe:ready", { detail: request }));
  }

  function lose(request) {
    if (document.body.dataset.state !== "lost" || !document.getElementById("message")) jloe.say(LOST, true);
    document.body.dataset.state = "lost";
    ask({ ...request, rebuild: true }, RETRY_MILLISECONDS);
  }

  async function showPage(request, signal) {
    const later = request.top ? [] : jloe.cardsOutOfSight();
    const { rebuild = false, names } = request;
    // During a drag only the cards in sight follow, and a search or a sorting concerns only its own table.
    const skipped = dragging && !rebuild ? later : [];
    const searched = !rebuild && !behind && isOfTables(names) ? names.map((name) => rules.tables[name]) : null;
    const last = JSON.parse(localStorage.getItem(LAST_DATASET));
    const body = JSON.stringify({ ...address, rebuild, later, skipped, searched, last, pixels: narrowWidth() });
    const response = await fetch(`${jloe.base}page`, { method: "POST", body, signal, headers: { "Content-Type": "application/json" } });
    if (!response.ok) throw new Error(`The server answered ${response.status}.`);
    await dashStarted;
    behind = skipped.length > 0;
    let isPainted = false;
    for await (const part of partsOf(response)) {
      if (part.card && part.card === later[0]) requestAnimationFrame(() => (isPainted = true));
      // For what is in sight to be painted. On a new page that may be any card.
      if (request.top ? part.card : later.includes(part.card) && !isPainted) await jloe.nextTask();
      if (waiting && !pause && later.includes(part.card)) running.abort(); // a newer value is more urgent
      signal.throwIfAborted();
      if (part.address) arrive(part, request);
      // They would put an older value back under the user's hand.
      else if (part.controls && waiting) waiting.rebuild = true;
      else await jloe.show(part, request).catch(reportError); // which must not hold up the other parts
      if (part.frame && request.top) scrollTo(0, 0);
    }
    if (request.returning) returnToPlace();
    if (request.push && request.top && document.activeElement === document.body) document.querySelector("main").focus({ preventScroll: true });
  }

  const isOfTables = (names) => names.length > 0 && names.every((name) => name in rules.tables);

  // The server sends a line of JSON for each part of the page, as soon as that is computed.
  async function* partsOf(response) {
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    let rest = "";
    for (let chunk; !(chunk = await reader.read()).done; ) {
      const lines = chunk.value.split("\n");
      lines[0] = rest + lines[0];
      rest = lines.pop();
      for (const line of lines) yield JSON.parse(line);
    }
  }

  function arrive({ address: settled, title, start }, request) {
    if (document.body.dataset.state === "lost") {
      document.body.dataset.state = "busy";
      if (document.getElementById("message")?.textContent.startsWith(LOST)) jloe.say("");
    }
    rememberPlace();
    document.title = title;
    localStorage.setItem(LAST_DATASET, JSON.stringify({ dataset: settled.options.dataset, start }));
    if (!waiting) address = settled;
    // Safari refuses more than a hundred changes of the history in ten seconds, and of a drag only the end counts.
    if (dragging) return void (behind = true);
    const names = request.rebuild ? "" : request.names.join();
    const goesOn = names && names === gesture.names && Date.now() - gesture.at < GESTURE_MILLISECONDS;
    gesture = { names, at: Date.now() };
    const isStep = request.push && !goesOn && !isOfTables(request.names);
    shownUrl = urlOf(settled);
    if (shownUrl !== location.pathname + location.search) history[isStep ? "pushState" : "replaceState"](null, "", shownUrl);
  }

  function rememberPlace() {
    if (shownUrl) places.set(shownUrl, { top: scrollY, tables: jloe.placeInTables() });
  }

  function returnToPlace() {
    const { top = 0, tables = [] } = places.get(shownUrl) ?? {};
    jloe.returnToTables(tables);
    scrollTo(0, top);
  }

  addEventListener("pointerdown", (event) => (dragging = event.target.type === "range"), true);
  for (const type of ["pointerup", "pointercancel"]) {
    addEventListener(type, () => {
      const mustCatchUp = dragging && (behind || running);
      dragging = false;
      if (mustCatchUp) ask({ push: true });
    }, true);
  }

  // On a phone the server lays each figure out for its width.
  function narrowWidth() {
    return innerWidth < NARROW_PIXELS ? Math.floor((document.body.clientWidth - NARROW_MARGINS) / 10) * 10 : 0;
  }

  let laidOutFor = narrowWidth();
  addEventListener("resize", () => laidOutFor !== (laidOutFor = narrowWidth()) && ask({ rebuild: true }));
  addEventListener("online", () => waiting && ask({}));
  history.scrollRestoration = "manual";
  ask({ rebuild: true, top: true }); // while Dash is still starting
})(window.jloe);
