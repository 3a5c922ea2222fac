"""Tests of the console's screens that move the robot."""
import signal
import time

from selenium.webdriver import ActionChains, Keys

from browser import DESKTOP, ROOT, BrowserTest
from program import SOLVED
from test_calibrate import rig_text
from test_calibrate_overlap import tight_rig

COLOURS = dict(zip("WRGYOB", "URFDLB"))


class Run(BrowserTest):
    def test_an_attempt_is_timed_and_followed_by_the_keyboard_alone(self):
        self.rig = ROOT / "rigs/quad.ini"
        self.open_console("--seed=1")
        self.wait_for("#run-camera img")
        self.find("#attempt").send_keys(Keys.ENTER)
        self.wait_for("#prompt", "Armed")
        ActionChains(self.browser).send_keys(Keys.TAB, Keys.ENTER).perform()
        self.wait_for("#outcome", "Turning")
        times, pictures = zip(*((float(self.find("#timer").text), self.picture_of("#run-view"),
                                 time.sleep(0.3))[:2] for _ in range(4)))
        self.assertEqual((list(times), len(set(pictures))), (sorted(set(times)), 4))
        self.look_at("run")
        self.wait_for("#outcome", "Solved")
        (record,) = self.answers("history", "--export=json")
        self.assertEqual([each.text for each in self.all("#timer, #splits dd")],
                         [f"{record['ms'][name] // 10 / 100:.2f}"
                          for name in ("total", "scan", "think", "move")])
        self.assertEqual("".join(COLOURS[each.text] for each in self.all("#scan-net .sticker")),
                         record["state"])
        self.assertEqual(self.all("#scan-net button"), [])
        self.assertIn("simulated", self.find("#outcome").text)

    def test_the_button_and_escape_stop_it_in_mid_move_on_every_screen(self):
        self.open_console()
        client = self.client()
        for index, screen in enumerate(("run", "jog", "calibrate", "history", "simulator")):
            self.go_to(screen)
            client.send("jog", moves="(R U F)9", speed=100)
            self.wait_for("#status", "busy with jog")
            time.sleep(0.3)
            if index % 2:
                self.click("#stop")
            else:
                ActionChains(self.browser).send_keys(Keys.ESCAPE).perform()
            self.assertIn("stopped: a client", client.reply("jog")["error"]["message"])
            self.wait_for("#homing", "needs homing")
            self.click("#home-again")
            self.wait_for("#status", "ready")

    def test_the_button_works_when_the_browser_has_no_connection_left(self):
        self.open_console(screen="jog")
        client = self.client()
        client.send("jog", moves="(R U F)50", speed=5)
        self.wait_for("#status", "busy with jog")
        # Streams, as other tabs have them. What the page sends next waits in the browser.
        self.browser.execute_async_script("""
            window.others = new AbortController();
            window.streams = [];
            for (let i = 0; i < 8; i++)
                fetch(`api/events?${i}`, {signal: others.signal}).then((stream) => {
                    if (streams.push(stream) === 5) arguments[0]();
                }, () => {});""")
        self.browser.execute_async_script("""
            const {callWithoutSession} = await import("./connection.js");
            const {runCommand} = await import("./robot.js");
            window.waiting = callWithoutSession("status").then(() => (window.wasAnswered = true));
            window.homing = runCommand("home").catch((failure) => failure.message);
            arguments[0]();""")
        self.click("#stop")
        self.assertIn("stopped: a client", client.reply("jog")["error"]["message"])
        self.assertIsNone(self.browser.execute_script("return window.wasAnswered"))
        self.browser.execute_script("others.abort(); return waiting")
        self.assertRegex(self.browser.execute_script("return homing"), "^stopped$|connection")
        self.assertEqual(self.at_rest()["state"], "stopped")

    def test_a_stop_ends_an_attempt_as_a_dnf(self):
        self.open_console()
        self.click("#attempt")
        self.click("#prompt button", "Start")
        self.wait_for("#outcome", "Turning")
        self.click("#stop")
        self.wait_for("#timer", "DNF")
        self.wait_for("#message", "Stopped")
        self.look_at("stopped")

    def test_doubts_are_marked_and_a_practice_scan_can_be_corrected(self):
        self.rig.write_text(self.rig.read_text().replace("[attempt]", "gain = 8\n[attempt]"))
        self.open_console("--clock=virtual", "--seed=2")
        client = self.client()
        client.call("subscribe")
        self.click("#practise")
        truth = client.until(event="armed")["state"]
        asked = client.until(event="prompt")
        self.wait_for("#scan-net button")
        stickers = self.all("#scan-net .net button")
        self.assertEqual([i for i, each in enumerate(stickers)
                          if "doubtful" in each.get_attribute("class")], asked["doubtful"])
        self.assertGreater(len(asked["doubtful"]), 0)
        self.look_at("review")
        before = stickers[0].text
        self.click("#scan-net .net button")
        self.assertNotEqual(stickers[0].text, before)
        self.click("#prompt button", "Solve this cube")
        self.wait_for("#prompt", "Impossible")
        letters = {face: letter for letter, face in COLOURS.items()}
        stickers[0].send_keys("")
        ActionChains(self.browser).send_keys("".join(letters[face] for face in truth)).perform()
        self.click("#prompt button", "Solve this cube")
        end = client.until(event="end")["result"]["end_state"]
        self.assertRegex(end, r"^((.)\2{15}){6}$")


