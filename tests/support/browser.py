"""Chromium as a GM's laptop and as players' phones."""

import re
import shutil

from playwright.sync_api import expect, sync_playwright

from tests.support.services import require

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
# The browser's own toolbar, which nobody sees, costs a second of CPU for each new context. This flag
# replaces Playwright's, so it repeats those that keep the browser quiet.
UNUSED_FEATURES = (
    "WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,InitialWebUI,WebUIReloadButton,"
    "PreloadTopChromeWebUI,AvoidUnnecessaryBeforeUnloadCheckSync,DestroyProfileOnBrowserClose,HttpsUpgrades,"
    "HttpsFirstBalancedModeAutoEnable,LensOverlay,MediaRouter,PaintHolding,ThirdPartyStoragePartitioning,"
    "AvoidCorsURLLoaderRestartOnRedirect,OptimizationHints,NetworkTimeServiceQuerying,AimEnabled,"
    "PreconnectToSearch"
)
# To the browser this is another device on the network; it leads to loopback.
LAPTOP_NAME = "laptop.test"
PHONE = {"viewport": {"width": 390, "height": 800}, "is_mobile": True, "has_touch": True}
LAPTOP = {"viewport": {"width": 1280, "height": 900}}
# Only a failing test waits this long. On a busy machine a first load of the PDA takes over 20 s.
PATIENCE_MS = 60_000
MARKUP = '<img src=x onerror="window.injected=1">'

expect.set_options(timeout=PATIENCE_MS)


def pda_module(name):
    """A script for `evaluate` that gives the PDA's own instance of a module."""
    return f"import(JSON.parse(document.getElementById('systems').textContent).root + '{name}')"


class Chromium:
    def __init__(self, *, engine_only=False):
        """The engine alone takes two thirds of the CPU, but shows no notification and installs no app."""
        program = (engine_only and shutil.which("chromium-headless-shell")) or require("chromium")
        self._playwright = sync_playwright().start()
        self.browser = self._playwright.chromium.launch(
            executable_path=program,
            args=[
                *QUIET,
                f"--disable-features={UNUSED_FEATURES}",
                f"--host-resolver-rules=MAP {LAPTOP_NAME} 127.0.0.1",
                "--no-proxy-server",
            ],
        )
        self.script_errors = []

    def close(self):
        self.browser.close()
        self._playwright.stop()

    def page(self, **device):
        context = self.browser.new_context(**device)
        context.set_default_timeout(PATIENCE_MS)
        context.on("weberror", lambda error: self.script_errors.append(error.error.stack))
        context.on("console", self._note_violation)
        return context.new_page()

    def _note_violation(self, message):
        if "Content Security Policy" in message.text:
            self.script_errors.append(message.text)

    def admin(self, server, slug="demo", **device):
        """Signed in with the password that the server's first start printed."""
        server.password = getattr(server, "password", None) or re.search(r"Password: (\w+)", server.output)[1]
        page = self.page(base_url=server.url, **LAPTOP | device)
        page.goto(f"/admin/?_game={slug}")
        page.fill("[name=username]", "gm")
        page.fill("[name=password]", server.password)
        page.click("[type=submit]")
        page.wait_for_selector("#user-tools")
        return page

    def phone(self, join_url, place=None, code=None, **device):
        gps = {"permissions": ["geolocation"], "geolocation": _fix(place)} if place else {}
        page = self.page(**PHONE | gps | device)
        page.goto(join_url)
        if code:
            page.fill("[name=code]", code)
            page.keyboard.press("Enter")
        phone = Phone(page)
        expect(page.locator("#link-state")).to_have_attribute("data-level", "good")
        return phone


def _fix(place, accuracy=5):
    return {"latitude": place["latitude"], "longitude": place["longitude"], "accuracy": accuracy}


class Phone:
    def __init__(self, page):
        self.page = page
        self.notices = page.locator("#notices")
        self.markers = page.locator("[data-marker-id]")

    def marker(self, thing):
        return self.page.locator(f'[data-marker-id="{thing["markerId"]}"]')

    def walk_to(self, place, accuracy=5):
        self.page.context.set_geolocation(_fix(place, accuracy))

    def open(self, tab):
        button = f"[data-tab={tab}]:not([hidden])"
        self.page.wait_for_selector(button, state="attached")
        if self.page.locator(f"#more-tabs {button}").count():
            self.page.click("[data-tab=more]")
        self.page.click(button)
        return self.page.locator(f"#view-{tab}")

    def choose(self, control):
        """Steps through the actions under the map to the one with this control."""
        self.page.wait_for_selector(f".controls > :not([hidden]) {control}:not([hidden])", state="attached")
        while not self.page.is_visible(control):
            self.page.click("#next-action")
        return self.page.locator(control)

    def press(self):
        self.page.hover("#hold")
        self.page.mouse.down()

    def press_when_ready(self):
        expect(self.page.locator("#hold")).to_have_attribute("data-phase", "ready")
        self.press()

    def let_go(self):
        self.page.mouse.up()

    def extract(self):
        self.press_when_ready()
        expect(self.page.locator("#hold")).to_have_attribute("data-phase", "idle")
        self.let_go()
