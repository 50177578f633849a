"""Measures the text of figures as Chromium draws it."""

from importlib.resources import files
from itertools import combinations

from jloe_engine.plots.printing import figure_json

# Each line of text that shows: its words, its box in pixels, its size in pixels, and the text that it belongs to.
_MEASURE = """
const [text, done] = arguments;
const figure = JSON.parse(text);
const sheet = document.body.appendChild(document.createElement("div"));
Plotly.newPlot(sheet, figure.data, figure.layout, { staticPlot: true }).then(() => {
  const origin = sheet.querySelector("svg").getBoundingClientRect();
  const lines = [...sheet.querySelectorAll("text")].flatMap((text, owner) => {
    const parts = text.querySelectorAll("tspan.line");
    const { a, b } = text.getScreenCTM();
    const size = parseFloat(getComputedStyle(text).fontSize) * Math.hypot(a, b);
    return [...(parts.length ? parts : [text])].map((line) => {
      const { x, y, width, height } = line.getBoundingClientRect();
      const box = [x - origin.x, y - origin.y, x - origin.x + width, y - origin.y + height];
      return { words: line.textContent, box, size, owner, shows: width > 0 && line.textContent.trim() !== "" };
    });
  });
  Plotly.purge(sheet);
  sheet.remove();
  done(lines.filter((line) => line.shows));
}).catch((error) => done(String(error)));
"""
ROUNDING = 0.5  # Chromium rounds a line's ascent and descent to whole pixels


def load_plotly(driver):
    driver.get("about:blank")
    driver.execute_script(files("plotly").joinpath("package_data/plotly.min.js").read_text(encoding="utf-8"))


def text_lines(driver, figure):
    lines = driver.execute_async_script(_MEASURE, figure_json(figure).decode())
    assert isinstance(lines, list), lines
    return lines


def faults(lines, figure):
    """Text that is cut, overlaps other text, or is not of 6 to 8 points."""
    width, height = figure["layout"]["width"], figure["layout"]["height"]
    for line in lines:
        left, top, right, bottom = line["box"]
        if min(left, top, width - right, height - bottom) < -ROUNDING:
            yield f"'{line['words']}' is cut"
        if not 6 <= round(line["size"] * 72 / 96, 2) <= 8:
            yield f"'{line['words']}' is {line['size'] * 72 / 96:.1f} pt"
    for one, other in combinations(lines, 2):
        a, b = one["box"], other["box"]
        shared = (min(a[side + 2], b[side + 2]) - max(a[side], b[side]) for side in (0, 1))
        if one["owner"] != other["owner"] and min(shared) > ROUNDING:
            yield f"'{one['words']}' overlaps '{other['words']}'"
