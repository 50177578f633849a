"""What a user does in the browser, in their words."""

import os
import re
import time
from contextlib import contextmanager, suppress
from urllib.parse import parse_qsl, urlencode, urlsplit

from selenium.common.exceptions import NoAlertPresentException, WebDriverException
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By

from dashboard.render import UNEXPECTED

PATIENCE_SECONDS = float(os.environ.get("JLOE_TEST_PATIENCE", 90))
KEY_SECONDS = 0.12  # an ordinary typist
LAPTOP, PHONE = (1280, 720), (390, 780)


def genes_in(text):
    return [line for line in text.splitlines() if not line.startswith("#")]


def _read(column):
    def number(cell):
        return float(cell.replace(",", "").replace("%", "e-2")) if re.match(r"-?\d", cell) else cell

    return map(number, column["cells"]) if column["style"] == "number" else column["cells"]


class User:
    def __init__(self, driver, downloads):
        self.driver, self.downloads, self.url, self.expected_errors = driver, downloads, "", []
        downloads.mkdir(exist_ok=True)
        driver.get_log("browser")  # what an earlier test left
        driver.execute_cdp_cmd("Browser.setDownloadBehavior", {"behavior": "allow", "downloadPath": str(downloads)})
        self.new_tab()

    def new_tab(self):
        """Moves to a new tab. Returns it, for `driver.switch_to.window`."""
        self.driver.switch_to.new_window("tab")
        self.resize(*LAPTOP)
        return self.driver.current_window_handle

    def resize(self, width, height):
        screen = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)

    def console_errors(self):
        with suppress(NoAlertPresentException):
            self.driver.switch_to.alert.dismiss()
        messages = [entry["message"] for entry in self.driver.get_log("browser")]
        return [message for message in messages if not any(part in message for part in self.expected_errors)]

    def screenshot(self, path, whole=False):
        """What is in the window, or the `whole` page."""
        width, height, length = self.script("return [innerWidth, innerHeight, document.body.scrollHeight]")
        self.resize(width, length if whole else height)
        time.sleep(0.5)  # figures follow a resize by themselves
        self.driver.save_screenshot(str(path))
        self.resize(width, height)

    @contextmanager
    def offline(self):
        """This tab has no network meanwhile. The console may say so."""
        self.expected_errors += ["ERR_INTERNET_DISCONNECTED", "Callback failed", "the server did not respond"]
        with self._network(offline=True):
            yield

    def lagging(self, seconds):
        """Meanwhile, every answer takes this long to reach the tab."""
        return self._network(latency=1000 * seconds)

    @contextmanager
    def _network(self, **faults):
        sound = {"offline": False, "latency": 0, "downloadThroughput": -1, "uploadThroughput": -1}
        self.driver.execute_cdp_cmd("Network.enable", {})
        self.driver.execute_cdp_cmd("Network.emulateNetworkConditions", sound | faults)
        try:
            yield
        finally:
            self.driver.execute_cdp_cmd("Network.emulateNetworkConditions", sound)

    def until(self, condition, what=""):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while time.monotonic() < deadline:
            try:
                if result := condition():
                    return result
            except WebDriverException:
                pass  # the page is between two states
            time.sleep(0.05)
        said = self.script("return document.querySelector('main')?.innerText.slice(0, 1500)")
        raise AssertionError(f"Waited in vain for {what}. At {self.driver.current_url} the page says: {said!r}")

    def on(self, selector, action):
        """What `action` gives for an element. If the page replaces the element meanwhile, it is found again."""
        return self.until(lambda: [action(self.driver.find_element(By.CSS_SELECTOR, selector))], selector)[0]

    def script(self, code, *arguments):
        return self.driver.execute_script(code, *arguments)

    def settle(self):
        self.until(lambda: self.script("return document.body.dataset.state") == "ready", "the page")
        assert not self.script("return document.body.textContent.includes(arguments[0])", UNEXPECTED)

    def open(self, page="", **options):
        self.driver.get(f"{self.url}{page}?{urlencode(options)}")
        self.settle()

    def find(self, selector):
        return self.on(selector, lambda element: element)

    def text(self, selector="#answer"):
        return self.on(selector, lambda element: element.text)

    def sees(self, words, where="#answer"):
        self.until(lambda: words in self.text(where), repr(words))
        self.settle()

    @property
    def address(self):
        return dict(parse_qsl(urlsplit(self.driver.current_url).query))

    def _click(self, element, twice=False):
        self.script("arguments[0].scrollIntoView({block: 'center', behavior: 'instant'})", element)
        if twice:
            ActionChains(self.driver, duration=0).double_click(element).perform()
        else:
            element.click()

    def click(self, selector):
        self.on(selector, self._click)

    def press(self, label, where="body", twice=False):
        """A link or a button. `twice` is a double click."""

        def pressed():
            path = f'.//*[self::a or self::button or self::summary][normalize-space()="{label}"]'
            shown = [found for found in self.find(where).find_elements(By.XPATH, path) if found.is_displayed()]
            return shown and (self._click(shown[0], twice) or True)

        self.until(pressed, f"the button {label!r}")

    def keys(self, *keys, pause=KEY_SECONDS):
        """Types wherever the focus is, a key at a time, and waits for nothing."""
        typing = ActionChains(self.driver)
        for key in "".join(keys):
            typing.send_keys(key).pause(pause)
        typing.perform()

    def start_typing(self, option, text, pause=KEY_SECONDS):
        """Types over a field, and waits for nothing."""
        self._select_field(option)
        self.keys(text or Keys.DELETE, pause=pause)

    def _select_field(self, option):
        def select(box):
            self._click(box)
            box.send_keys(Keys.CONTROL, "a")
            return box

        return self.on(f"#option-{option} :is(input[name], textarea)", select)

    def reload(self):
        self.driver.refresh()
        self.settle()

    def go(self, *labels):
        for label in labels:
            self.press(label, "#top" if label is labels[0] else ".tabs")
            self.settle()

    def _reached(self, option, before):
        self.until(lambda: self.address.get(option) != before, f"{option} in the address")
        self.settle()

    def type(self, option, text):
        before = self.address.get(option)
        self._select_field(option).send_keys(text or Keys.DELETE)
        self.until(lambda: self.address.get(option, "") == text != before, f"{option}={text}")
        self.settle()

    def nudge(self, option, key=Keys.ARROW_RIGHT):
        before = self.address.get(option)
        self.on(f"#option-{option} [type=range]", lambda slider: slider.send_keys(key))
        self._reached(option, before)

    def choose(self, option, label, search=""):
        before = self.address.get(option)
        self.click(f"#option-{option} button")
        if search:
            self.find(".dash-dropdown-search").send_keys(search)

        def chosen():
            options = self.driver.find_elements(By.CSS_SELECTOR, ".dash-dropdown-content [role=option]")
            return next((self._click(entry) or True for entry in options if entry.text.startswith(label)), False)

        self.until(chosen, f"the choice {label!r}")
        self._reached(option, before)
        if self.driver.find_elements(By.CSS_SELECTOR, ".dash-dropdown-content"):
            ActionChains(self.driver).send_keys(Keys.ESCAPE).perform()

    def drop(self, where, *paths):
        self.on(f"{where} input[type=file]", lambda picker: picker.send_keys("\n".join(map(str, paths))))

    def traces(self, card):
        """The figure as drawn, and not as sent."""
        return self.until(
            lambda: self.script(f"return document.querySelector('#{card}-figure .js-plotly-plot').data"), card
        )

    def click_figure(self, card, x, y, y_axis="yaxis"):
        graph = self.find(f"#{card}-figure .js-plotly-plot")
        self.traces(card)
        self.script("arguments[0].scrollIntoView({block: 'center', behavior: 'instant'})", graph)
        offsets = self.script(
            """const [graph, x, y, name] = arguments, {xaxis, [name]: yaxis, width, height} = graph._fullLayout;
            return [xaxis._offset + xaxis.l2p(x) - width / 2, yaxis._offset + yaxis.l2p(y) - height / 2]""",
            graph,
            x,
            y,
            y_axis,
        )
        before = self.driver.current_url
        pointer = ActionChains(self.driver).move_to_element_with_offset(graph, *offsets).pause(0.2)
        pointer.move_by_offset(1, 0).pause(0.2).click().perform()
        self.until(lambda: self.driver.current_url != before, "the click to count")
        self.settle()

    def columns(self, card):
        """The table's text by the names of its columns, also of the rows that are scrolled out of sight."""
        return {column["name"]: column["cells"] for column in self._columns(card)}

    def _columns(self, card):
        return self.until(lambda: self.script(f"return document.getElementById('{card}-table').table.columns"), card)

    def rows(self, card):
        """The rows that pass the table's search. Numbers are read back as shown, so they are rounded."""
        rows = self.until(lambda: list(zip(*map(_read, self._columns(card)), strict=True)), f"rows in {card}")
        return list(map(list, rows))

    def cell(self, card, row, column):
        return self.find(f'#{card}-table [aria-rowindex="{row + 2}"] td:nth-child({column + 1})')

    def download(self, label, where="body"):
        def files():
            """With their times, since Chromium writes over a file of the same name."""
            whole = (file for file in self.downloads.iterdir() if file.suffix != ".crdownload" and file.name[0] != ".")
            return {(file, file.stat().st_mtime_ns) for file in whole if file.stat().st_size}

        before = files()
        self.press(label, where)

        def arrived():
            return next((file for file, _ in files() - before), None)

        return self.until(arrived, f"the download {label!r}")

    def clipboard(self):
        self.driver.execute_cdp_cmd("Browser.grantPermissions", {"permissions": ["clipboardReadWrite"]})
        return self.script("return navigator.clipboard.readText()")

    def copy_genes(self, where):
        self.script("document.getElementById('message')?.remove()")
        self.press("Copy genes", where)
        self.sees("Copied", "#message")
        return genes_in(self.clipboard())
