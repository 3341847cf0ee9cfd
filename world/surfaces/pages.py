"""A system's pages, and the links that lead to them."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from django.http import HttpResponseBase
from django.urls import NoReverseMatch, URLPattern, path, resolve, reverse
from django_stubs_ext import StrOrPromise

from world.access.roles import OWN, OWNER, Role, right_of
from world.engine import systems
from world.models import Game
from world.surfaces.options import Option, in_use
from world.surfaces.views import game_page


@dataclass(frozen=True)
class Link:
    label: StrOrPromise
    # One that takes no arguments, such as "admin:artifacts_artifact_changelist".
    url_name: str
    # Whether this game's menu has it.
    applies: Callable[[Game], bool] = lambda game: True
    # The key of the `Option` without which it is left out.
    option: str = ""

    def is_for(self, game: Game) -> bool:
        return (not self.option or self.option in in_use(game)) and self.applies(game)

    @property
    def url(self) -> str:
        return reverse(self.url_name)

    @property
    def right(self) -> str:
        """That of the page which it leads to."""
        return right_of(resolve(self.url).func)

    def problems(self) -> Iterable[str]:
        try:
            reverse(self.url_name)
        except NoReverseMatch:
            yield f"The link “{self.label}” names {self.url_name}, which is no URL without arguments."


@dataclass(frozen=True)
class Page:
    """What Django's `path` takes."""

    route: str
    view: Callable[..., HttpResponseBase]
    name: str

    @property
    def prefix(self) -> str:
        return "/" + self.route.partition("<")[0]


@dataclass(frozen=True, kw_only=True)
class Pages:
    # Under /admin/. The view is given the request and the game, and is the owner's unless it `needs` less.
    admin: tuple[Page, ...] = ()
    # Under /, with the PDA's content policy. The view itself checks who is asking.
    public: tuple[Page, ...] = ()
    # In the top menu: after Set-up, and before Scoreboard.
    menu: tuple[Link, ...] = ()
    reports: tuple[Link, ...] = ()
    # On the check-in page, among the things to print.
    printouts: tuple[Link, ...] = ()
    # On the page Advanced. A list of the admin's that is linked here leaves the sidebar.
    advanced: tuple[Link, ...] = ()
    # What **Add to this game** offers. Pages that belong to no option always show.
    options: tuple[Option, ...] = ()

    def problems(self) -> Iterable[str]:
        for link in (*self.menu, *self.reports, *self.printouts, *self.advanced):
            yield from link.problems()
        for option in self.options:
            yield from option.problems()
        for page in self.public:
            if page.prefix == "/":
                yield f"The route of the public page {page.name} must begin with a fixed word."


def links(place: str, role: Role = OWNER, game: Game | None = None) -> list[Link]:
    offered = open_to(role, (link for pages in systems.parts("pages") for link in getattr(pages, place)))
    return [link for link in offered if game is None or link.is_for(game)]


def open_to(role: Role, offered: Iterable[Link]) -> list[Link]:
    return [link for link in offered if role.may(OWN) or role.may(link.right)]


def admin_urls(admin_view: Callable[..., Callable[..., HttpResponseBase]]) -> list[URLPattern]:
    return [
        path(page.route, admin_view(game_page(page.view)), name=page.name)
        for pages in systems.parts("pages")
        for page in pages.admin
    ]


def public_pages() -> list[Page]:
    return [page for pages in systems.parts("pages") for page in pages.public]
