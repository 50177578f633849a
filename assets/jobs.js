// Follows the server's jobs. The server knows how each stands; a tab remembers only what it ordered.
window.jloe = window.jloe || {};

(function (jloe) {
  const [POLL_MILLISECONDS, RETRY_MILLISECONDS, PATIENCE_MILLISECONDS] = [200, 700, 15000];
  const browser = (localStorage["jloe-browser"] ||= jloe.token());
  // By id: the order, the address that it was given at, and whether the server has it.
  const mine = JSON.parse(sessionStorage["jloe-orders"] || "{}");
  const cancelled = new Set(Object.keys(mine).filter((id) => mine[id].cancelled));
  const reported = new Set();
  const justDone = new Set(); // until the page shows their outcome, their buttons are still there to be pressed
  let states = {};
  let [busy, again, offline, timer, lastEnding] = [false, false, false, 0, null];

  const remember = () => (sessionStorage["jloe-orders"] = JSON.stringify(mine));
  const signature = ({ action, argument, options }) => JSON.stringify([action, argument, options]);

  // `more` holds options for this action alone.
  jloe.act = function (action, argument = "", more = {}) {
    if (jloe.isUploading()) return jloe.say("Nothing was done, since an upload was still running. Press again once it has ended.", true);
    jloe.flush();
    const at = { page: jloe.position().page, options: jloe.options() };
    const order = { id: jloe.token(), action, argument, page: at.page, options: { ...at.options, ...jloe.formVersion(), ...more } };
    if (justDone.has(signature(order)) || Object.values(mine).some((known) => signature(known.order) === signature(order))) return;
    jloe.say("");
    mine[order.id] = { order, at };
    remember();
    setTimeout(drawBars, 400);
    exchange();
  };

  jloe.untilUnused = async function (token) {
    const isUsed = () => Object.values(mine).some(({ order }) => Object.values(order.options).includes(token));
    while (isUsed()) await new Promise((resolve) => setTimeout(resolve, POLL_MILLISECONDS));
  };

  async function exchange() {
    if (busy) return void (again = true);
    [busy, again] = [true, false];
    clearTimeout(timer);
    const [asked, told] = [Object.keys(mine), [...reported]];
    const orders = asked.filter((id) => !mine[id].delivered).map((id) => mine[id].order);
    const body = JSON.stringify({ browser, orders, watch: [...asked, ...Object.keys(states)], cancel: [...cancelled], reported: told });
    const response = await fetch(`${location.origin}${jloe.base}jobs`, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      signal: AbortSignal.timeout(PATIENCE_MILLISECONDS),
      body,
    }).catch(() => null);
    const answer = response?.ok && (await response.json().catch(() => null));
    [busy, offline] = [false, !answer];
    if (answer) {
      told.forEach((id) => reported.delete(id));
      take(answer, asked);
    } else if (response?.status === 400) {
      orders.forEach(({ id }) => end(id, { message: "This page is from another version of the dashboard. Reload it.", failed: true }));
    }
    drawBars();
    if (again) exchange();
    else if (Object.keys({ ...mine, ...states }).length || reported.size) timer = setTimeout(exchange, offline ? RETRY_MILLISECONDS : POLL_MILLISECONDS);
  }

  function take(answer, asked) {
    for (const id of asked.filter((id) => !answer[id])) {
      const title = mine[id].title || "The job";
      end(id, { message: `${title} did not report back: the server was restarted. The Data page lists what was saved.`, failed: true });
    }
    // An order that repeated a running one stands for it.
    const joined = new Set(Object.keys(answer).filter((id) => answer[id].job !== id).map((id) => answer[id].job));
    states = {};
    for (const [id, state] of Object.entries(answer).filter(([id]) => mine[id] || !joined.has(id))) {
      if (mine[id]) Object.assign(mine[id], { delivered: true, title: state.title });
      if (!state.outcome) states[id] = state;
      else end(id, state.outcome);
    }
    remember();
  }

  function end(id, outcome) {
    const { order, at } = mine[id] || {};
    const { changes = {}, page = "", download, failed } = outcome;
    delete mine[id];
    cancelled.delete(id);
    reported.add(id);
    remember();
    const button = (label, act) => jloe.element("button", { className: "button", textContent: label, onclick: () => (jloe.say(""), act()) });
    const buttons = (outcome.offers || []).map((offer) => button(offer.label, () => jloe.act(offer.action, offer.argument, offer.options)));
    if (download && order) return jloe.download(download), void report(outcome, buttons);
    if (download) return report({ message: "The file that was asked for in another tab is ready." }, [button("Download", () => jloe.download(download))]);
    // Someone who has moved on in the meantime stays where they are.
    jloe.flush();
    const now = jloe.options();
    const stayed = at?.page === jloe.position().page && ["dataset", ...Object.keys(changes)].every((name) => now[name] === at.options[name]);
    if (!stayed && changes.dataset) buttons.push(button("Open it", () => jloe.go({ dataset: changes.dataset }, { page })));
    report(outcome, buttons);
    if (order && !failed) justDone.add(signature(order));
    if (stayed) jloe.go(changes, { page });
    else jloe.go({});
  }

  // One ending never hides another that is still in view.
  function report({ message, failed }, buttons) {
    if (!message) return;
    const earlier = lastEnding?.isConnected ? lastEnding : null;
    const text = earlier ? `${earlier.firstChild.textContent} ${message}` : message;
    lastEnding = jloe.say(text, failed || Boolean(earlier?.matches(".stays")), ...(earlier?.querySelectorAll(".button") || []), ...buttons);
  }

  jloe.progressBar = function (onCancel) {
    const [doing, progress] = [jloe.element("span", { className: "doing" }), jloe.element("progress", { max: 1 })];
    const cancel = jloe.element("button", { className: "button", textContent: "Cancel", onclick: onCancel });
    const bar = jloe.tray().appendChild(jloe.element("div", { className: "job" }, doing, progress, cancel));
    bar.show = (text, share, cancellable = true) => {
      doing.textContent = progress.ariaLabel = text;
      if (share) progress.value = share;
      else progress.removeAttribute("value");
      cancel.disabled = !cancellable;
    };
    return bar;
  };

  const bars = new Map();

  function drawBars() {
    const running = { ...mine, ...states };
    for (const [id, bar] of bars) if (!running[id]) bars.delete(id), bar.remove();
    for (const id of Object.keys(running)) {
      if (!bars.has(id)) bars.set(id, jloe.progressBar(() => cancel(id)));
      const { doing = "Starting", share, cancellable = true } = states[id] || {};
      const text = offline ? "The server doesn't answer. Trying again" : cancelled.has(id) && cancellable ? "Cancelling" : doing;
      bars.get(id).show(text, offline ? 0 : share, cancellable && !cancelled.has(id));
    }
  }

  function cancel(id) {
    cancelled.add(id);
    if (mine[id]) mine[id].cancelled = true;
    remember();
    drawBars();
    exchange();
  }

  document.addEventListener("jloe:ready", () => justDone.clear());
  document.addEventListener("jloe:ready", exchange, { once: true });
  document.addEventListener("visibilitychange", () => document.hidden || exchange());
})(window.jloe);
