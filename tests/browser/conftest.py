import pytest

from tests.support.browser import Chromium
from tests.support.migrated import migrated_folder
from tests.support.warm_server import WarmServer


# Playwright keeps an event loop running in this thread, which Django's ORM refuses to share:
# it must be gone before another file's tests start.
@pytest.fixture(scope="module")
def _chromium(request):
    chromium = Chromium(engine_only=not getattr(request.module, "NEEDS_WHOLE_BROWSER", False))
    yield chromium
    chromium.close()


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
