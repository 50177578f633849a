// Downloads and the clipboard. The server makes every file but SVG and PNG, which Plotly draws here.
window.jloe = window.jloe || {};

(function (jloe) {
  const DOTS_PER_MM = 300 / 25.4;
  // A PNG's whole pHYs chunk for 11,811 dots a metre, and its place: right after the header.
  const RESOLUTION = [0, 0, 0, 9, 112, 72, 89, 115, 0, 0, 46, 35, 0, 0, 46, 35, 1, 120, 165, 63, 118];
  const HEADER_BYTES = 33;

  const drawings = {
    async svg(figure, { width, height, meta }) {
      const svg = await Plotly.toImage(figure, { format: "svg", width, height, imageDataOnly: true });
      const [across, down] = meta.millimetres;
      return new Blob([svg.replace(/width="\d+" height="\d+"/, `width="${across}mm" height="${down}mm"`)]);
    },
    async png(figure, { width, height, meta }) {
      // A canvas rounds its size down.
      const scale = (Math.round(meta.millimetres[0] * DOTS_PER_MM) + 0.01) / width;
      const text = atob(await Plotly.toImage(figure, { format: "png", width, height, scale, imageDataOnly: true }));
      const bytes = Uint8Array.from(text, (letter) => letter.charCodeAt(0));
      return new Blob([bytes.slice(0, HEADER_BYTES), Uint8Array.from(RESOLUTION), bytes.slice(HEADER_BYTES)]);
    },
  };

  function save(blob, name) {
    const href = URL.createObjectURL(blob);
    Object.assign(document.createElement("a"), { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60000);
  }

  function nameOf(response) {
    const header = response.headers.get("Content-Disposition");
    const encoded = /filename\*=UTF-8''([^;]+)/.exec(header);
    return encoded ? decodeURIComponent(encoded[1]) : /filename="?([^";]+)/.exec(header)[1];
  }

  jloe.download = async function (path) {
    const format = /\.(svg|png)$/.exec(path)?.[1];
    if (path.endsWith(".pdf")) return jloe.act("pdf", /([^/]+)\.pdf$/.exec(path)[1]);
    jloe.flush();
    // A job's file comes with the job's own message.
    if (!path.startsWith("made/")) jloe.say("");
    try {
      const source = format ? path.replace(/\w+$/, "json") : path;
      const response = await fetch(`${jloe.base}download/${source}?${jloe.query(jloe.options())}`);
      if (!response.ok) throw new Error(response.status === 422 ? await response.text() : `The server answered ${response.status}.`);
      if (format) {
        const figure = await response.json();
        save(await drawings[format](figure, figure.layout), nameOf(response).replace(/json$/, format));
      } else {
        save(await response.blob(), nameOf(response));
      }
    } catch (error) {
      jloe.say(`Nothing was downloaded. ${error.message}`, true);
    }
  };

  // navigator.clipboard exists only under HTTPS and on localhost, and a lab's server is often neither.
  jloe.copy = function (text, what) {
    const fill = (event) => {
      event.clipboardData.setData("text/plain", text);
      event.preventDefault();
    };
    document.addEventListener("copy", fill, { once: true });
    jloe.say(document.execCommand("copy") ? `Copied ${what}.` : "The browser refused to copy.");
  };

  // The text has first to follow what was just typed.
  async function copyText(id) {
    jloe.flush();
    if (document.body.dataset.state !== "ready") await new Promise((resolve) => document.addEventListener("jloe:ready", resolve, { once: true }));
    const text = jloe.textOf(id);
    if (text) jloe.copy(text, "the text");
    else jloe.say("Nothing was copied, since the page no longer has that text.", true);
  }

  document.addEventListener("click", (event) => {
    const { download, quote } = event.target.closest?.("button")?.dataset || {};
    if (download) jloe.download(download);
    if (quote) copyText(quote);
  });
})(window.jloe);
