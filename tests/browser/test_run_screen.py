"""Tests of the console's Run screen."""
from selenium.webdriver import ActionChains, Keys

from browser import DESKTOP, PHONE, ROOT, BrowserTest

COLOURS = dict(zip("WRGYOB", "URFDLB"))
LETTERS = {face: letter for letter, face in COLOURS.items()}
QUICK = ("--clock=virtual", "--seed=1", "--puzzle=2x2x2")


def seconds(ms):
    return f"{ms // 10 / 100:.2f}"


class RunTest(BrowserTest):
    def shown_cube(self):
        return "".join(COLOURS.get(letter, "?") for letter in self.texts("#scan-net .net .sticker"))

    def assert_shows(self, record):
        self.wait_for("#outcome", "Solved")
        self.assertEqual(self.texts("#timer, #splits dd"), [
            seconds(record["ms"][name]) for name in ("total", "scan", "think", "move")])
        self.assertEqual((self.shown_cube(), self.find("#solution").text),
                         (record["state"], record["solution"]))

    def wait_for_running_timer(self):
        self.wait_for("#splits .now")
        first = float(self.find("#timer").text)
        self.until(lambda: float(self.find("#timer").text) > first)
        return first

    def records(self):
        return self.answers("history", "--export=json")


class Attempts(RunTest):
    def test_an_attempt_is_timed_and_followed_by_the_keyboard_alone(self):
        self.rig = ROOT / "rigs/quad.ini"
        self.open_console("--clock=virtual", "--seed=1")
        self.wait_for("#run-camera img")
        self.find("#attempt").send_keys(Keys.ENTER)
        self.wait_for("#prompt", "Armed")
        ActionChains(self.browser).send_keys(Keys.TAB, Keys.ENTER).perform()
        self.wait_for("#outcome", "Solved")
        self.wait_for("#status", "ready")
        self.assert_shows(*self.records())
        self.assertEqual(self.all("#scan-net button"), [])
        self.assertIn("simulated", self.find("#outcome").text)
        self.look_at("run")

    def test_a_solve_is_seen_after_a_reload_and_in_a_second_tab_until_a_stop_ends_it(self):
        self.open_console()
        client = self.client()
        client.send("attempt", now=True, speed=1)
        before = self.wait_for_running_timer()
        picture = self.picture_of("#run-view")
        self.until(lambda: self.picture_of("#run-view") != picture)
        self.reload()
        self.assertGreater(self.wait_for_running_timer(), before)
        with self.second_tab():
            self.assertGreater(self.wait_for_running_timer(), before)
        self.click("#stop")
        self.wait_for("#timer", "DNF")
        self.click("#attempt")
        self.wait_for("#message", "needs homing")
        self.assertNotIn("fourfold", self.find("#message").text)
        self.look_at("stopped")
        self.click("#message button", "Home")
        self.wait_for("#status", "ready")
        self.assertNotIn("homing", self.find("body").text)

    def test_the_result_is_seen_after_a_cut_over_its_end_but_not_with_another_cube(self):
        self.open_console("--seed=1", "--puzzle=2x2x2", linked=True)
        client = self.client()
        client.call("subscribe")
        self.click("#attempt")
        self.click("#prompt button", "Start")
        client.until(event="step")
        with self.link_cut():
            record = client.until(event="result")["result"]
        self.assert_shows(record)
        self.reload()
        self.assert_shows(record)
        self.choose("#run-puzzle", "3x3x3")
        self.click("#load")
        self.wait_for("#status", "3x3x3")
        self.wait_for("#outcome", "Ready for an attempt")
        self.assertEqual((self.find("[data-verdict=''] #timer").text, self.shown_cube()),
                         ("0.00", "?" * 54))

    def test_a_refusal_goes_when_another_client_has_mended_its_cause(self):
        self.open_console(*QUICK)
        client = self.client()
        client.call("jog", release=True)
        client.call("motor", name="wrist R")
        self.click("#attempt")
        self.wait_for("#message button", "The cube is out: home")
        client.call("home", empty=True)
        self.wait_for_none("#banners > *")

    def test_a_given_scramble_is_made_and_recorded_with_a_label_and_a_note(self):
        self.open_console(*QUICK)
        self.click("#own-scramble summary")
        self.type("#run-scramble", "r U F2")
        self.type("#run-label", "<b>springs</b>")
        self.type("#run-note", "oiled")
        self.reload()
        self.click("#attempt")
        self.click("#message button", "The same as capitals")
        self.click("#prompt button", "Start")
        self.wait_for("#outcome", "does not count")
        self.wait_for("#times-setup", "<b>springs</b>")
        (record,) = self.records()
        self.assertEqual([record[name] for name in ("scramble", "label", "note")],
                         ["R U F2", "<b>springs</b>", "oiled"])
        self.assertEqual(self.find("#new-best").text, "")


