from tests.stack.conftest import postgres  # noqa: F401
