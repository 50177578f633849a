// Downloads and the clipboard. The server makes every file but SVG and PNG, which Plotly draws here.
window.jloe = window.jloe || {};

(function (jloe) {
  const PNG_SCALE = 300 / 96; // 300 dots an inch

  function save(url, name) {
    Object.assign(document.createElement("a"), { href: url, download: name }).click();
  }

  function nameOf(response) {
    const header = response.headers.get("Content-Disposition");
    const encoded = /filename\*=UTF-8''([^;]+)/.exec(header);
    return encoded ? decodeURIComponent(encoded[1]) : /filename="?([^";]+)/.exec(header)[1];
  }

  jloe.download = async function (path) {
    const format = /\.(svg|png)$/.exec(path)?.[1];
    if (path.endsWith(".pdf")) jloe.say("Drawing the PDF…");
    try {
      const response = await fetch(`${jloe.base}download/${format ? path.replace(/\w+$/, "json") : path}?${jloe.query(jloe.options())}`);
      if (!response.ok) throw new Error(response.status === 422 ? await response.text() : `The server answered ${response.status}.`);
      if (format) {
        const figure = await response.json();
        const { width, height } = figure.layout;
        const image = await Plotly.toImage(figure, { format, width, height, scale: format === "png" ? PNG_SCALE : 1 });
        save(image, nameOf(response).replace(/json$/, format));
      } else {
        const url = URL.createObjectURL(await response.blob());
        save(url, nameOf(response));
        setTimeout(() => URL.revokeObjectURL(url), 60000);
      }
      jloe.say("");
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

  document.addEventListener("click", (event) => {
    const { download, quote } = event.target.closest?.("button")?.dataset || {};
    if (download) jloe.download(download);
    if (quote) jloe.copy(document.getElementById(quote).innerText, "the text");
  });
})(window.jloe);