class Series(RunTest):
    def test_a_series_shows_its_best_its_averages_and_its_last_times(self):
        self.open_console(*QUICK)
        client = self.client()
        client.call("attempt", count=1, seed=1)
        self.type("#series-count", "5")
        self.click("#series")
        self.wait_for("#series-progress", "5 of 5 done")
        self.wait_for("#status", "ready")
        figures = self.answer("history")
        for _ in range(2):
            self.wait_for("#run-figures", "6/6")
            self.assertEqual(self.texts("#run-figures dd")[:3], [
                seconds(figures["best"]["ms"]), seconds(figures["average_of_5"]["current"]), "–"])
            self.assertEqual(self.texts("#last-times a"),
                             [seconds(each["ms"]["total"]) for each in self.records()[::-1]])
            self.reload()

    def test_a_new_best_is_announced_to_the_audience(self):
        self.open_console(*QUICK)
        client = self.client()
        hardest = {"scramble": "R U' F2 R' U2 F R2 U' F' R", "apply": True, "now": True}
        client.call("attempt", **hardest)
        for scramble in ("R U F R' U2", hardest["scramble"]):
            client.call("attempt", **{**hardest, "scramble": scramble})
            self.wait_for("#last-times li:first-child", seconds(self.records()[-1]["ms"]["total"]))
            self.until(lambda: len(self.all("#last-times li")) == len(self.records()))
            self.assertEqual(self.find("#new-best").text,
                             "" if scramble == hardest["scramble"] else "New best time")
        client.call("attempt", **{**hardest, "scramble": "R U F R'"})
        self.browser.get(f"{self.url}#run/audience")
        self.wait_for_none("#attempt, nav, #run-view")
        self.wait_for("#run-figures", "4/4")
        self.wait_for("#new-best", "New best time")
        self.look_at("audience")
        self.assertGreater(self.find("#timer").size["height"], DESKTOP[1] / 4)
        self.assertTrue(self.is_in_sight(self.find("#last-times")))

    def test_a_loop_goes_on_over_a_reload_but_waits_while_nobody_follows_it(self):
        self.open_console(*QUICK, linked=True)
        client = self.client()
        self.click("#series-wait")
        self.click("#loop")
        self.wait_for("#prompt", "Armed")
        self.reload()
        self.until(lambda: client.call("snapshot")["result"]["command"]["owner"] == "shared")
        self.click("#prompt button", "Start")
        self.wait_for("#series-progress", "1 done")
        self.wait_for("#prompt", "Armed")
        self.click("#finish")
        self.wait_for("#series-progress", "this is the last")
        self.click("#prompt button", "Start")
        self.wait_for("#status", "ready")
        self.click("#series-wait")
        self.click("#loop")
        self.wait_for("#status", "busy with attempt")
        with self.link_cut():
            self.wait_until(lambda: client.call("status")["result"].get("prompt"))
        self.wait_for("#prompt", "The robot has paused")
        self.click("#finish")
        self.click("#prompt button", "Go on")
        self.wait_for("#status", "ready")

    def test_leaving_the_full_screen_by_escape_stops_the_robot_but_its_button_does_not(self):
        self.open_console(*QUICK)
        client = self.client()
        client.send("attempt")
        self.wait_for("#prompt", "Armed")
        script = self.browser.execute_script
        for leave, busy in ((lambda: self.click("#leave-audience"), "attempt"),
                            (lambda: script("document.exitFullscreen()"), None)):
            self.click("#audience")
            self.until(lambda: script("return document.fullscreenElement"))
            leave()
            self.until(lambda: not script("return document.fullscreenElement"))
            self.until(lambda: client.call("status")["result"]["busy"] == busy)


class Review(RunTest):
    def setUp(self):
        super().setUp()
        self.rig.write_text(self.rig.read_text().replace("[attempt]", "gain = 8\n[attempt]"))
        self.open_console("--clock=virtual", "--seed=2", linked=True)
        self.watcher = self.client()
        self.watcher.call("subscribe")

    def begin(self):
        self.click("#practise")
        self.truth = self.watcher.until(event="armed")["state"]
        self.asked = self.watcher.until(event="prompt")
        self.wait_for("#scan-net button")

    def marked(self):
        return self.browser.execute_script("""
            return [...document.querySelectorAll("#scan-net .net button")].flatMap(
                (each, index) => (each.matches(".doubtful") ? [index] : []))""")

    def test_doubts_are_marked_and_corrections_outlast_a_reload_and_a_cut(self):
        self.begin()
        self.assertEqual(self.marked(), self.asked["doubtful"])
        self.assertGreater(len(self.asked["doubtful"]), 0)
        self.look_at("review")
        self.click("#scan-net .net button")
        corrected = self.shown_cube()
        self.assertNotEqual(corrected, self.asked["state"])
        self.reload()
        self.wait_for("#scan-net button")
        self.assertEqual(self.shown_cube(), corrected)
        with self.link_cut(silently=True):
            pass
        self.click("#prompt button", "Solve this cube")
        refusal = self.watcher.until(event="prompt")
        self.wait_for("#prompt", refusal["message"][1:])
        self.assertEqual((self.shown_cube(), self.marked()), (corrected, refusal["stickers"]))
        self.find("#scan-net .net button").send_keys("")
        ActionChains(self.browser).send_keys("".join(map(LETTERS.get, self.truth))).perform()
        self.click("#prompt button", "Solve this cube")
        self.assertRegex(self.watcher.until(event="end")["result"]["end_state"],
                         r"^((.)\2{15}){6}$")

    def test_no_bar_covers_a_sticker_on_a_phone_and_a_stop_needs_no_homing(self):
        self.resize(PHONE)
        self.begin()
        stickers = self.all("#scan-net .net button")
        self.until(lambda: all(map(self.is_in_sight, (stickers[0], stickers[-1]))))
        with self.second_tab():
            self.click("#prompt button", "Answer here")
            self.wait_for("#scan-net button")
            self.click("#stop")
            self.wait_for("#status", "quad · 4x4x4")
            self.assertIn(self.at_rest()["state"], ("ready", "jogged"))
        self.wait_for_none("#banners > *")
