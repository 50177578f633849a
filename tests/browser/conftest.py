"""One Chromium and one server for all tests. Each test has its own tab, library and downloads."""

from threading import Thread

import pytest
from waitress.server import create_server

from dashboard.server import create_app
from tests.browser.user import User
from tests.chromium import headless_chromium


class Server:
    """Serves one app after another at one address, so that the browser keeps their scripts compiled."""

    def __init__(self):
        self.app = None
        self.waitress = create_server(lambda *request: self.app(*request), host="127.0.0.1", port=0, threads=8)
        self.url = f"http://127.0.0.1:{self.waitress.effective_port}/"


@pytest.fixture(scope="session")
def server():
    server = Server()
    serving = Thread(target=server.waitress.run, daemon=True)
    serving.start()
    yield server
    server.waitress.trigger.pull_trigger(lambda: server.waitress.asyncore.close_all(server.waitress._map))
    serving.join()


@pytest.fixture(scope="session")
def driver(chromium):
    with headless_chromium() as driver:
        yield driver


@pytest.fixture
def browser(driver, tmp_path):
    """A user with a browser, and no server yet. The console must stay free of errors."""
    blank = driver.current_window_handle
    user = User(driver, tmp_path / "downloads")
    yield user
    errors = user.console_errors()
    driver.switch_to.window(blank)
    for tab in set(driver.window_handles) - {blank}:
        driver.execute_cdp_cmd("Target.closeTarget", {"targetId": tab})  # which asks nothing about unsaved edits
    assert errors == []


@pytest.fixture
def user(server, workspace, browser):
    """The same, at a dashboard on the test's own library."""
    server.app = create_app(workspace).server
    browser.url = server.url
    storage = {"origin": server.url.rstrip("/"), "storageTypes": "local_storage,cookies"}
    browser.driver.execute_cdp_cmd("Storage.clearDataForOrigin", storage)
    return browser
