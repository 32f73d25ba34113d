import os
from pathlib import Path

import pytest
from playwright.sync_api import expect

from bclone.experiments.studio.driver import RunningStudio, chromium, find_chromium

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    if not find_chromium():
        pytest.skip("the studio's pages were not tested, because there is no Chromium on the PATH")
    with chromium() as running:
        yield running


@pytest.fixture
def workspace(tmp_path):
    return tmp_path / "Clínica del Sur"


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
        context.add_init_script(path=Path(__file__).with_name("fake_hid.js"))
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
