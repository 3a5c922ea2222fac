"""Support for tests: headless Chromium on the console of a service of their own."""
import base64
import contextlib
import functools
import os
import shutil
import sys
import unittest
from pathlib import Path
from urllib.parse import urlsplit

from selenium import webdriver
from selenium.common.exceptions import (ElementClickInterceptedException,
                                        ElementNotInteractableException,
                                        StaleElementReferenceException)
from selenium.webdriver import ActionChains
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.support.ui import Select, WebDriverWait

from link import Link

sys.path.append(str(Path(__file__).resolve().parents[1] / "app"))
from program import ROOT  # noqa: E402
from service import PATIENCE_S, ServiceTest  # noqa: E402

SHOTS = ROOT / "build/screenshots"
DESKTOP, PHONE = (1280, 860), (375, 740)
FLAGS = ("--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
         "--disable-component-update --disable-sync --disable-dev-shm-usage "
         "--hide-scrollbars --disable-extensions --disable-software-rasterizer "
         # Processes that the browser would start for its own windows, or in advance.
         "--disable-site-isolation-trials --disable-features=SpareRendererForSitePerProcess,"
         "WebUIOmniboxPopup,WebUIOmniboxAimPopup,PreloadTopChromeWebUI,InitialWebUI,"
         "WebUIReloadButton,OptimizationHints,Translate,MediaRouter").split()
# The page may be drawn anew between finding an element and using it.
PASSING_FAULTS = (StaleElementReferenceException, ElementClickInterceptedException,
                  ElementNotInteractableException)
FIND_SHOWN = """return [...document.querySelectorAll(arguments[0])].find(
    (each) => each.checkVisibility() && each.getClientRects().length &&
        (each.innerText ?? each.textContent).includes(arguments[1]))"""
# Without a graphics card, drawing 60 frames a second would take most of the tests' time.
# As in a real frame, the callbacks run in the order of their requests.
FEWER_FRAMES = """{
    const request = requestAnimationFrame, wanted = new Map();
    let last = 0, timer = null;
    const runFrame = (ms) => {
        timer = null;
        for (const [id, draw] of [...wanted]) if (wanted.delete(id)) draw(ms);
    };
    window.requestAnimationFrame = (draw) => {
        timer ??= setTimeout(() => request(runFrame), 100 - Date.now() % 100);
        wanted.set(++last, draw);
        return last;
    };
    window.cancelAnimationFrame = (id) => wanted.delete(id);
}"""
AFTER_DRAWING = "requestAnimationFrame(() => requestAnimationFrame(arguments[0]))"


@functools.cache
def shared_browser():
    """Returns the browser of this module's tests. Each test has tabs of its own."""
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    # Chromium's sandbox does not start for root.
    for flag in FLAGS + ["--no-sandbox"] * (os.geteuid() == 0):
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
    browser = webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)
    browser.set_script_timeout(PATIENCE_S)
    browser.blank_tab = browser.current_window_handle
    unittest.addModuleCleanup(browser.quit)
    unittest.addModuleCleanup(shared_browser.cache_clear)
    return browser


