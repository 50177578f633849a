import logging

import pytest

from dashboard.server import create_app


@pytest.fixture
def client(workspace, caplog):
    """Nothing that it asks for may fail unexpectedly."""
    yield create_app(workspace).server.test_client()
    faults = [record for record in caplog.get_records("call") if record.levelno >= logging.ERROR]
    assert not faults, caplog.handler.format(faults[0])
