"""Tests of the console's History screen."""
from browser import BrowserTest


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
