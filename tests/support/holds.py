from contextlib import contextmanager


@contextmanager
def hold_kept_open(page):
    """Stops the page's stopwatch, so that a hold lasts as long as the block takes, on any machine."""
    page.evaluate("() => { const now = performance.now(); performance.now = () => now; }")
    yield
    page.evaluate("delete performance.now")
