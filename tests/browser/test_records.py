"""Tests of the console's screens that move nothing: the history and the simulator."""
from selenium.webdriver import ActionChains, Keys

from browser import ROOT, BrowserTest
from program import SOLVED
from test_scan import SCRAMBLED, picture_of


class History(BrowserTest):
    def test_times_an_attempt_its_replay_and_the_exports(self):
        self.open_console("--clock=virtual", screen="history")
        self.wait_for("#times-chart", "No attempt")
        records = self.answers("attempt", "--count=14", "--seed=1")
        summary = self.answer("history")
        self.until(lambda: len(self.all("#times-chart circle")) == 14)
        for ms in (summary["best"]["ms"], summary["average_of_12"]["current"]):
            self.wait_for("#figures", f"{ms // 10 / 100:.2f}")
        self.assertEqual([path.get_attribute("d").count(",")
                          for path in self.all("#times-chart path")], [10, 3])
        self.wait_for("#shares", f"sliding {summary['mean_ms']['sliding'] // 10 / 100:.2f} s")
        self.click("[aria-label='Show attempt 3']")
        self.wait_for("#detail-title", "Attempt 3")
        groups = records[2]["groups"]
        self.assertEqual(len(self.all("#timeline rect")),
                         sum(2 + len(group["actions"]) for group in groups))
        evidence = self.folder()
        self.run_program("history", "--id=3", "--evidence", evidence)
        frames = len(list(evidence.glob("frame-*.jpg")))
        self.assertGreaterEqual(frames, 24)
        self.until(lambda: len(self.all("#frames img")) == frames)
        start = self.picture_of("#replay-view")
        self.click("#replay")
        self.until(lambda: float(self.find("#replay-shown").text) > 3)
        self.assertNotEqual(self.picture_of("#replay-view"), start)
        self.click("#replay", "Pause")
        self.click("#verify")
        self.wait_for("#checks", "✓ Confirmation")
        self.assertEqual(len(self.all("#frames img")), frames)
        self.look_at("history")
        for kind, name in (("csv", "fourfold-attempts.csv"), ("json", "fourfold-attempts.jsonl")):
            self.click(f"#export-{kind}")
            self.until((self.downloads / name).exists)
            self.assertEqual((self.downloads / name).read_bytes().decode(),
                             self.run_program("history", "--export", kind).stdout)
        self.choose("#kind", "real")
        self.wait_for("#times-chart", "No attempt")


class Simulator(BrowserTest):
    def setUp(self):
        super().setUp()
        self.open_console(screen="simulator")
        self.wait_for_state(SOLVED)

    def wait_for_state(self, state):
        self.until(lambda: self.find("#state").get_property("value") == state, state)

    def after(self, puzzle, moves):
        return self.answer("show", "--puzzle", puzzle, "--scramble", moves)["state"]

    def drag(self, start, by):
        canvas = self.find("#simulator-view")
        side = min(canvas.size.values()) / 100
        self.picture_of("#simulator-view")
        ActionChains(self.browser).move_to_element_with_offset(
            canvas, *(round(side * share) for share in start)).click_and_hold().move_by_offset(
            *by).release().perform()

    def test_every_puzzle_is_turned_by_mouse_and_by_notation_and_solved(self):
        for puzzle, name in (("4x4x4",) * 2, ("3x3x3",) * 2, ("2x2x2",) * 2, ("domino", "Domino")):
            self.choose("#puzzle", name)
            self.wait_for_state(self.after(puzzle, ""))
            self.drag((8, 12), (0, -40))
            self.wait_for_state(self.after(puzzle, "R"))
            moves = "U F U" if puzzle == "domino" else "U F2 U"
            self.type("#simulator-moves", f"{moves}\n")
            self.wait_for_state(self.after(puzzle, f"R {moves}"))
            self.click("#solve")
            self.wait_for("#solution-title", "4 moves")
            self.click("#play")
            self.until(lambda: len(self.all("#phases [aria-pressed=true]")) == 4)
            shown = self.find("#state").get_property("value")
            self.assertTrue(self.answer("show", shown)["solved"])
            self.click("#scramble")
            self.until(lambda: not self.find("#solution-player").is_displayed())
        self.look_at("domino")
        before = self.picture_of("#simulator-view")
        self.find("#simulator-view").send_keys(Keys.ARROW_LEFT)
        self.assertNotEqual(self.picture_of("#simulator-view"), before)

    def test_tsais_phases_are_stepped_through(self):
        self.click("#scramble")
        self.until(lambda: self.find("#state").get_property("value") != SOLVED)
        state = self.find("#state").get_property("value")
        self.click("#solve")
        self.wait_for("#solution-title", "Tsai")
        phases = self.answer("explain", state, "--moves",
                             " ".join(chip.text for chip in self.all("#phases button")))["phases"]
        self.assertEqual([len(item.find_elements("css selector", "button"))
                          for item in self.all("#phases li")], [each["length"] for each in phases])
        self.click("#step-on")
        self.click("#step-back")
        self.wait_for_state(state)
        for phase in [each for each in phases if each["length"]][:2]:
            self.click("#next-phase")
            self.wait_for_state(phase["state"])
            self.wait_for("#play", "Play")
        self.look_at("simulator")

    def test_a_painted_or_photographed_cube_is_checked(self):
        self.choose("#puzzle", "3x3x3")
        self.wait_for_state(self.after("3x3x3", ""))
        self.click("[aria-label='Paint red']")
        self.click("[aria-label='U1: white']")
        self.wait_for("#simulator-note", "Impossible")
        self.find("[aria-label='U1: red']").send_keys("w")
        self.wait_for("#simulator-note", "can be solved")
        folder = self.folder()
        for index, face in enumerate("URFDLB"):
            (folder / f"{face}.png").write_bytes(picture_of(SCRAMBLED[9 * index:9 * index + 9]))
        self.find("#photos-U input").send_keys(str(ROOT / "README.md"))
        self.wait_for("#message", "README.md: this is not a picture")
        self.find("#photos-U input").send_keys("\n".join(map(str, folder.iterdir())))
        self.wait_for_state(SCRAMBLED)

    def test_letters_and_the_theme_can_be_chosen_and_are_kept(self):
        def looks():
            return (self.picture_of("#simulator-view"),
                    self.find("body").value_of_css_property("background-color"))

        before = looks()
        self.click("#letters")
        self.choose("#theme", "dark")
        after = looks()
        self.assertTrue(after[0] != before[0] and after[1] != before[1])
        self.browser.refresh()
        self.wait_for_state(SOLVED)
        self.assertEqual(looks(), after)
