from artifacts.admin import emissions, pages, pools  # noqa: F401
