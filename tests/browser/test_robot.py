"""Tests of the console's Calibrate screen."""
from selenium.webdriver import ActionChains, Keys

from browser import ROOT, BrowserTest
from test_calibrate import rig_text
from test_calibrate_overlap import tight_rig


class Calibrate(BrowserTest):
    def answer_as_the_simulated_operator_would(self):
        """Presses the buttons until the calibration ends. There are hundreds of questions."""
        self.browser.execute_script(r"""
            const answered = new WeakSet(), holder = document.getElementById("prompt");
            window.answering = setInterval(() => {
                const keys = [...holder.querySelectorAll("button")];
                if (holder.hidden || answered.has(keys[0])) return;
                const said = holder.textContent.match(/operator would say (\S+)\)/)?.[1];
                const size = [100, 10, 1].find((step) => step <= Math.abs(said));
                const text = size ? `${said > 0 ? "+" : "−"}${size}`
                    : {yes: "Yes", no: "No", 0: "It is right"}[said] ?? "Done";
                answered.add(keys[0]);
                keys.find((key) => key.textContent === text).click();
            }, 5)""")
        self.wait_for("#calibrate-all[aria-disabled=false]")
        self.browser.execute_script("clearInterval(answering)")

    def test_a_flawed_twin_is_calibrated_step_by_step_and_then_solves(self):
        self.rig = self.file(rig_text().encode(), "rig.ini")
        self.open_console("--twin", "--clock=virtual", "--flaws=all", "--seed=3",
                          screen="calibrate")
        self.wait_for("#homing", "never been homed")
        self.click("#calibrate-all")
        self.click("#prompt button", "Done")
        self.wait_for("#prompt", "clockwise")
        self.look_at("question")
        self.click("#prompt button", "Repeat the move")
        self.until(lambda: self.find("#calibrate-log").text.count("Moving wrist R") == 2)
        self.click("#prompt button", "Yes")
        self.wait_for("#prompt", "The buttons are in steps")
        self.click("#prompt button", "Go back")
        self.wait_for("#prompt", "[1 of 13] Watch wrist R (the gripper on the right: step D2")
        self.wait_for("#prompt", "did it just")
        self.answer_as_the_simulated_operator_would()
        self.assertEqual(len(self.all("#steps .done")), 5, self.find("#calibrate-log").text)
        self.until(lambda: self.find("#plot").get_property("naturalWidth"))
        self.look_at("calibrate")
        self.go_to("run")
        self.click("#attempt")
        self.click("#prompt button", "Start")
        self.wait_for("#outcome", "Solved")

    def test_the_overlap_step_needs_a_ceiling_and_can_be_forgotten(self):
        self.rig = self.file(tight_rig("quad").encode(), "rig.ini")
        self.open_console("--clock=virtual", "--seed=1", screen="calibrate")
        self.click("#step-overlap button", "Run")
        self.wait_for("#calibrate-log", "needs the widest tolerance")
        self.find("#turn-ceiling").send_keys("2")
        self.click("#step-overlap button", "Run")
        self.wait_for("#prompt", "stop switch")
        self.answer_as_the_simulated_operator_would()
        self.click("#step-overlap summary")
        self.wait_for("#step-overlap table", "degrees 2, limit the ceiling")
        self.look_at("overlap")
        self.click("#forget-overlap")
        self.until(lambda: "rig file" in self.find("#step-overlap").get_property("textContent"))

    def test_a_dragged_grid_is_what_the_next_scan_reads(self):
        self.rig = ROOT / "rigs/quad.ini"
        self.open_console("--clock=virtual", "--seed=1", screen="calibrate")
        client = self.client()
        guess = client.call("preview")["result"]["faces"]["D"]
        client.call("calibrate", step="camera", unattended=True)
        found = client.call("preview")["result"]["faces"]["D"]
        self.assertNotEqual(found, guess)
        corner = "#calibrate-camera [aria-label='Corner 1 of face D']"
        self.until(lambda: f"{found[0][0]:.2f}"[:4] in self.find(corner).get_attribute("transform"))
        ActionChains(self.browser).drag_and_drop_by_offset(self.find(corner), 6, 3).perform()
        self.find(corner).send_keys(Keys.ARROW_LEFT)
        self.click("#calibrate-camera button", "Save the grid")
        self.until(lambda: not self.find("#calibrate-camera .primary").is_displayed())
        self.at_rest()
        moved = client.call("preview")["result"]["faces"]["D"]
        for new, old, by in zip(moved, found, [(3, 2), (0, 0), (0, 0), (0, 0)], strict=True):
            for axis in (0, 1):
                self.assertAlmostEqual(new[axis], old[axis] + by[axis], delta=0.8)
        self.assertTrue(client.call("run", time=0)["result"]["solved"])
