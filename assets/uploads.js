// Drop zones. Dash has no plain file input, and its Upload reads whole files into the tab's memory.
window.jloe = window.jloe || {};

(function (jloe) {
  let lastDrop = Promise.resolve();
  const unfinished = new Set(); // drops that a form has yet to take in

  jloe.isUploading = () => [...unfinished].some(({ page }) => page === jloe.position().page);

  // Resolves to why the file was not uploaded, or to "".
  function post(token, file, request, onProgress) {
    const limit = Number(document.getElementById("frame").dataset.limit);
    if (file.size > limit) return `${file.name} is over the limit of ${limit / 1e9} GB. Split it by tissue.`;
    return new Promise((resolve) => {
      request.open("POST", `${jloe.base}upload/${token}?name=${encodeURIComponent(file.name)}`);
      request.upload.onprogress = (event) => onProgress(event.loaded);
      request.onload = () =>
        resolve(request.status === 204 ? "" : request.status === 422 ? request.responseText : `The server refused ${file.name} (status ${request.status}).`);
      request.onerror = () => resolve(`${file.name} was not uploaded: it is a folder, the server's disk is full, or the connection broke.`);
      request.onabort = () => resolve("The upload was cancelled.");
      request.send(file);
    });
  }

  async function send(token, files) {
    const [request, arrived, faults] = [new XMLHttpRequest(), [], []];
    const total = files.reduce((sum, file) => sum + file.size, 1);
    let [done, cancelled] = [0, false];
    const bar = jloe.progressBar(() => ((cancelled = true), request.abort()));
    for (const file of files) {
      if (cancelled) break;
      const show = (loaded) => bar.show(`Uploading ${file.name}`, (done + loaded) / total);
      show(0);
      const fault = await post(token, file, request, show);
      (fault ? faults : arrived).push(fault || file.name);
      done += file.size;
    }
    bar.remove();
    return { arrived, faults };
  }

  async function upload({ upload: option, many, then, argument, held = "[]" }, files, page) {
    if (files.length > 1 && !many) return jloe.say("Drop one file here.", true);
    if (new Set(files.map((file) => file.name.toLowerCase())).size < files.length) return jloe.say("Two of these files have one name. Rename one.", true);
    jloe.say("");
    // A zone that takes several files adds to those that it has, but not under a job that may save and then remove them.
    if (many && !then) await jloe.untilUnused(jloe.options()[option]);
    const token = (many && !then && jloe.options()[option]) || jloe.token();
    const { arrived, faults } = await send(token, files);
    if (arrived.length && then) jloe.act(then, argument, { [option]: token });
    else if (arrived.length && page === jloe.position().page) jloe.go({ [option]: token });
    else if (arrived.length) {
      const back = jloe.element("button", { className: "button", textContent: "Go on with it" });
      back.onclick = () => (jloe.say(""), jloe.go({ [option]: token }, { page }));
      return jloe.say([...faults.slice(0, 3), "The upload has arrived."].join(" "), true, back);
    }
    const replaced = JSON.parse(held).filter((name) => arrived.length && (!many || arrived.includes(name)));
    if (faults.length) jloe.say(faults.slice(0, 3).join(" ") + (faults.length > 3 ? ` ${faults.length} files failed in all.` : ""), true);
    else if (replaced.length) jloe.say(`That replaced ${replaced.length > 3 ? `${replaced.length} files of the same names` : replaced.join(", ")}.`);
  }

  // One drop after another, so that each knows what the last one left.
  function dropped(zone, files) {
    if (!files.length) return;
    const drop = { page: jloe.position().page };
    if (!zone.dataset.then) unfinished.add(drop);
    lastDrop = lastDrop.then(() => upload(zone.dataset, files, drop.page)).catch(reportError).then(() => unfinished.delete(drop));
  }

  function addPickers() {
    for (const holder of document.querySelectorAll("[data-upload] .picker")) {
      const zone = holder.closest("[data-upload]");
      const picker = holder.firstChild || holder.appendChild(jloe.element("input", { type: "file" }));
      picker.multiple = Boolean(zone.dataset.many);
      picker.onchange = () => {
        dropped(zone, [...picker.files]);
        picker.value = "";
      };
    }
  }

  jloe.whenDrawn(addPickers);
  for (const type of ["dragover", "dragleave", "drop"]) {
    document.addEventListener(type, (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault(); // a file dropped beside a zone would replace the page
      const zone = event.target.closest?.("[data-upload]");
      zone?.classList.toggle("over", type === "dragover");
      if (zone && type === "drop") dropped(zone, [...event.dataTransfer.files]);
    });
  }
})(window.jloe);