class BrowserTest(ServiceTest):
    def open_console(self, *words, screen="run", linked=False):
        """Starts a service and opens its console. If `linked`, that is through `self.link`."""
        self.start_service(*words, FOURFOLD_CONSOLE="127.0.0.1:0")
        self.url = self.client().call("status")["result"]["console"]
        if linked:
            port = urlsplit(self.url).port
            self.link = Link(port)
            self.addCleanup(self.link.close)
            self.url = self.url.replace(f":{port}/", f":{self.link.port}/")
        self.downloads = self.folder()
        self.browser = shared_browser()
        self.browser.execute_cdp_cmd("Browser.setDownloadBehavior", {
            "behavior": "allow", "downloadPath": str(self.downloads)})
        self.addCleanup(self.close_tabs)
        self.open_tab(screen)

    def open_tab(self, screen="run"):
        """Opens the console in a new tab, and stays there."""
        self.browser.switch_to.new_window("tab")
        self.resize(DESKTOP)
        self.browser.execute_cdp_cmd("Page.addScriptToEvaluateOnNewDocument",
                                     {"source": FEWER_FRAMES})
        self.browser.get(self.url)
        self.wait_for_connection()
        self.go_to(screen)

    @contextlib.contextmanager
    def second_tab(self, screen="run"):
        """Works in a new tab, closes that, and comes back."""
        first = self.browser.current_window_handle
        self.open_tab(screen)
        yield
        self.assert_no_script_failed()
        self.browser.close()
        self.browser.switch_to.window(first)
        self.wait_for_connection()

    def close_tabs(self):
        try:
            self.assert_no_script_failed()
        finally:
            for tab in set(self.browser.window_handles) - {self.browser.blank_tab}:
                self.browser.switch_to.window(tab)
                self.browser.close()
            self.browser.switch_to.window(self.browser.blank_tab)
            ActionChains(self.browser).reset_actions()
            # A later test may get the same port.
            self.browser.execute_cdp_cmd("Storage.clearDataForOrigin", {
                "origin": f"http://{urlsplit(self.url).netloc}", "storageTypes": "local_storage"})

    def wait_for_connection(self):
        self.wait_for("#status", " · ")

    def reload(self):
        self.browser.refresh()
        self.wait_for_connection()

    @contextlib.contextmanager
    def link_cut(self, silently=False):
        """Cuts the link until the block ends, and then waits until the page is connected again."""
        self.link.cut(silently)
        self.wait_for("#lost")
        yield
        self.link.mend()
        self.wait_for_connection()

    def assert_no_script_failed(self):
        self.assertEqual([entry["message"] for entry in self.browser.get_log("browser")
                          if entry["source"] != "network"], [])

    def resize(self, size):
        self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", {
            "width": size[0], "height": size[1], "deviceScaleFactor": 1, "mobile": False})

    def find(self, selector):
        return self.browser.find_element(By.CSS_SELECTOR, selector)

    def all(self, selector):
        return self.browser.find_elements(By.CSS_SELECTOR, selector)

    def texts(self, selector):
        return self.browser.execute_script(
            "return [...document.querySelectorAll(arguments[0])].map((each) => each.textContent)",
            selector)

    def until(self, condition, what=""):
        wait = WebDriverWait(self.browser, PATIENCE_S, 0.05, PASSING_FAULTS)
        return wait.until(lambda _: condition(), what)

    def wait_for(self, selector, text=""):
        return self.until(lambda: self.browser.execute_script(FIND_SHOWN, selector, text),
                          f"{selector}: {text}")

    def wait_for_none(self, selector, text=""):
        self.until(lambda: not self.browser.execute_script(FIND_SHOWN, selector, text),
                   f"no {selector}: {text}")

    def is_in_sight(self, element):
        """Returns whether the whole element is in the window, with nothing over it."""
        return self.browser.execute_script("""
            const element = arguments[0], box = element.getBoundingClientRect();
            return [box.top + 2, box.bottom - 2].every((y) =>
                element.contains(document.elementFromPoint(box.x + box.width / 2, y)))""", element)

    def click(self, selector, text=""):
        def clicks():
            control = self.wait_for(f"{selector}:not([aria-disabled=true])", text)
            self.browser.execute_script("arguments[0].scrollIntoView({block: 'center'})", control)
            control.click()
            return True
        self.until(clicks)

    def type(self, selector, text):
        self.find(selector).clear()
        self.find(selector).send_keys(text)

    def choose(self, selector, text):
        Select(self.find(selector)).select_by_visible_text(text)

    def go_to(self, screen):
        self.click(f"nav a[href='#{screen}']")
        self.wait_for(f"section#{screen}")

    def picture_of(self, canvas):
        return self.browser.execute_async_script(
            "requestAnimationFrame(() => arguments[1](arguments[0].toDataURL()))",
            self.find(canvas))

    def look_at(self, name):
        """Keeps screenshots, and checks the layout at both widths."""
        SHOTS.mkdir(exist_ok=True)
        for size, theme in ((PHONE, "light"), (PHONE, "dark"),
                            (DESKTOP, "dark"), (DESKTOP, "light")):
            self.resize(size)
            self.browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {
                "features": [{"name": "prefers-color-scheme", "value": theme}]})
            self.browser.execute_script("scrollTo(0, 1e6)")
            self.assertTrue(self.browser.execute_script("""
                const {x, y, width, height} =
                    document.getElementById("stop").getBoundingClientRect();
                return document.elementFromPoint(x + width / 2, y + height / 2).id === "stop" &&
                    document.documentElement.scrollWidth <= innerWidth"""), (name, size))
            self.resize((size[0], self.browser.execute_script("return document.body.scrollHeight")))
            self.browser.execute_async_script(AFTER_DRAWING)
            shot = self.browser.execute_cdp_cmd("Page.captureScreenshot",
                                                {"optimizeForSpeed": True})
            (SHOTS / f"{name}-{size[0]}-{theme}.png").write_bytes(base64.b64decode(shot["data"]))
        self.resize(DESKTOP)
