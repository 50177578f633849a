// Puts the parts that dashboard/render.py sends in their places: words through Dash, figures through Plotly.
window.jloe = window.jloe || {};

(function (jloe) {
  const PLOTLY_CONFIG = { showSendToCloud: false, displayModeBar: false };
  const RESIZE_PAUSE_MILLISECONDS = 40;
  const plotlyLoaded = new Promise((resolve) => addEventListener("DOMContentLoaded", resolve));
  jloe.nextTask = () => new Promise((resolve) => setTimeout(resolve));
  const onDisplay = new Map(); // JSON, by the id of its place

  function isNew(id, content) {
    const text = JSON.stringify(content);
    return onDisplay.get(id) !== text && Boolean(onDisplay.set(id, text));
  }

  // While settings are typed or dragged no part shrinks, so that what is under the hand stays there.
  function fill(id, children, rebuild) {
    const place = document.getElementById(id), changed = isNew(id, children);
    if (rebuild) place.style.minHeight = "";
    else if (changed && heights.has(place)) place.style.minHeight = `${heights.get(place)}px`;
    if (changed) dash_clientside.set_props(id, { children });
    sizes.observe(place);
  }

  // Where a part above it grows, the page scrolls by as much.
  let inHand = null;
  for (const type of ["focusin", "scroll"]) {
    addEventListener(type, () => {
      const control = document.activeElement.closest("main .control");
      inHand = control && { control, top: control.getBoundingClientRect().top };
    });
  }

  const heights = new WeakMap();
  const sizes = new ResizeObserver((entries) => {
    if (inHand?.control.contains(document.activeElement)) scrollBy(0, inHand.control.getBoundingClientRect().top - inHand.top);
    for (const { target, contentRect } of entries) {
      heights.set(target, contentRect.height);
      clearTimeout(target.refit);
      if (target.matches(".figure > .body")) target.refit = setTimeout(() => refit(target), RESIZE_PAUSE_MILLISECONDS);
    }
  });

  async function showFrame(children) {
    if (!isNew("page", children)) return;
    document.querySelectorAll(".js-plotly-plot").forEach((plot) => Plotly.purge(plot)); // browsers allow few WebGL canvases
    sizes.disconnect();
    onDisplay.clear();
    isNew("page", children);
    dash_clientside.set_props("page", { children });
    while (!document.getElementById(children.props.id)) await jloe.nextTask();
  }

  async function showCard({ card: name, state, note, figure, table }, rebuild) {
    const card = document.getElementById(`${name}-card`);
    const wasDrawn = card.dataset.state === "shown" || card.classList.contains("held");
    card.classList.toggle("held", wasDrawn && !rebuild && ["failed", "repeated"].includes(state));
    card.dataset.state = state;
    fill(`${name}-note`, note, rebuild);
    if (table) jloe.drawTable(document.getElementById(`${name}-table`), table);
    if (figure && isNew(`${name}-figure`, figure)) {
      await plotlyLoaded;
      await drawFigure(document.getElementById(`${name}-figure`), figure);
    }
  }

  function showControls(controls, names) {
    const inUse = names.length === 1 && document.getElementById(`option-${names[0]}`)?.querySelector(":not(.menu) > label input:focus");
    // A control may have been changed by hand, and then the same JSON is news to it. Those around a field in use stay.
    for (const [id, children] of Object.entries(controls)) {
      if (!document.getElementById(id).contains(inUse || null)) dash_clientside.set_props(id, { children });
    }
  }

  jloe.show = async function (part, { rebuild, names }) {
    if (part.frame) return showFrame(part.frame);
    if (part.card) return showCard(part, rebuild);
    if (part.controls) return showControls(part.controls, names);
    for (const id in part.words) fill(id, part.words[id], rebuild);
  };

  const wordsOf = (part) => (Array.isArray(part) ? part.map(wordsOf).join("") : part?.props ? wordsOf(part.props.children) : (part ?? ""));

  // An element's paragraphs as the server last sent them, which Dash may not have drawn yet.
  jloe.textOf = function (id) {
    let parts = [];
    for (const sent of onDisplay.values()) JSON.parse(sent, (_, value) => (value?.id === id && (parts = value.children), value));
    return [parts].flat().map(wordsOf).join("\n\n");
  };

  const widthOf = (holder) => Math.floor(holder.getBoundingClientRect().width);
  const fits = (holder) => holder.firstChild?.layout?.width === widthOf(holder);

  function refit(holder) {
    if (widthOf(holder) && !fits(holder) && onDisplay.has(holder.id)) drawFigure(holder, JSON.parse(onDisplay.get(holder.id)));
  }

  async function drawFigure(holder, { data, layout }) {
    // At a new width it starts afresh, since Plotly would keep the legend where it was.
    const isFirst = !fits(holder);
    if (isFirst && holder.firstChild) Plotly.purge(holder.firstChild);
    if (isFirst) holder.replaceChildren(document.createElement("div"));
    const plot = holder.firstChild;
    holder.style.height = `${layout.height}px`;
    await Plotly.react(plot, data, { ...layout, width: widthOf(holder) }, PLOTLY_CONFIG);
    if (!isFirst) return;
    sizes.observe(holder);
    plot.on("plotly_hover", ({ points }) => plot.classList.toggle("clickable", points.some(isLink)));
    plot.on("plotly_unhover", () => plot.classList.remove("clickable"));
    plot.on("plotly_click", ({ points }) => points.some(isLink) && follow(points.find(isLink)));
  }

  // A trace's meta says which options a click sets.
  const isLink = (point) => point.data.meta?.options;

  function follow(point) {
    const { page, rebuild, options } = point.data.meta;
    const indices = [point.pointNumber].flat();
    const changes = Object.fromEntries(Object.entries(options).map(([name, by]) => [name, by.values[indices[by.index]]]));
    jloe.go(changes, { page, rebuild });
    for (const [option, text] of page ? [] : Object.entries(changes)) {
      if (!rebuild) jloe.showInField(option, text);
      else document.getElementById(`option-${option}`)?.closest(".card")?.scrollIntoView({ behavior: "smooth", block: "nearest" });
    }
  }

  jloe.cardsOutOfSight = function () {
    const isAway = ({ top, bottom, height }) => height && (top > innerHeight || bottom < 0);
    const cards = [...document.querySelectorAll(".card")].filter((card) => isAway(card.getBoundingClientRect()));
    return cards.map((card) => card.id.replace(/-card$/, ""));
  };
})(window.jloe);
