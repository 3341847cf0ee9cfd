from spawns import views
from world.surfaces.pages import Page, Pages

PAGES = Pages(
    public=(
        Page("actor/<str:token>/", views.page, "actor"),
        Page("actor/<str:token>/life", views.life, "actor-life"),
    )
)
