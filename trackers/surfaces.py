from trackers.views import from_osmand, from_owntracks
from world.surfaces.pages import Page, Pages
from world.surfaces.pda import Pda

PAGES = Pages(
    public=(
        Page("track/osmand", from_osmand, "osmand"),
        Page("track/owntracks", from_owntracks, "owntracks"),
        # Typed by hand, an address may end so.
        Page("track/osmand/", from_osmand, "osmand-with-slash"),
        Page("track/owntracks/", from_owntracks, "owntracks-with-slash"),
    )
)
PDA = Pda(
    scripts=("trackers/pda.js",),
    styles=("trackers/pda.css",),
    more=("trackers/pda_more.html",),
    when=("trackerApps",),
)
