"""Support for tests: headless Chromium on the console of a service of their own."""
import os
import shutil
import sys
import time
from pathlib import Path

from selenium import webdriver
from selenium.common.exceptions import StaleElementReferenceException
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.support.ui import Select, WebDriverWait

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "app"))
from program import ROOT  # noqa: E402
from service import PATIENCE_S, ServiceTest  # noqa: E402

SHOTS = ROOT / "build/screenshots"
DESKTOP, PHONE = (1280, 860), (375, 740)
FLAGS = ("--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
         "--disable-component-update --disable-sync --disable-dev-shm-usage").split()


class BrowserTest(ServiceTest):
    def open_console(self, *words, screen="run", address="127.0.0.1:0"):
        self.start_service(*words, FOURFOLD_CONSOLE=address)
        self.url = self.answer("status")["console"]
        self.downloads = self.folder()
        options = webdriver.ChromeOptions()
        options.binary_location = shutil.which("chromium")
        # Chromium's sandbox does not start for root.
        for flag in FLAGS + ["--no-sandbox"] * (os.geteuid() == 0):
            options.add_argument(flag)
        options.add_experimental_option("prefs",
                                        {"download.default_directory": str(self.downloads)})
        options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
        self.browser = webdriver.Chrome(service=Service(shutil.which("chromedriver")),
                                        options=options)
        self.addCleanup(self.browser.quit)
        self.addCleanup(self.assert_no_script_failed)
        self.resize(DESKTOP)
        self.browser.get(self.url)
        self.wait_for("#status", "Simulated")
        self.go_to(screen)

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

    def until(self, condition, what=""):
        wait = WebDriverWait(self.browser, PATIENCE_S, 0.02, [StaleElementReferenceException])
        return wait.until(lambda _: condition(), what)

    def wait_for(self, selector, text=""):
        return self.until(lambda: next((each for each in self.all(selector) if each.is_displayed()
                                        and text in each.text), None), f"{selector}: {text}")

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
            time.sleep(0.15)
            self.browser.save_screenshot(str(SHOTS / f"{name}-{size[0]}-{theme}.png"))
        self.resize(DESKTOP)
