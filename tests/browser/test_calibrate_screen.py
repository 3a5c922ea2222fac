"""Tests of the console's Calibrate screen."""
from selenium.webdriver import ActionChains, Keys

from browser import BrowserTest
from test_calibrate import rig_text
from test_calibrate_overlap import tight_rig

CORNER = "#calibrate-camera [aria-label='Corner 1 of face D']"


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
        while (doing := self.progress()) is not None:  # the time limit is for each task alone
            self.until(lambda: self.progress() != doing, doing)
        self.browser.execute_script("clearInterval(answering)")

    def progress(self):
        """Returns what calibration is doing and asking, or None once it has ended."""
        return self.browser.execute_script("""
            const text = (id) => document.getElementById(id).textContent;
            return document.getElementById("calibrate-all").ariaDisabled === "true"
                ? text("calibrate-now") + text("prompt-text") : null""")

    def ticks(self):
        return self.browser.execute_script(
            "return [...document.querySelectorAll('#steps .done')].map((li) => li.id.slice(5))")

    def wait_for_ticks(self, *steps):
        self.until(lambda: self.ticks() == list(steps), str(steps))

    def test_a_flawed_twin_is_calibrated_through_a_reload_and_a_cut_and_then_solves(self):
        self.rig = self.file(rig_text().encode(), "rig.ini")
        self.open_console("--twin", "--clock=virtual", "--flaws=all", "--seed=3",
                          screen="calibrate", linked=True)
        self.wait_for("#homing", "never been homed")
        self.click("#calibrate-all")
        self.click("#prompt button", "Done")
        self.wait_for("#prompt", "clockwise")
        self.look_at("question")
        self.click("#prompt button", "Repeat the move")
        self.until(lambda: self.find("#calibrate-log").text.count("Moving wrist R") == 2)
        self.click("#prompt button", "Yes")
        self.wait_for("#prompt", "The buttons are in steps")
        self.reload()
        self.wait_for("#prompt button", "It is right")
        self.wait_for("#calibrate-now", "Moving wrist R")
        with self.link_cut():
            pass
        self.click("#prompt button", "Go back")
        self.wait_for("#prompt", "[1 of 13] Watch wrist R (the gripper on the right: step D2")
        self.wait_for("#prompt", "did it just")
        self.answer_as_the_simulated_operator_would()
        steps = ("motors", "camera", "colours", "speed", "settling")
        self.wait_for_ticks(*steps)

        self.reload()
        self.wait_for_ticks(*steps)
        found = {step: each["found"] for step, each in
                 self.client().call("findings")["result"]["steps"].items()}
        self.wait_for("#step-colours", f"The light is {found['colours']['verdict']}.")
        self.wait_for("#step-motors td", f"{found['motors']['wrist R']['backlash']} steps")
        self.wait_for("#step-speed td", f"{found['speed']['wrist F']['speed']} steps/s")
        self.wait_for("#step-camera", "stickers of the bottom face")
        self.assertNotRegex(self.find("#steps").text, r"undefined|NaN|object|_")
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
        self.wait_for("#message", "Type a ceiling")
        self.find("#turn-ceiling").send_keys("2")
        self.click("#step-overlap button", "Run")
        self.wait_for("#prompt", "stop switch")
        self.answer_as_the_simulated_operator_would()
        self.wait_for("#step-overlap", "within 2° of its end. The ceiling was the only limit")
        self.look_at("overlap")
        self.click("#forget-overlap")
        self.wait_for_ticks()

    def corners(self):
        return self.robot.call("preview")["result"]["faces"]["D"]

    def wait_for_corner(self, corner):
        def shown():
            return self.find(CORNER).get_attribute("transform")[len("translate("):-1].split(",")
        self.until(lambda: self.all(CORNER) and all(
            abs(float(text) - value) < 0.01 for text, value in zip(shown(), corner)))

    def test_the_ticks_are_the_results_in_use_and_changes_can_be_undone(self):
        self.open_console("--clock=virtual", "--seed=1", screen="calibrate")
        self.robot = self.client()
        for step in ("camera", "colours", "settling"):
            self.assertNotIn("error", self.robot.call("calibrate", step=step, unattended=True))
        self.wait_for_ticks("camera", "colours", "settling")
        self.click("#undo-calibration", "Undo Settling")
        self.wait_for_ticks("camera", "colours")
        self.click("#undo-calibration", "Redo")
        self.wait_for_ticks("camera", "colours", "settling")
        self.at_rest()
        self.robot.call("calibrate", step="camera", unattended=True)
        with self.second_tab("calibrate"):
            self.wait_for("#undo-calibration", "Undo Camera")
            self.assertEqual(self.ticks(), ["camera", "colours", "settling"])
            self.wait_for("#step-colours", "The light is ")
            self.until(lambda: self.find("#plot").get_property("naturalWidth"))
        self.check_a_dragged_grid_is_saved_only_on_the_cube_and_can_be_put_back()

    def check_a_dragged_grid_is_saved_only_on_the_cube_and_can_be_put_back(self):
        found = self.corners()
        self.wait_for_corner(found[0])
        ActionChains(self.browser, duration=0).drag_and_drop_by_offset(
            self.find(CORNER), 6, 3).perform()
        self.find(CORNER).send_keys(Keys.ARROW_LEFT)
        self.click("#calibrate-camera button", "Save the grid")
        self.wait_for("#undo-grid")
        moved = self.corners()
        for new, old, by in zip(moved, found, [(1, 1), (0, 0), (0, 0), (0, 0)], strict=True):
            for axis in (0, 1):
                self.assertAlmostEqual(new[axis], old[axis] + by[axis], delta=0.5)

        self.reload()
        self.wait_for_corner(moved[0])
        for number in range(1, 5):
            self.find(CORNER.replace("1", str(number))).send_keys(Keys.SHIFT, Keys.ARROW_RIGHT * 6)
        self.click("#calibrate-camera button", "Save the grid")
        self.wait_for("#message button", "anyway")
        self.assertEqual(self.corners(), moved)
        self.look_at("grid")
        self.click("#calibrate-camera button", "Discard")
        self.wait_for_corner(moved[0])
        self.click("#undo-grid")
        self.wait_for_corner(found[0])
        self.wait_for_none("#undo-grid")
