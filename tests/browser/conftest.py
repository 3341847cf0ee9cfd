import pytest

from tests.support.browser import Chromium
from tests.support.migrated import migrated_folder
from tests.support.warm_server import WarmServer


# Playwright keeps an event loop running in this thread, which Django's ORM refuses to share:
# it must be gone before the tests of another folder start.
@pytest.fixture(scope="package")
def _running():
    """The browser, by its kind. Only one runs at a time, since a thread can have only one Playwright."""
    running = {}
    yield running
    for chromium in running.values():
        chromium.close()


@pytest.fixture(scope="module")
def _chromium(request, _running):
    engine_only = not getattr(request.module, "NEEDS_WHOLE_BROWSER", False)
    if other := _running.pop(not engine_only, None):
        other.close()
    if engine_only not in _running:
        _running[engine_only] = Chromium(engine_only=engine_only)
    return _running[engine_only]


@pytest.fixture
def chromium(_chromium):
    """Any script error on any page fails the test."""
    _chromium.script_errors.clear()
    yield _chromium
    for context in _chromium.browser.contexts:
        context.close()
    assert _chromium.script_errors == []


@pytest.fixture(scope="package")
def server(tmp_path_factory):
    with WarmServer(migrated_folder(tmp_path_factory.mktemp("browser"))).start("--demo") as server:
        yield server
