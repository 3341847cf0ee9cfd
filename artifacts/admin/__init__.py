from artifacts.admin import pages  # noqa: F401
