// Buttons that change something, uploads, and the messages that they leave.
window.jloe = window.jloe || {};

(function (jloe) {
  const pressedByThemselves = new Set();
  let serial = 0;

  // Dash doesn't know of this element, so that a message outlives the page that caused it.
  jloe.say = function (text, stays = false, ...more) {
    document.getElementById("message")?.remove();
    if (!text) return;
    const message = Object.assign(document.createElement("div"), { id: "message", className: stays ? "stays" : "" });
    const close = Object.assign(document.createElement("button"), { className: "quiet", textContent: "Close" });
    close.onclick = () => message.remove();
    message.setAttribute("role", stays ? "alert" : "status");
    message.append(Object.assign(document.createElement("span"), { textContent: text }), ...(more.length ? more : [close]));
    document.body.append(message);
    if (!stays && !more.length) setTimeout(() => message.remove(), 3000 + 40 * text.length);
  };

  function act(action, argument = "", changes = {}) {
    if (!document.getElementById("job-bar").hidden) return jloe.say("Wait for the running job, or cancel it.");
    jloe.say("");
    // What was typed a moment ago has not reached the address yet.
    const typed = [...document.querySelectorAll("main input[name]")].filter((input) => input.name === "name");
    const step = { changes: { ...Object.fromEntries(typed.map((input) => [input.name, input.value || " "])), ...changes } };
    const position = jloe.position();
    position.steps.push(step);
    dash_clientside.set_props("action", { data: { ...position, action, argument, serial: ++serial } });
  }

  jloe.actionEnded = function ({ message, changes, page, download, failed, order }) {
    jloe.say(message, failed);
    if (download) jloe.download(download);
    if (failed || download) return;
    // Someone who has moved on in the meantime stays where they are.
    const here = jloe.position().page === order.page;
    jloe.go(here ? changes : {}, { page: here ? page : "" });
  };

  document.addEventListener("click", (event) => {
    const button = event.target.closest?.("[data-action]");
    if (button && (!button.dataset.confirm || confirm(button.dataset.confirm))) act(button.dataset.action, button.dataset.argument);
    if (event.target.id === "job-cancel") jloe.say("Cancelled. Nothing was saved.");
  });

  function post(path, file, request, onProgress) {
    return new Promise((resolve, reject) => {
      request.open("POST", `${jloe.base}${path}?name=${encodeURIComponent(file.name)}`);
      request.upload.onprogress = (event) => onProgress(event.loaded);
      request.onload = () => (request.status === 204 ? resolve() : reject(new Error(refusal(file, request))));
      request.onerror = () => reject(new Error(`${file.name} was not uploaded: it is a folder, the server's disk is full, or the connection broke.`));
      request.onabort = () => reject(new Error("The upload was cancelled."));
      request.send(file);
    });
  }

  function refusal(file, request) {
    return request.status === 422 ? request.responseText : `The server refused ${file.name} (status ${request.status}).`;
  }

  function fault(zone, files) {
    const limit = Number(document.getElementById("frame").dataset.limit);
    const large = files.find((file) => file.size > limit);
    if (large) return `${large.name} is over the limit of ${limit / 1e9} GB. Split it by tissue.`;
    if (files.length > 1 && !zone.dataset.many) return "Drop one file here.";
    if (new Set(files.map((file) => file.name.toLowerCase())).size < files.length) return "Two of these files have one name. Rename one.";
    return "";
  }

  async function upload(zone, files) {
    if (!files.length) return;
    if (fault(zone, files)) return jloe.say(fault(zone, files), true);
    const { upload: option, then, argument } = zone.dataset;
    const token = [...crypto.getRandomValues(new Uint8Array(16))].map((byte) => byte.toString(16).padStart(2, "0")).join("");
    const request = new XMLHttpRequest();
    const bar = Object.assign(document.createElement("progress"), { max: files.reduce((sum, file) => sum + file.size, 1), value: 0 });
    const cancel = Object.assign(document.createElement("button"), { className: "button", textContent: "Cancel" });
    cancel.onclick = () => request.abort();
    jloe.say("Uploading", false, bar, cancel);
    try {
      for (const file of files) {
        const done = bar.value;
        await post(`upload/${token}`, file, request, (loaded) => (bar.value = done + loaded));
      }
    } catch (error) {
      return jloe.say(error.message, true);
    }
    jloe.say("");
    if (then) act(then, argument, { [option]: token });
    else jloe.go({ [option]: token });
  }

  // Dash has no plain file input, and its Upload reads whole files into the tab's memory.
  document.addEventListener("jloe:ready", () => {
    for (const holder of document.querySelectorAll("[data-upload] .picker")) {
      const zone = holder.closest("[data-upload]");
      const picker = holder.firstChild || holder.appendChild(Object.assign(document.createElement("input"), { type: "file" }));
      picker.multiple = Boolean(zone.dataset.many);
      picker.onchange = () => upload(zone, [...picker.files]).finally(() => (picker.value = ""));
    }
    const button = document.querySelector("[data-auto]");
    if (button && !pressedByThemselves.has(button.dataset.auto)) {
      pressedByThemselves.add(button.dataset.auto);
      button.click();
    }
  });

  for (const type of ["dragover", "dragleave", "drop"]) {
    document.addEventListener(type, (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault(); // a file dropped beside a zone would replace the page
      const zone = event.target.closest?.("[data-upload]");
      zone?.classList.toggle("over", type === "dragover");
      if (zone && type === "drop") upload(zone, [...event.dataTransfer.files]);
    });
  }
})(window.jloe);
