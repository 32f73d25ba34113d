import multiprocessing
import os
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from pathlib import Path

import pytest
from playwright.sync_api import expect

from bclone.experiments.studio.driver import RunningStudio, chromium, find_chromium
from bclone.studio import launch

expect.set_options(timeout=30_000)

# Each window would load two pages for an address bar that nobody sees, which takes longer than the studio's own page.
UNSEEN = "WebUIOmniboxPopup,WebUIOmniboxAimPopup,InitialWebUI,WebUIReloadButton,PreloadTopChromeWebUI"
# Chromium takes only the last such list, so what Playwright turns off is named again.
AS_PLAYWRIGHT = (
    "AimEnabled,AvoidCorsURLLoaderRestartOnRedirect,AvoidUnnecessaryBeforeUnloadCheckSync,DestroyProfileOnBrowserClose,"
    "HttpsFirstBalancedModeAutoEnable,HttpsUpgrades,LensOverlay,MediaRouter,NetworkTimeServiceQuerying,"
    "OptimizationHints,PaintHolding,PreconnectToSearch,ThirdPartyStoragePartitioning,Translate"
)
LEAN_BROWSER = ("--disable-gpu", "--disable-software-rasterizer", f"--disable-features={UNSEEN},{AS_PLAYWRIGHT}")


class StudioInThread(RunningStudio):
    """The same server, without the seconds that a new process takes to import and load it."""

    def __init__(self, workspace):
        self._others, self._thread = set(multiprocessing.active_children()), ThreadPoolExecutor(1)
        announced = Future()
        self._serving = self._thread.submit(launch.serve, workspace, 0, False, False, None, 0, announced.set_result)
        links = wait((announced, self._serving), return_when=FIRST_COMPLETED).done.pop().result()
        self.links = {"url": links.local}
        self.origin, _, self.token = links.local.partition("/?token=")

    def __exit__(self, *_):
        self.call("POST", "quit")
        self._thread.shutdown()
        for helper in set(multiprocessing.active_children()) - self._others:
            helper.kill()
        self._serving.result()


@pytest.fixture(scope="module")
def browser():
    if not find_chromium():
        pytest.skip("the studio's pages were not tested, because there is no Chromium on the PATH")
    with chromium(LEAN_BROWSER) as running:
        yield running


@pytest.fixture(autouse=True)
def _no_warm_up(monkeypatch):
    """Each studio would rehearse the same fit. The one in test_studio.py still does."""
    monkeypatch.setenv("BCLONE_NO_WARM_UP", "1")


@pytest.fixture
def workspace(tmp_path):
    return tmp_path / "Clínica del Sur"


@pytest.fixture
def quick_studio(browser, workspace):
    """Not for a test that kills the studio, or that plays for long against its clock."""
    with StudioInThread(workspace) as running:
        yield running


@pytest.fixture
def studio(browser, workspace):
    with RunningStudio(workspace) as running:
        yield running


@pytest.fixture
def page(browser):
    """At a tablet's size. A script error, or a request to anywhere but the studio, fails the test."""
    faults = []
    with browser.new_context(viewport={"width": 820, "height": 1100}, ignore_https_errors=True) as context:
        context.set_default_timeout(30_000)
        for script in ("fake_hid.js", "few_frames.js"):
            context.add_init_script(path=Path(__file__).with_name(script))
        context.on("weberror", lambda event: faults.append(event.error))
        context.on(
            "request", lambda sent: sent.url.startswith("data:") or "//127.0.0." in sent.url or faults.append(sent)
        )
        yield context.new_page()
    assert not faults


@pytest.fixture
def look(page):
    """Checks that the page fits its width, and keeps a picture if BCLONE_SHOTS names a folder."""

    def check(name):
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), name
        if folder := os.environ.get("BCLONE_SHOTS"):
            page.wait_for_timeout(150)
            page.screenshot(path=Path(folder) / f"{name}.png", full_page=not page.locator("dialog").count())

    return check


@pytest.fixture
def tab_to(page):
    """Reaches a control by the Tab key alone, and presses a key on it."""

    def go(text, key="Enter"):
        expect(page.get_by_text(text).or_(page.get_by_label(text)).filter(visible=True).first).to_be_visible()
        name = "(e => e === document.body ? '' : e.ariaLabel || e.labels?.[0]?.textContent || e.textContent)"
        for _ in range(80):
            if page.evaluate(
                f"document.activeElement.tabIndex >= 0 && {name}(document.activeElement).includes({text!r})"
            ):
                return page.keyboard.press(key) if key else None
            page.keyboard.press("Tab")
        return pytest.fail(f"the Tab key never reaches '{text}'")

    return go


class ScriptedBoard:
    """Takes a page through the assessment of a board visit. The person on the board is in fake_hid.js."""

    def __init__(self, page):
        self.page = page

    def set(self, **values):
        self.page.evaluate("values => { Object.assign(fake, values) }", values)

    def press(self, name):
        button, link = (self.page.get_by_role(role, name=name, exact=True) for role in ("button", "link"))
        button.or_(link).click()

    def step_on(self):
        self.set(kg=70)
        expect(self.page.get_by_text("The board is ready")).to_be_visible()

    def connect(self):
        self.set(kg=0, speed=25)
        # Connecting again would silence the board just as its zero is taken.
        if not self.page.evaluate("fake.device?.streaming"):
            self.press("Connect the board")
        expect(self.page.get_by_text("Batteries:")).to_be_visible()
        self.press("Set the zero")
        expect(self.page.get_by_text("Please step onto the board")).to_be_visible()
        self.step_on()

    def assess(self, steps_off_at=None, **reach_mm):
        """From the step Feet to the step Play, in the short form. `steps_off_at` names a target."""
        self.connect()
        self.set(
            reach={"left": 45, "right": 90, "forward": 60, "back": 50} | reach_mm, stepsOffAt=steps_off_at, lean=None
        )
        for name in ("The feet are in place", "Start measuring", "Next", "Start four targets"):
            self.press(name)
        if steps_off_at:
            expect(self.page.get_by_text("The player stepped off")).to_be_visible()
            self.step_on()
            self.page.get_by_role("button", name="Go on").click()
        expect(self.page.get_by_role("button", name="Measure the others")).to_be_visible()
        self.set(speed=1)
        self.press("Next")


@pytest.fixture
def scripted_board(page):
    return ScriptedBoard(page)
