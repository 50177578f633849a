import pytest

from dashboard.server import create_app
from tests.browser.user import User


@pytest.fixture
def browser(chromium, dash_duo):
    """A user with a browser, and no server yet. The console must stay free of errors."""
    user = User(dash_duo)
    yield user
    assert [entry["message"] for entry in dash_duo.get_logs() or [] if not user.expects(entry["message"])] == []


@pytest.fixture
def user(browser, workspace):
    browser.duo.server.start(create_app(workspace))
    browser.url = f"{browser.duo.server.url}/"
    return browser
