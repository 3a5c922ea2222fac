"""Tests of the console's Jog screen."""
from selenium.webdriver import ActionChains, Keys

from browser import PHONE, BrowserTest
from program import SOLVED

PLACES = """return [...document.querySelectorAll("#jog .stack button")].map(
    (each) => each.getBoundingClientRect().top)"""


class Jog(BrowserTest):
    def arm(self, letter):
        return self.at_rest()["arms"][letter]

    def test_the_pads_move_the_arms_and_show_why_they_may_not(self):
        self.open_console("--clock=virtual", screen="jog")
        self.click("[aria-label='R: a quarter clockwise']")
        self.wait_for("#interlock", "arm R would turn while arm F is not clear")
        self.look_at("jog")
        for arm in "FB":
            self.click(f"[aria-label='{arm}: slide to depth 0']")
            self.wait_for(f"#pad-{arm}", "depth 0")
        self.click("[aria-label='R: a quarter clockwise']")
        self.wait_for("#pad-R", "90.0°")
        self.assertEqual((self.arm("R")["degrees"], self.find("#interlock").text), (90, ""))
        self.click("#grip")
        self.wait_for("#status", "ready")
        self.find("#speed").send_keys(Keys.END)
        self.wait_for("#speed-shown", "100%")
        self.type("#jog-moves", "<img src=x onerror=alert(1)>\n")
        self.wait_for("#interlock", "<")
        self.assertEqual(self.all("#interlock img"), [])
        client = self.client()
        client.call("subscribe")
        self.type("#jog-moves", "r’\n")
        self.wait_for("#interlock", "inner slice")
        self.assertNotIn("--", self.find("#interlock").text)
        client.until(event="end")
        self.click("#interlock button", "Wide turns")
        self.assertEqual(client.until(event="end")["result"]["cube"], SOLVED)
        self.click("#swap")
        self.click("#prompt button", "Open the arms")
        self.wait_for("#prompt button", "Close the arms")
        self.reload()
        self.click("#prompt button", "Close the arms")
        self.wait_for("#status", "ready")

    def tap(self, label):
        """Presses and lets go in one go, so that a slow machine cannot make a hold of it."""
        self.browser.execute_script("""for (const type of ["pointerdown", "pointerup"])
            arguments[0].dispatchEvent(new PointerEvent(type))""",
                                    self.wait_for(f"[aria-label='{label}'][aria-disabled=false]"))

    def test_a_tap_makes_one_fine_step_through_the_interlock(self):
        self.open_console("--clock=virtual", screen="jog")
        client = self.client()
        client.call("jog", arm="F", depth=0)
        client.call("subscribe")

        def step(label):
            self.tap(label)
            return client.until(event="end")

        self.assertAlmostEqual(step("F: a fine step clockwise")["result"]["arms"]["F"]["degrees"],
                               1, delta=0.2)
        before = self.arm("F")
        self.choose("#fine-step", "1 motor step")
        after = step("F: a fine step anticlockwise")["result"]["arms"]["F"]
        self.assertEqual(after["wrist_steps"], before["wrist_steps"] - 1)
        self.assertIn("interlock", step("R: a fine step clockwise")["error"]["message"])
        self.click("#interlock button", "Override the interlock once")
        self.assertIn("jammed", client.until(event="end")["error"]["message"])

    def test_on_a_phone_the_robot_stays_in_sight_and_no_control_moves(self):
        self.open_console("--clock=virtual", screen="jog")
        self.resize(PHONE)
        key = self.find("[aria-label='B: a quarter clockwise']")
        self.browser.execute_script("arguments[0].scrollIntoView({block: 'end'})", key)
        self.until(lambda: all(map(self.is_in_sight, (key, self.find("#jog-view")))))
        places = self.browser.execute_script(PLACES)
        key.click()
        self.assertTrue(self.is_in_sight(self.wait_for("#interlock", "interlock")))
        self.assertEqual(self.browser.execute_script(PLACES), places)
        self.find("#stop").click()
        self.wait_for("#message", "at rest")
        self.assertEqual(self.browser.execute_script(PLACES), places)
        self.browser.execute_script("scrollTo(0, 0); document.getElementById('speed').focus()")
        for _ in range(24):
            ActionChains(self.browser).send_keys(Keys.TAB).perform()
            self.until(lambda: self.is_in_sight(self.browser.switch_to.active_element))

    def test_a_held_jog_ends_when_it_is_let_go_or_its_tab_is_closed(self):
        self.open_console(screen="jog")
        self.client().call("jog", arm="F", depth=0, speed=100)

        def hold():
            before = self.arm("F")["degrees"]
            key = self.wait_for("[aria-label='F: a fine step clockwise'][aria-disabled=false]")
            watcher = self.client()
            watcher.call("subscribe", motion=True)
            ActionChains(self.browser).click_and_hold(key).perform()
            while not watcher.until(event="motion")["ms"]:
                pass
            return before

        before = hold()
        ActionChains(self.browser).release().perform()
        self.assertGreater(self.arm("F")["degrees"], before)
        with self.second_tab("jog"):
            before = hold()
        self.assertGreater(self.arm("F")["degrees"], before)
        self.assertEqual(self.at_rest()["state"], "jogged")