class Jog(BrowserTest):
    def degrees(self, arm):
        return self.at_rest()["arms"][arm]["degrees"]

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
        self.assertEqual((self.degrees("R"), self.find("#interlock").text), (90, ""))
        self.click("#grip")
        self.wait_for("#status", "ready")
        self.find("#speed").send_keys(Keys.END)
        self.wait_for("#speed-shown", "100%")
        self.type("#jog-moves", "<img src=x onerror=alert(1)>\n")
        self.wait_for("#interlock", "<")
        self.assertEqual(self.all("#interlock img"), [])
        client = self.client()
        client.call("subscribe")
        self.type("#jog-moves", "Rw’\n")
        self.assertEqual(client.until(event="end")["result"]["cube"], SOLVED)
        self.click("#swap")
        for text in ("Open the arms", "Close the arms"):
            self.click("#prompt button", text)
        self.wait_for("#status", "ready")

    def test_a_held_jog_ends_when_it_is_let_go_or_its_tab_is_closed(self):
        self.open_console(screen="jog")
        self.client().call("jog", arm="F", depth=0, speed=100)
        first = self.browser.current_window_handle
        self.browser.switch_to.new_window("tab")
        self.resize(DESKTOP)
        self.browser.get(f"{self.url}#jog")
        for end in (lambda: ActionChains(self.browser).release().perform(), self.browser.close):
            key = self.wait_for("[aria-label='F: a fine step clockwise'][aria-disabled=false]")
            ActionChains(self.browser).click_and_hold(key).perform()
            self.wait_for("#status", "busy with jog")
            end()
            self.assertEqual(self.at_rest()["state"], "jogged")
        self.browser.switch_to.window(first)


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


class Connection(BrowserTest):
    def test_a_lost_connection_is_shown_and_comes_back(self):
        self.open_console()
        address = self.url.split("/")[2]
        self.end_service(self.service, self.log)
        self.wait_for("#lost", "The connection is lost")
        self.assertEqual(self.find("#attempt").get_attribute("aria-disabled"), "true")
        self.look_at("lost")
        self.click("#stop")
        self.wait_for("#message", "did not reach the robot")
        self.rig.write_text(self.rig.read_text().replace("name = quad", "name = <i>new</i>"))
        self.start_service(FOURFOLD_CONSOLE=address)
        self.wait_for("#status", "<i>new</i>")
        self.assertFalse(self.find("#lost").is_displayed())

    def test_a_silent_service_counts_as_lost(self):
        self.open_console()
        self.service.send_signal(signal.SIGSTOP)
        try:
            self.wait_for("#lost")
        finally:
            self.service.send_signal(signal.SIGCONT)
        self.wait_for("#status", "ready")

    def test_a_token_comes_from_the_address_or_is_asked_for(self):
        self.rig = self.quick_rig("[console]\ntoken = always\n")
        self.open_console()
        token = self.url.split("#token=")[1]
        self.assertNotIn(token, self.browser.current_url)
        self.browser.execute_script("localStorage.clear(); location.reload()")
        self.wait_for("#token-form")
        self.type("#token", f"{token}\n")
        self.wait_for("#status", "ready")
