// Buttons that do something, and the messages that they leave.
window.jloe = window.jloe || {};

(function (jloe) {
  const pressedByThemselves = new Set();

  jloe.element = (tag, properties = {}, ...children) => {
    const element = Object.assign(document.createElement(tag), properties);
    element.append(...children);
    return element;
  };

  jloe.token = () => [...crypto.getRandomValues(new Uint8Array(16))].map((byte) => byte.toString(16).padStart(2, "0")).join("");

  // Dash doesn't know of the tray, so messages and progress bars outlive the page that caused them.
  jloe.tray = () => document.getElementById("tray") || document.body.appendChild(jloe.element("div", { id: "tray" }));

  jloe.say = function (text, stays = false, ...buttons) {
    document.getElementById("message")?.remove();
    if (!text) return;
    const close = jloe.element("button", { className: "quiet", textContent: "Close", onclick: () => message.remove() });
    const message = jloe.element("div", { id: "message", className: stays ? "stays" : "" }, jloe.element("span", {}, text), ...buttons, close);
    message.setAttribute("role", stays ? "alert" : "status");
    jloe.tray().prepend(message);
    if (!stays) setTimeout(() => message.remove(), 4000 + 40 * text.length + 10000 * buttons.length);
    return message;
  };

  document.addEventListener("click", (event) => {
    const { action, argument, confirm: question } = event.target.closest?.("[data-action]")?.dataset || {};
    // The second click of a double click may land on another button, which has moved into the first one's place.
    if (action && event.detail < 2 && (!question || confirm(question))) jloe.act(action, argument);
  });

  // Dash draws what it is given a moment later, and tells nobody.
  const waitingForDash = [];
  jloe.whenDrawn = (listener) => waitingForDash.push(listener);
  new MutationObserver((changes) => {
    if (changes.some(({ target }) => !target.closest(".js-plotly-plot, .editor > *, #tray"))) waitingForDash.forEach((listener) => listener());
  }).observe(document.body, { subtree: true, childList: true, attributeFilter: ["data-editor", "data-version", "data-pending", "data-auto"] });

  jloe.whenDrawn(() => {
    const button = document.querySelector("[data-auto]");
    if (button && !jloe.isUploading() && !pressedByThemselves.has(button.dataset.auto)) {
      pressedByThemselves.add(button.dataset.auto);
      button.click();
    }
  });

  // A change is made on the version of the dataset that was in view when the user began it.
  const versions = JSON.parse(sessionStorage["jloe-versions"] || "{}");

  jloe.formVersion = function () {
    const form = document.querySelector("[data-version]")?.dataset;
    return form ? { version: versions[form.dataset] || form.version } : {};
  };

  jloe.whenDrawn(() => {
    const form = document.querySelector("[data-version]")?.dataset;
    if (form && !(form.pending && versions[form.dataset])) {
      versions[form.dataset] = form.version;
      sessionStorage["jloe-versions"] = JSON.stringify(versions);
    }
  });
})(window.jloe);
